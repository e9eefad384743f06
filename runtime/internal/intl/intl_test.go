package intl_test

import (
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl"
	"github.com/codemode/codemode/runtime/internal/realm"
)

func TestMain(m *testing.M) {
	time.Local = must(time.LoadLocation("America/New_York"))
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type stoppedClock struct{ realm.Host }

func (stoppedClock) Now() time.Time { return time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC) }

func newRealm() *realm.Realm {
	r := realm.New(goja.New(), stoppedClock{}, intl.Library)
	r.ExpectAnything()
	return r
}

// TestAnswersAreNodes holds the answers to testdata/questions.js against those that record.mjs took from Node.
func TestAnswersAreNodes(t *testing.T) {
	file := must(os.Open("testdata/answers.txt.gz"))
	defer file.Close()
	lines := strings.Split(string(must(io.ReadAll(must(gzip.NewReader(file))))), "\n")
	scale, answers := lines[0], lines[1:]

	r := newRealm()
	ask, _ := goja.AssertFunction(must(r.RunString(string(must(os.ReadFile("testdata/questions.js"))))))
	asked, wrong := 0, map[string]int{}
	must(ask(goja.Undefined(), r.ToValue(scale).ToNumber(), r.ToValue(func(topic string, question func() string, got string) {
		if want := answers[asked]; got != want {
			if wrong[topic]++; wrong[topic] <= 20 {
				t.Errorf("%s %s\n got %s\nwant %s", topic, question(), got, want)
			}
		}
		asked++
	})))
	if asked != len(answers) || len(wrong) > 0 {
		t.Errorf("asked %d of %d questions; wrong answers by topic: %v", asked, len(answers), wrong)
	}
}

// Go calls the machine's zone "Local" unless TZ names it.
func TestMachineZoneHasAName(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = time.FixedZone("Local", 0)
	name := must(newRealm().RunString(`new Intl.DateTimeFormat().resolvedOptions().timeZone`)).String()
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		t.Errorf("the zone is %q: %v", name, err)
	}
}
