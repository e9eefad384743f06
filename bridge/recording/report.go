package recording

import (
	"context"
	"encoding/xml"
	"fmt"
	goruntime "runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/codemode/codemode/runtime"
)

// A Verdict is how the test of one recording went. It passed if it has no problem and no error.
type Verdict struct {
	Path     string
	Problems []string
	// Err says that the test could not be run, as when its file is damaged.
	Err      error
	Duration time.Duration
}

// Passed reports whether the test did.
func (v *Verdict) Passed() bool { return v.Err == nil && len(v.Problems) == 0 }

// RunAll replays recordings, several at once. If live is not nil, their drift from it counts among their problems.
func RunAll(ctx context.Context, engine *runtime.Engine, paths []string, live *runtime.Catalog) []Verdict {
	verdicts := make([]Verdict, len(paths))
	var group errgroup.Group
	group.SetLimit(goruntime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			began, verdict := time.Now(), Verdict{Path: path}
			test, err := Open(path)
			if err == nil {
				verdict.Problems, err = test.Run(ctx, engine)
			}
			if err == nil && live != nil {
				verdict.Problems = append(verdict.Problems, test.Recording.Drift(live)...)
			}
			verdict.Err, verdict.Duration = err, time.Since(began)
			verdicts[i] = verdict
			return nil
		})
	}
	_ = group.Wait() // Each error is in its verdict.
	return verdicts
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Seconds  string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit gives verdicts in the XML format that CI systems read.
func JUnit(verdicts []Verdict) ([]byte, error) {
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
	problem := func(text string) *junitProblem {
		first, _, _ := strings.Cut(text, "\n")
		return &junitProblem{first, text}
	}
	suite := junitSuite{Name: "codemode", Tests: len(verdicts)}
	var total time.Duration
	for _, verdict := range verdicts {
		test := junitCase{Name: strings.TrimSuffix(verdict.Path, Suffix), Class: "codemode", File: verdict.Path, Seconds: seconds(verdict.Duration)}
		if verdict.Err != nil {
			test.Error, suite.Errors = problem(verdict.Err.Error()), suite.Errors+1
		} else if !verdict.Passed() {
			test.Failure, suite.Failures = problem(strings.Join(verdict.Problems, "\n")), suite.Failures+1
		}
		suite.Cases, total = append(suite.Cases, test), total+verdict.Duration
	}
	suite.Seconds = seconds(total)
	report, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(report) + "\n"), err
}
