package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTestingGuide follows docs/testing.md. A block that starts with "// NAME" is a file, and a console block is run.
func TestTestingGuide(t *testing.T) {
	guide, err := os.ReadFile("../../docs/testing.md")
	if err != nil {
		t.Fatal(err)
	}
	folder, commands := t.TempDir(), 0
	word, duration := regexp.MustCompile(`'[^']*'|\S+`), regexp.MustCompile(`failed, \S+`)
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		first, _, _ := strings.Cut(block[2], "\n")
		if name, isFile := strings.CutPrefix(first, "// "); isFile {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(block[2]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if block[1] != "console" {
			continue
		}
		for _, step := range strings.Split(block[2], "$ codemode ")[1:] {
			line, want, _ := strings.Cut(step, "\n")
			cmd := exec.Command("codemode")
			for _, arg := range word.FindAllString(line, -1) {
				cmd.Args = append(cmd.Args, strings.Trim(arg, "'"))
			}
			cmd.Dir, cmd.Env = folder, append(os.Environ(), "XDG_STATE_HOME="+folder)
			got, err := cmd.CombinedOutput()
			_, failed := errors.AsType[*exec.ExitError](err)
			if duration.ReplaceAllString(string(got), "") != duration.ReplaceAllString(want, "") || failed != strings.HasPrefix(want, "FAIL") {
				t.Errorf("codemode %s gave %v and\n%s\nThe guide says:\n%s", line, err, got, want)
			}
			commands++
		}
	}
	if commands == 0 {
		t.Error("the guide has no command")
	}
}
