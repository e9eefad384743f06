package runtime

import (
	"context"
	"fmt"
	"strings"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxCheckFaults bounds the work of a check: each unknown name is held against the whole catalog.
const maxCheckFaults = 50

// checker finds the uses of tools that must fail if they are reached.
type checker struct {
	run     *run
	checked wire.Checked
	known   map[string]resolved
}

type resolved struct {
	wire.Target
	named
}

func (r *run) check(ctx context.Context, check wire.Check, _ []byte) realm.Answer {
	c := checker{run: r, known: map[string]resolved{}}
	for _, use := range check.Uses {
		if len(c.checked.Faults) >= maxCheckFaults || ctx.Err() != nil {
			break
		}
		if len(use.Path) > 0 {
			c.use(ctx, use)
		}
	}
	return answerWith(c.checked)
}

func (c *checker) resolve(ctx context.Context, path []string, patient bool) resolved {
	key := strings.Join(path, "\x00")
	found, ok := c.known[key]
	if !ok {
		found.Target, found.named = c.run.target(ctx, path, patient)
		// What an impatient look did not find, a later use may wait for.
		if patient || found.named != (named{}) {
			c.known[key] = found
			c.checked.Targets = append(c.checked.Targets, found.Target)
		}
	}
	return found
}

func (c *checker) use(ctx context.Context, use wire.Use) {
	length := 1
	if use.Path[0] == "tools" {
		length = min(2, len(use.Path))
	}
	// A mere `typeof window` should not wait for a slow server.
	patient := use.Called || !use.Guarded
	found := c.resolve(ctx, use.Path[:length], patient)
	if found.Server != "" && length < len(use.Path) {
		length++
		found = c.resolve(ctx, use.Path[:length], patient)
	}
	rest := use.Path[length:]
	fault := func(hint, format string, args ...any) {
		c.checked.Faults = append(c.checked.Faults, wire.Fault{Message: fmt.Sprintf(format, args...), Hint: hint, Line: use.Line, Column: use.Column})
	}

	callsTool := found.tool != nil && use.Called && (len(rest) == 0 || len(rest) == 1 && rest[0] == "raw")
	switch {
	case callsTool && use.Condition:
		fault("", "the call of %s gives a promise here, not its result: put await before it", found.tool.Label())
	case use.Guarded:
	case found.Missing != "" && (use.Called || len(rest) > 0) && !inherited(use.Path[length-1]):
		fault("", "%s", found.Missing)
	case found.Server != "" && use.Called:
		fault("", "%s is a server: call one of its tools.%s", found.Server, offer(c.run.catalog.snapshot().view().names.Members(found.Server)))
	case callsTool && use.Args != nil:
		if faults := found.tool.schema().Refuses(*use.Args); len(faults) > 0 {
			fault(c.run.signature(found.tool), "wrong arguments for %s: %s", found.tool.Label(), strings.Join(faults, "; "))
		}
	}
}

// inherited reports whether every object has a member of that name.
func inherited(name string) bool {
	switch name {
	case "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf", "__proto__":
		return true
	}
	return false
}
