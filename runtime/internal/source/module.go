package source

import (
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// The names that rewritten imports and exports use.
const (
	defaultName   = "__default"
	requireHelper = "__importModule"
	importHelper  = "__importLater"
)

// importHelpers stands outside the program's function, where nothing shadows require.
const importHelpers = `var __importModule = (name, part) => {
	const module = require(name);
	if (part === "default") return module?.__esModule && "default" in module ? module.default : module;
	if (part === "*" && !("default" in Object(module))) Reflect.defineProperty(Object(module), "default", { value: module });
	return module;
}, __importLater = async name => __importModule(name, "*");
`

// metaHelper stands for import.meta. Programs compare its path with process.argv[1] to learn whether they are the main module.
const metaHelper = `var __importMeta = (process => {
	const dirname = process?.cwd() ?? "/", filename = (dirname === "/" ? "" : dirname) + "/` + FileName + `";
	if (process) process.argv[1] = filename;
	return { main: true, dirname, filename, url: "file://" + filename };
})(globalThis.process);
`

// module is what it takes to turn a module into the body of a function.
type module struct {
	tokens            []lexeme
	edits             []edit // in order
	hoisted           []edit // declarations that stand for the imports
	defaultExport     string
	imports, usesMeta bool
}

// readModule leaves alone what it cannot read, so that the parser reports it.
func readModule(tokens []lexeme) *module {
	m := &module{tokens: tokens}
	for i := 0; i < len(tokens); i++ {
		t, next := tokens[i], m.at(i+1)
		switch {
		case t.kind == js.ImportToken && next.kind == js.DotToken && m.at(i+2).text == "meta":
			m.usesMeta = true
			m.replace(t.start, m.at(i+2).end, "__importMeta")
		case t.kind == js.ImportToken && next.kind == js.OpenParenToken:
			if !m.namesMethod(i) {
				m.imports = true
				m.replace(t.start, t.end, importHelper)
			}
		case t.depth > 0:
		case t.kind == js.ImportToken:
			i = m.readImport(i)
		case t.kind == js.ExportToken:
			i = m.readExport(i)
		case t.text == "declare" && !next.newline && (next.text == "namespace" || next.text == "module" || next.text == "global"):
			i = m.readAmbient(i)
		case t.is(js.FunctionToken, js.AsyncToken) && startsStatement(tokens, i):
			// A function with no name is no statement, but it is plain what was meant.
			if name, ok := m.declaredName(i); ok && m.at(name).kind == js.OpenParenToken && m.at(i-1).kind != js.AsyncToken {
				i = m.nameFunction(i, name)
			}
		}
	}
	return m
}

func (m *module) at(i int) lexeme { return tokenAt(m.tokens, i) }

func (m *module) replace(start, end int, text string) {
	m.edits = append(m.edits, edit{start, end, text})
}

func (m *module) helpers() (code string) {
	if m.imports {
		code += importHelpers
	}
	if m.usesMeta {
		code += metaHelper
	}
	return code
}

// readAmbient drops declare namespace a.b { … }, which holds types only, and which esbuild refuses in a function.
func (m *module) readAmbient(start int) int {
	open := start + 2
	for js.IsIdentifier(m.at(open).kind) && m.at(open).text != "declare" || m.at(open).is(js.DotToken, js.StringToken) {
		open++
	}
	if m.at(open).kind != js.OpenBraceToken {
		return start
	}
	return m.remove(start, closer(m.tokens, open))
}

// namesMethod tells import(a) { … } in a class or an object from a call.
func (m *module) namesMethod(i int) bool {
	if m.at(i+2).kind == js.StringToken || m.at(i).depth == 0 || m.at(i).depth > MaxDepth {
		return false
	}
	after := m.at(closer(m.tokens, i+1) + 1)
	return after.kind == js.OpenBraceToken && !after.newline
}

// nameFunction makes the nameless function at i the default export, unless it is called on the spot.
func (m *module) nameFunction(i, parameters int) int {
	body := closer(m.tokens, parameters) + 1
	if m.at(body).kind == js.OpenBraceToken {
		if end := closer(m.tokens, body); m.at(end+1).kind == js.OpenParenToken && !m.at(end+1).newline {
			m.replace(m.at(i).start, m.at(i).start, ";0,")
			return parameters
		}
	}
	m.defaultExport = defaultName
	m.replace(m.at(parameters).start, m.at(parameters).start, " "+defaultName)
	return parameters
}

// declaredName returns where the name of the function at i is, or would be.
func (m *module) declaredName(i int) (int, bool) {
	if m.at(i).kind == js.AsyncToken {
		i++
	}
	if m.at(i).kind != js.FunctionToken {
		return 0, false
	}
	if m.at(i+1).kind == js.MulToken {
		i++
	}
	return i + 1, true
}

// specifier is one name in the braces of an import or an export.
type specifier struct {
	name, as string
	kind     js.TokenType // of name
}

// readSpecifiers reads { a, b as c, type D }, less the types, and returns the index after it.
func (m *module) readSpecifiers(open int) (list []specifier, next int, ok bool) {
	i := open + 1
	for m.at(i).kind != js.CloseBraceToken {
		isType := m.at(i).text == "type" && js.IsIdentifierName(m.at(i+1).kind) && m.at(i+1).kind != js.AsToken
		if isType {
			i++
		}
		if !js.IsIdentifierName(m.at(i).kind) && m.at(i).kind != js.StringToken {
			return nil, 0, false
		}
		s := specifier{m.at(i).text, m.at(i).text, m.at(i).kind}
		if i++; m.at(i).kind == js.AsToken {
			s.as = m.at(i + 1).text
			i += 2
		}
		if !isType {
			list = append(list, s)
		}
		if m.at(i).kind == js.CommaToken {
			i++
		} else if m.at(i).kind != js.CloseBraceToken {
			return nil, 0, false
		}
	}
	return list, i + 1, true
}

// readImport hoists the import statement at start, and returns the index of its last token.
func (m *module) readImport(start int) int {
	i := start + 1
	typeOnly := m.at(i).text == "type" && !m.at(i+1).is(js.FromToken, js.CommaToken, js.EqToken)
	if typeOnly {
		i++
	}
	if js.IsIdentifier(m.at(i).kind) && m.at(i+1).kind == js.EqToken { // TypeScript's import fs = require("fs")
		m.replace(m.at(start).start, m.at(i).start, "const ")
		return i
	}
	type binding struct{ target, part string }
	var bindings []binding
	if js.IsIdentifier(m.at(i).kind) {
		bindings = append(bindings, binding{m.at(i).text, "default"})
		if i++; m.at(i).kind == js.CommaToken {
			i++
		}
	}
	switch {
	case m.at(i).kind == js.MulToken && m.at(i+1).kind == js.AsToken:
		bindings = append(bindings, binding{m.at(i + 2).text, "*"})
		i += 3
	case m.at(i).kind == js.OpenBraceToken:
		list, next, ok := m.readSpecifiers(i)
		if !ok {
			return start
		}
		var named []string
		for _, s := range list {
			if s.name == "default" {
				bindings = append(bindings, binding{s.as, "default"})
			} else {
				named = append(named, s.name+": "+s.as)
			}
		}
		if len(named) > 0 {
			bindings = append(bindings, binding{"{" + strings.Join(named, ", ") + "}", ""})
		}
		i = next
	}
	bare := i == start+1
	if !bare {
		if m.at(i).kind != js.FromToken {
			return start
		}
		i++
	}
	name := m.at(i)
	if name.kind != js.StringToken {
		return start
	}
	hoist := func(text string) {
		m.imports = true
		m.hoisted = append(m.hoisted, edit{start: m.at(start).start, text: text})
	}
	if bare {
		hoist(fmt.Sprintf("void %s(%s);", requireHelper, name.text))
	}
	for _, b := range bindings {
		if !typeOnly {
			hoist(fmt.Sprintf("const %s = %s(%s, %q);", b.target, requireHelper, name.text, b.part))
		}
	}
	return m.remove(start, i)
}

// remove drops a statement that ends at last, or at the attributes that follow it.
func (m *module) remove(start, last int) int {
	if word := m.at(last + 1).text; (word == "with" || word == "assert") && m.at(last+2).kind == js.OpenBraceToken {
		last = closer(m.tokens, last+2)
	}
	last = min(last, len(m.tokens)-1)
	m.replace(m.at(start).start, m.at(last).end, ";")
	return last
}

// readExport turns the export at start into a plain declaration, and returns the index of the last token that it read.
func (m *module) readExport(start int) int {
	i := start + 1
	if m.at(i).text == "type" && m.at(i+1).is(js.OpenBraceToken, js.MulToken) {
		i++
	}
	switch m.at(i).kind {
	case js.DefaultToken, js.EqToken:
		if name, ok := m.declaredName(i + 1); ok {
			m.replace(m.at(start).start, m.at(i).end, ";")
			if !js.IsIdentifier(m.at(name).kind) {
				m.defaultExport = defaultName
				m.replace(m.at(name-1).end, m.at(name-1).end, " "+defaultName)
				return name - 1
			}
			m.defaultExport = m.at(name).text
			return name
		}
		if m.at(i+1).is(js.ClassToken, js.InterfaceToken) && js.IsIdentifier(m.at(i+2).kind) {
			m.replace(m.at(start).start, m.at(i).end, ";")
			return i
		}
		m.defaultExport = defaultName
		m.replace(m.at(start).start, m.at(i).end, ";const "+defaultName+" = ")
		return i
	case js.MulToken:
		if m.at(i+1).kind == js.AsToken {
			i += 2
		}
		if m.at(i+1).kind != js.FromToken || m.at(i+2).kind != js.StringToken {
			return start
		}
		return m.remove(start, i+2)
	case js.OpenBraceToken:
		list, next, ok := m.readSpecifiers(i)
		if !ok {
			return start
		}
		if m.at(next).kind == js.FromToken && m.at(next+1).kind == js.StringToken {
			return m.remove(start, next+1)
		}
		for _, s := range list {
			if s.as == "default" {
				if !js.IsIdentifier(s.kind) {
					return start
				}
				m.defaultExport = s.name
			}
		}
		return m.remove(start, next-1)
	}
	if js.IsIdentifierName(m.at(i).kind) {
		m.replace(m.at(start).start, m.at(start).end, ";")
	}
	return start
}
