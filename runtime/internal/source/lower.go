package source

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/codemode/codemode/runtime/internal/ecma/rewrite"
)

// buildLowered has esbuild strip types and rewrite the syntax that goja lacks, then builds the result.
func (c *compiler) buildLowered(d *draft) (*built, *failure) {
	result := api.Transform(d.code, api.TransformOptions{
		Loader:         api.LoaderTS,
		Sourcefile:     FileName,
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		Charset:        api.CharsetUTF8,
		LegalComments:  api.LegalCommentsNone,
		LogLevel:       api.LogLevelSilent,
		Supported:      map[string]bool{"async-generator": false, "using": false, "decorators": false},
	})
	before := newLines(d.code)
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		if first.Location == nil {
			return nil, &failure{Error: &Error{Message: first.Text}}
		}
		// Unlike its source maps, esbuild's messages count columns in bytes.
		return nil, c.failAt(d.origin(before.offset(first.Location.Line, 1)+first.Location.Column), first.Text)
	}
	mappings, err := sourcemap.Parse("", result.Map)
	if err != nil { // nothing is left to map
		return nil, &failure{Error: &Error{Message: emptyProgram}}
	}
	code := string(result.Code)
	after := newLines(code)
	return c.build(&draft{code: code, defaultExport: d.defaultExport, lowered: true, origin: func(offset int) int {
		line, column := after.position(offset)
		_, _, line, column, ok := mappings.Source(line, column-1)
		if !ok {
			return c.nowhere()
		}
		return d.origin(before.offset(line, column+1))
	}})
}

// topLevel returns the block of the program's own statements. After a top-level using, esbuild has
// put them in a try statement.
func topLevel(function *ast.FunctionLiteral, d *draft) *ast.BlockStatement {
	list := function.Body.List
	if d.lowered && len(list) >= 2 {
		stack, _ := list[len(list)-2].(*ast.VariableStatement)
		try, _ := list[len(list)-1].(*ast.TryStatement)
		if stack != nil && try != nil && strings.HasPrefix(nameOf(stack.List[0].Target), "_stack") {
			return try.Body
		}
	}
	return function.Body
}

// replaceHelpers puts our own code in the place of a faulty helper of esbuild's.
func replaceHelpers(tree *ast.Program) {
	for _, statement := range tree.Body {
		for _, helper := range declared(statement) {
			if nameOf(helper.Target) == "__asyncGenerator" {
				at := helper.Target.Idx0()
				helper.Initializer = callOf(rewrite.AsyncGeneratorGlobal, at, &ast.Identifier{Name: "__await", Idx: at})
			}
		}
	}
}

// dropTypeImports removes the imports whose names were used as types only, as TypeScript does.
func dropTypeImports(body *ast.BlockStatement) {
	var uses map[string]int
	for i, statement := range body.List {
		declaration, ok := statement.(*ast.LexicalDeclaration)
		if !ok || calleeName(declaration.List[0].Initializer) != requireHelper {
			continue
		}
		if uses == nil {
			uses = countNames(body)
		}
		used := false
		bind(declaration.List[0].Target, Binding{}, func(b Binding) { used = used || uses[b.Name.Name.String()] > 1 })
		if !used {
			body.List[i] = &ast.EmptyStatement{Semicolon: declaration.Idx}
		}
	}
}
