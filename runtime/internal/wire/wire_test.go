package wire

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
)

func encode(t testing.TB, frames ...Frame) []byte {
	var stream bytes.Buffer
	w := NewWriter(&stream, nil)
	for _, frame := range frames {
		if err := errors.Join(w.Write(frame), w.Flush()); err != nil {
			t.Fatal(err)
		}
	}
	return stream.Bytes()
}

// Whatever is read from any bytes is written as those same bytes.
func FuzzRead(f *testing.F) {
	f.Add(encode(f, Frame{Kind: Ask, ID: 7, Op: "call", Args: []byte(`["a","b"]`), Data: []byte("{}")}, Frame{Kind: Idle}))
	f.Add([]byte("\x06\x00\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var frames []Frame
		for r := NewReader(bytes.NewReader(stream), nil); ; {
			frame, err := r.Read()
			if err != nil {
				break
			}
			frames = append(frames, frame)
		}
		if !bytes.HasPrefix(stream, encode(t, frames...)) {
			t.Fatalf("%q was read as %v", stream, frames)
		}
	})
}

func TestAFrameThatIsTooLargeIsNotWritten(t *testing.T) {
	for _, frame := range []Frame{{Kind: Log, Data: make([]byte, maxFrame+1)}, {Kind: Ask, Op: strings.Repeat("x", 256)}} {
		if err := NewWriter(nil, nil).Write(frame); !errors.Is(err, ErrTooLarge) {
			t.Errorf("got %v", err)
		}
	}
}

func TestFramesKeepTheirOrderBetweenPipeAndMailbox(t *testing.T) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	random := rand.New(rand.NewPCG(1, 1))
	frames := make([]Frame, 2000)
	for i := range frames {
		size := []int{1, 100, bufferSize - 30, bufferSize, 3 * bufferSize}[random.IntN(5)]
		frames[i] = Frame{Kind: Answer, ID: uint32(i), Data: bytes.Repeat([]byte{byte(i)}, size)}
	}
	box := new(Mailbox)
	go func() {
		defer out.Close()
		w := NewWriter(out, box)
		for _, frame := range frames {
			for pause := time.Now().Add(time.Duration(random.Int64N(int64(2 * patience)))); time.Now().Before(pause); {
			}
			if errors.Join(w.Write(frame), w.Flush()) != nil {
				return
			}
		}
	}()
	r := NewReader(in, box)
	for _, want := range frames {
		r.mail.crowdedAt = time.Time{}
		r.Expect()
		if got, err := r.Read(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got frame %d of %d bytes and %v, want %d", got.ID, len(got.Data), err, want.ID)
		}
	}
}
