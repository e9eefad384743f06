// Package approval asks a person about calls that need approval.
//
//	engine, err := runtime.New(&runtime.Options{Tools: tools, Approver: approval.Terminal()})
package approval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/codemode/codemode/runtime"
)

// oneLine is the size up to which arguments are not indented.
const oneLine = 100

// describe shows a call's tool and its exact arguments. Nothing is cut, and
// characters that could hide or move text are spelled out as JSON would.
func describe(call runtime.Waiting) string {
	var args bytes.Buffer
	if len(call.Args) <= oneLine || json.Indent(&args, call.Args, "  ", "  ") != nil {
		return Visible(call.Tool + " " + string(call.Args))
	}
	lines := strings.Split(args.String(), "\n")
	for i, line := range lines {
		lines[i] = Visible(line)
	}
	return Visible(call.Tool) + " " + strings.Join(lines, "\n")
}

// List shows each call's tool and exact arguments, as [Visible] text, and numbers the calls if there are several.
func List(calls []runtime.Waiting) string {
	lines := make([]string, len(calls))
	for i, call := range calls {
		if lines[i] = describe(call); len(calls) > 1 {
			lines[i] = fmt.Sprintf("%d. %s", i+1, lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// Visible spells out line breaks, control characters, and those that have no shape or change the direction of text.
func Visible(text string) string {
	var visible strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			visible.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&visible, `\u%04x`, unit)
		}
	}
	return visible.String()
}
