// Package source turns the text that a model wrote into a program that goja can run.
//
// Plain JavaScript is parsed once, by goja. Imports and exports are rewritten on tokens first, and
// esbuild takes part only for TypeScript, for syntax that goja lacks, and to word a syntax error.
// Before the tree is compiled, its positions are moved back onto the model's text, so that stack
// traces need no translation.
package source

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

const (
	// FileName is the program's name in stack traces.
	FileName = "program.js"
	// MaxDepth is how deep a program's syntax may nest. Each link of a chain such as a + b + c
	// counts, because goja's compiler takes time that grows with the square of a chain's length.
	MaxDepth = 1000
)

// Program is a compiled program, with what can be known before it runs.
type Program struct {
	// Code evaluates to a function. Calling it runs the program, and gives its value or a promise
	// of it. It uses the global require, and can be run once in a VM.
	Code *goja.Program
	// Async tells whether tool calls return promises: the program has an await, names Promise, or
	// uses then, catch or finally. The word async alone does not count, as such a program has no
	// way to open a promise, and works with plain values.
	Async bool
	// Implicit tells that the value is only a last expression's: no return, default export, main
	// or arrow gave it.
	Implicit bool
	// Hidden tells what the program may use without its text naming it.
	Hidden Hidden
	// References holds the uses of names that the program does not declare.
	References []Reference
	// Imports holds the modules that the program cannot do without.
	Imports []Import
	// Tree is the function that Code evaluates to, for explaining a failure.
	Tree *ast.FunctionLiteral

	text  string
	lines *lines
}

// Import is a static import, or a require or import() of a literal that nothing guards.
type Import struct {
	Name         string
	Line, Column int
}

// Error is a syntax error. Line and Column are 0 when it is about the whole text.
type Error struct {
	Message      string
	Line, Column int
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d:%d: %s", e.Line, e.Column, e.Message)
}

// Compile prepares a program. The error, if any, is an *Error.
func Compile(text string) (*Program, error) { return CompileOptimised(text, nil) }

// Optimiser changes a tree just before goja compiles it. Afterwards undo gives hints the model's own expressions back.
type Optimiser func(text string, tree *ast.Program) (undo func())

// CompileOptimised is Compile with an optimiser, which may be nil.
func CompileOptimised(text string, optimise Optimiser) (*Program, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if !utf8.ValidString(text) {
		return nil, &Error{Message: "the program is not UTF-8 text"}
	}
	c := &compiler{text: text, lines: newLines(text), end: len(text), optimise: optimise}
	if err := c.findCode(); err != nil {
		return nil, err
	}
	program, err := c.compile()
	if err != nil {
		return nil, err
	}
	return program, nil
}

// Position turns the position of a stack frame in Code into the model's own. Both count from 1,
// and the column counts UTF-16 units as in Node. It is 0, 0 for code that the model did not write.
func (p *Program) Position(line, column int) (int, int) {
	return p.Locate(p.Index(line, column))
}

// Index turns the position of a stack frame in Code into a position in Tree, or 0 if it has none.
func (p *Program) Index(line, column int) file.Idx {
	if line < 1 || line > len(p.lines.starts) || column < 1 {
		return 0
	}
	return file.Idx(min(p.lines.starts[line-1]+column, len(p.text)+1))
}

// Spelling returns a name as the model wrote it: esbuild numbers a variable that shadows another.
func (p *Program) Spelling(name *ast.Identifier) string {
	spelling := name.Name.String()
	if int(name.Idx) > len(p.text) || name.Idx < 1 {
		return spelling
	}
	if written := wordAt(p.text, int(name.Idx)-1); written != "" && strings.HasPrefix(spelling, written) {
		return written
	}
	return spelling
}

// Locate returns the model's line and column for a position in Tree, or zeros for code that the model did not write.
func (p *Program) Locate(at file.Idx) (line, column int) {
	if at < 1 || int(at) > len(p.text)+1 {
		return 0, 0
	}
	return p.lines.position(int(at) - 1)
}
