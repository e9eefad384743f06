package jsonvm

import "testing"

func TestShapesLeaveNoChain(t *testing.T) {
	root := new(shape)
	last := root
	for i := range 10_000 {
		last = last.toggle(string(rune('a' + i%3)))
	}
	kept := map[*shape]bool{}
	for s := root; s != nil && !kept[s]; s = s.next {
		kept[s] = true
	}
	if len(kept) > 200 {
		t.Errorf("the first shape keeps %d others alive", len(kept))
	}
}
