//go:build interop

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"mvdan.cc/sh/v3/syntax"

	"github.com/codemode/codemode/bridge/mcpconfig"
)

// TestManual follows each page, and the examples of --help, as a reader would, with the binary that the README installs.
// What happens to a block depends on its language:
//
//	sh            is run, and must succeed; a server is asked to run a program, and left running
//	console       is run, and must print what it shows, but for times and ids; … stands for any text
//	text, ts      must have been printed by something, but for numbers too; with "$ " lines it is a console block
//	js            is run as a program, with the tools demo and shop
//	json, toml    is loaded as a config, and an entry for codemode is started as a client would
//	yaml          has its "run:" steps run
//	go            is run in a module of its own if it is a main package, and else has its types checked
//
// A js or jsonc block that starts with "// NAME" is a file. A block that none of this covers fails the test.
//
// A page starts in a new folder, with the files of testdata/manual/all.txtar and of PAGE.txtar there. Of those, before.sh and
// after.sh are run around the blocks, with two more commands:
//
//	example TEXT  prints the page's block that holds TEXT, and takes over its test
//	shown         expects its input to have been printed, as a text block
func TestManual(t *testing.T) {
	world := newWorld(t)
	help := &page{path: "help"}
	for _, cmd := range append(rootCommand().Commands(), rootCommand()) {
		help.blocks = append(help.blocks, &block{language: "sh", text: cmd.Example})
	}
	pages := append(readManual(t), help)
	for command := range notRun {
		if !slices.ContainsFunc(pages, func(p *page) bool { return strings.Contains(p.text, command) }) {
			t.Errorf("no page has %q any more", command)
		}
	}
	for _, p := range pages {
		name := strings.TrimSuffix(path.Base(p.path), ".md")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, world, p)
			r.unpack("all")
			r.unpack(name)
			r.script("before.sh")
			r.each(r.follow)
			r.script("after.sh")
			r.each(r.finish)
		})
	}
}

func (r *reader) unpack(name string) {
	archive, err := txtar.ParseFile("testdata/manual/" + name + ".txtar")
	if errors.Is(err, os.ErrNotExist) {
		return
	}
	must(r.t, err)
	for _, file := range archive.Files {
		must(r.t, r.save(file.Name, r.addresses.Replace(string(file.Data))))
	}
}

func (r *reader) save(name, text string) error {
	name = filepath.Join(r.folder, name)
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600))
}

func (r *reader) script(name string) {
	if script, err := os.ReadFile(filepath.Join(r.folder, name)); err == nil {
		if output, err := r.run(string(script)); err != nil {
			r.t.Fatalf("%s of %s: %v\n%s", name, r.page.path, err, output)
		}
	}
}

// errLater leaves a block for the page's after.sh, or else for finish.
var errLater = errors.New("not yet")

func (r *reader) each(test func(*block) error) {
	for _, b := range r.page.blocks {
		if b.covered {
			continue
		}
		err := test(b)
		if b.covered = !errors.Is(err, errLater); b.covered && err != nil {
			r.t.Errorf("%s:%d: %v", r.page.path, b.line, err)
		}
	}
}

// follow does what a reader does in the page's order.
func (r *reader) follow(b *block) error {
	switch file := regexp.MustCompile(`^// (\S+\.\w+)\n`).FindStringSubmatch(b.text); {
	case file != nil && b.language != "go":
		text := r.addresses.Replace(b.text)
		if err := r.checkHosts(text); err != nil {
			return err
		}
		return r.save(file[1], text)
	case b.language == "sh":
		return r.succeed(b.text)
	case b.language == "console", b.language == "text" && strings.HasPrefix(b.text, "$ "):
		return r.console(b)
	}
	return errLater
}

func (r *reader) finish(b *block) error {
	switch b.language {
	case "text", "ts", "":
		return r.wasShown(b.text)
	case "js":
		return errors.Join(r.save("example.js", b.text), r.succeed("codemode run --demo --config servers.json example.js"))
	case "json", "jsonc", "toml":
		return r.config(b)
	case "yaml":
		var steps string
		for _, step := range regexp.MustCompile(`(?m)- run: (.*\n)`).FindAllStringSubmatch(b.text, -1) {
			steps += step[1]
		}
		return r.succeed(cmp.Or(steps, "echo the block has no step to run; false"))
	case "go":
		if strings.HasPrefix(b.text, "package main") {
			return runInAnotherModule(r.t, b.text)
		}
		return r.world.checkTypes(b.text)
	case "nginx":
		if r.page.path == "docs/replicas.md" { // newCluster puts it in front of two replicas.
			return nil
		}
	}
	return fmt.Errorf("no test covers this %s block", b.language)
}

func (r *reader) succeed(script string) error {
	if output, err := r.run(r.addresses.Replace(script)); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

func (r *reader) console(b *block) error {
	var ids []string // each that the page shows, and the real one
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(b.text, -1)[1:] {
		command, want := cutCommand(step)
		got, err := r.run(strings.NewReplacer(ids...).Replace(r.addresses.Replace(command)))
		pattern, shownIDs := patternFor(r.addresses.Replace(want), b.language == "text")
		match := regexp.MustCompile(`^\s*` + pattern + `\s*$`).FindStringSubmatch(got)
		if match == nil || (err != nil) != regexp.MustCompile(`(?m)^FAIL|^Failed|unavailable`).MatchString(want) {
			return fmt.Errorf("%sgave the error %s and\n%s\nThe page says:\n%s", command, fmt.Sprint(err), got, want)
		}
		for i, id := range shownIDs {
			ids = append(ids, id, match[i+1])
		}
	}
	return nil
}

// cutCommand parts a command, which may take several lines, from its output.
func cutCommand(step string) (command, output string) {
	for line := range strings.Lines(step) {
		command += line
		if _, err := syntax.NewParser().Parse(strings.NewReader(command), ""); !syntax.IsIncomplete(err) && !strings.HasSuffix(line, "\\\n") {
			break
		}
	}
	return command, step[len(command):]
}

func (r *reader) wasShown(sample string) error {
	if pattern, _ := patternFor(r.addresses.Replace(sample), true); !regexp.MustCompile(pattern).MatchString(r.printed) {
		return fmt.Errorf("nothing printed this; the page's after.sh in testdata/manual can:\n%s\nThis was printed:\n%s", sample, r.printed)
	}
	return nil
}

// patternFor matches what differs from a sample only as one run does from another. It has a group for each id.
func patternFor(sample string, anyNumbers bool) (pattern string, ids []string) {
	const id = `\b[a-z2-7]{8,}\b`
	varying := []string{`\d{4}-\d\d-\d\dT[\d:.]+Z`, `\d[\d.]* ?(?:ns|µs|ms|s)\b`, `[·█]+`, `\s+`}
	if anyNumbers {
		varying = append(varying, `\d+(?:[.,]\d+)*(?: [kM]?B\b)?`)
	}
	for _, token := range regexp.MustCompile(id+"|"+strings.Join(varying, "|")+"|.").FindAllString(strings.TrimSpace(sample), -1) {
		is := func(kind string) bool { return regexp.MustCompile("^(?:" + kind + ")$").MatchString(token) }
		switch kind := slices.IndexFunc(varying, is); {
		case token == "…":
			pattern += `(?s:.*?)`
		case kind >= 0:
			pattern += "(?:" + varying[kind] + ")"
		case is(id) && strings.ContainsAny(token, "234567"):
			pattern, ids = pattern+"("+id+")", append(ids, token)
		default:
			pattern += regexp.QuoteMeta(token)
		}
	}
	return pattern, ids
}

func (r *reader) config(b *block) error {
	text, name := b.text, "example."+b.language
	if strings.HasPrefix(text, `"`) { // fields of an entry
		text = `{"mcpServers": {"tracker": {"url": "https://tracker.example.com/mcp", ` + text + `}}}`
	}
	text = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllString(r.addresses.Replace(text), "value-of-a-variable")
	if err := r.save(name, text); err != nil {
		return err
	}
	config, err := mcpconfig.Load(filepath.Join(r.folder, name))
	if err != nil {
		return err
	}
	for _, server := range config.Servers {
		if server.Command == "codemode" {
			err = errors.Join(err, r.succeed("codemode '"+strings.Join(server.Args, "' '")+"'"))
		}
	}
	return err
}
