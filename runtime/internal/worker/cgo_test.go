//go:build cgo

package worker

import _ "runtime/cgo" // Threads then come from the C library, as in a user's cgo build.
