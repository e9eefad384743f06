package trace_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/codemode/codemode/bridge/trace"
	"github.com/codemode/codemode/runtime"
)

func call(name string, start, end time.Duration, result string) runtime.Step {
	return runtime.Step{Op: "call", Label: name, Data: []byte(`{}`), Start: start * time.Millisecond, End: end * time.Millisecond,
		Answer: &runtime.StepAnswer{Data: []byte(result)}}
}

func TestText(t *testing.T) {
	failed, cutOff := call("c", 120, 180, ""), call("d", 180, 0, "")
	failed.Answer.Failure, cutOff.Answer, cutOff.Write, cutOff.Unknown = &runtime.Failure{Message: "no\n\x1b[2J"}, nil, true, true
	journal := &runtime.Journal{
		Steps:  []runtime.Step{{Op: "check"}, call("a", 0, 120, strings.Repeat("x", 1500)), call("b", 0, 60, strings.Repeat("x", 500)), failed, cutOff},
		Ending: runtime.Ending{Text: "answer", Duration: 240 * time.Millisecond},
	}
	const want = `Run of 0001-01-01T00:00:00Z: ok, 240 ms

  #    START    TOOK  SENT     GOT                  TIMELINE  CALL
  1  0.00 ms  120 ms   2 B  1.5 kB  ████████████············  a {}
  2  0.00 ms   60 ms   2 B   500 B  ██████··················  b {}
  3   120 ms   60 ms   2 B     0 B  ············██████······  c {} error: no\u000a\u001b[2J
  4   180 ms   60 ms   2 B     0 B  ··················██████  d {} [write, outcome unknown]

Tool calls: 4, other requests: 0, writes: 1, errors: 1, most at once: 2
Bytes received: 2000, read by the model: 6, kept from the model: 1994 (99.7%)
`
	if got := trace.Text(journal); got != want {
		t.Errorf("got\n%s", got)
	}
}

// structure lists a page's elements and attribute names, as a browser parses it.
func structure(t *testing.T, data string) (parts []string, text string) {
	step := call(data, 0, 1, data)
	step.Data, step.Error = []byte(data), data
	page, err := html.Parse(strings.NewReader(trace.HTML(&runtime.Journal{
		Origin: runtime.Origin{Source: data}, Steps: []runtime.Step{step, {Op: data, Args: []byte(data), Data: []byte(data)}},
		Ending: runtime.Ending{Text: data, Error: &runtime.RunError{Kind: runtime.Kind(data), Message: data}},
	})))
	if err != nil {
		t.Fatal(err)
	}
	for node := range page.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
			continue
		}
		parts = append(parts, node.Data)
		for _, attribute := range node.Attr {
			parts = append(parts, attribute.Key)
		}
	}
	return parts, text
}

func TestDataStaysText(t *testing.T) {
	const data = `"'></title></pre></style><script>alert(1)</script><img src=x><!-- &amp; %s`
	plain, _ := structure(t, "plain")
	got, text := structure(t, data)
	if !slices.Equal(got, plain) || slices.Contains(got, "script") || strings.Count(text, data) < 10 {
		t.Errorf("got the elements %q and the text %s", got, text)
	}
}
