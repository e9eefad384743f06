package approval

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/codemode/codemode/runtime"
)

// Terminal returns an approver that asks at the process's terminal, or nil if there is none.
// It never reads standard input, which may carry a program or a model's words.
func Terminal() runtime.Approver {
	// A process with all three redirected is run by another program, whose terminal is not ours to take.
	if !slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }) {
		return nil
	}
	keyboard, screen := "/dev/tty", "/dev/tty"
	if goruntime.GOOS == "windows" {
		keyboard, screen = "CONIN$", "CONOUT$"
	}
	in, err := os.Open(keyboard)
	if err != nil {
		return nil
	}
	out, err := os.OpenFile(screen, os.O_WRONLY, 0)
	if err != nil {
		_ = in.Close()
		return nil
	}
	return Prompt(in, out)
}

// Prompt returns an approver that writes questions to out and reads a line from in for each. Runs take turns.
func Prompt(in io.Reader, out io.Writer) runtime.Approver {
	p := &prompt{in: bufio.NewReader(in), out: out}
	return p.approve
}

type prompt struct {
	mu  sync.Mutex
	in  *bufio.Reader
	out io.Writer
	// reading brings the line that is being read. It is nil between lines.
	reading chan typed
}

type typed struct {
	line string
	err  error
}

func (p *prompt) approve(ctx context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(calls) > 1 {
		answer, err := p.ask(ctx, "The program wants to make these calls:\n"+List(calls),
			fmt.Sprintf("Allow all %d? [y]es, [N]o, [e]ach in turn, [a]lways for these tools in this run: ", len(calls)), "each")
		if answer != "each" {
			return slices.Repeat([]runtime.Decision{decisionOf(answer)}, len(calls)), err
		}
	}
	decisions := make([]runtime.Decision, len(calls))
	always := map[string]bool{}
	for i, call := range calls {
		if decisions[i] = runtime.AllowTool; always[call.Tool] {
			continue
		}
		answer, err := p.ask(ctx, "The program wants to call:\n"+describe(call),
			fmt.Sprintf("Allow %s? [y]es, [N]o, [a]lways in this run: ", Visible(call.Tool)))
		if err != nil {
			return nil, err
		}
		decisions[i], always[call.Tool] = decisionOf(answer), answer == "always"
	}
	return decisions, nil
}

func decisionOf(answer string) runtime.Decision {
	return map[string]runtime.Decision{"yes": runtime.Allow, "always": runtime.AllowTool}[answer]
}

// ask repeats a question until the answer is the start of a known word. An empty line is "no".
func (p *prompt) ask(ctx context.Context, subject, question string, more ...string) (string, error) {
	select {
	case <-p.reading: // It was typed for a question that has been withdrawn.
		p.reading = nil
	default:
	}
	words := append([]string{"no", "yes", "always"}, more...)
	for text := subject + "\n" + question; ; text = question {
		if _, err := io.WriteString(p.out, text); err != nil {
			return "", fmt.Errorf("the user could not be asked: %w", err)
		}
		line, err := p.readLine(ctx)
		if err != nil {
			fmt.Fprintln(p.out)
			return "", errors.New("the user gave no answer. Do not try it another way")
		}
		line = strings.ToLower(strings.TrimSpace(line))
		if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, line) }); i >= 0 {
			return words[i], nil
		}
	}
}

// readLine reads aside, because nothing interrupts a read of a terminal.
func (p *prompt) readLine(ctx context.Context) (string, error) {
	if p.reading == nil {
		p.reading = make(chan typed, 1)
		go func(into chan<- typed) {
			line, err := p.in.ReadString('\n')
			into <- typed{line, err}
		}(p.reading)
	}
	select {
	case got := <-p.reading:
		p.reading = nil
		return got.line, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
