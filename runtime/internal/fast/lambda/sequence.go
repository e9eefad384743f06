package lambda

import (
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// sequence is where a for-of or a spread has got to in an array, a string, a Map or a Set.
type sequence struct {
	list *jsonvm.List
	view string
	at   int

	text string

	collection, iterator *goja.Object
	step                 realm.Native
}

// ViewIn takes apart x.keys(), x.values() and x.entries(). For any other expression it returns that and "".
func ViewIn(node ast.Expression) (viewed ast.Expression, method string) {
	if call, ok := node.(*ast.CallExpression); ok && len(call.ArgumentList) == 0 {
		if dot, ok := call.Callee.(*ast.DotExpression); ok {
			_, super := dot.Left.(*ast.SuperExpression)
			if name := dot.Identifier.Name; !super && (name == "keys" || name == "values" || name == "entries") {
				return dot.Left, name.String()
			}
		}
	}
	return node, ""
}

func viewSite(method string) *methodSite {
	if method == "" {
		return nil
	}
	return &methodSite{name: method, classes: []string{"Array", "Map", "Set"}}
}

// sequenceOf compiles what a for-of goes through. With toTheEnd, a list can stand for matchAll's iterator.
func (c *compiler) sequenceOf(node ast.Expression, toTheEnd bool) (open func(*frame) sequence) {
	viewed, method := ViewIn(node)
	compile, view := c.expression, viewSite(method)
	if toTheEnd && view == nil {
		compile = c.collected
	}
	from := compile(viewed)
	return func(f *frame) sequence { return f.open(from(f), view) }
}

// collected compiles something whose items are all wanted at once, so that a list can stand for an iterator.
func (c *compiler) collected(node ast.Expression) expression {
	if _, method := ViewIn(node); method != "" {
		open := c.sequenceOf(node, true)
		return func(f *frame) value {
			items := open(f)
			return jsonvm.NewList(items.appendTo(f, nil))
		}
	}
	if call, ok := node.(*ast.CallExpression); ok {
		if dot, ok := call.Callee.(*ast.DotExpression); ok && dot.Identifier.Name == "matchAll" {
			return c.pureMethod("matchAll", c.expression(dot.Left), call.ArgumentList)
		}
	}
	return c.expression(node)
}

// open starts on a value, or on what its method view gives if that is not nil.
func (f *frame) open(from value, view *methodSite) (items sequence) {
	s, isText := from.UTF8()
	if wide, ok := from.Other().(goja.String); ok && !isText && wide.Length() <= jsonvm.ShortText {
		s, isText = exactText(from)
	}
	if isText && view == nil {
		return sequence{text: s}
	}
	if items.list = listIn(f.Codec, from); items.list != nil {
		if view != nil {
			if items.view = view.name; items.list.Array() != nil {
				view.of(f, items.list.Array())
			}
		}
		return items
	}
	items.collection = from.Object()
	var start realm.Native
	switch {
	case !isCollection(f.realm, items.collection):
		giveUp()
	case view != nil:
		start = view.of(f, items.collection)
	default:
		start = callable(items.collection.Prototype().GetSymbol(goja.SymIterator))
	}
	items.iterator = start(goja.FunctionCall{This: items.collection}).(*goja.Object)
	items.step = callable(items.iterator.Get("next"))
	return items
}

// next returns an absent value at the end. It never gives up.
func (s *sequence) next(f *frame) value {
	switch {
	case s.list != nil:
		return s.nextOfList(f)
	case s.iterator != nil:
		f.flushTableOf(s.collection)
		result := s.step(goja.FunctionCall{This: s.iterator}).(*goja.Object)
		if result.Get("done").ToBoolean() {
			return value{}
		}
		return f.of(result.Get("value"))
	case s.text == "":
		return value{}
	}
	_, size := utf8.DecodeRuneInString(s.text)
	character := s.text[:size]
	s.text = s.text[size:]
	return f.Text(character)
}

func (s *sequence) nextOfList(f *frame) value {
	// Asking goja for the length costs as much as an item does. An item that is there shows that it is within it.
	stored := s.list.Stored(s.at)
	if stored.IsAbsent() && s.at >= s.list.Len() {
		return value{}
	}
	s.at++
	switch s.view {
	case "keys":
		return integer(s.at - 1)
	case "entries":
		return jsonvm.CopyList(integer(s.at-1), orUndefined(stored))
	}
	return orUndefined(f.Lighten(stored))
}

func (s *sequence) appendTo(f *frame, items []value) []value {
	for item := s.next(f); !item.IsAbsent(); item = s.next(f) {
		f.tick()
		items = append(items, item)
	}
	return items
}

// appendItems is a spread.
func (f *frame) appendItems(items []value, from value) []value {
	all := f.open(from, nil)
	return all.appendTo(f, items)
}
