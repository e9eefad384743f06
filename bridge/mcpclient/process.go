package mcpclient

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	exitGrace      = 250 * time.Millisecond // from the end of its input to the request to stop
	terminateGrace = 1500 * time.Millisecond
	maxLogLine     = 64 << 10
)

// A process is a server that we started, with all that it starts.
type process struct {
	upstream              *upstream
	cmd                   *exec.Cmd
	group                 *group
	stdin, stdout, stderr *os.File

	spoke  atomic.Bool // it has sent a message
	broken atomic.Bool // a pipe has failed

	exited      chan struct{}
	gone        chan struct{} // it has exited, and nothing holds its stderr
	drained     chan struct{} // its stdout has been read to the end
	outputEnded func()
	stop        func() // returns when the group is gone

	mu                  sync.Mutex
	lastLine, lastError string
	lastPrinted         time.Time
}

func (u *upstream) startProcess() (*process, error) {
	config := &u.config
	if info, err := os.Stat(config.Dir); config.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("its working folder %s does not exist", config.Dir)
	}
	cmd := exec.Command(findCommand(config.Command, config.Env["PATH"]), config.Args...)
	cmd.Dir, cmd.Env = config.Dir, u.environment()
	p := &process{upstream: u, cmd: cmd, exited: make(chan struct{}), gone: make(chan struct{}), drained: make(chan struct{})}
	p.outputEnded = sync.OnceFunc(func() { close(p.drained) })
	p.stop = sync.OnceFunc(p.stopGroup)

	// The pipes are ours, since Wait would close those of exec.Cmd before the last answer is read.
	var stdin, stdout, stderr *os.File
	var errs [3]error
	stdin, p.stdin, errs[0] = os.Pipe()
	p.stdout, stdout, errs[1] = os.Pipe()
	p.stderr, stderr, errs[2] = os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	err := errors.Join(errs[:]...)
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
		p.group, err = startInGroup(cmd)
	}
	if err != nil {
		closeAll(p.stdin, p.stdout, p.stderr)
		return nil, startError(config.Command, err)
	}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
		p.stop() // what it left behind may hold the pipes open, and then its end would go unnoticed
	}()
	go func() {
		p.readStderr()
		<-p.exited
		close(p.gone)
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a nil file only gives an error
	}
}

// findCommand looks in the entry's own PATH first, as the clients do.
func findCommand(command, path string) string {
	for _, folder := range filepath.SplitList(path) {
		if filepath.Base(command) == command && filepath.IsAbs(folder) {
			if found, err := exec.LookPath(filepath.Join(folder, command)); err == nil {
				return found
			}
		}
	}
	return command
}

func startError(command string, err error) error {
	missing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
	if program, _, hasSpace := strings.Cut(command, " "); missing && hasSpace && !filepath.IsAbs(command) {
		// The rest of the line may hold a secret.
		return fmt.Errorf(`its command "%s …" was not found; if that is a whole command line, move the arguments to "args"`, program)
	}
	if missing {
		return fmt.Errorf("its command %q was not found", command)
	}
	return fmt.Errorf("it cannot be started: %w", err)
}

// environment gives a child what it needs to find programs and files, and none of our own keys.
func (u *upstream) environment() []string {
	var env []string
	for name := range strings.FieldsSeq(baseEnvironment) {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range u.config.Env {
		env = append(env, name+"="+value) // of two with one name, exec keeps the last
	}
	return append(env, ancestorsVariable+"="+ancestorsOfChild(u.client.config.Path))
}

func (p *process) stopGroup() {
	_ = p.stdin.Close()
	if p.spoke.Load() { // one that is still starting does not watch its input yet
		within(exitGrace, p.exited)
	}
	p.group.terminate()
	within(terminateGrace, p.gone)
	p.group.kill()
	_ = p.cmd.Process.Kill() // in case it left the group
	<-p.exited
	within(exitGrace, p.drained)
	closeAll(p.stdout, p.stderr)
}

// within reports whether the event came in time.
func within(limit time.Duration, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-time.After(limit):
		return false
	}
}

func (p *process) readStderr() {
	for lines := bufio.NewReader(p.stderr); ; {
		line, err := readLine(lines, maxLogLine)
		p.log(line)
		if err != nil {
			return
		}
	}
}

var (
	terminalCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0a-\x1f\x7f]`) })
	errorWords    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\S*(?:Error|Exception)\b|^(?i:error|fatal|panic)\b`)
	})
)

// log takes a line that the server printed for people.
func (p *process) log(printed frame) {
	client := p.upstream.client
	if printed.tooLong || len(printed.data) > maxLogLine {
		printed.data = []byte("(a very long line)") // a cut could leave part of a secret, which no mask would match
	}
	line := client.secrets.mask(terminalCodes().ReplaceAllString(string(printed.data), ""))
	if strings.TrimSpace(line) == "" {
		return
	}
	p.mu.Lock()
	if time.Since(p.lastPrinted) > time.Second {
		p.lastError = "" // it lived through that one
	}
	if p.lastLine, p.lastPrinted = line, time.Now(); errorWords().MatchString(line) {
		p.lastError = line
	}
	p.mu.Unlock()
	if client.options.Stderr != nil {
		client.stderrMu.Lock()
		defer client.stderrMu.Unlock()
		_, _ = fmt.Fprintf(client.options.Stderr, "[%s] %s\n", p.upstream.config.Name, line)
	}
}

// epitaph says how the process ended, once a pipe has failed. It quotes the line most likely to give the reason:
// Node ends a crash with a stack and its version.
func (p *process) epitaph() error {
	ending := "it closed its input or output"
	if within(time.Second, p.exited) {
		within(exitGrace, p.gone)
		ending = fmt.Sprintf("it exited (%s)", p.cmd.ProcessState)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch reason := cmp.Or(p.lastError, p.lastLine); {
	case strings.Contains(p.lastError+p.lastLine, errStartedByItself.Error()):
		return errStartedByItself
	case reason != "" && time.Since(p.lastPrinted) < steadyAfter:
		return errors.New(p.upstream.oneLine(fmt.Errorf("%s after printing: %s", ending, reason)))
	}
	return errors.New(ending)
}
