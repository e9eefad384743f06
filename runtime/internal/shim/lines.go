package shim

import (
	"bytes"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/node"
)

// lineSplitter() returns a function from a stream's next chunk to the lines that
// it completes. Called with none, that function gives the last line, if it has no end.
func (n natives) lineSplitter(goja.FunctionCall) goja.Value {
	var splitter splitter
	return n.ToValue(func(call goja.FunctionCall) goja.Value {
		var lines []any
		add := func(line []byte) { lines = append(lines, node.Text(n.Realm, line, "")) }
		if len(call.Arguments) > 0 {
			splitter.split(node.Bytes(n.Realm, call.Argument(0), ""), add)
		} else if len(splitter.rest) > 0 {
			add(splitter.rest)
		}
		return n.NewArray(lines...)
	})
}

// splitter ends lines at \n, \r\n and \r. Since version 23, Node also does at
// U+2028 and U+2029, and so breaks the JSON Lines that hold one; this does not.
type splitter struct {
	rest        []byte // the start of a line
	afterReturn bool   // the last line ended in \r, which a \n may yet follow
}

func (s *splitter) split(chunk []byte, add func(line []byte)) {
	hasReturns := bytes.IndexByte(chunk, '\r') >= 0
	for len(chunk) > 0 {
		skip := s.afterReturn && chunk[0] == '\n'
		if s.afterReturn = false; skip {
			chunk = chunk[1:]
			continue
		}
		var end int
		if hasReturns {
			end = bytes.IndexAny(chunk, "\r\n")
		} else {
			end = bytes.IndexByte(chunk, '\n') // several times as fast
		}
		if end < 0 {
			s.rest = append(s.rest, chunk...)
			return
		}
		if len(s.rest) > 0 {
			add(append(s.rest, chunk[:end]...))
			s.rest = nil
		} else {
			add(chunk[:end])
		}
		s.afterReturn, chunk = chunk[end] == '\r', chunk[end+1:]
	}
}
