package mcpconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/codegen"
)

// readPolicy reads our own section. Unlike the rest of the file it is read strictly: a rule that was silently
// dropped would leave a tool open.
func (l *loader) readPolicy() {
	var section *node
	for _, member := range l.object(l.root) {
		switch name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(member.key)); {
		case name != "codemode" || isEntry(member):
		case section != nil:
			l.fail(member, "is given twice")
		default:
			section = member
		}
	}
	l.refuseStrayRules(l.root)
	policy := &l.config.Policy
	for _, name := range l.serverNames() {
		policy.serverNames = append(policy.serverNames, spellings(name)...)
	}
	policy.Rules = l.readRules(section, true)
	for _, entry := range l.distinct(section.get("servers")) {
		if names := l.serverNames(); !slices.Contains(names, entry.key) {
			l.fail(entry, "names no server in this file, nor one that is given beside it%s", suggest(entry.key, names))
		}
		if policy.Servers == nil {
			policy.Servers = map[string]Rules{}
		}
		policy.Servers[entry.key] = l.readRules(entry, false)
	}
}

func (l *loader) serverNames() []string { return append(l.config.names(), l.others...) }

// refuseStrayRules catches our settings where, as keys unknown to every client, they would be ignored.
func (l *loader) refuseStrayRules(n *node) {
	if stray := n.get("allow", "deny", "approval", "approveWrites"); stray != nil && !is[object](stray) {
		l.fail(stray, `belongs in "codemode", at the top of the file`)
	}
}

func (l *loader) readRules(section *node, general bool) Rules {
	var rules Rules
	lists := map[string]*[]string{
		"allow": &rules.Allow, "deny": &rules.Deny,
		"program": &rules.Program, "both": &rules.Both, "direct": &rules.Direct,
		"writes": &rules.Writes, "reads": &rules.Reads,
		"approval": &rules.Approval, "noApproval": &rules.NoApproval,
	}
	for _, member := range l.distinct(section) {
		var patterns []string
		switch list := lists[member.key]; {
		case list != nil:
			if is[string](member) {
				patterns = []string{l.string(member)}
			} else {
				patterns = l.strings(member)
			}
			for i := range patterns {
				patterns[i] = strings.TrimSpace(patterns[i]) // A denial with a stray space would deny nothing.
			}
			*list = patterns
		case member.key == "approveWrites":
			rules.ApproveWrites = l.bool(member, false)
		case member.key == "concurrency":
			rules.Concurrency = l.readConcurrency(member)
			patterns = slices.Sorted(maps.Keys(rules.Concurrency))
		case member.key != "servers" || !general:
			known := append(slices.Sorted(maps.Keys(lists)), "approveWrites", "concurrency")
			if general {
				known = append(known, "servers")
			}
			l.fail(member, "is not a setting%s", suggest(member.key, known))
		}
		for _, pattern := range patterns {
			if general && !l.namesServer(pattern) {
				l.fail(member, "has the pattern %q, which names no server in this file, nor one that is given beside it; write SERVER.TOOL", pattern)
			}
		}
	}
	return rules
}

func (l *loader) readConcurrency(n *node) map[string]int {
	count := func(n *node) int {
		number := l.number(n)
		if number < 1 || number != float64(int(number)) {
			l.fail(n, "must be a whole number, 1 or more")
		}
		return int(number)
	}
	if !is[object](n) {
		return map[string]int{"*": count(n)}
	}
	bounds := map[string]int{}
	for _, member := range l.distinct(n) {
		bounds[member.key] = count(member)
	}
	return bounds
}

// namesServer reports whether a general pattern can match a tool of some server.
func (l *loader) namesServer(pattern string) bool {
	for i := range pattern {
		if pattern[i] != '.' {
			continue
		}
		for _, name := range l.serverNames() {
			if (subject{names: spellings(name)}).best([]string{pattern[:i]}) >= 0 {
				return true
			}
		}
	}
	return !strings.Contains(pattern, ".")
}

// distinct gives an object's members, and fails on a key that is there twice.
func (l *loader) distinct(n *node) object {
	members, seen := l.object(n), map[string]bool{}
	for _, member := range members {
		if seen[member.key] {
			l.fail(member, "is given twice")
		}
		seen[member.key] = true
	}
	return members
}

func suggest(name string, known []string) string {
	if nearest, ok := codegen.Nearest(name, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; the choices are " + strings.Join(known, ", ")
}
