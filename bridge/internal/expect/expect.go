// Package expect holds the assertions that the tests under bridge share.
package expect

import (
	"fmt"
	"testing"
)

// NoError stops the test if err is not nil.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if got is not want.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf(" got %.400s\nwant %.400s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// Must gives the value, and panics if err is not nil. It is for set-up that a call's results feed straight into.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
