// Package fast replaces the built-ins that programs spend most time in.
package fast

import "github.com/codemode/codemode/runtime/internal/realm"

// Library holds the replacements.
var Library = &realm.Library{Patch: func(r *realm.Realm) {
	patchSort(r)
	patchStrings(r)
}}
