package intl

import (
	"sort"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/segment"
	"github.com/codemode/codemode/runtime/internal/realm"
)

type segmenter struct{ locale, granularity string }

// segmented is a string that has been split.
type segmented struct {
	b        *binding
	input    goja.String
	segments []segment.Segment
	words    bool
}

func (b *binding) defineSegmenter(intl *goja.Object) {
	c := newService(b, intl, "Segmenter", func(w *wish, o options) segmenter {
		return segmenter{w.Tag, o.choice("granularity", "grapheme", "word", "sentence")}
	}, func(s segmenter, r record) {
		r.set("locale", s.locale)
		r.set("granularity", s.granularity)
	})
	results := &class[*segmented]{b: b, name: "%Segments%", prototype: b.NewObject()}
	results.method("containing", 1, func(s *segmented, call goja.FunctionCall) goja.Value {
		index := call.Argument(0).ToInteger()
		if index < 0 {
			return goja.Undefined()
		}
		return s.data(sort.Search(len(s.segments), func(i int) bool { return int64(s.segments[i].End) > index }))
	})
	iterate := b.Func("[Symbol.iterator]", 0, func(call goja.FunctionCall) goja.Value {
		s, _ := results.receiver(call, "[Symbol.iterator]")
		return segmentIterator.Call(b.Realm, b.ToValue(len(s.segments)), b.ToValue(func(call goja.FunctionCall) goja.Value {
			return s.data(int(call.Argument(0).ToInteger()))
		}))
	})
	realm.Must(results.prototype.DefineDataPropertySymbol(goja.SymIterator, iterate, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))

	c.method("segment", 1, func(s segmenter, call goja.FunctionCall) goja.Value {
		input := b.toString(call.Argument(0))
		segments, err := segment.Split(input.String(), s.granularity)
		b.check(err)
		return results.hold(b.CreateObject(results.prototype), &segmented{b, input, segments, s.granularity == "word"})
	})
}

var segmentIterator = realm.NewScript("intl", `(function* (count, data) { for (let i = 0; i < count; i++) yield data(i); })`)

// data describes the segment at an index, or gives undefined past the last.
func (s *segmented) data(i int) goja.Value {
	if i >= len(s.segments) {
		return goja.Undefined()
	}
	start := 0
	if i > 0 {
		start = s.segments[i-1].End
	}
	data := record{s.b.NewObject()}
	data.always("segment", s.input.Substring(start, s.segments[i].End))
	data.always("index", start)
	data.always("input", s.input)
	if s.words {
		data.always("isWordLike", s.segments[i].WordLike)
	}
	return data.object
}
