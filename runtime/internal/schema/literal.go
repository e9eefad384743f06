package schema

import (
	"encoding/json"
	"strconv"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// A Literal is what a program's source shows of a call's arguments before anything runs.
type Literal struct {
	// Value is the arguments as JSON, with null in place of each unknown value.
	Value json.RawMessage
	// Unknown holds JSON Pointers to the values that are computed. Such a value may be anything,
	// undefined included, and then its property is left out.
	Unknown []string
	// Open holds JSON Pointers to the objects and arrays that may have more members than Value shows,
	// because of a spread or a computed key. A member that a later spread may replace belongs in Unknown.
	// The elements of an open array are taken to be at any position.
	Open []string
}

// A mask says what is not known of a value. It is nil where all is known.
type mask struct {
	unknown bool
	open    bool
	members map[string]*mask
}

func (l Literal) mask() *mask {
	if len(l.Unknown)+len(l.Open) == 0 {
		return nil
	}
	root := &mask{}
	for _, pointer := range l.Unknown {
		root.at(pointer).unknown = true
	}
	for _, pointer := range l.Open {
		root.at(pointer).open = true
	}
	return root
}

func (m *mask) at(pointer string) *mask {
	for _, step := range jsonschema.Steps(pointer) {
		if m.members == nil {
			m.members = map[string]*mask{}
		}
		if m.members[step] == nil {
			m.members[step] = &mask{}
		}
		m = m.members[step]
	}
	return m
}

// A value is JSON of which some parts may be unknown.
type value struct {
	jsonschema.Value
	mask *mask
}

func (v *value) isUnknown() bool { return v.mask != nil && v.mask.unknown }
func (v *value) isOpen() bool    { return v.mask != nil && v.mask.open }

func (v *value) memberMask(key string) *mask {
	if v.mask == nil {
		return nil
	}
	return v.mask.members[key]
}

func (v *value) itemMask(index int) *mask {
	if v.mask == nil {
		return nil
	}
	return v.mask.members[strconv.Itoa(index)]
}
