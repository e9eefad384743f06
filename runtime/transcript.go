package runtime

import (
	"fmt"
	"strings"

	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// logsAtEachEnd is how much of the console's start is kept, and how much of its end.
	logsAtEachEnd = 4 << 20
	// lineOverhead makes a flood of empty lines count too.
	lineOverhead = 32
	maxImages    = 20
	maxImageData = 20 << 20
)

// transcript is what a program has printed and shown, within bounds.
type transcript struct {
	head, tail           []string
	headBytes, tailBytes int
	omittedLines         int

	texts     [][]byte
	textBytes int

	images     []Image
	imageBytes int
}

// add takes a frame of output. A failure ends the run.
func (t *transcript) add(frame wire.Frame) *RunError {
	switch frame.Kind {
	case wire.Log:
		t.log(output.Cut(strings.ToValidUTF8(wire.String(frame.Data), "\uFFFD"), wire.MaxLog))
	case wire.Text:
		text, valid := output.Compact(frame.Data)
		if !valid {
			return workerDied(errProtocol)
		}
		if t.textBytes += len(text) + lineOverhead; t.textBytes > wire.MaxData {
			return failf(KindLimit, "text() was given more than %s", formatBytes(wire.MaxData)).advise("Give a summary instead.")
		}
		t.texts = append(t.texts, text)
	default:
		if !t.attach(output.Image{MIMEType: frame.Op, Data: frame.Data}) {
			return failf(KindLimit, "image() was given more than %d images or %s", maxImages, formatBytes(maxImageData)).advise("Show fewer at a time.")
		}
	}
	return nil
}

func (t *transcript) log(line string) {
	if t.headBytes < logsAtEachEnd {
		t.head, t.headBytes = append(t.head, line), t.headBytes+len(line)+lineOverhead
		return
	}
	t.tail, t.tailBytes = append(t.tail, line), t.tailBytes+len(line)+lineOverhead
	for t.tailBytes > logsAtEachEnd {
		t.tailBytes -= len(t.tail[0]) + lineOverhead
		t.tail[0], t.tail = "", t.tail[1:]
		t.omittedLines++
	}
}

func (t *transcript) logs() []string {
	lines := t.head
	if t.omittedLines > 0 {
		lines = append(lines, fmt.Sprintf("…[%d lines omitted]…", t.omittedLines))
	}
	return append(lines, t.tail...)
}

func (t *transcript) attach(image output.Image) bool {
	if !image.Valid() || len(t.images) == maxImages || t.imageBytes+len(image.Data) > maxImageData {
		return false
	}
	t.images, t.imageBytes = append(t.images, Image(image)), t.imageBytes+len(image.Data)
	return true
}

// withoutImages attaches the image blocks in a value, and returns it without their data.
func (t *transcript) withoutImages(value []byte) []byte {
	return output.ReplaceImages(value, func(image output.Image) string {
		if t.attach(image) {
			return fmt.Sprintf("[attached as image %d]", len(t.images))
		}
		return "[image omitted: too many, or too large]"
	})
}
