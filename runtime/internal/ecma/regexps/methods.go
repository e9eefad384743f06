package regexps

import (
	"math"
	"reflect"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// job is one call of a method: a regular expression, its object, and the string to search.
type job struct {
	*engine
	*regexp
	object  *goja.Object
	subject goja.String
}

func (e *engine) defineMethods() {
	e.Method(e.prototype, "exec", 1, func(call goja.FunctionCall) goja.Value {
		j := job{e, e.receiver(call, "exec"), call.This.(*goja.Object), e.toString(call.Argument(0))}
		return j.result(j.findNext())
	})
	e.exec = e.prototype.Get("exec")
	realm.Must(e.prototype.Set("test", e.shortcut("test", 1, e.prototype.Get("test"), job.test)))
	replace := func(symbol *goja.Symbol, length int, method func(job, goja.Value) goja.Value) {
		realm.Must(e.prototype.SetSymbol(symbol, e.shortcut("["+symbol.String()+"]", length, e.prototype.GetSymbol(symbol), method)))
	}
	replace(goja.SymMatch, 1, job.match)
	replace(goja.SymMatchAll, 1, job.matchAll)
	replace(goja.SymReplace, 2, job.replace)
	replace(goja.SymSearch, 1, job.search)
	replace(goja.SymSplit, 2, job.split)
}

// shortcut makes a method that goes straight to the matcher. Where a program
// has put in an exec of its own, goja's method calls that as the standard says.
func (e *engine) shortcut(name string, length int, original goja.Value, method func(job, goja.Value) goja.Value) *goja.Object {
	general := realm.Callable(original)
	return e.Func(name, length, func(call goja.FunctionCall) goja.Value {
		if x := e.regexpOf(call.This); x != nil {
			if object := call.This.(*goja.Object); x.use != 0 || object.Get("exec") == e.exec {
				return method(job{e, x, object, e.toString(call.Argument(0))}, call.Argument(1))
			}
		}
		return general(call)
	})
}

func (j job) lastIndex() int {
	return int(min(max(j.object.Get("lastIndex").ToInteger(), 0), math.MaxInt32))
}

func setLastIndex(object *goja.Object, index int) { realm.Must(object.Set("lastIndex", index)) }

func (j job) find(text pattern.Text, from int, sticky bool) []int {
	groups := j.matcher.Find(j.Pattern, text, from, sticky)
	if groups != nil {
		j.latest = latestMatch{j.Pattern, j.subject, from}
	}
	return groups
}

// findNext finds one match, and keeps lastIndex if the flags ask for that.
func (j job) findNext() []int {
	if !j.has(pattern.Global | pattern.Sticky) {
		return j.find(j.textOf(j.subject), 0, false)
	}
	from, end := j.lastIndex(), 0
	groups := j.find(j.textOf(j.subject), from, j.has(pattern.Sticky))
	if groups != nil {
		end = groups[1]
	}
	setLastIndex(j.object, end)
	return groups
}

// everyMatch yields each match of a global pattern. The loop's body must not run the program's code.
func (j job) everyMatch(yield func(groups []int) bool) {
	if j.use&Shared == 0 {
		setLastIndex(j.object, 0)
	}
	text := j.textOf(j.subject)
	for from := 0; ; {
		groups := j.find(text, from, j.has(pattern.Sticky))
		if groups == nil || !yield(groups) {
			return
		}
		from = j.resumeAt(text, groups)
	}
}

func (j job) resumeAt(text pattern.Text, groups []int) int {
	if groups[0] == groups[1] {
		return j.After(text, groups[1])
	}
	return groups[1]
}

func (j job) test(goja.Value) goja.Value {
	if !j.has(pattern.Global|pattern.Sticky) && reflect.TypeOf(j.subject) == j.imported && j.SeesOnlyASCII() {
		return j.ToValue(j.find(bytesOf(j.subject.String()), 0, false) != nil)
	}
	return j.ToValue(j.findNext() != nil)
}

func (j job) search(goja.Value) goja.Value {
	if groups := j.find(j.textOf(j.subject), 0, j.has(pattern.Sticky)); groups != nil {
		return j.ToValue(groups[0])
	}
	return j.ToValue(-1)
}

func (j job) match(goja.Value) goja.Value {
	if !j.has(pattern.Global) {
		return j.result(j.findNext())
	}
	matches := make([]any, 0, 16)
	for groups := range j.everyMatch {
		matches = append(matches, j.group(groups, 0))
	}
	if len(matches) == 0 {
		return goja.Null()
	}
	return j.NewArray(matches...)
}

func (j job) split(limitArgument goja.Value) goja.Value {
	limit := math.MaxInt
	if !goja.IsUndefined(limitArgument) {
		limit = int(uint32(limitArgument.ToInteger()))
	}
	text := j.textOf(j.subject)
	if text.Len() == 0 && j.find(text, 0, true) != nil {
		return j.NewArray()
	}
	parts := make([]any, 0, 16)
	start := 0
	for from := 0; from < text.Len() && len(parts) < limit; {
		groups := j.find(text, from, false)
		if groups == nil || groups[0] == text.Len() {
			break
		}
		if groups[1] > start {
			parts = j.appendGroups(append(parts, j.piece(j.subject, start, groups[0])), groups, 1)
			start = groups[1]
		}
		from = j.resumeAt(text, groups)
	}
	parts = append(parts, j.piece(j.subject, start, text.Len()))
	return j.NewArray(parts[:min(limit, len(parts))]...)
}

// iteration is the state of what matchAll returns.
type iteration struct {
	job
	from int // past the end of the subject once it is over
}

func (j job) matchAll(goja.Value) goja.Value {
	state := &iteration{job: j}
	if j.has(pattern.Global | pattern.Sticky) {
		state.from = j.lastIndex()
	}
	iterator := j.CreateObject(j.iteratorPrototype)
	setState(j.engine, iterator, state)
	return iterator
}

func (it *iteration) next() (match goja.Value, done bool) {
	text := it.textOf(it.subject)
	groups := it.find(text, it.from, it.has(pattern.Sticky))
	it.from = text.Len() + 1
	if groups == nil {
		return goja.Undefined(), true
	}
	if it.has(pattern.Global) {
		it.from = it.resumeAt(text, groups)
	}
	return it.result(groups), false
}

func (e *engine) defineIterator(iterator *goja.Object) {
	e.iteratorPrototype = e.CreateObject(iterator)
	tag := e.ToValue("RegExp String Iterator")
	realm.Must(e.iteratorPrototype.DefineDataPropertySymbol(goja.SymToStringTag, tag, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	e.Method(e.iteratorPrototype, "next", 0, func(call goja.FunctionCall) goja.Value {
		state, ok := stateOf[*iteration](call.This.ToObject(e.Runtime))
		if !ok {
			panic(e.NewTypeError("next was called on something that matchAll did not return"))
		}
		match, done := state.next()
		step := e.NewObject()
		addProperty(step, "value", match)
		addProperty(step, "done", e.ToValue(done))
		return step
	})
}

func addProperty(object *goja.Object, name string, value goja.Value) {
	realm.Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (j job) group(groups []int, number int) goja.Value {
	if groups[2*number] < 0 {
		return goja.Undefined()
	}
	return j.piece(j.subject, groups[2*number], groups[2*number+1])
}

func (j job) appendGroups(list []any, groups []int, first int) []any {
	for number := first; number < len(j.Names); number++ {
		list = append(list, j.group(groups, number))
	}
	return list
}

// result makes what exec returns.
func (j job) result(groups []int) goja.Value {
	if groups == nil {
		return goja.Null()
	}
	if j.use&Indexed != 0 && !j.HasNames {
		list := make(groupList, len(j.Names))
		for number := range list {
			list[number] = j.group(groups, number)
		}
		return j.NewDynamicArray(list)
	}
	items := j.appendGroups(make([]any, 0, 16), groups, 0)
	match := j.NewArray(items...)
	if j.use&Indexed == 0 {
		addProperty(match, "index", j.ToValue(groups[0]))
		addProperty(match, "input", j.subject)
	}
	addProperty(match, "groups", j.byName(groups, items))
	if j.has(pattern.HasIndices) {
		for number := range items {
			if groups[2*number] >= 0 {
				items[number] = j.NewArray(groups[2*number], groups[2*number+1])
			}
		}
		indices := j.NewArray(items...)
		addProperty(indices, "groups", j.byName(groups, items))
		addProperty(match, "indices", indices)
	}
	return match
}

// groupList is a match that the program only reads. goja's own arrays each cost a map.
type groupList []goja.Value

func (g groupList) Len() int { return len(g) }

func (g groupList) Get(index int) goja.Value {
	if index < 0 || index >= len(g) {
		return nil
	}
	return g[index]
}

func (g groupList) Set(index int, value goja.Value) bool {
	if g.Get(index) == nil {
		return false
	}
	g[index] = value
	return true
}

func (g groupList) SetLen(length int) bool { return length == len(g) }

// byName makes a groups object from a value for each group.
func (j job) byName(groups []int, items []any) goja.Value {
	if !j.HasNames {
		return goja.Undefined()
	}
	named := j.CreateObject(nil)
	for number, name := range j.Names {
		// Of the groups that share a name, the one that took part counts.
		if name != "" && (groups[2*number] >= 0 || named.Get(name) == nil) {
			addProperty(named, name, items[number].(goja.Value))
		}
	}
	return named
}
