package vm

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// toolSpace is what the program has seen of the tools. The catalog stays with
// the host, which is asked for each name once.
type toolSpace struct {
	targets map[string]wire.Target // by path
	// values holds one function for each tool and one object for each server, whatever led to it.
	values map[string]goja.Value
	// missing is the last path that led nowhere, for the error that may follow.
	missing wire.Target
	// failed holds the call behind each error that a tool gave.
	failed map[*goja.Object]toolCall
	guard  *promiseGuard
}

type toolCall struct {
	request uint32
	stack   []goja.StackFrame
}

// callSiteDepth reaches the program's own frame through a native or two, as in ids.map(tools.get).
const callSiteDepth = 5

func pathKey(path []string) string { return strings.Join(path, "\x00") }

func (s *toolSpace) learn(target wire.Target) {
	if s.targets == nil {
		s.targets, s.values = map[string]wire.Target{}, map[string]goja.Value{}
	}
	s.targets[pathKey(target.Path)] = target
}

// bareName resolves a global that nothing else defines.
func (m *Machine) bareName(name string) goja.Value {
	if m.program == nil { // a built-in, looking for something while the VM is made
		return nil
	}
	return m.resolve([]string{name})
}

// resolve returns the server or the tool at a path, or nil.
func (m *Machine) resolve(path []string) goja.Value {
	target, known := m.tools.targets[pathKey(path)]
	if !known {
		realm.Must(wire.Unmarshal(m.ask(wire.OpLookup, path, nil), &target))
		target.Path = path
		m.tools.learn(target)
	}
	if target.Tool == nil && target.Server == "" {
		m.tools.missing = target
		return nil
	}
	key := target.Server + "\x00" + string(target.Tool)
	if m.tools.values[key] == nil {
		if target.Tool != nil {
			m.tools.values[key] = m.toolFunction(target)
		} else {
			m.tools.values[key] = m.newNamespace(target.Server, path)
		}
	}
	return m.tools.values[key]
}

// namespace is the object `tools`, or a server's.
type namespace struct {
	machine *Machine
	server  string
	path    []string
	members map[string]goja.Value
}

func (m *Machine) newNamespace(server string, path []string) goja.Value {
	return m.realm.NewDynamicObject(&namespace{machine: m, server: server, path: path, members: map[string]goja.Value{}})
}

func (n *namespace) Get(name string) goja.Value {
	member := n.members[name]
	if member == nil {
		member = n.machine.resolve(append(slices.Clip(n.path), name))
		n.members[name] = member
	}
	return member
}

func (n *namespace) Set(name string, value goja.Value) bool {
	n.members[name] = value
	return true
}

func (n *namespace) Has(name string) bool { return n.Get(name) != nil }
func (n *namespace) Delete(string) bool   { return false }

func (n *namespace) Keys() (names []string) {
	realm.Must(wire.Unmarshal(n.machine.ask(wire.OpMembers, n.server, nil), &names))
	return names
}

func (m *Machine) toolFunction(target wire.Target) goja.Value {
	caller := func(op string) realm.Native {
		return func(call goja.FunctionCall) goja.Value {
			awaited := m.shortcuts.IsAwaited(&call)
			return m.callTool(realm.Request{Op: op, Args: target.Tool, Data: m.toolArguments(call.Argument(0))}, awaited)
		}
	}
	function := m.realm.Func(target.Path[len(target.Path)-1], 0, caller(wire.OpCall))
	m.realm.Method(function, "raw", 0, caller(wire.OpCallRaw))
	return function
}

func (m *Machine) toolArguments(value goja.Value) []byte {
	if encoded := m.json.Encode(value); encoded != nil && !goja.IsNull(value) {
		return encoded
	}
	return []byte("{}")
}

func (m *Machine) callTool(request realm.Request, awaited bool) goja.Value {
	call := toolCall{request: m.lastID + 1, stack: m.realm.CaptureCallStack(callSiteDepth, nil)}
	if awaited = awaited && m.isAlone(call); awaited || !m.program.Async {
		value, failure := m.toolResult(call, m.Ask(request))
		if failure != nil {
			panic(failure)
		}
		if awaited {
			return m.shortcuts.Awaited(value)
		}
		return value
	}
	promise, resolve, reject := m.realm.NewPromise()
	m.Start(request, func(answer realm.Answer) {
		if value, failure := m.toolResult(call, answer); failure != nil {
			realm.Must(reject(failure))
		} else {
			realm.Must(resolve(value))
		}
	})
	return m.guarded(promise)
}

// isAlone reports whether nothing could run while a call is awaited: there is no other request, no promise job, no
// caller under the function that awaits, and no value yet with which the run could end.
func (m *Machine) isAlone(call toolCall) bool {
	const toolAndCaller = 2
	// goja does not tell of the job by which one promise follows another, and an earlier job may have queued that.
	onlyJob := m.reactions == reactionCount{waiting: 0, resumed: 1}
	return len(m.pending) == 0 && onlyJob && len(call.stack) == toolAndCaller && m.main != nil && m.main.State() == goja.PromiseStatePending
}

func (m *Machine) toolResult(call toolCall, answer realm.Answer) (goja.Value, *goja.Object) {
	if answer.Failure == nil {
		if answer.Value == nil {
			return m.realm.ToValue(wire.String(answer.Data)), nil
		}
		value, err := m.json.Decode(wire.String(answer.Value))
		if err == nil {
			return value, nil
		}
		answer.Failure = &realm.Failure{Kind: "tool", Message: "its result is not JSON: " + err.Error()}
	}
	failure := m.realm.Error(answer.Failure)
	if m.tools.failed == nil {
		m.tools.failed = map[*goja.Object]toolCall{}
	}
	m.tools.failed[failure] = call
	return nil, failure
}

// position returns the innermost place in the model's own source, or zeros.
func (m *Machine) position(stack []goja.StackFrame) (line, column int) {
	for i := range stack {
		if stack[i].SrcName() == source.FileName {
			at := stack[i].Position()
			if line, column = m.program.Position(at.Line, at.Column); line > 0 {
				return line, column
			}
		}
	}
	return 0, 0
}
