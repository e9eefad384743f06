package fsshim_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/codemode/codemode/fsshim"
)

const hostVariable = "FSSHIM_TEST_HOST"

func TestAKilledHostsScratchFolderIsRemoved(t *testing.T) {
	if os.Getenv(hostVariable) != "" {
		must(0, newView(t, 0).WriteFile("/tmp/a", []byte("private"), fsshim.WriteOptions{}))
		fmt.Println("written")
		must(io.ReadAll(os.Stdin))
		return
	}
	tmp := t.TempDir()
	t.Setenv("TMPDIR", tmp)
	t.Setenv("TMP", tmp)
	t.Setenv(hostVariable, "1")
	afterASweep := func() int {
		must(0, must(fsshim.Open(nil)).Close())
		return len(must(os.ReadDir(tmp)))
	}

	host := exec.Command(must(os.Executable()), "-test.run", "^"+t.Name()+"$")
	must(host.StdinPipe())
	output := bufio.NewReader(must(host.StdoutPipe()))
	must(0, host.Start())
	must(output.ReadString('\n'))
	ours := newView(t, 0)
	must(0, ours.WriteFile("/tmp/b", []byte("in use"), fsshim.WriteOptions{}))
	if left := afterASweep(); left != 4 {
		t.Errorf("%d entries are left of two folders in use and their locks", left)
	}

	must(0, host.Process.Kill())
	_ = host.Wait()
	if left := afterASweep(); left != 2 {
		t.Errorf("%d entries are left, want only our folder and its lock", left)
	}
	wantContent(t, ours, "/tmp/b", "in use")
}
