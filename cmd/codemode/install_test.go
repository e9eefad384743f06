//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

func codeBlock(t *testing.T, page, language string) string {
	text, err := os.ReadFile(filepath.Join(repository, page))
	match := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(text)
	if match == nil {
		t.Fatalf("%s has no %s block: %v", page, language, err)
	}
	return string(match[1])
}

// saveFile writes a file into a new folder.
func saveFile(t *testing.T, name, text string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnotherModuleRunsTheReadmeExample(t *testing.T) {
	checkout, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	folder, printed := filepath.Dir(saveFile(t, "main.go", codeBlock(t, "README.md", "go"))), ""
	for _, args := range [][]string{
		{"mod", "init", "example.com/newcomer"},
		{"mod", "edit", "-require", module + "@v0.0.0", "-replace", module + "=" + checkout},
		{"run", "-mod=mod", "."},
	} {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Stderr = folder, t.Output()
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("go %s: %v", args, err)
		}
		printed = strings.TrimSpace(string(output))
	}
	if printed != "3" {
		t.Errorf("the example printed %q", printed)
	}
}
