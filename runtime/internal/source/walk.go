package source

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// Children visits a node's children in the order of the source, and puts what visit returns in
// each one's place. A name that is no variable, such as a label or the b of a.b, is not a child.
func Children(node ast.Node, visit func(ast.Node) ast.Node) {
	switch n := node.(type) {
	case *ast.DotExpression:
		child(&n.Left, visit)
	case *ast.CallExpression:
		child(&n.Callee, visit)
		each(n.ArgumentList, visit)
	case *ast.BinaryExpression:
		child(&n.Left, visit)
		child(&n.Right, visit)
	case *ast.AssignExpression:
		child(&n.Left, visit)
		child(&n.Right, visit)
	case *ast.BracketExpression:
		child(&n.Left, visit)
		child(&n.Member, visit)
	case *ast.PrivateDotExpression:
		child(&n.Left, visit)
	case *ast.NewExpression:
		child(&n.Callee, visit)
		each(n.ArgumentList, visit)
	case *ast.ConditionalExpression:
		child(&n.Test, visit)
		child(&n.Consequent, visit)
		child(&n.Alternate, visit)
	case *ast.UnaryExpression:
		child(&n.Operand, visit)
	case *ast.AwaitExpression:
		child(&n.Argument, visit)
	case *ast.YieldExpression:
		child(&n.Argument, visit)
	case *ast.OptionalChain:
		child(&n.Expression, visit)
	case *ast.Optional:
		child(&n.Expression, visit)
	case *ast.SpreadElement:
		child(&n.Expression, visit)
	case *ast.SequenceExpression:
		each(n.Sequence, visit)
	case *ast.TemplateLiteral:
		child(&n.Tag, visit)
		each(n.Expressions, visit)
	case *ast.ArrayLiteral:
		each(n.Value, visit)
	case *ast.ArrayPattern:
		each(n.Elements, visit)
		child(&n.Rest, visit)
	case *ast.ObjectLiteral:
		each(n.Value, visit)
	case *ast.ObjectPattern:
		each(n.Properties, visit)
		child(&n.Rest, visit)
	case *ast.PropertyShort:
		visit(&n.Name)
		child(&n.Initializer, visit)
	case *ast.PropertyKeyed:
		child(&n.Key, visit)
		child(&n.Value, visit)
	case *ast.Binding:
		child(&n.Target, visit)
		child(&n.Initializer, visit)
	case *ast.FunctionLiteral:
		child(&n.Name, visit)
		visit(n.ParameterList)
		visit(n.Body)
	case *ast.ArrowFunctionLiteral:
		visit(n.ParameterList)
		visit(n.Body)
	case *ast.ParameterList:
		each(n.List, visit)
		child(&n.Rest, visit)
	case *ast.ExpressionBody:
		child(&n.Expression, visit)
	case *ast.ClassLiteral:
		child(&n.Name, visit)
		child(&n.SuperClass, visit)
		each(n.Body, visit)
	case *ast.FieldDefinition:
		child(&n.Key, visit)
		child(&n.Initializer, visit)
	case *ast.MethodDefinition:
		child(&n.Key, visit)
		visit(n.Body)
	case *ast.ClassStaticBlock:
		visit(n.Block)
	case *ast.Identifier, *ast.StringLiteral, *ast.NumberLiteral:
	default:
		statementChildren(node, visit)
	}
}

func statementChildren(node ast.Node, visit func(ast.Node) ast.Node) {
	switch n := node.(type) {
	case *ast.Program:
		each(n.Body, visit)
	case *ast.BlockStatement:
		each(n.List, visit)
	case *ast.ExpressionStatement:
		child(&n.Expression, visit)
	case *ast.LexicalDeclaration:
		each(n.List, visit)
	case *ast.VariableStatement:
		each(n.List, visit)
	case *ast.FunctionDeclaration:
		visit(n.Function)
	case *ast.ClassDeclaration:
		visit(n.Class)
	case *ast.ReturnStatement:
		child(&n.Argument, visit)
	case *ast.ThrowStatement:
		child(&n.Argument, visit)
	case *ast.IfStatement:
		child(&n.Test, visit)
		child(&n.Consequent, visit)
		child(&n.Alternate, visit)
	case *ast.ForStatement:
		child(&n.Initializer, visit)
		child(&n.Test, visit)
		child(&n.Update, visit)
		child(&n.Body, visit)
	case *ast.ForInStatement:
		visit(n.Into)
		child(&n.Source, visit)
		child(&n.Body, visit)
	case *ast.ForOfStatement:
		visit(n.Into)
		child(&n.Source, visit)
		child(&n.Body, visit)
	case *ast.ForLoopInitializerExpression:
		child(&n.Expression, visit)
	case *ast.ForLoopInitializerVarDeclList:
		each(n.List, visit)
	case *ast.ForLoopInitializerLexicalDecl:
		visit(&n.LexicalDeclaration)
	case *ast.ForIntoVar:
		visit(n.Binding)
	case *ast.ForDeclaration:
		child(&n.Target, visit)
	case *ast.ForIntoExpression:
		child(&n.Expression, visit)
	case *ast.WhileStatement:
		child(&n.Test, visit)
		child(&n.Body, visit)
	case *ast.DoWhileStatement:
		child(&n.Body, visit)
		child(&n.Test, visit)
	case *ast.SwitchStatement:
		child(&n.Discriminant, visit)
		each(n.Body, visit)
	case *ast.CaseStatement:
		child(&n.Test, visit)
		each(n.Consequent, visit)
	case *ast.TryStatement:
		visit(n.Body)
		child(&n.Catch, visit)
		child(&n.Finally, visit)
	case *ast.CatchStatement:
		child(&n.Parameter, visit)
		visit(n.Body)
	case *ast.LabelledStatement:
		child(&n.Statement, visit)
	case *ast.WithStatement:
		child(&n.Object, visit)
		child(&n.Body, visit)
	}
}

type slot interface {
	comparable
	ast.Node
}

func child[T slot](place *T, visit func(ast.Node) ast.Node) {
	var none T
	if *place == none {
		return
	}
	old := ast.Node(*place)
	if replacement := visit(old); replacement != old {
		*place = replacement.(T)
	}
}

func each[T slot](list []T, visit func(ast.Node) ast.Node) {
	for i := range list {
		child(&list[i], visit)
	}
}

// Inspect visits a node and all below it, except below a node for which visit returns false.
func Inspect(root ast.Node, visit func(ast.Node) bool) {
	var walk func(ast.Node) ast.Node
	walk = func(node ast.Node) ast.Node {
		if visit(node) {
			Children(node, walk)
		}
		return node
	}
	walk(root)
}

// anchor returns the position that a node holds itself and that goja can report, or nil.
func anchor(node ast.Node) *file.Idx {
	switch n := node.(type) {
	case *ast.Identifier:
		return &n.Idx
	case *ast.DotExpression:
		return &n.Identifier.Idx
	case *ast.CallExpression:
		return &n.LeftParenthesis
	case *ast.StringLiteral:
		return &n.Idx
	case *ast.NumberLiteral:
		return &n.Idx
	case *ast.BooleanLiteral:
		return &n.Idx
	case *ast.NullLiteral:
		return &n.Idx
	case *ast.RegExpLiteral:
		return &n.Idx
	case *ast.TemplateLiteral:
		return &n.OpenQuote
	case *ast.BracketExpression:
		return &n.LeftBracket
	case *ast.PrivateDotExpression:
		return &n.Identifier.Idx
	case *ast.PrivateIdentifier:
		return &n.Idx
	case *ast.ThisExpression:
		return &n.Idx
	case *ast.SuperExpression:
		return &n.Idx
	case *ast.MetaProperty:
		return &n.Idx
	case *ast.UnaryExpression:
		return &n.Idx
	case *ast.AwaitExpression:
		return &n.Await
	case *ast.YieldExpression:
		return &n.Yield
	case *ast.NewExpression:
		return &n.New
	case *ast.ArrayLiteral:
		return &n.LeftBracket
	case *ast.ArrayPattern:
		return &n.LeftBracket
	case *ast.ObjectLiteral:
		return &n.LeftBrace
	case *ast.ObjectPattern:
		return &n.LeftBrace
	case *ast.FunctionLiteral:
		return &n.Function
	case *ast.ArrowFunctionLiteral:
		return &n.Start
	case *ast.ParameterList:
		return &n.Opening
	case *ast.ClassLiteral:
		return &n.Class
	case *ast.FieldDefinition:
		return &n.Idx
	case *ast.MethodDefinition:
		return &n.Idx
	case *ast.ClassStaticBlock:
		return &n.Static
	case *ast.BlockStatement:
		return &n.LeftBrace
	case *ast.LexicalDeclaration:
		return &n.Idx
	case *ast.ForDeclaration:
		return &n.Idx
	case *ast.ReturnStatement:
		return &n.Return
	case *ast.ThrowStatement:
		return &n.Throw
	case *ast.BranchStatement:
		return &n.Idx
	case *ast.LabelledStatement:
		return &n.Label.Idx
	case *ast.WithStatement:
		return &n.With
	}
	return nil
}

// PathTo returns the nodes from root down to the deepest one that goja reports at a position, or nil.
func PathTo(root ast.Node, at file.Idx) []ast.Node {
	var path, found []ast.Node
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		path = append(path, node)
		if own := anchor(node); own != nil && *own == at {
			found = slices.Clone(path)
		}
		Children(node, visit)
		path = path[:len(path)-1]
		return node
	}
	visit(root)
	return found
}

// nameOf returns an identifier's name, and "" for any other node.
func nameOf(node ast.Node) string {
	if identifier, ok := node.(*ast.Identifier); ok {
		return identifier.Name.String()
	}
	return ""
}

// calleeName returns the f of f(x), and "" for any other node.
func calleeName(node ast.Node) string {
	if call, ok := node.(*ast.CallExpression); ok {
		return nameOf(call.Callee)
	}
	return ""
}

// callOf makes a call of a global that the model did not write.
func callOf(global unistring.String, at file.Idx, args ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: &ast.Identifier{Name: global, Idx: at}, LeftParenthesis: at, ArgumentList: args, RightParenthesis: at}
}

// Member takes a.b or a["b"] apart.
func Member(node ast.Node) (object ast.Expression, key string, ok bool) {
	switch n := node.(type) {
	case *ast.DotExpression:
		return n.Left, n.Identifier.Name.String(), true
	case *ast.BracketExpression:
		if key, ok := stringValue(n.Member); ok {
			return n.Left, key, true
		}
	}
	return nil, "", false
}

// stringValue returns the value of a string, or of a template without holes.
func stringValue(node ast.Node) (string, bool) {
	switch n := node.(type) {
	case *ast.StringLiteral:
		return n.Value.String(), true
	case *ast.TemplateLiteral:
		if n.Tag == nil && len(n.Elements) == 1 {
			return n.Elements[0].Parsed.String(), true
		}
	}
	return "", false
}

// countNames counts how often each variable's name is written, declarations included.
func countNames(root ast.Node) map[string]int {
	counts := map[string]int{}
	Inspect(root, func(node ast.Node) bool {
		if name := nameOf(node); name != "" {
			counts[name]++
		}
		return true
	})
	return counts
}
