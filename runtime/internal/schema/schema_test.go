package schema_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/codemode/codemode/runtime/internal/schema"
)

var update = flag.Bool("update", false, "rewrite the faults in testdata/faults.txt")

func parseLiteral(t *testing.T, text string) schema.Literal {
	t.Helper()
	var literal schema.Literal
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&literal.Value); err != nil {
		t.Fatal(err)
	}
	for option := range strings.FieldsSeq(text[len(literal.Value):]) {
		kind, pointer, _ := strings.Cut(strings.ReplaceAll(option, "%20", " "), "=")
		if kind == "open" {
			literal.Open = append(literal.Open, pointer)
		} else {
			literal.Unknown = append(literal.Unknown, pointer)
		}
	}
	return literal
}

func TestFaults(t *testing.T) {
	const path = "testdata/faults.txt"
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var got []byte
	var s *schema.Schema
	for line := range strings.Lines(string(want)) {
		if !strings.HasPrefix(line, "\t") {
			got = append(got, line...)
		}
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "schema":
			s = schema.Compile([]byte(rest))
		case "args":
			literal := parseLiteral(t, rest)
			faults := s.Refuses(literal)
			for _, fault := range faults {
				got = fmt.Appendf(got, "\t%s\n", fault)
			}
			if err := s.Validate(literal.Value); literal.Unknown == nil && literal.Open == nil && (err != nil) != (faults != nil) {
				t.Errorf("%s: Validate gives %v, Refuses %q", line, err, faults)
			}
		}
	}
	if *update {
		if err := os.WriteFile(path, got, 0o666); err != nil {
			t.Fatal(err)
		}
	} else if changes := diff.Diff(path, want, "got", got); changes != nil {
		t.Errorf("%s\nIf this is right, run go test -update.", changes)
	}
}

// Each of these would take for ever without the budget, or overflow the stack without the limit on depth.
func TestWorkIsBounded(t *testing.T) {
	var doubling []string
	for i := range 100 {
		doubling = append(doubling, fmt.Sprintf(`"d%d":{"anyOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1))
	}
	for name, c := range map[string]struct{ schema, args string }{
		"choices":   {`{"$ref":"#/$defs/d0","$defs":{` + strings.Join(doubling, ",") + `,"d100":false}}`, `1`},
		"nesting":   {`{"items":{"$ref":"#"}}`, strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20)},
		"recursion": {`{"type":"array","oneOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}`, strings.Repeat("[", 80) + "1" + strings.Repeat("]", 80)},
	} {
		if err := schema.Compile([]byte(c.schema)).Validate([]byte(c.args)); err != nil {
			t.Errorf("%s: what cannot be checked was refused: %v", name, err)
		}
	}
}

func TestLargeArgumentsAreCheckedToTheEnd(t *testing.T) {
	s := schema.Compile([]byte(`{"properties":{"rows":{"items":{"anyOf":[{"type":"null"},{"properties":{"n":{"type":"integer"}}}]}}}}`))
	err := s.Validate([]byte(`{"rows":[` + strings.Repeat(`{"n":1},`, 100_000) + `{"n":"x"}]}`))
	if want := `rows[100000].n: expected integer, got "x"`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func BenchmarkValidate(b *testing.B) {
	s := schema.Compile([]byte(`{"type":"object","required":["id","quarter"],"additionalProperties":false,"properties":{
		"id":{"type":"string"},"quarter":{"enum":["Q1","Q2","Q3","Q4"]},"limit":{"type":"integer","minimum":1}}}`))
	args := []byte(`{"id":"E100","quarter":"Q3","limit":50}`)
	b.ReportAllocs()
	for b.Loop() {
		if err := s.Validate(args); err != nil {
			b.Fatal(err)
		}
	}
	if s.Validate([]byte(`{}`)) == nil {
		b.Fatal("wrong arguments passed")
	}
}
