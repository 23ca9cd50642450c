package report

import (
	"encoding/xml"
	"io"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     float32 `xml:"time,attr"`
}

type junitDocument struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
	Notes string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    float32       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Type    result.Verdict `xml:"type,attr,omitempty"`
	Message string         `xml:"message,attr"`
	Detail  string         `xml:",chardata"`
}

// JUnit writes the digest as JUnit XML. A rejection is a failure, and a JE is an error.
func (d *Digest) JUnit(w io.Writer) error {
	var document junitDocument
	document.Name = text.SafeLine(d.title + ": " + d.course)
	for _, s := range d.suites {
		var testSuite junitSuite
		testSuite.Name = text.SafeLine(s.name)
		testSuite.Notes = text.Safe(strings.Join(d.notes, "\n"))
		for _, c := range s.checks {
			testCase := newJUnitCase(testSuite.Name, c)
			testSuite.Cases = append(testSuite.Cases, testCase)
			testSuite.count(testCase)
			document.count(testCase)
		}
		document.Suites = append(document.Suites, testSuite)
	}
	data, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	return err
}

func newJUnitCase(suiteName string, c check) junitCase {
	testCase := junitCase{Name: text.SafeLine(c.name), Class: suiteName}
	if c.time != nil {
		testCase.Time = float32(c.time.Duration().Seconds())
	}
	problem := &junitProblem{Type: c.verdict, Message: text.SafeLine(c.message), Detail: text.Safe(c.detail)}
	switch {
	case c.verdict == result.Skipped:
		testCase.Skipped = &junitProblem{Message: problem.Message}
	case c.verdict == result.JudgeError:
		testCase.Error = problem
	case c.verdict.Rejects():
		testCase.Failure = problem
	}
	return testCase
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	n.Time += c.Time
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
