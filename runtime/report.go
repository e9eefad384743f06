package runtime

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// cutNoteRoom is the most that the note about a cut takes.
	cutNoteRoom = 160
	// A failure shows this much of the console's end, and of its own line.
	lastLines     = 10
	lastLinesRoom = 2000
	lineRoom      = 200
)

// report puts together what the model reads.
func (r *run) report(value []byte, implicit bool, failure *RunError) {
	result := r.result
	parts := r.printed(value, implicit, failure)
	var closing []string
	if failure != nil {
		closing = r.describeFailure(failure)
	} else {
		result.Value, closing = value, r.ending.notes
		if value != nil {
			parts = append(parts, value)
		}
	}

	end := strings.Join(slices.DeleteFunc(closing, func(text string) bool { return text == "" }), "\n")
	end = output.Cut(end, r.limits.MaxOutput/2)
	result.Text = r.fit(parts, r.limits.MaxOutput-len(end)-min(len(end), len("\n")))
	switch {
	case result.Text != "" && end != "" && failure != nil:
		result.Text = end + "\n" + result.Text
	case result.Text != "" && end != "":
		result.Text += "\n" + end
	case end != "":
		result.Text = end
	case len(parts) == 0 && len(r.transcript.images) == 0 && !r.checkOnly:
		result.Text = "The program ended without returning or printing anything."
	}
	result.Images = r.transcript.images
}

// printed returns the output beside the value, each part as JSON.
func (r *run) printed(value []byte, implicit bool, failure *RunError) [][]byte {
	// What a last expression happens to give must not hide what the program meant to show.
	if failure == nil && len(r.transcript.texts) == 0 && (value == nil || implicit) && len(r.result.Logs) > 0 {
		return [][]byte{wire.Marshal(output.WithoutPrintedImages(strings.Join(r.result.Logs, "\n")))}
	}
	return r.transcript.texts
}

// fit renders output in budget bytes. Output that has to be cut is stored whole.
func (r *run) fit(parts [][]byte, budget int) string {
	shown := make([][]byte, len(parts))
	for i, part := range parts {
		shown[i] = r.transcript.withoutImages(part)
	}
	if text, cut := output.Fit(shown, budget); !cut {
		return text
	}
	text, _ := output.Fit(shown, budget-cutNoteRoom)
	whole := parts[0]
	if len(parts) > 1 {
		whole = slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	}
	// Even a run that has timed out may keep what it showed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), storeTimeout)
	defer cancel()
	key := "output-" + strings.ToLower(rand.Text()[:8])
	if len(whole) > wire.MaxData || r.engine.store.Put(ctx, r.valueKey(key), whole, outputLife) != nil {
		return fmt.Sprintf("%s\n[Output truncated from %d bytes, and the whole could not be stored. Return less.]", text, len(whole))
	}
	return fmt.Sprintf("%s\n[Output truncated from %d bytes. In a new program, load(%q) gives the whole: return the part that you need.]", text, len(whole), key)
}

// describeFailure returns the paragraphs of a failure. The first word says so, since some clients hide the error flag.
func (r *run) describeFailure(failure *RunError) []string {
	heading := fmt.Sprintf("Failed (%s)", failure.Kind)
	switch {
	case failure.cancelled:
		heading = "Failed (cancelled)"
	case failure.Kind == KindSyntax || failure.Kind == KindCheck:
		heading = fmt.Sprintf("Failed (%s; nothing ran)", failure.Kind)
	}
	if failure.Line > 0 {
		heading += fmt.Sprintf(" at line %d", failure.Line)
	}
	paragraphs := []string{
		heading + ": " + output.Cut(failure.Message, r.limits.MaxOutput/5),
		sourceLine(r.history.Source, failure.Line, failure.Column),
		output.Cut(failure.hint, r.limits.MaxOutput/8),
		DescribeWrites(append(r.history.earlier.writes(), r.result.Writes...)),
	}
	if r.result.RetryID != "" {
		paragraphs = append(paragraphs, fmt.Sprintf("Run the corrected program with retry %q, and keep those writes in it unchanged: "+
			"they then give their recorded results, and are not made twice.", r.result.RetryID))
	}
	if logs := r.result.Logs; len(logs) > 0 {
		last := strings.Join(logs[max(len(logs)-lastLines, 0):], "\n")
		paragraphs = append(paragraphs, "Last console output:\n"+output.Cut(output.WithoutPrintedImages(last), lastLinesRoom))
	}
	if len(r.transcript.texts) > 0 {
		paragraphs = append(paragraphs, "Given to text() before that:")
	}
	return paragraphs
}

// sourceLine quotes a line of the program, or of a long one the part around the column.
func sourceLine(source string, number, column int) string {
	for line := range strings.Lines(source) {
		if number--; number != 0 {
			continue
		}
		characters := []rune(strings.TrimRight(line, "\r\n"))
		start := max(min(column-lineRoom/2, len(characters)-lineRoom), 0)
		end := min(start+lineRoom, len(characters))
		quoted := strings.TrimSpace(strings.TrimPrefix(string(characters[start:end]), "\uFEFF"))
		if start > 0 {
			quoted = "…" + quoted
		}
		if end < len(characters) {
			quoted += "…"
		}
		return "> " + quoted
	}
	return ""
}
