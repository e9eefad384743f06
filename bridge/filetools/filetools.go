// Package filetools holds the tools Read, Write, Edit, Glob and Grep. They act
// on the files of the run that calls them: its engine's mounts and its scratch folder.
//
//	tools, err := filetools.Tools()
//	engine, err := runtime.New(&runtime.Options{Tools: tools, Mounts: mounts})
package filetools

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// Tools returns the five tools. Write and Edit are the two that are not ReadOnly.
func Tools() ([]runtime.Tool, error) {
	var tools []runtime.Tool
	var errs []error
	add := func(tool runtime.Tool, err error) {
		tool.ReadOnly = tool.Name != "Write" && tool.Name != "Edit"
		tools, errs = append(tools, tool), append(errs, err)
	}
	add(onFiles("Read", "Read a text file, without line numbers.", read))
	add(onFiles("Write", "Create or replace a text file, and the folders above it.", write))
	add(onFiles("Edit", "Replace text that stands exactly once in a file.", edit))
	add(onFiles("Glob", "List the files that match a pattern such as **/*.{js,ts}.", glob))
	add(onFiles("Grep", "Find the lines that match a regular expression, in a file or under a folder.", grep))
	return tools, errors.Join(errs...)
}

func onFiles[In, Out any](name, description string, fn func(context.Context, *fsshim.View, In) (Out, error)) (runtime.Tool, error) {
	return bridge.Func(name, description, func(ctx context.Context, in In) (out Out, err error) {
		files, ok := fsshim.FromContext(ctx)
		if !ok {
			return out, errors.New("a file tool can be called by a program only")
		}
		return fn(ctx, files, in)
	})
}

type globArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
}

func glob(ctx context.Context, files *fsshim.View, args globArgs) ([]string, error) {
	pattern, err := fsshim.ParsePatterns(args.Pattern)
	if err != nil {
		return nil, err
	}
	dir := path.Clean(args.Path)
	// Glob finds nothing in a folder that is not there, which would hide a wrong path.
	if _, err := files.Stat(dir + "/"); err != nil {
		return nil, err
	}
	entries, err := files.Glob(ctx, dir, pattern, nil)
	var paths []string
	for _, entry := range entries {
		switch {
		case entry.Type.IsDir():
		case strings.HasPrefix(entry.Path, "/"):
			paths = append(paths, entry.Path)
		default:
			paths = append(paths, path.Join(dir, entry.Path))
		}
	}
	return paths, err
}
