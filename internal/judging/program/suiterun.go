package program

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// A suite's driver reads all of standard input before any of the submission's code runs. Each line asks for one test:
// a token, the test's id and its file, with tabs between. No line at all asks for a list of the tests,
// as records of the kinds "test" and "skip" with their files.
//
// It answers on descriptor 3 with records of three fields, each ended by a zero byte: a kind, a test's id and a text.
// The token is the text of a pass, and is written nowhere else, so a program cannot pass by printing a report.
// A record of the kind "time" has the milliseconds of a test that has failed.

// A Test is one test of a suite.
type Test struct {
	// ID is the framework's name for it, and File is the one of the suite's that holds it.
	ID, File string
}

// Line spells a test as a case's input does.
func (t Test) Line() string { return t.ID + "\t" + t.File + "\n" }

// ParseTest reads what Line wrote.
func ParseTest(line string) (Test, error) {
	id, file, found := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	if !found || id == "" || strings.ContainsAny(id+file, "\t\n\x00") {
		return Test{}, errors.New("a case of a suite names one test, and this does not; only gavel gen can make one")
	}
	return Test{ID: id, File: file}, nil
}

// Ending is how a test ended, by its driver's word.
type Ending string

// The endings. A test that was never reached has the zero Ending.
const (
	// Started is for a test of which nothing more was heard.
	Started Ending = "start"
	Passed  Ending = "pass"
	// Failed is for an assertion, and Raised for any other error.
	Failed  Ending = "fail"
	Raised  Ending = "error"
	Skipped Ending = "skip"
	// Tampered is for a test that passed, where an assertion that must fail did not.
	Tampered Ending = "tamper"
	// Uncompiled is for a test that does not compile with the submission.
	Uncompiled Ending = "uncompiled"
)

// A TestReport is what a driver said of one test.
type TestReport struct {
	Ending Ending
	// Text is the framework's account of a failure.
	Text string
	// Time estimates what a test in a batch would take alone.
	Time time.Duration
}

// mostRead bounds a report.
const mostRead = 8 << 20

type record struct{ kind, test, text string }

// RunTests runs some of a suite's tests in one run, whose Files it sets. More than one needs a framework that batches.
func (b *Builder) RunTests(ctx context.Context, p *Program, run Run, tests []Test) (Outcome, []TestReport, error) {
	suite := p.Source.Suite
	if suite.RunsWhole() {
		return b.takeFromWholeRun(ctx, p, run, tests[0])
	}
	if suite.Framework.Format == lang.Libtest {
		run.Args = []string{"--exact", tests[0].ID, libtestReporter}
	}
	var request strings.Builder
	tokens := make([]string, len(tests))
	places := map[string]int{}
	for i, test := range tests {
		places[test.ID] = i
		tokens[i] = rand.Text()
		request.WriteString(tokens[i] + "\t" + test.Line())
	}
	outcome, records, err := b.askDriver(ctx, p, run, request.String())
	reports := make([]TestReport, len(tests))
	for _, r := range records {
		if i, isAsked := places[r.test]; isAsked {
			reports[i].add(r, tokens[i])
		}
	}
	for i := range reports {
		reports[i].Text = p.unit.Restore(reports[i].Text)
		said := reports[i].Text + outcome.Stdout + outcome.Stderr
		if len(tests) > 1 {
			said = reports[i].Text
		}
		if p.Unfinished != nil && reports[i].Ending != Passed && (!suite.Has(tests[i].File) || strings.Contains(said, lang.Uncompiled)) {
			reports[i] = TestReport{Ending: Uncompiled}
		}
	}
	return outcome, reports, err
}

// add takes in one record. Nothing takes a failure back.
func (t *TestReport) add(r record, token string) {
	const mostText = 8 << 10
	hasFailed := t.Ending == Failed || t.Ending == Raised
	switch ending := Ending(r.kind); ending {
	case Failed, Raised:
		if !hasFailed {
			t.Ending = ending
		}
		if len(t.Text) < mostText {
			t.Text = strings.TrimSpace(t.Text + "\n" + text.Clip(r.text, mostText))
		}
	case Passed:
		given, millis, _ := strings.Cut(r.text, " ")
		if given == token && t.Ending == Started {
			count, _ := strconv.Atoi(millis)
			t.Ending = Passed
			t.Time = time.Duration(count) * time.Millisecond
		}
	case Tampered:
		if t.Ending == Started {
			t.Ending, t.Text = Tampered, text.Clip(r.text, 200)
		}
	case "time":
		millis, _ := strconv.Atoi(r.text)
		t.Time = time.Duration(millis) * time.Millisecond
	case Started:
		if t.Ending == "" {
			t.Ending = Started
		}
	case Skipped:
		if !hasFailed {
			t.Ending = Skipped
		}
	}
}

// A ListingError says that a suite cannot list its tests with a program.
type ListingError struct{ Output string }

func (e *ListingError) Error() string { return "the tests cannot be listed:\n" + e.Output }

// A Listing is what a framework says that a suite's tests are.
type Listing struct{ Tests, Skipped []Test }

// ListTests lists the tests that the suite's own files hold.
func (b *Builder) ListTests(ctx context.Context, p *Program, limits Limits) (listing Listing, err error) {
	suite := p.Source.Suite
	if p.Unfinished != nil {
		return listing, &ListingError{Output: p.Unfinished.Error()}
	}
	ask := b.askDriver
	if suite.RunsWhole() {
		ask = b.listWholeRun
	}
	outcome, records, err := ask(ctx, p, Run{Limits: limits}, "")
	if err != nil {
		return listing, err
	}
	for _, r := range records {
		test := Test{ID: r.test, File: r.text}
		switch ending := Ending(r.kind); {
		case ending == Raised:
			return listing, &ListingError{Output: strings.TrimSpace(p.unit.Restore(r.text))}
		case !suite.Has(test.File):
		case ending == Skipped:
			listing.Skipped = append(listing.Skipped, test)
		default:
			listing.Tests = append(listing.Tests, test)
		}
	}
	if !outcome.Succeeded() {
		how := fmt.Sprintf("the run ended with exit status %d", outcome.ExitCode)
		if outcome.Breach != sandbox.Within {
			how = fmt.Sprintf("the run went past its %s limit", outcome.Breach)
		}
		return listing, &ListingError{Output: strings.TrimSpace(how + "\n" + Tail(outcome.Stdout+outcome.Stderr, 2000))}
	}
	return listing, nil
}

func (b *Builder) askDriver(ctx context.Context, p *Program, run Run, request string) (Outcome, []record, error) {
	// What has been read from a pipe cannot be read again.
	reader, writer, err := os.Pipe()
	if err != nil {
		return Outcome{}, nil, err
	}
	defer reader.Close()
	go func() {
		// A driver that does not read reports no pass.
		_, _ = io.WriteString(writer, request)
		_ = writer.Close()
	}()
	answer, err := NewOutput()
	if err != nil {
		return Outcome{}, nil, err
	}
	defer answer.Close()
	run.Files = []*os.File{reader, nil, nil, answer.File}
	isLibtest := p.Source.Suite.Framework.Format == lang.Libtest
	printed, err := NewOutput()
	if err != nil {
		return Outcome{}, nil, err
	}
	defer printed.Close()
	if isLibtest {
		run.Args, run.Files[1] = append(run.Args, "--test-threads=1"), printed.File
	}
	outcome, err := b.Run(ctx, p, run)
	if err != nil {
		return outcome, nil, err
	}
	written, err := io.ReadAll(io.LimitReader(answer.Reader(), mostRead))
	var records []record
	for fields := strings.Split(string(written), "\x00"); len(fields) > 3; fields = fields[3:] {
		records = append(records, record{kind: fields[0], test: fields[1], text: fields[2]})
	}
	if isLibtest {
		records = readLibtest(p.Source.Suite, printed.Head(mostRead), &outcome, request, records)
	}
	return outcome, records, err
}
