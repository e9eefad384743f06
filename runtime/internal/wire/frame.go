// Package wire is the protocol between the host and a worker: frames on a pair
// of byte streams. The host does not trust what it reads.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"
)

// Kind says what a frame is.
type Kind byte

// From the host.
const (
	Start   Kind = iota + 1 // Args: Setup. Data: the source.
	Answer                  // To request ID. Args: JSON. Data: bulk bytes.
	Failure                 // To request ID. Args: a realm.Failure.
	Finish                  // Nothing more will come: give the value.
	Abandon                 // Stop at once: the run is paused.
)

// From the worker.
const (
	Ask       Kind = iota + Abandon + 1 // Request ID, which blocks the VM: Op, Args, Data.
	Request                             // The same, while the VM goes on.
	Cancel                              // Request ID is no longer wanted.
	Idle                                // The VM waits, having read ID frames since Start.
	Settled                             // Idle, and the program has its value.
	Log                                 // Data: one console line.
	Text                                // Data: one text(), as JSON.
	Image                               // Op: the media type. Data: the picture.
	Clock                               // Args: Reading.
	Memory                              // ID: the worker's memory in KiB.
	Unhandled                           // Data: a failure that nothing has handled so far, or none.
	Done                                // Args: Outcome. Data: the value as JSON.
	kinds
)

const (
	// MaxData bounds one value: a tool's arguments or result, a file, a program's value.
	MaxData = 64 << 20
	// MaxLog bounds one console line. A longer one is cut.
	MaxLog = 2 << 20
	// maxFrame leaves room for what goes with such a value.
	maxFrame   = MaxData + 1<<20
	headerSize = 14
	bufferSize = 32 << 10
)

// ErrTooLarge is the error of a frame that passes the size limit.
var ErrTooLarge = errors.New("frame too large")

// Frame is one message.
type Frame struct {
	Kind       Kind
	ID         uint32
	Op         string // at most 255 bytes
	Args, Data []byte
}

// Fits reports whether the frame is small enough to send.
func (f *Frame) Fits() bool {
	return len(f.Op) <= 255 && len(f.Args)+len(f.Data) <= maxFrame
}

// Writer buffers frames until Flush. It is not safe for concurrent use.
type Writer struct{ out *bufio.Writer }

// NewWriter returns a writer of frames to a pipe. box may be nil.
func NewWriter(pipe io.Writer, box *Mailbox) *Writer {
	if box != nil {
		pipe = &mailWriter{pipe: pipe, box: box}
	}
	return &Writer{bufio.NewWriterSize(pipe, bufferSize)}
}

// Write adds a frame. It does not keep the frame's bytes.
func (w *Writer) Write(frame Frame) error {
	if !frame.Fits() {
		return ErrTooLarge
	}
	header := append(w.out.AvailableBuffer(), byte(frame.Kind), byte(len(frame.Op)))
	header = binary.LittleEndian.AppendUint32(header, frame.ID)
	header = binary.LittleEndian.AppendUint32(header, uint32(len(frame.Args)))
	header = binary.LittleEndian.AppendUint32(header, uint32(len(frame.Data)))
	// A bufio.Writer keeps its first error, so the last write reports for all.
	_, _ = w.out.Write(append(header, frame.Op...))
	_, _ = w.out.Write(frame.Args)
	_, err := w.out.Write(frame.Data)
	return err
}

// Flush sends what was written.
func (w *Writer) Flush() error { return w.out.Flush() }

// Reader reads frames. It is not safe for concurrent use.
type Reader struct {
	in   *bufio.Reader
	mail mailReader
}

// NewReader returns a reader of the frames in a pipe. box may be nil.
func NewReader(pipe io.Reader, box *Mailbox) *Reader {
	r := &Reader{mail: mailReader{pipe: pipe, box: box}}
	r.in = bufio.NewReaderSize(&r.mail, bufferSize)
	return r
}

// Expect has the next Read stay awake for a moment, since its frame is likely to come at once.
func (r *Reader) Expect() { r.mail.expecting = r.mail.box != nil && !r.Buffered() }

// Buffered reports whether some of the next frame has already arrived.
func (r *Reader) Buffered() bool { return r.in.Buffered() > 0 }

// Read returns the next frame, whose bytes belong to the caller.
func (r *Reader) Read() (Frame, error) {
	header, err := r.in.Peek(headerSize)
	if err != nil {
		return Frame{}, err
	}
	frame := Frame{Kind: Kind(header[0]), ID: binary.LittleEndian.Uint32(header[2:])}
	op := int64(header[1])
	args := int64(binary.LittleEndian.Uint32(header[6:]))
	data := int64(binary.LittleEndian.Uint32(header[10:]))
	if frame.Kind == 0 || frame.Kind >= kinds {
		return Frame{}, fmt.Errorf("unknown frame kind %d", frame.Kind)
	}
	if args+data > maxFrame {
		return Frame{}, ErrTooLarge
	}
	_, _ = r.in.Discard(headerSize) // Peek has shown that it is there.
	body := make([]byte, op+args+data)
	if _, err := io.ReadFull(r.in, body); err != nil {
		return Frame{}, err
	}
	frame.Op = string(body[:op])
	if args > 0 {
		frame.Args = body[op : op+args : op+args]
	}
	if data > 0 {
		frame.Data = body[op+args:]
	}
	return frame, nil
}

// String views bytes that will never change as a string. It spares a copy of a large result.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Bytes views a string as bytes, which must not be changed.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
