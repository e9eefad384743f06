package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// lookAlikes is inline code that is no command or flag of ours.
var lookAlikes = map[string]string{
	"codemode resume": "the name of a span",
	"--token":         "a flag of some server in a config",
}

func wholeCommand() *cobra.Command {
	root := rootCommand()
	for _, cmd := range root.Commands() {
		cmd.InitDefaultHelpFlag()
	}
	return root
}

func TestInlineCommandsExist(t *testing.T) {
	root := wholeCommand()
	for _, p := range readManual(t) {
		for _, span := range p.spans {
			if strings.Contains(span, "-bench NAME") { // The names stand in a table's last column.
				for _, cell := range regexp.MustCompile("(?m)\\| `([A-Z]\\w+)`[^|]*\\|$").FindAllStringSubmatch(p.text, -1) {
					if err := checkMention(root, strings.Fields(strings.Replace(span, "NAME", cell[1], 1))); err != nil {
						t.Errorf("%s: %v", p.path, err)
					}
				}
			}
			if err := checkMention(root, strings.Fields(span)); err != nil && lookAlikes[span] == "" {
				t.Errorf("%s: `%s`: %v", p.path, span, err)
			}
		}
	}
}

func checkMention(root *cobra.Command, words []string) error {
	named := func(name string) []*cobra.Command {
		return slices.DeleteFunc(slices.Clone(root.Commands()), func(cmd *cobra.Command) bool { return cmd.Name() != name && name != "COMMAND" })
	}
	var commands []*cobra.Command
	switch {
	case len(words) > 0 && regexp.MustCompile(`^--\w`).MatchString(words[0]):
		commands = root.Commands()
	case len(words) < 2:
		return nil
	case words[0] == "go" && words[1] == "test":
		return checkGoTest(words[2:])
	case words[0] == "-bench":
		return checkGoTest(append(words, "./..."))
	case words[0] == "codemode":
		if commands = named(words[1]); len(commands) == 0 {
			return errors.New("there is no such command")
		}
	default:
		if commands = named(words[0]); len(commands) == 0 {
			return nil
		}
	}
	for _, word := range words {
		flag := regexp.MustCompile(`^(?:--([\w-]+)|-(\w)$)`).FindStringSubmatch(word)
		if flag != nil && !slices.ContainsFunc(commands, func(cmd *cobra.Command) bool {
			return cmd.Flags().Lookup(flag[1]) != nil || cmd.Flags().ShorthandLookup(flag[2]) != nil
		}) {
			return fmt.Errorf("there is no flag %s", word)
		}
	}
	return nil
}

// checkGoTest holds that the packages of a go test command have the tests that it names.
func checkGoTest(args []string) error {
	var sources []byte
	for _, arg := range args {
		if !strings.HasPrefix(arg, "./") {
			continue
		}
		folder, below := strings.CutSuffix(filepath.Join(repository, arg), "...")
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && path != folder && (!below || entry.Name() == "node_modules") {
				return fs.SkipDir
			} else if err != nil || !strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			sources = append(sources, source...)
			return err
		})
		if err != nil || sources == nil {
			return fmt.Errorf("%s has no tests: %w", arg, err)
		}
	}
	for i := 1; i < len(args); i++ {
		kind := map[string]string{"-run": "Test", "-bench": "Benchmark", "-fuzz": "Fuzz"}[args[i-1]]
		name, _, _ := strings.Cut(strings.Trim(args[i], `'"`), "/")
		if kind == "" || name == "^$" || name == "-" || name == "NAME" {
			continue
		}
		pattern, err := regexp.Compile(name)
		if err != nil {
			return err
		}
		declared := regexp.MustCompile(`(?m)^func (`+kind+`\w*)`).FindAllSubmatch(sources, -1)
		if !slices.ContainsFunc(declared, func(match [][]byte) bool { return pattern.Match(match[1]) }) {
			return fmt.Errorf("no %s function matches %s", kind, name)
		}
	}
	return nil
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	var manual string
	for _, p := range readManual(t) {
		manual += p.text
	}
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile(`--` + flag.Name + `[^\w-]`).MatchString(manual) {
				t.Errorf("no page names --%s of %s", flag.Name, cmd.Name())
			}
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, p := range readManual(t) {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = path.Join(path.Dir(p.path), file)
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil || anchor != "" && !slices.Contains(readPage(t, target).anchors, anchor) {
				t.Errorf("%s: %s leads nowhere", p.path, link)
			}
		}
	}
}
