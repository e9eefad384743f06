package regexps

import (
	"math"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// job is one call of a method: a regular expression, its object, and the string to search.
type job struct {
	*engine
	*regexp
	object *goja.Object
	subject
}

// read readies the subject. allowUTF8 is for methods that turn few of their positions into indices, which takes counting.
func (j *job) read(allowUTF8 bool) { j.subject = j.subjectOf(j.value, allowUTF8 && j.ReadsUTF8()) }

func (e *engine) defineMethods() {
	e.Method(e.prototype, "exec", 1, func(call goja.FunctionCall) goja.Value {
		j := job{e, e.receiver(call, "exec"), call.This.(*goja.Object), subject{value: e.toString(call.Argument(0))}}
		return j.result(j.findNext())
	})
	e.exec = e.prototype.Get("exec")
	realm.Must(e.prototype.Set("test", e.shortcut("test", 1, e.prototype.Get("test"), (*job).test)))
	replace := func(symbol *goja.Symbol, length int, method func(*job, goja.Value) goja.Value) {
		realm.Must(e.prototype.SetSymbol(symbol, e.shortcut("["+symbol.String()+"]", length, e.prototype.GetSymbol(symbol), method)))
	}
	replace(goja.SymMatch, 1, (*job).match)
	replace(goja.SymMatchAll, 1, (*job).matchAll)
	replace(goja.SymReplace, 2, (*job).replace)
	replace(goja.SymSearch, 1, (*job).search)
	replace(goja.SymSplit, 2, (*job).split)
}

// shortcut makes a method that goes straight to the matcher. Where a program
// has put in an exec of its own, goja's method calls that as the standard says.
func (e *engine) shortcut(name string, length int, original goja.Value, method func(*job, goja.Value) goja.Value) *goja.Object {
	general := realm.Callable(original)
	return e.Func(name, length, func(call goja.FunctionCall) goja.Value {
		if x := e.regexpOf(call.This); x != nil {
			if object := call.This.(*goja.Object); x.use != 0 || object.Get("exec") == e.exec {
				return method(&job{e, x, object, subject{value: e.toString(call.Argument(0))}}, call.Argument(1))
			}
		}
		return general(call)
	})
}

func (j *job) lastIndex() int {
	return int(min(max(j.object.Get("lastIndex").ToInteger(), 0), math.MaxInt32))
}

func setLastIndex(object *goja.Object, index int) { realm.Must(object.Set("lastIndex", index)) }

func (j *job) find(from int, sticky bool) []int {
	groups := j.matcher.Find(j.Pattern, &j.text, from, sticky)
	if groups != nil {
		j.latest = latestMatch{j.Pattern, j.subject, from}
	}
	return groups
}

// findNext reads the subject, finds one match, and keeps lastIndex if the flags ask for that.
func (j *job) findNext() []int {
	stateless := !j.has(pattern.Global | pattern.Sticky)
	if j.read(stateless); stateless {
		return j.find(0, false)
	}
	from, end := j.lastIndex(), 0
	groups := j.find(from, j.has(pattern.Sticky))
	if groups != nil {
		end = groups[1]
	}
	setLastIndex(j.object, end)
	return groups
}

// everyMatch yields each match of a global pattern. The loop's body must not run the program's code.
func (j *job) everyMatch(yield func(groups []int) bool) {
	if j.use&Shared == 0 {
		setLastIndex(j.object, 0)
	}
	for from := 0; ; {
		groups := j.find(from, j.has(pattern.Sticky))
		if groups == nil || !yield(groups) {
			return
		}
		from = j.resumeAt(groups)
	}
}

func (j *job) resumeAt(groups []int) int {
	if groups[0] == groups[1] {
		return j.After(&j.text, groups[1])
	}
	return groups[1]
}

func (j *job) test(goja.Value) goja.Value { return j.ToValue(j.findNext() != nil) }

func (j *job) search(goja.Value) goja.Value {
	j.read(true)
	if groups := j.find(0, j.has(pattern.Sticky)); groups != nil {
		return j.ToValue(j.text.Index(groups[0]))
	}
	return j.ToValue(-1)
}

func (j *job) match(goja.Value) goja.Value {
	if !j.has(pattern.Global) {
		return j.result(j.findNext())
	}
	j.read(true)
	matches := make([]any, 0, 16)
	for groups := range j.everyMatch {
		matches = append(matches, j.group(groups, 0))
	}
	if len(matches) == 0 {
		return goja.Null()
	}
	return j.NewArray(matches...)
}

func (j *job) split(limitArgument goja.Value) goja.Value {
	limit := math.MaxInt
	if !goja.IsUndefined(limitArgument) {
		limit = int(uint32(limitArgument.ToInteger()))
	}
	j.read(true)
	parts := make([]any, 0, 16)
	for start, end := range j.parts {
		if len(parts) == limit {
			break
		}
		parts = append(parts, j.between(start, end))
	}
	return j.NewArray(parts...)
}

// parts yields the start and the end of each part that split gives. They are negative for a group that took no part.
func (j *job) parts(yield func(start, end int) bool) {
	length := j.text.Len()
	if length == 0 && j.find(0, true) != nil {
		return
	}
	start := 0
	for from := 0; from < length; {
		groups := j.find(from, false)
		if groups == nil || groups[0] == length {
			break
		}
		if groups[1] > start {
			if !yield(start, groups[0]) {
				return
			}
			for at := 2; at < len(groups); at += 2 {
				if !yield(groups[at], groups[at+1]) {
					return
				}
			}
			start = groups[1]
		}
		from = j.resumeAt(groups)
	}
	yield(start, length)
}

// iteration is the state of what matchAll returns.
type iteration struct {
	job
	from int // past the end of the subject once it is over
}

func (j *job) matchAll(goja.Value) goja.Value {
	state := &iteration{job: *j}
	if j.has(pattern.Global | pattern.Sticky) {
		state.from = j.lastIndex()
	}
	state.read(state.from == 0 && j.use&Indexed != 0 && !j.has(pattern.HasIndices))
	iterator := j.CreateObject(j.iteratorPrototype)
	setState(j.engine, iterator, state)
	return iterator
}

func (it *iteration) next() (match goja.Value, done bool) {
	groups := it.find(it.from, it.has(pattern.Sticky))
	it.from = it.text.Len() + 1
	if groups == nil {
		return goja.Undefined(), true
	}
	if it.has(pattern.Global) {
		it.from = it.resumeAt(groups)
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
