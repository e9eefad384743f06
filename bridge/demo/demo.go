// Package demo has sample tools, a team and its expenses, for trying codemode with no server, key or network.
// The data is made up by a formula, so it is the same in every process.
package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/runtime"
)

type member struct {
	ID          string `json:"id"`
	Department  string `json:"department"`
	BudgetCents int    `json:"budgetCents"`
}

type expense struct {
	ID       int    `json:"id"`
	Date     string `json:"date"`
	Category string `json:"category" jsonschema:"enum=travel,enum=meals,enum=software,enum=equipment"`
	Cents    int    `json:"cents"`
	Status   string `json:"status" jsonschema:"enum=approved,enum=pending,enum=rejected"`
	Note     string `json:"note"`
}

type expensesArgs struct {
	Member string `json:"member"`
}

type approveArgs struct {
	ID int `json:"id"`
}

// Tools returns demo.team, demo.expenses and demo.approve. The last is a write, which only the tools of the same call see.
func Tools() ([]runtime.Tool, error) {
	var books ledger
	team, teamErr := bridge.Func("team", "List the team's members and their budgets.",
		func(context.Context, struct{}) ([]member, error) { return members(), nil })
	expenses, expensesErr := bridge.Func("expenses", "List a member's expenses, by the member's id.", books.expenses)
	approve, approveErr := bridge.Func("approve", "Approve a pending expense.", books.approve)
	team.ReadOnly, expenses.ReadOnly = true, true

	tools := []runtime.Tool{team, expenses, approve}
	for i := range tools {
		tools[i].Server = "demo"
	}
	return tools, errors.Join(teamErr, expensesErr, approveErr)
}

// A ledger remembers which expenses have been approved.
type ledger struct{ approved sync.Map }

func (l *ledger) expenses(_ context.Context, args expensesArgs) ([]expense, error) {
	index := slices.IndexFunc(members(), func(m member) bool { return m.ID == args.Member })
	if index < 0 {
		return nil, fmt.Errorf("no member has the id %q: team() lists the ids", args.Member)
	}
	list := make([]expense, expensesEach)
	for i := range list {
		list[i] = expenseByID(index*expensesEach + i + 1)
		if _, approved := l.approved.Load(list[i].ID); approved {
			list[i].Status = "approved"
		}
	}
	return list, nil
}

type approval struct {
	Approved int `json:"approved"`
}

func (l *ledger) approve(_ context.Context, args approveArgs) (approval, error) {
	if args.ID < 1 || args.ID > teamSize*expensesEach {
		return approval{}, fmt.Errorf("no expense has the id %d", args.ID)
	}
	if status := expenseByID(args.ID).Status; status != "pending" {
		return approval{}, fmt.Errorf("expense %d is already %s", args.ID, status)
	}
	if _, again := l.approved.LoadOrStore(args.ID, nil); again {
		return approval{}, fmt.Errorf("expense %d is already approved", args.ID)
	}
	return approval{args.ID}, nil
}
