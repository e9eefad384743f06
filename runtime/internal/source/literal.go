package source

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/schema"
)

// maxPointer bounds a JSON Pointer, so that the list of unknown values stays in proportion to the source.
const maxPointer = 200

// literalArguments returns what the source shows of a call's first argument.
func literalArguments(args []ast.Expression) *schema.Literal {
	if len(args) == 0 {
		return &schema.Literal{Value: json.RawMessage("{}")}
	}
	var l literal
	if !l.write(args[0], "") {
		return nil
	}
	return (*schema.Literal)(&l)
}

type literal schema.Literal

// write adds a value's JSON. It reports false, and adds nothing, if the value is computed.
func (l *literal) write(node ast.Expression, pointer string) bool {
	if text, ok := stringValue(node); ok {
		l.quote(text)
		return true
	}
	switch n := node.(type) {
	case *ast.NullLiteral:
		l.Value = append(l.Value, "null"...)
	case *ast.BooleanLiteral:
		l.Value = strconv.AppendBool(l.Value, n.Value)
	case *ast.NumberLiteral:
		return l.number("", n)
	case *ast.UnaryExpression:
		number, ok := n.Operand.(*ast.NumberLiteral)
		return ok && n.Operator == token.MINUS && l.number("-", number)
	case *ast.ArrayLiteral:
		l.array(n, pointer)
	case *ast.ObjectLiteral:
		return l.object(n, pointer)
	default:
		return false
	}
	return true
}

func (l *literal) quote(text string) {
	quoted, _ := json.Marshal(text) // a string always encodes
	l.Value = append(l.Value, quoted...)
}

func (l *literal) number(sign string, number *ast.NumberLiteral) bool {
	var digits string
	switch value := number.Value.(type) {
	case int64:
		digits = strconv.FormatInt(value, 10)
	case *big.Int:
		digits = value.String()
	case float64:
		if math.IsInf(value, 0) {
			return false
		}
		encoded, _ := json.Marshal(value)
		digits = string(encoded)
	}
	l.Value = append(append(l.Value, sign...), digits...)
	return true
}

// member writes a value inside an array or an object. A nil node is an unknown value.
func (l *literal) member(node ast.Expression, pointer string) {
	if len(pointer) > maxPointer || !l.write(node, pointer) {
		l.Value = append(l.Value, "null"...)
		l.Unknown = append(l.Unknown, pointer)
	}
}

func (l *literal) array(array *ast.ArrayLiteral, pointer string) {
	l.Value = append(l.Value, '[')
	count, open := 0, false
	for _, element := range array.Value {
		if _, spread := element.(*ast.SpreadElement); spread {
			open = true
			continue
		}
		if count > 0 {
			l.Value = append(l.Value, ',')
		}
		l.member(element, pointer+"/"+strconv.Itoa(count))
		count++
	}
	l.Value = append(l.Value, ']')
	if open {
		l.Open = append(l.Open, pointer)
	}
}

func (l *literal) object(object *ast.ObjectLiteral, pointer string) bool {
	var keys []string
	values := map[string]ast.Expression{}
	open, replaceable := false, 0
	for _, property := range object.Value {
		key, value, known := "", ast.Expression(nil), false
		switch p := property.(type) {
		case *ast.PropertyShort:
			key, known = p.Name.Name.String(), true
		case *ast.PropertyKeyed:
			key, known = stringValue(p.Key)
			value = p.Value
		}
		switch _, seen := values[key]; {
		case key == "toJSON" || key == "__proto__":
			return false
		case !known: // a spread or a computed key may replace any member before it
			open, replaceable = true, len(keys)
		case seen:
			return false
		default:
			keys = append(keys, key)
			values[key] = value
		}
	}
	l.Value = append(l.Value, '{')
	for i, key := range keys {
		if i > 0 {
			l.Value = append(l.Value, ',')
		}
		if i < replaceable {
			values[key] = nil
		}
		l.quote(key)
		l.Value = append(l.Value, ':')
		l.member(values[key], pointer+"/"+strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1"))
	}
	l.Value = append(l.Value, '}')
	if open {
		l.Open = append(l.Open, pointer)
	}
	return true
}
