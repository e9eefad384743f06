package approval_test

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/runtime"
)

func TestListHidesNothing(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for _, test := range []struct{ tool, args, want string }{
		{"shop.pay", `{"id":9007199254740993,"to":"Zoë"}`, `shop.pay {"id":9007199254740993,"to":"Zoë"}`},
		{"write /a\n\x1b[2K", "{\"to\":\"a\u202eb\u200b\u009b\U000E0041\"}", `write /a\u000a\u001b[2K {"to":"a\u202eb\u200b\u009b\udb40\udc41"}`},
		{"note", `{"z":"` + long + `","a":1}`, "note {\n    \"z\": \"" + long + "\",\n    \"a\": 1\n  }"},
	} {
		if got := approval.List([]runtime.Waiting{{Tool: test.tool, Args: []byte(test.args)}}); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestPrompt(t *testing.T) {
	const no, yes, always = runtime.Refuse, runtime.Allow, runtime.AllowTool
	calls := []runtime.Waiting{{Tool: "pay", Args: []byte(`{"n":1}`)}, {Tool: "mail", Args: []byte(`{}`)}, {Tool: "pay", Args: []byte(`{"n":2}`)}}
	for typed, want := range map[string][]runtime.Decision{
		"y\n": {yes}, "YES\r\n": {yes}, "\n": {no}, "a\n": {always}, "yikes\nn\n": {no},
		"yes\n": {yes, yes, yes}, "n\n": {no, no, no}, "e\nn\ny\ny\n": {no, yes, yes}, "e\na\n\n": {always, no, always},
	} {
		var shown strings.Builder
		got, err := approval.Prompt(strings.NewReader(typed), &shown)(t.Context(), calls[:len(want)])
		if err != nil || !slices.Equal(got, want) || !strings.Contains(shown.String(), `pay {"n":1}`) {
			t.Errorf("%q gave %v, %v, want %v, after:\n%s", typed, got, err, want, &shown)
		}
	}
	if _, err := approval.Prompt(strings.NewReader("y"), io.Discard)(t.Context(), calls); err == nil {
		t.Error("a line that was never finished counted as an answer")
	}

	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := approval.Prompt(silent, io.Discard)(ctx, calls); err == nil {
		t.Error("a cancelled question had an answer")
	}
}
