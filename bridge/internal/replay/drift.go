package replay

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime"
)

// Drift lists how live tools no longer fit the recorded calls, at most once for each tool and cause. It calls nothing.
func (r *Recording) Drift(live *runtime.Catalog) (problems []string) {
	now, then := map[string]runtime.Tool{}, map[string]runtime.Tool{}
	for _, tool := range live.Tools() {
		now[tool.Label()] = tool
	}
	for _, declared := range r.Tools {
		tool := declared.Tool()
		then[tool.Label()] = tool
	}
	reported := map[string]bool{}
	report := func(call *Call, cause string, detail error) {
		problem := call.Name() + " " + cause
		if reported[problem] {
			return
		}
		if reported[problem] = true; detail != nil {
			problem += fmt.Sprintf(" (%v): %v", call, detail)
		}
		problems = append(problems, problem)
	}
	for i := range r.Calls {
		call := &r.Calls[i]
		tool, offered := now[call.Name()]
		switch {
		// A tool without a server comes with a mount or a host, which a test is not given.
		case call.isBuiltin() || call.Refused || !offered && !strings.Contains(call.Name(), "."):
			continue
		case !offered:
			report(call, absence(live, call.Name()), nil)
			continue
		case call.Write == "" && !tool.ReadOnly:
			report(call, "was a read, and is now a write", nil)
		}
		if err := newMisfit(then[call.Name()].InputSchema, tool.InputSchema, call.request()); err != nil {
			report(call, "no longer takes the recorded arguments", err)
		}
		if call.Result != nil && !call.Raw {
			if err := newMisfit(then[call.Name()].OutputSchema, tool.OutputSchema, call.Result); err != nil {
				report(call, "no longer gives results like the recorded one", err)
			}
		}
	}
	return problems
}

func absence(live *runtime.Catalog, name string) string {
	servers := live.Servers()
	switch i := slices.IndexFunc(servers, func(s runtime.Server) bool { return strings.HasPrefix(name, s.Name+".") }); {
	case i < 0:
		return "cannot be checked, because its server is not among those given"
	case servers[i].Err != nil:
		return "cannot be checked, because its server is unavailable"
	}
	return "is no longer offered"
}

// newMisfit says how a value breaks the live schema. A masked value may have broken the recorded one too, which is no news.
func newMisfit(recorded, live, value json.RawMessage) error {
	if live == nil {
		return nil
	}
	err := runtime.Validate(live, value)
	if err != nil && recorded != nil {
		if before := runtime.Validate(recorded, value); before != nil && before.Error() == err.Error() {
			return nil
		}
	}
	return err
}
