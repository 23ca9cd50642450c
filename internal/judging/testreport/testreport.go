// Package testreport reads the reports that test runners write: TAP, and JUnit's XML.
package testreport

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"gavel/internal/base/text"
)

// Status is how a test ended.
type Status int

// The statuses.
const (
	Passed Status = iota
	Failed
	Errored
	Skipped
)

// A Result is one test of a report. No two have the same name.
type Result struct {
	Name   string
	Status Status
	// Text is the runner's account of a failure.
	Text string
}

const mostText = 8 << 10

// testPoint matches a result that is not a subtest's: its status, its number, its description and its directive.
var testPoint = regexp.MustCompile(`^(not )?ok(?:\s+(\d+))?(?:\s+-)?(?:\s+(.*?))??(?i:\s+#\s*(skip|todo).*)?\s*$`)

var (
	numberedPoint = regexp.MustCompile(`(?m)^(?:not )?ok\s+(\d+)`)
	// afterOutput has as its groups a result that does not start its line, and that result's number.
	afterOutput = regexp.MustCompile(`^[^#\s].*?((?:not )?ok (\d+)\b.*)`)
)

// ReadTAP reads the Test Anything Protocol, up to any "Bail out!".
func ReadTAP(report []byte) (results []Result) {
	numbered := map[string]bool{}
	for _, m := range numberedPoint.FindAllSubmatch(report, -1) {
		numbered[string(m[1])] = true
	}
	for line := range strings.Lines(string(report)) {
		point := testPoint.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		// Output with no line end may come before a result. Only the next result counts, and only if no other line has it.
		if m := afterOutput.FindStringSubmatch(line); point == nil && m != nil && m[2] == strconv.Itoa(len(results)+1) && !numbered[m[2]] {
			point = testPoint.FindStringSubmatch(m[1])
		}
		last := len(results) - 1
		switch {
		case strings.HasPrefix(line, "Bail out!"):
			return withOwnNames(results)
		case point != nil:
			r := Result{Name: cmp.Or(point[3], point[2], strconv.Itoa(last+2))}
			if point[4] != "" {
				r.Status = Skipped
			} else if point[1] != "" {
				r.Status = Failed
			}
			results = append(results, r)
		case last >= 0 && results[last].Status == Failed && len(results[last].Text) < mostText && strings.ContainsAny(line[:1], "# "):
			results[last].Text += line
		}
	}
	return withOwnNames(results)
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Status  string        `xml:"status,attr"`
	Failure *junitTrouble `xml:"failure"`
	Error   *junitTrouble `xml:"error"`
	Skipped *junitTrouble `xml:"skipped"`
}

type junitTrouble struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// ReadJUnit reads each testcase element, at any depth, up to the first mistake in the XML.
func ReadJUnit(report []byte) (results []Result) {
	// On standard output, a build may have printed first.
	if start := regexp.MustCompile(`<\?xml|<testsuite`).FindIndex(report); start != nil {
		report = report[start[0]:]
	}
	in := xml.NewDecoder(bytes.NewReader(report))
	in.CharsetReader = charset.NewReaderLabel
	for {
		token, err := in.Token()
		if err != nil {
			return withOwnNames(results)
		}
		var c junitCase
		if start, is := token.(xml.StartElement); is && start.Name.Local == "testcase" && in.DecodeElement(&c, &start) == nil {
			results = append(results, c.result())
		}
	}
}

func (c junitCase) result() Result {
	r := Result{Name: strings.TrimPrefix(c.Class+"."+c.Name, ".")}
	switch {
	case c.Failure != nil:
		r.Status = Failed
	case c.Error != nil:
		r.Status = Errored
	case c.Skipped != nil || c.Status == "notrun":
		r.Status = Skipped
	}
	if trouble := cmp.Or(c.Failure, c.Error); trouble != nil {
		r.Text = cmp.Or(strings.TrimSpace(trouble.Text), trouble.Message)
	}
	return r
}

// withOwnNames says in a name that is repeated how often it is. So a result that a submission has added matches no test.
func withOwnNames(results []Result) []Result {
	total, seen := map[string]int{}, map[string]int{}
	for i, r := range results {
		results[i].Name = strings.Join(strings.Fields(text.Valid(strings.ReplaceAll(r.Name, "\x00", ""))), " ")
		results[i].Text = text.Clip(strings.TrimRight(r.Text, "\n"), mostText)
		total[results[i].Name]++
	}
	for i, r := range results {
		if seen[r.Name]++; total[r.Name] > 1 {
			results[i].Name = fmt.Sprintf("%s, %d of %d", r.Name, seen[r.Name], total[r.Name])
		}
	}
	return results
}
