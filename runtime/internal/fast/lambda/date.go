package lambda

import (
	"math"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/ecma/dates"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// MakesDate reports whether an expression is new Date(value).
func MakesDate(n *ast.NewExpression) bool {
	class, ok := n.Callee.(*ast.Identifier)
	if !ok || class.Name != "Date" || len(n.ArgumentList) != 1 {
		return false
	}
	_, spread := n.ArgumentList[0].(*ast.SpreadElement)
	return !spread
}

func (f *frame) newDate(class, argument value) *goja.Object {
	made := dates.New(class.Other(), f.Box(argument))
	if made == nil {
		giveUp()
	}
	return made
}

func (c *compiler) newDate(n *ast.NewExpression) expression {
	class, argument := c.expression(n.Callee), c.expression(n.ArgumentList[0])
	return func(f *frame) value { return f.Of(f.newDate(class(f), argument(f))) }
}

// timeOf compiles a new Date(value) of which only the time is wanted, and makes no object for a string.
func (c *compiler) timeOf(n *ast.NewExpression) numeric {
	class, argument := c.expression(n.Callee), c.expression(n.ArgumentList[0])
	var standard *goja.Object
	// A sort asks for the same times again and again.
	const mostKept = 1 << 16
	var times map[string]float64
	return func(f *frame) float64 {
		used, v := class(f), argument(f)
		s, isText := v.Text()
		if !isText || used.Object() == nil || used.Object() != standard {
			made := f.newDate(used, v)
			standard = used.Object()
			return f.timeOrNumber(f.Of(made))
		}
		at, known := times[s]
		if !known {
			if at = dates.Parse(s, time.Local); times == nil || len(times) == mostKept {
				times = map[string]float64{}
			}
			times[s] = at
		}
		return at
	}
}

// dateReader returns nil for a method that is not one of Date's getters.
func dateReader(method string) func(time.Time) int64 {
	switch strings.Replace(method, "getUTC", "get", 1) {
	case "getTime":
		if method == "getTime" {
			return time.Time.UnixMilli
		}
	case "getFullYear":
		return func(t time.Time) int64 { return int64(t.Year()) }
	case "getMonth":
		return func(t time.Time) int64 { return int64(t.Month()) - 1 }
	case "getDate":
		return func(t time.Time) int64 { return int64(t.Day()) }
	case "getDay":
		return func(t time.Time) int64 { return int64(t.Weekday()) }
	case "getHours":
		return func(t time.Time) int64 { return int64(t.Hour()) }
	case "getMinutes":
		return func(t time.Time) int64 { return int64(t.Minute()) }
	}
	return nil
}

// readDate compiles new Date(value).getter().
func (c *compiler) readDate(n *ast.NewExpression, getter string) expression {
	timeOf, read, inUTC := c.timeOf(n), dateReader(getter), strings.HasPrefix(getter, "getUTC")
	return func(f *frame) value {
		milliseconds := timeOf(f)
		if math.IsNaN(milliseconds) {
			return jsonvm.Number(milliseconds)
		}
		t := time.UnixMilli(int64(milliseconds))
		if inUTC {
			t = t.UTC()
		}
		return jsonvm.Number(float64(read(t)))
	}
}
