package codegen

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// observedMark is the keyword that tells an observed schema from a server's own.
const observedMark = "x-observed"

// The limits on what is looked at and kept.
const (
	maxObservedDepth  = 8
	maxObservedValues = 2000 // in one result
	maxSampledItems   = 25   // in one array or record
	maxObservedFields = 150  // in one object; one with more is a record
	maxObservedShapes = 1000 // in all
	largeResultBytes  = 256 << 10
	maxLargeResults   = 4
)

// Observed learns the type of a tool's results. It keeps types and the names of fields, never values, and takes
// keys that are data, such as ids and addresses, for the keys of a record.
// The zero value is ready, and is safe for concurrent use.
type Observed struct {
	mu     sync.Mutex
	root   shape
	shapes int // how many were made
	large  int // how many large results were looked at
	values int // how many more to look at in this result
}

// A shape is what was seen at one place in the results.
type shape struct {
	types     jsonschema.Types
	big       bool // an integer beyond JavaScript's safe range
	seen      int  // values
	objects   int  // values that were objects
	items     *shape
	fields    []observedField
	record    *shape // the values under keys that are data
	strangers int    // objects that had no key of those before them
	allData   bool   // no key here is a field's name
}

type observedField struct {
	name string
	*shape
}

// Add merges a result, which is valid JSON, into the type. It looks at a bounded sample of the values and only
// skips over the rest. As even that takes time, it ignores results over 256 KiB after the first four.
func (o *Observed) Add(result json.RawMessage) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(result) > largeResultBytes {
		if o.large == maxLargeResults {
			return
		}
		o.large++
	}
	if value := gjson.ParseBytes(result); value.Exists() {
		o.values = maxObservedValues
		o.add(&o.root, value, 0)
	}
}

func (o *Observed) add(s *shape, v gjson.Result, depth int) {
	if s == nil {
		return
	}
	types := jsonschema.TypeOf(v)
	s.types |= types
	s.seen++
	o.values--
	switch {
	case types == jsonschema.Integer:
		s.big = s.big || isUnsafe(v.Num) && !strings.ContainsAny(v.Raw, ".eE")
	case depth >= maxObservedDepth || o.values <= 0:
	case types == jsonschema.Array:
		count := 0
		// The first array must leave some of the budget to the fields after it.
		floor := o.values / 2
		v.ForEach(func(_, item gjson.Result) bool {
			o.add(o.ensure(&s.items), item, depth+1)
			count++
			return count < maxSampledItems && o.values > floor
		})
	case types == jsonschema.Object:
		o.addObject(s, v, depth)
	}
}

// ensure returns the shape at place, making it if there is room for one more.
func (o *Observed) ensure(place **shape) *shape {
	if *place == nil && o.shapes < maxObservedShapes {
		o.shapes++
		*place = &shape{}
	}
	return *place
}

type member struct {
	key   string
	value gjson.Result
}

func (o *Observed) addObject(s *shape, v gjson.Result, depth int) {
	members := make([]member, 0, 8)
	v.ForEach(func(key, value gjson.Result) bool {
		members = append(members, member{key.Str, value})
		return len(members) <= maxObservedFields
	})
	if !s.allData && s.looksLikeRecord(members) {
		s.allData = true
		for _, f := range s.fields {
			o.ensure(&s.record).merge(f.shape)
		}
		s.fields = nil
	}
	s.objects++
	sampled := 0
	for i, m := range members {
		if !s.allData && isFieldName(m.key) {
			o.add(o.field(s, m.key, i), m.value, depth+1)
		} else if sampled++; sampled <= maxSampledItems {
			o.add(o.ensure(&s.record), m.value, depth+1)
		}
	}
}

// find returns the shape of a field. Objects of one kind mostly have their keys in one order, so position is tried first.
func (s *shape) find(name string, position int) *shape {
	if position < len(s.fields) && s.fields[position].name == name {
		return s.fields[position].shape
	}
	for _, f := range s.fields {
		if f.name == name {
			return f.shape
		}
	}
	return nil
}

func (o *Observed) field(s *shape, name string, position int) *shape {
	found := s.find(name, position)
	if found == nil && o.ensure(&found) != nil {
		// The name is cloned so that it does not keep the whole result alive.
		s.fields = append(s.fields, observedField{strings.Clone(name), found})
	}
	return found
}

func (s *shape) merge(other *shape) {
	if s == nil || other == nil {
		return
	}
	s.types |= other.types
	s.big = s.big || other.big
	s.seen += other.seen
	s.objects += other.objects
	s.allData = s.allData || other.allData
	s.items = merged(s.items, other.items)
	s.record = merged(s.record, other.record)
	for i, f := range other.fields {
		if known := s.find(f.name, i); known != nil {
			known.merge(f.shape)
		} else {
			s.fields = append(s.fields, f)
		}
	}
	if s.allData {
		for _, f := range s.fields {
			s.record = merged(s.record, f.shape)
		}
		s.fields = nil
	}
}

func merged(a, b *shape) *shape {
	if a == nil {
		return b
	}
	a.merge(b)
	return a
}

// Schema returns the type as a JSON Schema, or nil if no result was added. As a tool's OutputSchema
// it is declared with the mark "observed". It describes a sample, so nothing should be validated against it.
func (o *Observed) Schema() json.RawMessage {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.root.seen == 0 {
		return nil
	}
	return json.RawMessage(`{"` + observedMark + `":true,` + o.root.schema()[1:])
}

func (s *shape) schema() string {
	if s == nil || s.seen == 0 {
		return "{}"
	}
	keywords := []string{`"type":` + marshal(s.types.Names())}
	if s.big {
		keywords = append(keywords, `"format":"int64"`)
	}
	if s.items != nil {
		keywords = append(keywords, `"items":`+s.items.schema())
	}
	if len(s.fields) > 0 {
		var properties []string
		required := []string{}
		for _, f := range s.fields {
			properties = append(properties, marshal(f.name)+":"+f.schema())
			if f.seen >= s.objects {
				required = append(required, f.name)
			}
		}
		keywords = append(keywords, `"properties":{`+strings.Join(properties, ",")+`},"required":`+marshal(required))
	}
	if s.record != nil {
		keywords = append(keywords, `"additionalProperties":`+s.record.schema())
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

func marshal[T string | []string](value T) string {
	text, _ := json.Marshal(value) // strings always encode
	return string(text)
}
