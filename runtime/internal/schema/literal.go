package schema

import "encoding/json"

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
