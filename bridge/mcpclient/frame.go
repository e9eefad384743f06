package mcpclient

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A frame is what should be one message: a line, an event's data or a body.
type frame struct {
	data    []byte // of one that is too long, only the two ends
	tooLong bool
}

// endBytes is how much of each end of a frame is searched for its id.
const endBytes = 128

var idAtAnEnd = sync.OnceValue(func() *regexp.Regexp {
	const version, id = `"jsonrpc"\s*:\s*"2\.0"`, `"id"\s*:\s*(\d+)`
	return regexp.MustCompile(`^\s*\{\s*` + version + `\s*,\s*` + id + `\s*,\s*"(?:result|error)"` +
		`|^\s*\{\s*` + id + `\s*,\s*(?:` + version + `\s*,\s*"error"|(?:` + version + `\s*,\s*)?"result")` +
		`|\}\s*,\s*` + version + `\s*,\s*` + id + `\s*\}\s*$` +
		`|\}\s*,\s*` + id + `\s*,\s*` + version + `\s*\}\s*$`)
})

// message reads the frame. An answer that cannot be read becomes a failure of its request, which would otherwise wait
// in vain; the request is the one named at an end of the frame, if it is not given. ok is false for anything else.
func (f frame) message(request jsonrpc.ID) (m message, ok bool) {
	err := fmt.Errorf("its answer is larger than %d MiB; ask for less", maxMessageBytes>>20)
	if !f.tooLong {
		if m, err = scanMessage(f.data); err == nil {
			return m, true
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = fmt.Errorf("its answer is not valid JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
		} else {
			err = fmt.Errorf("its answer is %w", err)
		}
	}
	if groups := idAtAnEnd().FindSubmatch(ends(f.data, f.data)); groups != nil && !request.IsValid() {
		number, _ := strconv.ParseInt(string(slices.Concat(groups[1:]...)), 10, 64)
		request, _ = jsonrpc.MakeID(float64(number))
	}
	if m.refusal != nil { // a server that could not read the request answers with a null id
		return message{id: request, refusal: m.refusal}, request.IsValid()
	}
	return message{id: request, unreadable: err}, request.IsValid()
}

func ends(head, tail []byte) []byte {
	return slices.Concat(head[:min(len(head), endBytes)], []byte("…"), tail[max(len(tail)-endBytes, 0):])
}

// readLine reads a line, less its ending, into memory of its own. Past the limit it keeps only the two ends.
// The last line may come with an error.
func readLine(r *bufio.Reader, limit int) (frame, error) {
	var chunks [][]byte
	var line frame
	for size := 0; ; {
		chunk, err := r.ReadSlice('\n')
		if size += len(chunk); size > limit && len(chunks) > 0 {
			tail := slices.Concat(ends(nil, chunks[len(chunks)-1]), chunk)
			chunks, chunk, line.tooLong = [][]byte{ends(chunks[0], tail)}, nil, true
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			line.data = bytes.TrimRight(bytes.Join(append(chunks, chunk), nil), "\r\n")
			return line, err
		}
		if chunk != nil {
			chunks = append(chunks, bytes.Clone(chunk))
		}
	}
}

// add appends a line of an event's data.
func (f *frame) add(line frame) {
	switch {
	case f.data == nil:
		*f = line
	case f.tooLong || line.tooLong || len(f.data)+len(line.data) > maxMessageBytes:
		*f = frame{ends(f.data, line.data), true}
	default:
		f.data = append(append(f.data, '\n'), line.data...)
	}
}
