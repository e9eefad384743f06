package runtime_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// person is an approver that gives its decisions in order, and notes each question.
type person struct {
	decisions []runtime.Decision
	questions [][]string
}

func (p *person) approve(_ context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
	var question []string
	for _, call := range calls {
		question = append(question, call.Tool+string(call.Args))
	}
	given := p.decisions[:len(calls)]
	p.questions, p.decisions = append(p.questions, question), p.decisions[len(calls):]
	return given, nil
}

func TestApproval(t *testing.T) {
	const allow, refuse, allowTool = runtime.Allow, runtime.Refuse, runtime.AllowTool
	for _, c := range []struct {
		name, source, value string
		decisions           []runtime.Decision
		questions           [][]string
		writes              []string
	}{
		{
			"parallel calls are asked about together, and a refusal throws",
			`await tools.note({}); return (await Promise.allSettled([1, 2].map(n => tools.drop({n})))).map(r => r.status)`, `["fulfilled","rejected"]`,
			[]runtime.Decision{allow, refuse}, [][]string{{`drop{"n":1}`, `drop{"n":2}`}}, []string{`{}`, `{"n":1}`},
		},
		{
			"an approval covers one call",
			`tools.drop({}); return tools.drop({})`, `2`,
			[]runtime.Decision{allow, allow}, [][]string{{`drop{}`}, {`drop{}`}}, []string{`{}`, `{}`},
		},
		{
			"or the tool for the run",
			`for (const n of [1, 2]) await tools.drop({n}); return 0`, `0`,
			[]runtime.Decision{allowTool}, [][]string{{`drop{"n":1}`}}, []string{`{"n":1}`, `{"n":2}`},
		},
		{
			"a call that nobody awaits is asked about too",
			`await null; tools.drop({}); return 0`, `0`,
			[]runtime.Decision{allow}, [][]string{{`drop{}`}}, []string{`{}`},
		},
		{
			"a read that never answers does not hold the question up",
			`await Promise.race([tools.stall(), tools.drop({})]); exit()`, ``,
			[]runtime.Decision{allow}, [][]string{{`drop{}`}}, []string{`{}`},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var w world
			p := person{decisions: c.decisions}
			tools := []runtime.Tool{guarded(writer("drop", w.write)), writer("note", w.write), reader("stall", stall)}
			wantValue(t, newEngine(t, runtime.Options{Tools: tools, Approver: p.approve}), c.source, c.value)
			if w.want(t, c.writes...); !reflect.DeepEqual(p.questions, c.questions) {
				t.Errorf("asked %q, want %q", p.questions, c.questions)
			}
		})
	}
}

func TestWithNobodyToAskACallIsDenied(t *testing.T) {
	var w world
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{writer("note", w.write), reader("echo", echo)}, ApproveWrites: true})
	result, err := engine.Run(t.Context(), `tools.echo({}); return tools.note({})`)
	wantFailure(t, result, err, runtime.KindDenied, "note needs approval", "operator")
	result, err = engine.Run(t.Context(), `return tools.note({})`, runtime.WithApprover(func(context.Context, []runtime.Waiting) ([]runtime.Decision, error) {
		return nil, errors.New("the terminal is closed")
	}))
	wantFailure(t, result, err, runtime.KindDenied, "the terminal is closed")
	w.want(t)
}

func TestAWaitForApprovalHoldsNoWorkerAndNoTime(t *testing.T) {
	var w world
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{guarded(writer("drop", w.write))}, Workers: 1, Queue: -1})
	const timeout = 2 * time.Second
	wantValue(t, engine, `return Promise.race([tools.drop({}), new Promise(done => setTimeout(done, 1900, "timed out"))])`, "1",
		runtime.WithLimits(runtime.Limits{Timeout: timeout}),
		runtime.WithApprover(func(context.Context, []runtime.Waiting) ([]runtime.Decision, error) {
			wantValue(t, engine, "return 2", "2")
			time.Sleep(timeout)
			return []runtime.Decision{runtime.Allow}, nil
		}))
}

func TestARunPastTheJournalsSizeGoesOnButCannotPause(t *testing.T) {
	var w world
	big := `"` + strings.Repeat("x", 40<<20) + `"`
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{
		guarded(writer("drop", w.write)), reader("big", func(context.Context, string) (string, error) { return big, nil }),
	}})
	wantValue(t, engine, `tools.big(); tools.big(); try { tools.drop({}) } catch (e) { return e.message.includes("cannot be resumed") }`, "true", runtime.WithPauseForApproval())
	w.want(t)
}

// fileWorld is an engine whose store and whose writes are in a folder, and so outlive a process.
func fileWorld(t *testing.T, dir string) *runtime.Engine {
	appendLine := func(_ context.Context, args string) (string, error) {
		file := must(os.OpenFile(filepath.Join(dir, "writes"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
		defer file.Close()
		_, err := fmt.Fprintln(file, args)
		return args, err
	}
	tools := []runtime.Tool{writer("note", appendLine), guarded(writer("drop", appendLine))}
	return newEngine(t, runtime.Options{Tools: tools, Store: must(runtime.NewFileStore(filepath.Join(dir, "store")))})
}

// inChild runs the calling test again in a process of its own, with value in CHILD. It returns the first line that it prints.
func inChild(t *testing.T, value string) (*exec.Cmd, string) {
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stderr = append(os.Environ(), "CHILD="+value), os.Stderr
	output := must(child.StdoutPipe())
	must(0, child.Start())
	t.Cleanup(func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	return child, strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n')))
}

func TestAKilledHostsRunFinishesInAnother(t *testing.T) {
	if dir := os.Getenv("CHILD"); dir != "" {
		_, err := fileWorld(t, dir).Run(t.Context(), `const {n} = tools.note({n: Math.random()}); return tools.drop({n}).n === n`, runtime.WithPauseForApproval())
		pause := wantPause(t, err, 1)
		fmt.Println(pause.ID, pause.Calls[0].ID)
		time.Sleep(time.Minute)
	}
	dir := t.TempDir()
	child, line := inChild(t, dir)
	must(0, child.Process.Kill())

	id, answer := "", runtime.Answer{Decision: runtime.Allow}
	must(fmt.Sscan(line, &id, &answer.Call))
	result, err := fileWorld(t, dir).Resume(t.Context(), id, []runtime.Answer{answer})
	writes := strings.Fields(string(must(os.ReadFile(filepath.Join(dir, "writes")))))
	if err != nil || result.Text != "true" || len(writes) != 2 || writes[0] != writes[1] {
		t.Fatalf("got %+v, %v, with the writes %q", result, err, writes)
	}
}
