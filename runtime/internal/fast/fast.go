// Package fast speeds up what programs spend most time in: it replaces sort,
// and rewrites some idioms into calls that goja has less to do for.
package fast

import "github.com/codemode/codemode/runtime/internal/realm"

// Library holds the replacements.
var Library = &realm.Library{Patch: func(r *realm.Realm) {
	r.WhenMentioned("ort", func() { patchSort(r) }) // sort and toSorted
}}
