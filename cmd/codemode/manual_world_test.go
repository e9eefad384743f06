//go:build interop

package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/testdata/daemon"
)

// A world is what all pages of the manual share: the binary, and servers that stand for those that they name.
type world struct {
	checkout, binary, valkey string
	installLines             string
	// swaps holds pairs: an address in the manual, and its stand-in.
	swaps     []string
	variables []string

	mu       sync.Mutex // guards packages
	packages types.Importer
	imports  string
}

func newWorld(t *testing.T) *world {
	bin := t.TempDir()
	w := &world{checkout: checkout(t), binary: filepath.Join(bin, "codemode"), valkey: daemon.FreeAddress(t)}
	fromClone := installLine(t, "README.md")
	w.installLines = strings.ReplaceAll(fromClone+"\n"+installLine(t, "docs/testing.md"), "'", "")
	shell(t, w.checkout, fromClone, "GOBIN="+bin)
	for name, script := range map[string]string{
		"xdg-open": `exec browse "$1"`,
		"open":     `exec browse "$1"`,
		// npx -y @modelcontextprotocol/NAME, at the version that testdata/interop pins
		"npx": `name=mcp-${2#*/}; shift 2; exec "` + w.checkout + `/testdata/interop/node_modules/.bin/$name" "$@"`,
	} {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o700))
	}

	listen := func(handler http.Handler) (address string) {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	model := listen(modeltest.New(answerAnyTask))
	site := listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodConnect: // It is the proxy too, for any host that is left.
			t.Errorf("a command tried to reach %s", r.Host)
			w.WriteHeader(http.StatusForbidden)
		case http.MethodGet:
			fmt.Fprint(w, "<html><h1>A post</h1><p>Its text.</p></html>")
		}
	}))
	tracker := newGuardedShop()
	t.Cleanup(tracker.Close)
	daemon.Valkey(t, w.valkey)
	w.swaps = []string{
		"127.0.0.1:11434", model, "localhost:11434", model, "localhost:4318", site,
		"https://tracker.example.com", tracker.URL, "https://example.com", "http://" + site, "--allow-host example.com", "--allow-host " + site,
	}
	w.variables = []string{
		"PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"), "TZ=UTC", "SHELL=/bin/sh", "HTTPS_PROXY=http://" + site,
		"OPENAI_BASE_URL=http://" + model + "/v1", "ANTHROPIC_BASE_URL=http://" + model, "GITHUB_TOKEN=made-up",
	}

	public := []string{"context", "encoding/json", "errors", "fmt", "log", "net/http", "net/http/httptest", "os", "testing", "time", "github.com/modelcontextprotocol/go-sdk/mcp"}
	for _, line := range goList(t, module+"/...") {
		if !regexp.MustCompile(`/(internal|cmd)/`).MatchString(line[0]) {
			public = append(public, line[0])
		}
	}
	w.packages, w.imports = compiledPackages(t, public...), `import ("`+strings.Join(public, `"; "`)+`")`
	return w
}

// answerAnyTask is a model that asks for the team once, in whichever way it is offered, and repeats the result.
func answerAnyTask(seen modeltest.Conversation) modeltest.Turn {
	if len(seen.Results) == 0 && slices.Contains(seen.Tools, "demo_team") {
		return modeltest.Turn{Calls: []modeltest.Call{{Name: "demo_team", Arguments: "{}"}}}
	}
	if strings.Contains(seen.Prompt, "tickets") {
		seen.Prompt = "return await tools.ticket({ id: 1 })"
	} else {
		seen.Prompt = "return (await tools.demo.team()).length"
	}
	return modeltest.Echo(seen)
}

// checkTypes takes declarations or statements, which may leave variables unused.
func (w *world) checkTypes(code string) (problems error) {
	if !strings.HasPrefix(code, "func ") {
		code = "func _() {\n" + code + "}"
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", "package example;"+w.imports+"; var (ctx context.Context; engine *runtime.Engine; source string);"+code, 0)
	if err != nil {
		return err
	}
	config := types.Config{Importer: w.packages, Error: func(err error) {
		if !strings.HasSuffix(err.Error(), "and not used") && !strings.Contains(err.Error(), "declared and not used") {
			problems = errors.Join(problems, err)
		}
	}}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = config.Check("example", files, []*ast.File{file}, nil) // Error has had them all.
	return problems
}

// runInAnotherModule expects a program to print what the comment on its fmt.Println starts with.
func runInAnotherModule(t *testing.T, program string) error {
	folder := filepath.Dir(saveFile(t, "main.go", program))
	printed := shell(t, folder, `go mod init example.com/newcomer && cp "$CHECKOUT/go.sum" . &&
		go mod edit -require $MODULE@v0.0.0 -replace $MODULE="$CHECKOUT" && go run -mod=mod .`, "MODULE="+module, "CHECKOUT="+checkout(t), "GOPROXY=off")
	if !regexp.MustCompile(`fmt\.Println\(.*// ` + regexp.QuoteMeta(printed) + `(\. |\n)`).MatchString(program) {
		return fmt.Errorf("the program printed %q", printed)
	}
	return nil
}
