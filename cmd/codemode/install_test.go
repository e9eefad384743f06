//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkout(t *testing.T) string {
	path, err := filepath.Abs(repository)
	must(t, err)
	return path
}

// shell returns what a script prints.
func shell(t *testing.T, folder, script string, variables ...string) string {
	t.Helper()
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stderr = folder, append(os.Environ(), variables...), t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func codeBlock(t *testing.T, path, language string) string {
	for _, b := range readPage(t, path).blocks {
		if b.language == language {
			return b.text
		}
	}
	t.Fatalf("%s has no %s block", path, language)
	return ""
}

func installLine(t *testing.T, path string) string {
	line := regexp.MustCompile(`CGO_ENABLED=0 go install [^#\n]*`).FindString(readPage(t, path).text)
	if line == "" {
		t.Fatalf("%s does not install a static binary", path)
	}
	return line
}

// saveFile writes a file into a new folder.
func saveFile(t *testing.T, name, text string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// TestInstalled tags a copy of the checkout as a release, gets the binary in each way that a user can, and puts it to work elsewhere.
func TestInstalled(t *testing.T) {
	release := t.TempDir()
	isolated := []string{"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL=" + saveFile(t, "gitconfig", `[user]
		name = test
		email = test@example.com
		[url "file://`+release+`"]
		insteadOf = https://`+module)}
	shell(t, checkout(t), `git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$TO"
		cd "$TO"; git init -q; git add -A; git commit -qm Release; git tag v0.99.0; git remote add origin https://`+module, append(isolated, "TO="+release)...)

	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		// The modules come from this machine's cache into a new one, which the made-up version does not outlast.
		shell(t, bin, installLine(t, "docs/testing.md"), append(isolated, "GOBIN="+bin, "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw",
			"GOPRIVATE="+module, "GOSUMDB=off", "GOPROXY=file://"+shell(t, bin, "go env GOMODCACHE")+"/cache/download")...)
		useInstalled(t, bin)
	})

	t.Run("archive", func(t *testing.T) {
		config, err := os.ReadFile(filepath.Join(release, ".goreleaser.yaml"))
		must(t, err)
		thisSystem := regexp.MustCompile(`goos: \[.*\n(\s*)goarch: .*`).ReplaceAllString(string(config), "goos: ["+goruntime.GOOS+"]\n${1}goarch: ["+goruntime.GOARCH+"]")
		bin := t.TempDir()
		shell(t, release, `goreleaser release --snapshot --clean --config "$CONFIG" >&2; tar -xf dist/*.tar.gz -C "$TO"`,
			append(isolated, "CONFIG="+saveFile(t, "goreleaser.yaml", thisSystem), "TO="+bin)...)
		shell(t, bin, `ls LICENSE README.md docs/commands.md; grep -q github.com/dop251/goja THIRD-PARTY-NOTICES`)
		useInstalled(t, bin)
	})
}

func useInstalled(t *testing.T, bin string) {
	const want = "codemode v0.99.0\n" + `{"content":"tea"}` + "\n1 passed\n--config"
	got := shell(t, t.TempDir(), `codemode version
		echo '{"mcpServers": {"files": {"command": "mcp-server-filesystem", "args": ["."]}}}' > servers.json
		printf tea > order.txt
		echo 'return await tools.files.read_text_file({path: "order.txt"})' > order.js
		codemode run --config servers.json order.js
		codemode test --record --config servers.json order.js >&2
		rm order.txt
		codemode test | cut -d, -f1
		codemode completion bash | bash -n
		codemode __complete run --conf | sed -n '1s/\t.*//p'`,
		"XDG_STATE_HOME="+t.TempDir(), "PATH="+bin+":"+checkout(t)+"/testdata/interop/node_modules/.bin:"+os.Getenv("PATH"))
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
