// Package fsshim holds mounts, and the file operations that they allow. Most programs need only [Mount]:
//
//	engine, err := runtime.New(&runtime.Options{Mounts: []fsshim.Mount{{Host: "reports", Guest: "/data"}}})
//
// A tool's handler can use the files of the run that calls it, under the same rules as the program:
//
//	files, _ := fsshim.FromContext(ctx)
//	data, err := files.ReadFile("/data/a.md")
//
// A [View] is the file system as one run sees it: the mounts, and a private
// scratch folder. Its paths use forward slashes on every system, and a relative
// one starts at the first mount. No "..", link or race leads out of a mount, and
// only regular files are read or written, so nothing blocks. A failure is an
// [*Error] in Node's words, which holds no path of the host.
package fsshim
