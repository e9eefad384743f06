package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/codemode/codemode/runtime/internal/ecma/rewrite"
)

// compiler holds the model's text and the part of it that is code.
type compiler struct {
	text       string
	lines      *lines
	start, end int
	optimise   Optimiser
}

// nowhere is the offset of code that the model did not write: a line after the last.
func (c *compiler) nowhere() int { return len(c.text) + 2 }

func (c *compiler) errorAt(offset int, format string, args ...any) *Error {
	line, column := c.lines.position(min(offset, c.end))
	return &Error{fmt.Sprintf(format, args...), line, column}
}

// compile tries the readings of the code from the cheapest to the most thorough.
func (c *compiler) compile() (*Program, *Error) {
	code := c.text[c.start:c.end]
	var tokens []lexeme
	// These substrings only decide whether the tokens are worth a look before the first parse.
	if strings.Contains(code, "import") || strings.Contains(code, "export") || strings.Contains(code, ">(") {
		tokens, _ = c.scan()
	}
	if !hasTypeArguments(tokens) {
		program, err := c.build(c.wrap(tokens, false))
		if err == nil && !program.endsInBlock {
			return program.Program, nil
		}
		if err != nil && err.final {
			return nil, err.Error
		}
	}
	return c.compileThoroughly()
}

// compileThoroughly is for all that goja does not take as it stands.
func (c *compiler) compileThoroughly() (*Program, *Error) {
	tokens, complete := c.scan()
	if at, ok := tooDeep(tokens); ok {
		return nil, c.depthError(at)
	}
	read := func(asObject bool) (*built, *failure) {
		d := c.wrap(tokens, asObject)
		if hasTypeArguments(tokens) && complete {
			return c.buildLowered(d)
		}
		program, err := c.build(d)
		// Tokens that the lexer gave up on may nest deep enough to overflow esbuild's stack.
		if err == nil || err.final || !complete {
			return program, err
		}
		return c.buildLowered(d)
	}
	program, err := read(false)
	if (err != nil || program.endsInBlock) && finalObject(tokens) >= 0 {
		if other, err := read(true); err == nil {
			return other.Program, nil
		}
	}
	if err != nil {
		return nil, c.explain(tokens, err)
	}
	return program.Program, nil
}

// built is one reading of the code.
type built struct {
	*Program
	endsInBlock bool // the block may have been meant as an object
}

// failure is why a reading failed.
type failure struct {
	*Error
	offset int
	final  bool // no other reading can do better
}

func (c *compiler) failAt(offset int, message string) *failure {
	return &failure{Error: c.errorAt(offset, "%s", message), offset: offset}
}

// build parses a draft, analyses and rewrites the tree, and compiles it.
func (c *compiler) build(d *draft) (result *built, failed *failure) {
	// goja panics on some odd string escapes. esbuild's reprint of them may still parse.
	defer func() {
		if cause := recover(); cause != nil {
			result, failed = nil, &failure{Error: &Error{Message: fmt.Sprint("the program cannot be compiled: ", cause)}}
		}
	}()
	tree, function, failed := c.parse(d)
	if failed != nil {
		return nil, failed
	}
	found, failed := c.survey(tree, function, d)
	if failed != nil {
		return nil, failed
	}
	statement, body := tree.Body[len(tree.Body)-1].(*ast.ExpressionStatement), topLevel(function, d)
	if isEmpty(body.List) {
		return nil, &failure{Error: &Error{Message: emptyProgram}, final: true}
	}
	result = &built{Program: &Program{Async: found.async, Hidden: found.hidden(), Tree: function, text: c.text, lines: c.lines}, endsInBlock: endsInBlock(body.List)}
	if d.lowered {
		dropTypeImports(body)
		replaceHelpers(tree)
	}
	if found.longIntegers {
		c.keepDigits(function)
	}
	commonJS := c.findReferences(result.Program, tree)
	result.Implicit = c.giveValue(body, d.defaultExport, found.returns)
	if commonJS {
		c.declareModule(tree, function)
	}
	if err := rewrite.Apply(tree, Children); err != nil {
		return nil, c.failAt(int(err.At)-1, err.Message)
	}
	addNotes(function)
	if strings.Contains(c.text, "catch") {
		markCatches(function)
	}
	if c.optimise != nil {
		defer c.optimise(c.text, tree)()
	}
	nameProgram(tree, statement, function)
	function.Async = found.awaits

	// Two line ends, as the text may end in a carriage return.
	tree.File = file.NewFile(FileName, c.text+"\n\n", 1)
	code, err := goja.CompileAST(tree, false)
	if err != nil {
		if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
			return nil, c.failAt(syntax.Offset, syntax.Message)
		}
		return nil, &failure{Error: &Error{Message: err.Error()}}
	}
	result.Code = code
	return result, nil
}
