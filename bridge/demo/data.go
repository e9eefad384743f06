package demo

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	teamSize     = 20
	expensesEach = 100
)

func members() []member {
	departments := []string{"engineering", "sales", "support", "design"}
	team := make([]member, teamSize)
	for i := range team {
		department := departments[i%len(departments)]
		team[i] = member{
			ID:          fmt.Sprintf("%s-%d", department, i/len(departments)+1),
			Department:  department,
			BudgetCents: 1_500_000 + i%3*250_000,
		}
	}
	return team
}

func expenseByID(id int) expense {
	purchases := []struct {
		category, note string
		maxCents       uint64
	}{
		{"travel", "Return train fare for a customer visit", 40_000},
		{"travel", "Two nights at the conference hotel", 70_000},
		{"meals", "Working lunch with the project team", 15_000},
		{"software", "Monthly seat for a diagram editor", 8_000},
		{"equipment", "Monitor arm and cables for the desk", 60_000},
	}
	statuses := []string{"approved", "approved", "approved", "approved", "approved", "approved", "pending", "rejected"}

	// PCG's output is fixed by its seed, in every Go release.
	random := rand.NewPCG(uint64(id), 1)
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }
	purchase := purchases[below(len(purchases))]
	dayOfQuarter := (id - 1) % expensesEach * 90 / expensesEach
	return expense{
		ID:       id,
		Date:     time.Date(2026, time.January, 1+dayOfQuarter, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
		Category: purchase.category,
		Cents:    500 + int(random.Uint64()%purchase.maxCents),
		Status:   statuses[below(len(statuses))],
		Note:     purchase.note,
	}
}
