//go:build interop

package node

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestStoredValuesAreNodes(t *testing.T) {
	const folder = "../../../testdata/cases"
	for _, pattern := range []string{"node*.txt", "written*.txt", "computed.txt"} {
		files, err := filepath.Glob(filepath.Join(folder, pattern))
		if err != nil || len(files) == 0 {
			t.Fatalf("no files match %s: %v", pattern, err)
		}
		args := append([]string{"--no-warnings", filepath.Join(folder, "values.mjs")}, files...)
		if output, err := exec.CommandContext(t.Context(), "node", args...).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	}
}
