package codegen

import (
	"strings"
	"unicode"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// looksLikeRecord reports whether all of an object's keys are data, even those that could be the names of fields.
func (s *shape) looksLikeRecord(members []member) bool {
	var known, data, codes int
	var types jsonschema.Types
	for i, m := range members {
		switch {
		case s.find(m.key, i) != nil:
			known++
		case !isFieldName(m.key):
			data++
		case isCode(m.key):
			codes++
		}
		types |= jsonschema.TypeOf(m.value)
	}
	if len(s.fields)+len(members)-known > maxObservedFields {
		return true
	}
	if known == len(members) || !isOneType(types) {
		return false
	}
	if 2*data > len(members) || codes == len(members) && codes > 1 || haveSameKeys(members) {
		return true
	}
	// Keys that change from one object to the next while the values stay alike: counts by word, say.
	for _, f := range s.fields {
		types |= f.types
	}
	if known == 0 && len(s.fields) > 0 && isOneType(types) {
		s.strangers++
	}
	// One such object may be an error among results.
	return s.strangers > 1
}

// isCode reports whether a key is like USD or u17. Alone it may name a field; among its like it is data.
func isCode(key string) bool {
	return key == strings.ToUpper(key) && key != strings.ToLower(key) || strings.ContainsFunc(key, unicode.IsDigit)
}

func isOneType(types jsonschema.Types) bool {
	types &^= jsonschema.Null
	return types&(types-1) == 0 || types == jsonschema.Number
}

// haveSameKeys reports whether there are three or more members, all objects with the same keys, as users by login are.
func haveSameKeys(members []member) bool {
	const maxBytes = 64 << 10
	if len(members) < 3 {
		return false
	}
	var first string
	for i, m := range members[:min(len(members), maxSampledItems)] {
		if !m.value.IsObject() || len(m.value.Raw) > maxBytes {
			return false
		}
		keys := m.value.Get("@keys").Raw
		if i == 0 {
			first = keys
		}
		if keys != first || keys == "[]" {
			return false
		}
	}
	return true
}

// isFieldName reports whether a key reads as a name that a programmer chose, and not as an id, a date,
// an address, a path or a person's name.
func isFieldName(key string) bool {
	const maxLength = 48
	name := strings.TrimLeft(key, "_$@")
	if name == "" || len(key) > maxLength {
		return false
	}
	letters, numbers, humps := 0, 0, 0
	var previous rune
	for _, r := range name {
		switch {
		case unicode.IsDigit(r) && !unicode.IsDigit(previous):
			// line1, sha256 and p95 have one short number, which follows a small letter.
			if numbers++; numbers > 1 || !unicode.IsLower(previous) {
				return false
			}
		case unicode.IsLetter(r) || unicode.IsMark(r):
			letters++
			if unicode.IsUpper(r) && unicode.IsLower(previous) {
				humps++
			}
		case !unicode.IsDigit(r) && r != '_' && r != '-':
			return false
		}
		previous = r
	}
	digits := len(name) - len(strings.Map(dropDigit, name))
	// Random letters change case far more often than words do.
	return digits <= 3 && (humps < 3 || 4*humps < letters)
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}
