package filetools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/codemode/codemode/bridge/filetools/internal/linematch"
	"github.com/codemode/codemode/fsshim"
)

const (
	blockSize = 128 << 10
	// maxFound leaves room for the JSON around the lines in one result.
	maxFound  = fsshim.MaxFileSize / 2
	matchCost = 32
)

type grepArgs struct {
	Pattern    string `json:"pattern"`
	Path       string `json:"path,omitempty"`
	Glob       string `json:"glob,omitempty" jsonschema_description:"Such as *.md."`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
}

type match struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// openFile is a file that waits for a searcher.
type openFile struct {
	fs.File
	path string
}

// grep walks in one goroutine, and searches in a few. Like grep -r it follows no
// link below path; it leaves out binary files and .git.
func grep(ctx context.Context, files *fsshim.View, args grepArgs) ([]match, error) {
	pattern, err := linematch.Compile(args.Pattern, args.IgnoreCase)
	if err != nil {
		return nil, fmt.Errorf("%w. Patterns are RE2, with no lookaround or backreference: search more widely, and filter the result", err)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	queue := make(chan openFile, 32)
	searchers := make([]searcher, min(goruntime.GOMAXPROCS(0), 4))
	var group sync.WaitGroup
	var found atomic.Int64
	for i := range searchers {
		searchers[i] = searcher{matcher: pattern.NewMatcher(), found: &found, buffer: make([]byte, blockSize)}
		group.Go(func() {
			for file := range queue {
				if err := searchers[i].search(ctx, file); err != nil {
					fail(err)
				}
				file.Close()
			}
		})
	}
	func() {
		defer close(queue) // also if a user's FS panics
		if err := eachFile(ctx, files, args, queue); err != nil {
			fail(err)
		}
	}()
	group.Wait()

	var matches []match
	for _, s := range searchers {
		matches = append(matches, s.matches...)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return strings.Compare(a.Path, b.Path) })
	return matches, context.Cause(ctx)
}

func eachFile(ctx context.Context, files *fsshim.View, args grepArgs, queue chan<- openFile) error {
	only, err := fsshim.ParsePatterns(args.Glob)
	if err != nil {
		return err
	}
	top := path.Clean(args.Path)
	if info, err := files.Stat(top); err != nil || !info.Mode.IsDir() {
		file, err := files.Open(top)
		if err == nil {
			queue <- openFile{file, top}
		}
		return err
	}
	return files.Walk(ctx, top, func(entry fsshim.Entry, open func() (fs.File, error)) error {
		name := path.Base(entry.Path)
		if name == ".git" {
			return fs.SkipDir
		}
		if !entry.Type.IsRegular() || args.Glob != "" && !only.Match(name) && !only.Match(entry.Path) {
			return nil
		}
		file, err := open()
		if err == nil {
			queue <- openFile{file, path.Join(top, entry.Path)}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

type searcher struct {
	matcher *linematch.Matcher
	buffer  []byte
	matches []match
	found   *atomic.Int64 // bytes, of all searchers
}

// search reads a file in blocks of whole lines.
func (s *searcher) search(ctx context.Context, file openFile) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // in a user's FS, where the engine cannot catch it
			err = fmt.Errorf("reading %s panicked: %v", file.path, cause)
		}
	}()
	var reader io.Reader = file
	for line, kept, first := 1, 0, true; ctx.Err() == nil; first = false {
		n, err := io.ReadFull(reader, s.buffer[kept:])
		atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !atEnd {
			return fmt.Errorf("%s cannot be read", file.path)
		}
		block := s.buffer[:kept+n]
		// Only a file that may start with a byte order mark pays for decoding.
		if first && n > 0 && block[0] >= 0xef {
			reader = decoded(io.MultiReader(bytes.NewReader(bytes.Clone(block)), file))
			continue
		}
		if line == 1 && bytes.IndexByte(block[:min(len(block), 32<<10)], 0) >= 0 {
			return nil
		}
		whole := len(block)
		if !atEnd {
			whole = bytes.LastIndexByte(block, '\n') + 1
		}
		if line, err = s.searchLines(file.path, block[:whole], line, atEnd); err != nil || atEnd {
			return err
		}
		if kept = copy(s.buffer, block[whole:]); kept == len(s.buffer) {
			if kept >= fsshim.MaxFileSize {
				return fmt.Errorf("%s has a line longer than %d MiB", file.path, fsshim.MaxFileSize>>20)
			}
			s.buffer = append(s.buffer, make([]byte, kept)...)
		}
	}
	return nil
}

// searchLines takes the number of the first line, and returns that of the next block's.
func (s *searcher) searchLines(name string, text []byte, line int, last bool) (int, error) {
	newline := []byte{'\n'}
	for {
		start, end, ok := s.matcher.Next(text)
		if !ok {
			break
		}
		if s.found.Add(int64(matchCost+len(name)+end-start)) > maxFound {
			return 0, fmt.Errorf("the matches come to more than %d MiB: narrow the pattern, the path or the glob", maxFound>>20)
		}
		line += bytes.Count(text[:start], newline)
		s.matches = append(s.matches, match{name, line, strings.TrimSuffix(string(bytes.TrimSuffix(text[start:end], newline)), "\r")})
		line, text = line+1, text[end:]
	}
	if !last {
		line += bytes.Count(text, newline)
	}
	return line, nil
}
