package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/codemode/codemode/runtime"
)

// Masks is the twin of recording.Masks, which describes it.
type Masks struct {
	Secrets  func() []string
	Patterns []*regexp.Regexp
}

var marker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(?:secret|masked):\d+\]`) })

// Text masks one text.
func (masks *Masks) Text(text string) string { return newMasker(masks).text(text) }

// A masker numbers the texts that it replaces.
type masker struct {
	secrets  *regexp.Regexp // nil if there is none
	patterns []*regexp.Regexp
	markers  map[string]string
}

func newMasker(masks *Masks) *masker {
	m := &masker{markers: map[string]string{}}
	if masks == nil {
		return m
	}
	var secrets, forms []string
	if masks.Secrets != nil {
		secrets = masks.Secrets()
	}
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), strings.ReplaceAll(secret, "/", `\/`))
		for _, encode := range []func(any) ([]byte, error){encode, json.Marshal} {
			quoted, _ := encode(secret) // A string cannot fail.
			forms = append(forms, string(quoted[1:len(quoted)-1]))
		}
	}
	if m.patterns = masks.Patterns; forms != nil {
		m.secrets = anyOf(forms)
	}
	return m
}

func (m *masker) text(text string) string {
	if m.secrets != nil {
		text = m.replace(text, m.secrets, "secret")
	}
	for _, pattern := range m.patterns {
		text = m.replace(text, pattern, "masked")
	}
	return text
}

// replace leaves alone the markers that are there already.
func (m *masker) replace(text string, pattern *regexp.Regexp, word string) string {
	markerFor := func(found string) string {
		if found != "" && m.markers[found] == "" {
			m.markers[found] = fmt.Sprintf("[%s:%d]", word, len(m.markers)+1)
		}
		return m.markers[found]
	}
	var masked strings.Builder
	done := 0
	for _, place := range marker().FindAllStringIndex(text, -1) {
		masked.WriteString(pattern.ReplaceAllStringFunc(text[done:place[0]], markerFor) + text[place[0]:place[1]])
		done = place[1]
	}
	return masked.String() + pattern.ReplaceAllStringFunc(text[done:], markerFor)
}

func (m *masker) bytes(data []byte) []byte {
	if data == nil {
		return nil
	}
	return []byte(m.text(string(data)))
}

// json masks keys, strings and numbers one at a time, so that the result is JSON too. A masked number becomes a string.
func (m *masker) json(data []byte) []byte {
	if !json.Valid(data) {
		return m.bytes(data)
	}
	root, _ := hujson.Parse(data)
	for value := range root.All() {
		if literal, ok := value.Value.(hujson.Literal); ok && (literal.Kind() == '"' || literal.Kind() == '0') {
			plain := literal.String()
			if masked := m.text(plain); masked != plain {
				quoted, _ := jsontext.AppendQuote(nil, masked) // It mends what is not UTF-8.
				value.Value = hujson.Literal(quoted)
			}
		}
	}
	return root.Pack()
}

// journal returns a masked copy.
func (m *masker) journal(original *runtime.Journal) *runtime.Journal {
	if m.secrets == nil && m.patterns == nil {
		return original
	}
	j := *original
	j.Steps = each(j.Steps, m.step)
	j.Source, j.Value, j.Text = m.text(j.Source), m.json(j.Value), m.text(j.Text)
	j.Printed = each(j.Printed, func(part json.RawMessage) json.RawMessage { return m.json(part) })
	if j.Error != nil {
		j.Error = &runtime.RunError{Kind: j.Error.Kind, Message: m.text(j.Error.Message), Line: j.Error.Line, Column: j.Error.Column}
	}
	j.Tools = each(j.Tools, func(tool runtime.Declaration) runtime.Declaration {
		tool.Description, tool.InputSchema, tool.OutputSchema = m.text(tool.Description), m.json(tool.InputSchema), m.json(tool.OutputSchema)
		return tool
	})
	j.Mounts, j.Absent, j.Servers = each(j.Mounts, m.text), each(j.Absent, m.text), maps.Clone(j.Servers)
	for _, name := range slices.Sorted(maps.Keys(j.Servers)) {
		j.Servers[name] = m.text(j.Servers[name])
	}
	return &j
}

func (m *masker) step(step runtime.Step) runtime.Step {
	switch {
	case step.Op == opTimer:
	case step.IsCall():
		step.Data = m.json(step.Data)
	case step.Op == opStore:
		step.Args, step.Data = m.json(step.Args), m.json(step.Data)
	default:
		step.Args, step.Data, step.Label = m.json(step.Args), m.bytes(step.Data), m.text(step.Label)
	}
	if answer := step.Answer; answer != nil {
		step.Answer = &runtime.StepAnswer{Value: m.json(answer.Value), Data: m.bytes(answer.Data)}
		if answer.Failure != nil {
			failure := *answer.Failure
			failure.Message, step.Answer.Failure = m.text(failure.Message), &failure
		}
	}
	step.Error = m.text(step.Error)
	return step
}

func each[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = change(list[i])
	}
	return list
}
