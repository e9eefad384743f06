package mcpconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime"
)

// A Policy says what may be done with each tool. The zero value offers every tool to programs.
type Policy struct {
	// Rules hold for every server. Here a pattern with a dot is SERVER.TOOL; one without names a tool or a server.
	Rules
	// Servers holds one server's rules, whose patterns name its tools. They come before the general ones, except
	// that nothing undoes a denial.
	Servers map[string]Rules

	serverNames []string
}

// Rules are lists of patterns, in which * stands for any text. Among lists that exclude each other, the matching
// pattern with the most characters besides * decides, and on a tie the list that is declared first.
type Rules struct {
	Allow []string // when not nil, every other tool is denied
	Deny  []string

	Program []string // for programs only; the default
	Both    []string // for programs, and offered directly to the model
	Direct  []string // offered directly only

	Writes, Reads []string // correct a server's own readOnlyHint

	Approval, NoApproval []string // correct the default: approval for an explicit destructiveHint
	ApproveWrites        bool     // makes approval the default for every write

	Concurrency map[string]int // calls in flight at once, among one server's tools that match the pattern
}

// Hints are what a server claims about a tool.
type Hints struct{ ReadOnly, Destructive bool }

// A Decision is what the policy says about one tool.
type Decision struct {
	Denied          bool
	Program, Direct bool
	ReadOnly        bool
	NeedsApproval   bool
	Bounds          []Bound // in the same order for every tool, so that they can be taken without deadlock
}

// A Bound limits the calls in flight among the tools of one server that share it.
type Bound struct {
	Pattern string
	Calls   int
}

// Decide applies the policy and the entry's own lists to a tool.
func (p *Policy) Decide(server *Server, tool string, hints Hints) Decision {
	general, own := p.scopes(server.Name, tool)
	if own.loose.best(server.ExcludeTools) >= 0 || own.exact.omits(server.IncludeTools) || general.denies() || own.denies() {
		return Decision{Denied: true}
	}
	decision := Decision{Program: true, ReadOnly: hints.ReadOnly}
	scopes := []scope{general, own} // the later one wins
	for _, s := range scopes {
		if i := strongest(s.loose.best(s.Program), s.loose.best(s.Both), s.loose.best(s.Direct)); i >= 0 {
			decision.Program, decision.Direct = i != 2, i != 0
		}
		if i := strongest(s.loose.best(s.Writes), s.exact.best(s.Reads)); i >= 0 {
			decision.ReadOnly = i == 1
		}
		for pattern, calls := range s.Concurrency {
			if calls > 0 && s.loose.best([]string{pattern}) >= 0 {
				decision.Bounds = append(decision.Bounds, Bound{pattern, calls})
			}
		}
	}
	slices.SortFunc(decision.Bounds, func(a, b Bound) int { return cmp.Or(strings.Compare(a.Pattern, b.Pattern), a.Calls-b.Calls) })
	decision.Bounds = slices.Compact(decision.Bounds)

	decision.NeedsApproval = !decision.ReadOnly && (hints.Destructive || own.ApproveWrites || general.ApproveWrites)
	for _, s := range scopes {
		if i := strongest(s.loose.best(s.Approval), s.exact.best(s.NoApproval)); i >= 0 {
			decision.NeedsApproval = i == 0
		}
	}
	return decision
}

// Apply holds tools that come from no connection to the policy: it leaves out those that are denied, and corrects
// ReadOnly and NeedsApproval. The general Allow does not count, since whoever passes these tools has chosen them.
func (p *Policy) Apply(tools []runtime.Tool) (kept []runtime.Tool) {
	policy := *p
	policy.Allow = nil
	for _, tool := range tools {
		decision := policy.Decide(&Server{Name: tool.Server}, tool.Name, Hints{ReadOnly: tool.ReadOnly, Destructive: tool.NeedsApproval})
		if !decision.Denied {
			// A hint counts for a write only, but a read that its author has marked needs approval too.
			tool.NeedsApproval = decision.NeedsApproval || tool.NeedsApproval && decision.ReadOnly
			tool.ReadOnly = decision.ReadOnly
			kept = append(kept, tool)
		}
	}
	return kept
}

// A scope is a set of rules, and the names by which they know one tool. Programs also reach a tool by its identifier,
// so a rule that restricts holds under that name too. A rule that permits needs the tool's exact name.
type scope struct {
	Rules
	exact, loose subject
}

func (p *Policy) scopes(server, tool string) (general, own scope) {
	known := func(tools ...string) subject {
		s := subject{names: spellings(server)}
		for _, name := range tools {
			// A server must not gain another's rules by naming a tool after it.
			if !slices.Contains(p.serverNames, name) {
				s.names = append(s.names, name)
			}
			for _, prefix := range spellings(server) {
				s.paths = append(s.paths, prefix+"."+name)
			}
		}
		return s
	}
	general = scope{p.Rules, known(tool), known(spellings(tool)...)}
	general.loose.names = append(general.loose.names, spellings(tool)...)
	return general, scope{p.Servers[server], subject{names: []string{tool}}, subject{names: spellings(tool)}}
}

func (s scope) denies() bool { return s.loose.best(s.Deny) >= 0 || s.exact.omits(s.Allow) }

// Unmatched lists the patterns meant for this server that match none of its tools: most are slips of the pen.
func (p *Policy) Unmatched(server *Server, tools []string) []string {
	var known subject
	for _, tool := range tools {
		known.names = append(known.names, spellings(tool)...)
	}
	own := p.Servers[server.Name]
	patterns := own.patterns()
	for _, pattern := range p.patterns() {
		if tool, ok := strings.CutPrefix(pattern, server.Name+"."); ok {
			patterns = append(patterns, tool)
		}
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool { return known.best([]string{pattern}) >= 0 })
}

// Unused lists the patterns that match none of these tools, which must be all that there are, denied ones included.
// One server's are given as SERVER.PATTERN.
func (p *Policy) Unused(tools []runtime.Tool) []string {
	unused := slices.DeleteFunc(p.patterns(), func(pattern string) bool {
		return subject{names: p.serverNames}.best([]string{pattern}) >= 0
	})
	names := map[string][]string{}
	for _, tool := range tools {
		names[tool.Server] = append(names[tool.Server], tool.Name)
		if len(unused) > 0 {
			general, _ := p.scopes(tool.Server, tool.Name)
			unused = slices.DeleteFunc(unused, func(pattern string) bool { return general.loose.best([]string{pattern}) >= 0 })
		}
	}
	for server, listed := range names {
		own := Policy{Servers: p.Servers}
		for _, pattern := range own.Unmatched(&Server{Name: server}, listed) {
			unused = append(unused, server+"."+pattern)
		}
	}
	slices.Sort(unused)
	return slices.Compact(unused)
}

func (r *Rules) patterns() []string {
	return slices.Concat(r.Allow, r.Deny, r.Program, r.Both, r.Direct, r.Writes, r.Reads, r.Approval, r.NoApproval,
		slices.Sorted(maps.Keys(r.Concurrency)))
}

func spellings(name string) []string { return []string{name, codegen.Identifier(name)} }

// A subject is the names that patterns are tried on.
type subject struct {
	names []string
	paths []string // if any, patterns with a dot match these instead
}

// best gives the weight of the most specific pattern that matches, or -1.
func (s subject) best(patterns []string) int {
	weight := -1
	for _, pattern := range patterns {
		names := s.names
		if s.paths != nil && strings.Contains(pattern, ".") {
			names = s.paths
		}
		if slices.ContainsFunc(names, func(name string) bool { return match(pattern, name) }) {
			weight = max(weight, len(pattern)-strings.Count(pattern, "*"))
		}
	}
	return weight
}

func (s subject) omits(allowed []string) bool { return allowed != nil && s.best(allowed) < 0 }

// strongest gives the position of the first of the greatest weights, or -1 when nothing matched.
func strongest(weights ...int) int {
	if greatest := slices.Max(weights); greatest >= 0 {
		return slices.Index(weights, greatest)
	}
	return -1
}

// match knows only *. A path matcher would stop it at the slashes that some tools have in their names.
func match(pattern, name string) bool {
	first, pattern, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return first == name
	}
	name, ok := strings.CutPrefix(name, first)
	parts := strings.Split(pattern, "*")
	for _, part := range parts[:len(parts)-1] {
		if ok {
			_, name, ok = strings.Cut(name, part)
		}
	}
	return ok && strings.HasSuffix(name, parts[len(parts)-1])
}
