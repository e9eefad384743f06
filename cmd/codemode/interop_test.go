//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestInterop runs the scripts that set the command between other people's MCP clients and servers.
func TestInterop(t *testing.T) {
	dir, err := filepath.Abs("../../testdata/interop")
	if err != nil {
		t.Fatal(err)
	}
	packages := filepath.Join(dir, "node_modules", "@modelcontextprotocol")
	if _, err := os.Stat(packages); err != nil {
		t.Fatalf("run npm install in testdata/interop, with Node 24 or later: %v", err)
	}
	goTool := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Stderr = t.Output()
		output, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(output))
	}
	fixtures := filepath.Join(t.TempDir(), "fixtures")
	goTool("build", "-o", fixtures, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	source, err := filepath.EvalSymlinks(filepath.Join(goTool("env", "GOROOT"), "src"))
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir, map[string]string{
		"INTEROP":   dir,
		"BIN":       filepath.Join(dir, "node_modules", ".bin"),
		"FIXTURES":  fixtures,
		"GO_SOURCE": source,
	})
}
