package report

import (
	"encoding/xml"
	"io"

	"gavel/internal/result"
	"gavel/internal/text"
)

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     float32 `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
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
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Name: text.SafeLine(d.title + ": " + d.course)}}
	for _, s := range d.suites {
		written := junitSuite{junitCounts: junitCounts{Name: text.SafeLine(s.name)}}
		for _, c := range s.checks {
			one := junitCase{Name: text.SafeLine(c.name), Class: written.Name}
			if c.time != nil {
				one.Time = float32(c.time.Duration().Seconds())
			}
			switch problem := (&junitProblem{c.verdict, text.SafeLine(c.message), text.Safe(c.detail)}); {
			case c.verdict == result.Skipped:
				one.Skipped = &junitProblem{Message: problem.Message}
			case c.verdict == result.JudgeError:
				one.Error = problem
			case c.verdict.Rejects():
				one.Failure = problem
			}
			written.Cases = append(written.Cases, one)
			written.count(one)
			all.count(one)
		}
		all.Suites = append(all.Suites, written)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	}
	return err
}

func (n *junitCounts) count(c junitCase) {
	n.Tests, n.Time = n.Tests+1, n.Time+c.Time
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
