//go:build interop

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/codemode/codemode/testdata/daemon"
)

// notRun holds the starts of the only commands that are left out, and why. The files and tests that they name must exist.
var notRun = map[string]string{
	"go test":                        "CI runs the tests itself, and the benchmarks take minutes",
	"npm install":                    "it needs the registry; CI has done it for testdata/interop",
	"npm run generate":               "it rewrites the checkout's locale tables",
	"node testdata/cases/values.mjs": "it rewrites the checkout's cases",
	"testdata/bench/compare":         "it installs three other runtimes, and times them for a minute",
}

// programs are all that a page or its scripts may start, beside go and codemode.
var programs = []string{"cat", "cp", "grep", "mcp-call", "mkdir", "node", "openssl", "script", "sed"}

// A reader has one shell, in which it follows one page.
type reader struct {
	t         *testing.T
	world     *world
	page      *page
	folder    string
	addresses *strings.Replacer
	shell     *interp.Runner
	output    *os.File
	// printed is the output of all that has ended.
	printed string
	// ours holds the hosts and ports that belong to this test, and listening what stops the server at each.
	ours      []string
	listening map[string]func()
}

func newReader(t *testing.T, w *world, p *page) *reader {
	r := &reader{t: t, world: w, page: p, folder: t.TempDir(), listening: map[string]func(){}}
	swaps := slices.Concat(w.swaps, []string{"/path/to/", r.folder + "/", "=…", "=made-up"})
	for _, port := range []string{"8080", "8081", "8082"} {
		swaps = append(swaps, "127.0.0.1:"+port, daemon.FreeAddress(t))
	}
	for _, store := range regexp.MustCompile(`rediss?://[^\s`+"`]+").FindAllString(p.text, -1) {
		swaps = append(swaps, store, "redis://"+w.valkey)
	}
	r.addresses = strings.NewReplacer(swaps...)
	for i := 1; i < len(swaps); i += 2 {
		r.ours = append(r.ours, hostsIn(swaps[i])...)
	}
	for name, target := range map[string]string{"testdata": "testdata", "node_modules": "testdata/interop/node_modules"} {
		must(t, os.Symlink(filepath.Join(w.checkout, target), filepath.Join(r.folder, name)))
	}
	var err error
	r.output, err = os.OpenFile(filepath.Join(t.TempDir(), "output"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	must(t, err)
	t.Cleanup(func() { _ = r.output.Close() })
	r.shell, err = interp.New(interp.Dir(r.folder), interp.Params("-e", "-o", "pipefail"), interp.StdIO(nil, r.output, r.output),
		interp.Env(expand.ListEnviron(slices.Concat(w.variables, []string{"HOME=" + t.TempDir()})...)),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return r.exec }))
	must(t, err)
	return r
}

func hostsIn(text string) (hosts []string) {
	for _, match := range regexp.MustCompile(`://(?:[^\s/@]*@)?([\w.:-]+)|((?:localhost|\d+\.\d+\.\d+\.\d+):\d+)`).FindAllStringSubmatch(text, -1) {
		hosts = append(hosts, match[1]+match[2])
	}
	return hosts
}

// checkHosts keeps the test from reaching a server that it did not start.
func (r *reader) checkHosts(text string) error {
	for _, host := range hostsIn(text) {
		if !slices.Contains(r.ours, host) {
			return fmt.Errorf("the test has no server to stand for %s: see newWorld", host)
		}
	}
	return nil
}

func (r *reader) run(script string) (output string, err error) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err = errors.Join(err, r.checkHosts(script)); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(r.t.Context(), 10*time.Minute)
	defer cancel()
	before := len(r.printed)
	err = r.shell.Run(ctx, parsed)
	r.readOutput()
	return r.printed[before:], err
}

func (r *reader) readOutput() {
	all, _ := os.ReadFile(r.output.Name()) // Missing output fails the comparison.
	r.printed = string(all)
}

func (r *reader) exec(ctx context.Context, args []string) error {
	shell, line := interp.HandlerCtx(ctx), strings.Join(args, " ")
	for start := range notRun {
		if strings.HasPrefix(line, start) {
			return checkNotRun(args)
		}
	}
	switch {
	case args[0] == "example":
		return r.example(args[1], shell.Stdout)
	case args[0] == "shown":
		sample, err := io.ReadAll(shell.Stdin)
		r.readOutput()
		return errors.Join(err, r.wasShown(string(sample)))
	case strings.HasPrefix(line, "go install") && strings.Contains(r.world.installLines, line):
		return nil // newWorld has run the README's, and TestInstalled runs the one for a release.
	case strings.HasPrefix(line, "codemode serve ") && !slices.Contains(args, "--help"):
		return r.serve(shell, args)
	case args[0] == "codemode" || slices.Contains(programs, args[0]):
		return interp.DefaultExecHandler(time.Second)(ctx, args)
	}
	return fmt.Errorf("no test covers the command %q", line)
}

func checkNotRun(args []string) (err error) {
	if args[0] == "go" {
		return checkGoTest(args[2:])
	}
	for _, arg := range args {
		if strings.Contains(arg, "/") && err == nil {
			_, err = os.Stat(filepath.Join(repository, arg))
		}
	}
	return err
}

func (r *reader) example(text string, to io.Writer) error {
	for _, b := range r.page.blocks {
		if strings.Contains(b.text, text) {
			b.covered = true
			swapped := r.addresses.Replace(b.text)
			if err := r.checkHosts(swapped); err != nil {
				return err
			}
			_, err := io.WriteString(to, swapped)
			return err
		}
	}
	return fmt.Errorf("no block holds %q", text)
}

// serve starts a server, and has it run a program. One that listens stays until the page ends or needs its address.
func (r *reader) serve(shell interp.HandlerContext, args []string) error {
	cmd := exec.Command(r.world.binary, args[1:]...)
	cmd.Dir, cmd.Stderr = shell.Dir, shell.Stderr
	for name, variable := range shell.Env.Each {
		if variable.Exported {
			cmd.Env = append(cmd.Env, name+"="+variable.String())
		}
	}
	session, err := r.connect(cmd, shell.Env.Get(tokenVariable).String())
	if err != nil {
		return err
	}
	answer, err := call(session, "execute", map[string]string{"code": `store("n", 6); return load("n") * 7`})
	if err = errors.Join(err, session.Close()); err == nil && answer != "42" {
		err = fmt.Errorf("the server answered %q", answer)
	}
	return err
}

func (r *reader) connect(cmd *exec.Cmd, token string) (*mcp.ClientSession, error) {
	at := slices.Index(cmd.Args, "--http")
	if at < 0 {
		return connect(&mcp.CommandTransport{Command: cmd})
	}
	address := cmd.Args[at+1]
	if stop := r.listening[address]; stop != nil {
		stop()
	}
	if token == "" { // instead of reading the one that it would print
		token, cmd.Env = "token", append(cmd.Env, tokenVariable+"=token")
	}
	r.listening[address] = daemon.Start(r.t, address, cmd)
	return dial("http://"+address+"/mcp", token)
}
