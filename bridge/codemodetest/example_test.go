package codemodetest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/codemode/codemode/bridge/codemodetest"
)

// exampleT stands for a test's *testing.T, which an example does not have.
type exampleT struct {
	testing.TB
	cleanups []func()
}

func (*exampleT) Helper()                  {}
func (*exampleT) Context() context.Context { return context.Background() }
func (*exampleT) Fatal(args ...any)        { panic(fmt.Sprint(args...)) }
func (t *exampleT) Cleanup(f func())       { t.cleanups = append(t.cleanups, f) }

func (t *exampleT) end() {
	for _, cleanup := range t.cleanups {
		cleanup()
	}
}

// The recording has a checkout that went well. Fakes lead the same program down its failure path.
func ExampleTry() {
	t := new(exampleT)
	defer t.end()

	charge := codemodetest.Fake("shop.charge", codemodetest.Fails("card declined"))
	release := codemodetest.Fake("shop.release")
	result, err := codemodetest.Try(t, "testdata/checkout.recording.json", charge, release)
	fmt.Println(result.Text, err)
	fmt.Println(release.Calls())
	// Output:
	// {"paid":false,"why":"card declined"} <nil>
	// [{"reservation":9007199254740993}]
}

func ExampleRun() {
	t := new(exampleT)
	defer t.end()

	stock := codemodetest.Fake("shop.stock", codemodetest.Computes(func(args json.RawMessage) (any, error) {
		if string(args) != `{"item":"tea"}` {
			return nil, errors.New("no such item")
		}
		return 12, nil
	}))
	result, err := codemodetest.Run(t, `return Promise.all(["tea", "gold"].map(item => tools.shop.stock({item}).catch(e => e.message)))`, stock)
	fmt.Println(result.Text, err)
	// Output: [12,"no such item"] <nil>
}
