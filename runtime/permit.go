package runtime

import (
	"context"
	"encoding/json"
	"errors"
)

// These say how the operator allows a call that nobody could be asked about.
const (
	waysToAsk   = "or use a terminal or an MCP client that can ask. Do not try it another way."
	nobodyToAsk = `nobody can be asked here. The operator can list the tool under "noApproval" in the config's "codemode" section, ` + waysToAsk
	// No list in the config exempts a write from the flag, or names a file.
	nobodyToAskOfWrites = `nobody can be asked here. The operator can leave out --approve writes and the config's "approveWrites", ` + waysToAsk
)

// needsApproval judges a call of a tool, or with a nil tool any other request.
func (e *Engine) needsApproval(tool *Tool, write bool) (needs bool, withNobodyToAsk string) {
	if write && (e.approveWrites && (tool == nil || !tool.Deferred) || e.approveEffects && tool == nil) {
		return true, nobodyToAskOfWrites
	}
	return tool != nil && tool.NeedsApproval, nobodyToAsk
}

// Approver returns the approver of the engine's options, which may be nil.
func (e *Engine) Approver() Approver { return e.approver }

// Permit holds a call that is made outside any run to the same rules of approval,
// and asks approver if it must. The approver may be nil. An error refuses the call, and is for the model.
func (e *Engine) Permit(ctx context.Context, tool Tool, args json.RawMessage, approver Approver) error {
	needs, why := e.needsApproval(&tool, !tool.ReadOnly)
	if !needs {
		return nil
	}
	if approver != nil {
		var decisions []Decision
		if decisions, why = decide(ctx, approver, []Waiting{{Tool: tool.Label(), Args: args, Approval: true}}); decisions[0].allows() {
			return nil
		}
	}
	return errors.New(notApproved(tool.Label(), why).Failure.Message)
}
