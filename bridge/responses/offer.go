package responses

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

const (
	programsType = "programmatic_tool_calling"
	// executeSchema has no descriptions: the tool's own, and a failure's text, say all there is to say.
	executeSchema model.JSON = `{"type":"object","properties":{"code":{"type":"string"},"retry":{"type":"string"}},"required":["code"]}`
	// connectWait is how long a request waits for servers to list their tools, which would otherwise change the prompt between turns.
	connectWait = 10 * time.Second
)

// An offer is a request's tools, sorted by who may call them.
type offer struct {
	// tools and choice are what the model is sent.
	tools  []model.JSON
	choice model.JSON
	// execute names the function that takes a program. It is empty if there are no programs.
	execute string
	// catalog is what programs call.
	catalog *runtime.Catalog
	// forModel and forPrograms hold the caller's functions by label.
	forModel    map[string]bool
	forPrograms map[string]runtime.Tool
	deferred    []runtime.Tool
	// plain holds the engine's tools by their names as functions, in direct mode.
	plain map[string]runtime.Tool
	// searched says that the model may know of functions that are not listed here.
	searched bool
}

func label(namespace, name string) string {
	return (&runtime.Tool{Server: namespace, Name: name}).Label()
}

func calledLabel(call model.JSON) string { return label(call.Str("namespace"), call.Str("name")) }

// answers reports whether an item is a call for the loop to answer, if only by saying that it is wrong.
func (o *offer) answers(item model.JSON) bool {
	if item.Type() != "function_call" || o.execute == "" && o.plain == nil {
		return false
	}
	called := calledLabel(item)
	_, forPrograms := o.forPrograms[called]
	_, plain := o.plain[called]
	return !o.forModel[called] && (called == o.execute || forPrograms || plain || !o.searched)
}

func (x *exchange) makeOffer(ctx context.Context) (*offer, error) {
	o := &offer{catalog: x.engine.Catalog(), choice: x.request.ToolChoice.Get(""), forModel: map[string]bool{}, forPrograms: map[string]runtime.Tool{}}
	tools := x.request.Tools
	if o.choice.Type() == "allowed_tools" {
		tools, o.choice = allowedTools(tools, o.choice.List("tools")), o.choice.Get("mode")
	}
	programs := !x.request.served
	for i, tool := range tools {
		if tool.Type() == programsType {
			programs = true
			continue
		}
		o.searched = o.searched || tool.Type() == "tool_search"
		shown, err := o.sort(tool, "", fmt.Sprintf("tools[%d]", i))
		if err != nil {
			return nil, err
		}
		if shown != "" {
			o.tools = append(o.tools, shown)
		}
	}
	programs = programs && !x.request.direct
	if programs || x.request.direct {
		patience, cancel := context.WithTimeout(ctx, connectWait)
		defer cancel()
		_ = o.catalog.Wait(patience) // The model is told of a server that is still starting.
	}
	switch {
	case x.request.direct:
		o.offerPlainly()
	case programs:
		var err error
		if o.catalog, err = x.catalogs.with(o.catalog, o.deferred); err != nil {
			return nil, err
		}
		o.execute = o.freeName("execute")
		o.tools = append(o.tools, function(o.execute, x.engine.Instructions(x.options.DeclarationBytes, runtime.WithCatalog(o.catalog)), executeSchema))
	}
	for _, tool := range o.deferred {
		if !programs && !o.forModel[tool.Label()] {
			return nil, model.Invalid("tools", "only programs may call %s, and there are none: add the tool {\"type\": %q}", tool.Label(), programsType)
		}
	}
	return o, o.settleChoice()
}

func function(name, description string, parameters model.JSON) model.JSON {
	return model.Encode(model.Fields{"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

// sort notes who may call a tool. It returns the tool as the model sees it, or nothing.
func (o *offer) sort(tool model.JSON, namespace, param string) (model.JSON, error) {
	kind, name := tool.Type(), tool.Str("name")
	switch {
	case kind == "":
		return "", model.Invalid(param+".type", "%s must be an object with a type", param)
	case name == "" && (kind == "function" || kind == "namespace"):
		return "", model.Invalid(param+".name", "%s has no name", param)
	case kind == "namespace" && namespace != "":
		return "", model.Invalid(param, "%s is a namespace inside another", param)
	case kind == "namespace":
		return o.sortNamespace(tool, param)
	}
	direct, programmatic, err := allowedCallers(tool.Get("allowed_callers"), param+".allowed_callers")
	_, taken := o.forPrograms[label(namespace, name)]
	switch {
	case err != nil:
		return "", err
	case programmatic && kind != "function":
		return "", model.Unsupported(param+".allowed_callers", fmt.Sprintf("programs can call functions only, and this tool's type is %q", kind))
	case programmatic && tool.Get("async") == "true":
		return "", model.Unsupported(param+".async", "a program waits for each of its calls")
	case kind != "function":
		return tool, nil
	case taken || o.forModel[label(namespace, name)]:
		return "", model.Invalid(param+".name", "two functions are named %s", label(namespace, name))
	}
	if programmatic {
		deferred := runtime.Tool{
			Server: namespace, Name: name, Description: tool.Str("description"), Deferred: true,
			InputSchema: rawOrNil(tool.Get("parameters")), OutputSchema: rawOrNil(tool.Get("output_schema")),
		}
		o.deferred, o.forPrograms[deferred.Label()] = append(o.deferred, deferred), deferred
	}
	if !direct {
		return "", nil
	}
	o.forModel[label(namespace, name)] = true
	return tool.With(model.Fields{"allowed_callers": nil, "output_schema": nil}), nil
}

func (o *offer) sortNamespace(namespace model.JSON, param string) (model.JSON, error) {
	var members []model.JSON
	for i, member := range namespace.List("tools") {
		shown, err := o.sort(member, namespace.Str("name"), fmt.Sprintf("%s.tools[%d]", param, i))
		if err != nil {
			return "", err
		}
		if shown != "" {
			members = append(members, shown)
		}
	}
	if members == nil {
		return "", nil
	}
	return namespace.With(model.Fields{"tools": members}), nil
}

func rawOrNil(value model.JSON) json.RawMessage {
	if value == "" {
		return nil
	}
	return json.RawMessage(value)
}

func allowedCallers(callers model.JSON, param string) (direct, programmatic bool, err error) {
	if callers == "" {
		return true, false, nil
	}
	var names []string
	for _, caller := range callers.List("") {
		names = append(names, caller.Str(""))
	}
	switch slices.Sort(names); strings.Join(names, " ") {
	case "direct":
		return true, false, nil
	case "programmatic":
		return false, true, nil
	case "direct programmatic":
		return true, true, nil
	}
	return false, false, model.Invalid(param, `%s must list "direct", "programmatic" or both`, param)
}

// allowedTools keeps the tools that a tool_choice lists.
func allowedTools(tools, allowed []model.JSON) (kept []model.JSON) {
	identity := func(tool model.JSON) string {
		return tool.Type() + " " + cmp.Or(tool.Str("name"), tool.Str("server_label"))
	}
	listed := map[string]bool{}
	for _, tool := range allowed {
		listed[identity(tool)] = true
	}
	unlisted := func(tool model.JSON) bool { return !listed[identity(tool)] }
	for _, tool := range tools {
		if members := slices.DeleteFunc(tool.List("tools"), unlisted); unlisted(tool) && len(members) > 0 {
			kept = append(kept, tool.With(model.Fields{"tools": members}))
		} else if !unlisted(tool) {
			kept = append(kept, tool)
		}
	}
	return kept
}

func (o *offer) settleChoice() error {
	switch kind, called := o.choice.Type(), calledLabel(o.choice); {
	case kind == programsType && o.execute == "":
		return model.Invalid("tool_choice", "tool_choice asks for a program, and tools has no %s", programsType)
	case kind == programsType:
		o.choice = model.Encode(model.Fields{"type": "function", "name": o.execute})
	case kind == "function" && !o.forModel[called] && !o.searched:
		return model.Invalid("tool_choice", "tool_choice names %q, which is no function that the model may call", called)
	case kind == "" && !slices.Contains([]model.JSON{"", `"auto"`, `"none"`, `"required"`}, o.choice):
		return model.Invalid("tool_choice", `tool_choice must be "auto", "none", "required" or an object with a type`)
	case len(o.tools) == 0 && (kind != "" || o.choice == `"required"`):
		return model.Invalid("tool_choice", "tool_choice asks for a call, and there are no tools")
	}
	return nil
}

// freeName returns a name that every API takes and that no other function has.
func (o *offer) freeName(wanted string) string {
	const longest = 64
	wanted = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, wanted)
	for suffix, n := "", 2; ; suffix, n = fmt.Sprintf("_%d", n), n+1 {
		name := wanted[:min(len(wanted), longest-len(suffix))] + suffix
		_, forPrograms := o.forPrograms[name]
		if _, plain := o.plain[name]; !plain && !forPrograms && !o.forModel[name] {
			return name
		}
	}
}
