package program

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// A suite's driver reads all of standard input before any of the submission's code runs. Each line asks for one test:
// a token, the test's id and its file, with tabs between. No line at all asks for a list of the tests.
//
// It answers on descriptor 3 with records of three fields, each ended by a zero byte: a kind, a test's id and a text.
// The token is the text of a pass, and is written nowhere else, so a program cannot pass by printing a report.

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
)

// A TestReport is what a driver said of one test.
type TestReport struct {
	Ending Ending
	// Text is the framework's account of a failure.
	Text string
	// Time estimates what a test that passed in a batch would take alone.
	Time time.Duration
}

type record struct{ kind, test, text string }

// RunTests runs some of a suite's tests in one run, whose Files it sets. More than one needs a framework that batches.
func (b *Builder) RunTests(ctx context.Context, p *Program, run Run, tests []Test) (Outcome, []TestReport, error) {
	var request strings.Builder
	tokens := make([]string, len(tests))
	for i, test := range tests {
		tokens[i] = rand.Text()
		request.WriteString(tokens[i] + "\t" + test.Line())
	}
	outcome, records, err := b.askDriver(ctx, p, run, request.String())
	reports := make([]TestReport, len(tests))
	for _, r := range records {
		if i := slices.IndexFunc(tests, func(t Test) bool { return t.ID == r.test }); i >= 0 {
			reports[i].add(r, tokens[i])
		}
	}
	for i := range reports {
		reports[i].Text = p.unit.Restore(reports[i].Text)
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

// ListTests lists the tests that the suite's own files hold, less those that are marked to be skipped.
func (b *Builder) ListTests(ctx context.Context, p *Program, limits Limits) ([]Test, error) {
	outcome, records, err := b.askDriver(ctx, p, Run{Limits: limits}, "")
	if err != nil {
		return nil, err
	}
	var tests []Test
	for _, r := range records {
		if Ending(r.kind) == Raised {
			return nil, &ListingError{Output: strings.TrimSpace(p.unit.Restore(r.text))}
		}
		if p.Source.Suite.Has(r.text) {
			tests = append(tests, Test{ID: r.test, File: r.text})
		}
	}
	if !outcome.Succeeded() {
		how := fmt.Sprintf("the run ended with exit status %d", outcome.ExitCode)
		if outcome.Breach != sandbox.Within {
			how = fmt.Sprintf("the run went past its %s limit", outcome.Breach)
		}
		return nil, &ListingError{Output: strings.TrimSpace(how + "\n" + Tail(outcome.Stdout+outcome.Stderr, 2000))}
	}
	return tests, nil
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
	outcome, err := b.Run(ctx, p, run)
	if err != nil {
		return outcome, nil, err
	}
	const mostRead = 8 << 20
	written, err := io.ReadAll(io.LimitReader(answer.Reader(), mostRead))
	var records []record
	for fields := strings.Split(string(written), "\x00"); len(fields) > 3; fields = fields[3:] {
		records = append(records, record{kind: fields[0], test: fields[1], text: fields[2]})
	}
	return outcome, records, err
}

// suiteDriver builds the part of a suite's program that all submissions share, if there is one.
func (b *Builder) suiteDriver(ctx context.Context, p *Program) ([]sandbox.File, error) {
	suite := p.Source.Suite
	if suite == nil {
		return nil, nil
	}
	source := suite.DriverSource(p.Source.Language)
	if source == nil {
		return nil, nil
	}
	limits := p.Limits
	// Catch2 2 is compiled whole, which takes far longer than any submission.
	limits.CPU = max(limits.CPU, 3*time.Minute)
	driver, made, err := b.build(ctx, Spec{Source: *source, Limits: limits})
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, frameworkFailure(suite.Framework, driver, rejection.Error())
	}
	if err != nil {
		return nil, err
	}
	return []sandbox.File{{Name: lang.DriverObject, Path: made.entry.Path("main")}}, nil
}

// frameworkFailure puts the tool's own output after the first line. trial may be nil.
func frameworkFailure(f *lang.Framework, trial *Program, output string) error {
	return fmt.Errorf("even an empty test of %s fails with %s; check the problem's flags and limits, "+
		"and the framework with gavel doctor\n%s", f.Name, toolchainName(trial), text.Clip(strings.TrimSpace(output), 2000))
}

// buildSuiteTrial builds an empty test of spec's framework.
func (b *Builder) buildSuiteTrial(ctx context.Context, spec Spec) (*Program, error) {
	framework := spec.Source.Suite.Framework
	trial := Spec{Source: framework.TrialSource(spec.Source.Language), Limits: spec.Limits}
	p, _, err := b.build(ctx, trial)
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, frameworkFailure(framework, p, rejection.Error())
	}
	return p, err
}

// runSuiteTrial proves that an empty test of spec's framework passes within limits.
func (b *Builder) runSuiteTrial(ctx context.Context, spec Spec, limits Limits) error {
	trial, err := b.buildSuiteTrial(ctx, spec)
	if err != nil {
		return err
	}
	framework := trial.Source.Suite.Framework
	tests, err := b.ListTests(ctx, trial, limits)
	if failure, ok := errors.AsType[*ListingError](err); ok {
		return frameworkFailure(framework, trial, failure.Output)
	}
	if err != nil {
		return err
	}
	outcome, reports, err := b.RunTests(ctx, trial, Run{Limits: limits}, tests)
	if err == nil && (len(reports) != 1 || reports[0].Ending != Passed || !outcome.Succeeded()) {
		return frameworkFailure(framework, trial, outcome.Stdout+outcome.Stderr)
	}
	return err
}

// withoutSecrets makes a rejection fit for a student to read. A compiler quotes what it likes, even what a
// student's macro has it quote, so the message is that of another build, in which no secret file took part.
func (b *Builder) withoutSecrets(ctx context.Context, spec Spec, whole *CompileError) error {
	public := spec.Source.Suite.OnlyPublic()
	if whole.Output == "" || len(public.Files) == len(spec.Source.Suite.Files) {
		return whole
	}
	spec.Source.Suite = public
	_, err := b.Build(ctx, spec)
	if shown, ok := errors.AsType[*CompileError](err); ok {
		return &CompileError{Message: shown.Message, Output: shown.Output, WholeOutput: whole.Output}
	}
	if err != nil {
		return err
	}
	return &CompileError{Message: message.New("secret_tests_do_not_compile"), WholeOutput: whole.Output}
}

// dropCompiledTests keeps the tests' text from a run that has no use for it.
func (p *Program) dropCompiledTests() {
	if p.Source.Suite == nil || p.Source.Language.IsScript() {
		return
	}
	p.files = slices.DeleteFunc(p.files, func(f sandbox.File) bool { return p.Source.Suite.Has(p.unit.Names[f.Name]) })
}
