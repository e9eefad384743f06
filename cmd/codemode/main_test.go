package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"codemode": main, "shop": serveShop, "guarded-shop": serveGuardedShop, "mcp-call": callTool, "browse": browse,
		"scripted-model": serveModel, "post": post,
	})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata", nil) }

// runScripts runs a folder's scripts, with these commands beside testscript's own:
//
//	status N PROGRAM ARG...   run a program and expect that exit status
//	resave FILE ENCODING      save FILE again as Windows might, in ENCODING-FILE
//	start NAME PROGRAM ARG... start a server, with its output in NAME.log
//	await NAME REGEXP [VAR]   wait for a line of that output, and put its first group in VAR
//	freeport VAR              put a free loopback address in VAR
//	join NAME                 expect it to exit with status 0
//	halt NAME                 send it SIGTERM, and join it
func runScripts(t *testing.T, dir string, variables map[string]string) {
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
			for name, value := range variables {
				env.Setenv(name, value)
			}
			env.Values[serversKey{}] = map[string]*exec.Cmd{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus, "resave": resave,
			"start": startServer, "await": awaitLine, "freeport": freePort, "halt": haltServer, "join": joinServer,
		},
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("got %s, want %s", got, args[0])
	}
}

func resave(ts *testscript.TestScript, _ bool, args []string) {
	encoders := map[string]func(string) (string, error){
		"utf8bom": unicode.UTF8BOM.NewEncoder().String,
		"utf16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"utf16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
		"cp1252":  charmap.Windows1252.NewEncoder().String,
	}
	text, err := encoders[args[1]](regexp.MustCompile(`\n`).ReplaceAllString(ts.ReadFile(args[0]), "\r\n"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]+"-"+args[0]), []byte(text), 0o600))
}

type serversKey struct{}

func servers(ts *testscript.TestScript) map[string]*exec.Cmd {
	return ts.Value(serversKey{}).(map[string]*exec.Cmd)
}

// startServer exists because testscript shows a background command's output only once it has ended.
func startServer(ts *testscript.TestScript, _ bool, args []string) {
	log, err := os.Create(ts.MkAbs(args[0] + ".log"))
	ts.Check(err)
	defer log.Close()
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = ts.MkAbs("."), log, log
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "SYSTEMROOT", "XDG_STATE_HOME", "FIXTURES", "SHOP_URL", tokenVariable} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(cmd.Start())
	servers(ts)[args[0]] = cmd
	ts.Defer(func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	})
}

func awaitLine(ts *testscript.TestScript, _ bool, args []string) {
	pattern, log := regexp.MustCompile("(?m)"+args[1]), args[0]+".log"
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if match := pattern.FindStringSubmatch(ts.ReadFile(log)); match != nil {
			if len(args) > 2 {
				ts.Setenv(args[2], match[1])
			}
			return
		}
	}
	ts.Fatalf("%s never came:\n%s", args[1], ts.ReadFile(log))
}

func freePort(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Setenv(args[0], listener.Addr().String())
	ts.Check(listener.Close())
}

func haltServer(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(servers(ts)[args[0]].Process.Signal(syscall.SIGTERM))
	joinServer(ts, false, args)
}

func joinServer(ts *testscript.TestScript, _ bool, args []string) {
	if err := servers(ts)[args[0]].Wait(); err != nil {
		ts.Fatalf("%v:\n%s", err, ts.ReadFile(args[0]+".log"))
	}
}

func TestSpellControls(t *testing.T) {
	if got, want := spellControls("a\x1b[2J\tb\r\nc\rd\u009b"), `a\x1b[2J`+"\tb\n"+`c\x0dd\x9b`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
