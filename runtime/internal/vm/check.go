package vm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxFaults bounds the faults that one report spells out.
const maxFaults = 12

// check reports, all at once, the imports and calls that must fail if they are reached.
func (m *Machine) check() *wire.Fault {
	var faults []wire.Fault
	if err := m.turn(func() { faults = append(m.checkImports(), m.checkCalls()...) }); err != nil {
		return m.explain(err)
	}
	if len(faults) == 0 {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b wire.Fault) int { return cmp.Compare(a.Line, b.Line) })
	report := faults[0]
	report.Kind = "check"
	var hints []string
	for i, fault := range faults {
		if i == maxFaults {
			report.Message += fmt.Sprintf("\nand %d more", len(faults)-i)
			break
		}
		if i > 0 {
			report.Message += fmt.Sprintf("\nline %d: %s", fault.Line, fault.Message)
		}
		if fault.Hint != "" && !slices.Contains(hints, fault.Hint) {
			hints = append(hints, fault.Hint)
		}
	}
	report.Hint = strings.Join(hints, "\n")
	return &report
}

func (m *Machine) checkImports() (faults []wire.Fault) {
	for _, imported := range m.program.Imports {
		if !m.hasModule(imported.Name) {
			faults = append(faults, wire.Fault{Message: m.noSuchModule(imported.Name), Line: imported.Line, Column: imported.Column})
		}
	}
	return faults
}

func (m *Machine) checkCalls() []wire.Fault {
	var check wire.Check
	for _, use := range m.program.References {
		if root := use.Path[0]; root == "tools" && len(use.Path) > 1 || !m.realm.Defines(root) {
			check.Uses = append(check.Uses, wire.Use{
				Path: use.Path, Line: use.Line, Column: use.Column, Called: use.Called, Args: use.Args,
				Guarded: use.Guarded, Condition: use.Condition && m.program.Async,
			})
		}
	}
	if check.Uses == nil {
		return nil
	}
	var checked wire.Checked
	realm.Must(wire.Unmarshal(m.ask(wire.OpCheck, check, nil), &checked))
	for _, target := range checked.Targets {
		m.tools.learn(target)
	}
	return checked.Faults
}
