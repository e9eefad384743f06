package regexps

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

func addProperty(object *goja.Object, name string, value goja.Value) {
	realm.Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (j *job) group(groups []int, number int) goja.Value {
	return j.between(groups[2*number], groups[2*number+1])
}

func (j *job) between(start, end int) goja.Value {
	if start < 0 {
		return goja.Undefined()
	}
	return j.piece(&j.subject, start, end)
}

func (j *job) appendGroups(list []any, groups []int) []any {
	for number := range j.Names {
		list = append(list, j.group(groups, number))
	}
	return list
}

// result makes what exec returns.
func (j *job) result(groups []int) goja.Value {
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
	items := j.appendGroups(make([]any, 0, 16), groups)
	match := j.NewArray(items...)
	if j.use&Indexed == 0 {
		addProperty(match, "index", j.ToValue(j.text.Index(groups[0])))
		addProperty(match, "input", j.value)
	}
	addProperty(match, "groups", j.byName(groups, items))
	if j.has(pattern.HasIndices) {
		for number := range items {
			if groups[2*number] >= 0 {
				items[number] = j.NewArray(j.text.Index(groups[2*number]), j.text.Index(groups[2*number+1]))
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
func (j *job) byName(groups []int, items []any) goja.Value {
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
