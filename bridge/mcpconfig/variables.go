package mcpconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

var variablePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{[^{}]+\}|\{(?:env|file):[^{}]+\}|\$[A-Za-z_]\w*|%[A-Za-z_]\w*%`)
})

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })

// An expander fills in the variables of one entry, and keeps the first reason why the entry cannot be used.
type expander struct {
	*loader
	childExpands func(name string) bool // whether an unset ${name} is meant for the child
	err          error
}

func (e *expander) report(err error) { e.err = cmp.Or(e.err, err) }

// expand fills in variables once: what a variable holds is never expanded again.
func (e *expander) expand(text string) string {
	if e.isTOML || !strings.ContainsAny(text, "${%") { // Codex expands nothing
		return text
	}
	return variablePattern().ReplaceAllStringFunc(text, func(written string) string {
		if value, ok := e.lookUp(written); ok {
			return value
		}
		return written
	})
}

func (e *expander) expandPath(text string) string { return expandHome(e.expand(text)) }

func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || path != "~" && !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, `~\`) {
		return path
	}
	return home + path[1:]
}

func (e *expander) lookUp(written string) (string, bool) {
	inside := strings.Trim(written, "${}%")
	switch {
	case strings.HasPrefix(written, "${"):
		return e.braced(written[2 : len(written)-1])
	case strings.HasPrefix(written, "{env:"):
		value, _ := e.variable(inside[len("env:"):])
		return value, true
	case strings.HasPrefix(written, "{file:"):
		return e.fileText(inside[len("file:"):]), true
	}
	// Only Gemini CLI expands $NAME and %NAME%. Elsewhere they are part of a password or a script.
	isGemini := filepath.Base(e.config.Path) == "settings.json" && e.root.get("mcpServers") != nil
	if !isGemini || written[0] == '%' && runtime.GOOS != "windows" {
		return "", false
	}
	return e.variable(inside)
}

// braced gives the value of ${inside}.
func (e *expander) braced(inside string) (string, bool) {
	switch inside {
	case "workspaceFolder", "workspaceRoot":
		return e.workspace, true
	case "workspaceFolderBasename":
		return filepath.Base(e.workspace), true
	case "userHome":
		return expandHome("~"), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	if id, ok := strings.CutPrefix(inside, "input:"); ok {
		return e.input(id), true
	}
	if strings.HasPrefix(inside, "config:") || strings.HasPrefix(inside, "command:") || strings.HasPrefix(inside, "workspaceFolder:") {
		e.report(fmt.Errorf("only the editor can fill in ${%s}; write its value in the config", inside))
		return "", false
	}
	name, fallback, hasFallback := strings.Cut(inside, ":-")
	name, emptyIfUnset := strings.CutPrefix(name, "env:")
	if !namePattern().MatchString(name) {
		return "", false
	}
	value, isSet := e.variable(name)
	switch {
	case isSet && !hasFallback, emptyIfUnset && !hasFallback:
		return value, true
	case !isSet && e.childExpands != nil && e.childExpands(name):
		return "", false
	case hasFallback:
		return cmp.Or(value, fallback), true
	}
	e.report(fmt.Errorf("the variable %s is not set; give it to codemode, or write ${%[1]s:-} if it may be empty", name))
	return "", false
}

func (e *expander) variable(name string) (string, bool) {
	value, ok := os.LookupEnv(name)
	e.config.expanded = append(e.config.expanded, secretsIn(name, value)...)
	return value, ok
}

func (e *expander) require(name string) string {
	value, _ := e.variable(name)
	if value == "" {
		e.report(fmt.Errorf("the variable %s is not set; give it to codemode", name))
	}
	return value
}

// input stands in for VS Code's prompt, whose answers only the editor has.
func (e *expander) input(id string) string {
	name := "CODEMODE_INPUT_" + strings.ToUpper(regexp.MustCompile(`\W`).ReplaceAllString(id, "_"))
	value, isSet := e.variable(name)
	inputs, _ := as[array](cmp.Or(e.root.get("inputs"), e.root.get("mcp").get("inputs")))
	for _, input := range inputs {
		if e.string(input.get("id")) != id {
			continue
		}
		if fallback := input.get("default"); !isSet && fallback != nil {
			value, isSet = e.string(fallback), true
		}
		if e.bool(input.get("password"), false) {
			e.config.expanded = append(e.config.expanded, value)
		}
	}
	if !isSet {
		e.report(fmt.Errorf("VS Code asks for the input %q; give it to codemode in the variable %s", id, name))
	}
	return value
}

func (e *expander) fileText(path string) string {
	text, err := readText(e.resolve(expandHome(path)))
	if err != nil {
		e.report(fmt.Errorf("cannot read %s: %w", path, err))
	}
	value := strings.TrimSpace(string(text))
	e.config.expanded = append(e.config.expanded, secretsIn(filepath.Base(path), value)...)
	return value
}

// readEnvFile reads NAME=VALUE lines as the editors do, which expand nothing in them: a $ in a password stays.
func (e *expander) readEnvFile(path string, env map[string]string) {
	text, err := readText(path)
	if err != nil {
		e.report(fmt.Errorf("cannot read its envFile %s: %w", path, err))
	}
	assignment := regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*?)(?:[ \t]#.*)?$)`)
	escapes := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`)
	for _, parts := range assignment.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
		env[parts[1]] = escapes.Replace(parts[2]) + parts[3] + strings.TrimSpace(parts[4])
	}
}
