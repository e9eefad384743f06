package runtime

import (
	"encoding/json"
	"sync"

	"github.com/codemode/codemode/codegen"
)

// maxLearned bounds the pairs of caller and tool whose result types are kept.
const maxLearned = 20_000

// learnedTypes holds the result types seen from tools that declare none.
type learnedTypes struct {
	mu    sync.Mutex
	types map[learnedKey]*codegen.Observed
}

type learnedKey struct{ caller, server, tool string }

func (l *learnedTypes) learn(caller string, tool *toolEntry, reply Reply) {
	if tool.OutputSchema != nil {
		return
	}
	key := learnedKey{caller, tool.Server, tool.Name}
	l.mu.Lock()
	observed := l.types[key]
	if observed == nil {
		if l.types == nil || len(l.types) >= maxLearned {
			l.types = map[learnedKey]*codegen.Observed{} // Tools in use are learned again at their next call.
		}
		observed = &codegen.Observed{}
		l.types[key] = observed
	}
	l.mu.Unlock()
	if reply.Value == nil {
		reply.Value = json.RawMessage(`""`)
	}
	observed.Add(reply.Value)
}

// declare returns a tool for codegen, with what that caller has seen it return.
func (l *learnedTypes) declare(caller string, tool *toolEntry) codegen.Tool {
	declared := tool.declared()
	l.mu.Lock()
	observed := l.types[learnedKey{caller, tool.Server, tool.Name}]
	l.mu.Unlock()
	if declared.OutputSchema == nil && observed != nil {
		declared.OutputSchema = observed.Schema()
	}
	return declared
}
