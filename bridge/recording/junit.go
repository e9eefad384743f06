package recording

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/bridge/internal/replay"
)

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
		test := junitCase{Name: strings.TrimSuffix(verdict.Path, replay.Suffix), Class: "codemode", File: verdict.Path, Seconds: seconds(verdict.Duration)}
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
