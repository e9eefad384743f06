// Package fsshim holds mounts, and the file operations that they allow.
//
//	mounts, err := fsshim.Open([]fsshim.Mount{{Host: "reports", Guest: "/data"}})
//	defer mounts.Close()
//	view := mounts.NewView(0) // one for each run
//	defer view.Close()
//	data, err := view.ReadFile("/data/a.md")
//
// A [View] is the file system as one run sees it: the mounts, and a private
// scratch folder. Its paths use forward slashes on every system, and a relative
// one starts at the first mount. No "..", link or race leads out of a mount, and
// only regular files are read or written, so nothing blocks. A failure is an
// [*Error] in Node's words, which holds no path of the host.
package fsshim
