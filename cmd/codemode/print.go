package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printText writes text and ends its last line. The text may come from a tool or a model, so a terminal
// gets its control characters spelled out instead of obeying them. A pipe or a file gets the exact bytes.
func printText(file *os.File, text string) error {
	if text == "" {
		return nil
	}
	if isTerminal(file) {
		text = spellControls(text)
	}
	_, err := file.WriteString(strings.TrimSuffix(text, "\n") + "\n")
	return err
}

func spellControls(text string) string {
	var spelled strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&spelled, `\x%02x`, r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// warn writes one line to standard error.
func warn(format string, args ...any) {
	_ = printText(os.Stderr, "codemode: "+oneLine(fmt.Sprintf(format, args...)))
}

func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

// count gives "1 call" or "2,048 bytes".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(n) + " " + noun
}

func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

// orEmpty makes JSON show [] instead of null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
