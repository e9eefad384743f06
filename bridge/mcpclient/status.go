package mcpclient

import (
	"slices"

	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime"
)

// A State says whether a server can be used.
type State string

// The states.
const (
	Connecting  State = "connecting"
	Ready       State = "ready"
	Unavailable State = "unavailable" // tried again from time to time
	NeedsLogin  State = "needs login" // likewise, so a login takes effect without a restart
	Skipped     State = "skipped"
)

// Status describes one server.
type Status struct {
	Name      string              `json:"name"`
	Transport mcpconfig.Transport `json:"transport,omitempty"` // empty for a skipped entry, or a transport of the caller's
	State     State               `json:"state"`
	Reason    string              `json:"reason,omitempty"` // why it is unavailable or skipped, in one line

	Tools            int `json:"tools"`            // those that are not denied
	Denied           int `json:"denied"`           // by the policy, the entry's own lists or ReadOnly
	Direct           int `json:"direct"`           // of Tools, those offered directly
	UnapprovedWrites int `json:"unapprovedWrites"` // of Tools, the writes that need no approval

	SchemaBytes      int `json:"schemaBytes"`      // all definitions, as the server sends them
	DeclarationBytes int `json:"declarationBytes"` // the declarations of the tools for programs
	DirectBytes      int `json:"directBytes"`      // the definitions of the tools offered directly

	Unmatched []string `json:"unmatched,omitempty"` // patterns of the policy for this server that match no tool
}

// Status describes every server, skipped ones included, in the config's order.
// Wait for the catalog first to see none that is connecting.
func (c *Client) Status() []Status {
	var all []Status
	for _, u := range c.upstreams() {
		state, reason, tools := u.current()
		status := Status{Name: u.config.Name, Transport: u.config.Transport, State: state, Reason: reason}
		if state == Ready {
			status.Unmatched = u.unmatched(tools)
		}
		status.count(tools)
		all = append(all, status)
	}
	return all
}

// UnusedPatterns lists the patterns of the policy that match no tool of any server, nor one of these others.
// It lists none while the tools of some server are unknown.
func (c *Client) UnusedPatterns(others []runtime.Tool) []string {
	all := slices.Clone(others)
	for _, u := range c.upstreams() {
		state, _, tools := u.current()
		if state != Ready && state != Skipped {
			return nil
		}
		for _, tool := range tools {
			all = append(all, runtime.Tool{Server: u.config.Name, Name: tool.name})
		}
	}
	return c.config.Policy.Unused(all)
}

func (s *Status) count(tools []listedTool) {
	var declared []codegen.Tool
	for _, listed := range tools {
		s.SchemaBytes += len(listed.raw)
		if listed.Denied {
			s.Denied++
			continue
		}
		s.Tools++
		if !listed.ReadOnly && !listed.NeedsApproval {
			s.UnapprovedWrites++
		}
		if listed.Direct {
			s.Direct++
			s.DirectBytes += len(listed.raw)
		}
		if tool := listed.tool; listed.Program {
			declared = append(declared, codegen.Tool{
				Server: tool.Server, Name: tool.Name, Description: tool.Description,
				InputSchema: tool.InputSchema, OutputSchema: tool.OutputSchema, ReadOnly: tool.ReadOnly,
			})
		}
	}
	if declared != nil {
		s.DeclarationBytes = len(codegen.Declarations(declared))
	}
}
