package command

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"

	"gavel/internal/base/message"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/report/result"
)

// check holds a run to each aspect that the problem checks.
func (r *caseRun) check(ctx context.Context, a *runner.Attempt) error {
	if r.setup.Checks(casedata.Stdout) && !r.wanted.PassesBy(a.Others.Exit) {
		if err := r.checkAlternatives(ctx, a); err != nil {
			return err
		}
		if err := r.markDialogue(a); err != nil {
			return err
		}
	}
	others, err := r.otherDifferences(a)
	if len(others) == 0 || err != nil {
		return err
	}
	var shown []result.Difference
	if a.Verdict == result.WrongAnswer {
		shown = append(shown, answerDifference(a, cmp.Or(message.Plain(r.setup.OutputFile), message.New("standard_output"))))
		more := "more_differences"
		if len(others) == 1 {
			more = "one_more_difference"
		}
		a.Message = a.Message.And(message.New(more, len(others)))
	} else {
		a.Detail.Expected = others[0].Expected
		a.Detail.Actual = others[0].Actual
		a.Message = others[0].summary
	}
	for _, other := range others {
		shown = append(shown, other.Difference)
	}
	a.Detail.Differences = shown
	a.Verdict = result.WrongAnswer
	a.Credit = 0
	a.NearMiss = nil
	return nil
}

// checkAlternatives takes the best verdict of any of the case's right outputs, and the first of equal ones.
func (r *caseRun) checkAlternatives(ctx context.Context, a *runner.Attempt) error {
	streams := r.streams
	unchecked := a.Case
	var best result.Case
	for i, right := range slices.Concat([][]byte{r.wanted.Stdout}, r.wanted.Alternatives) {
		a.Case = unchecked
		a.Detail = new(*unchecked.Detail)
		streams.Expected = runner.Held(right)
		if err := r.CheckAnswer(ctx, streams, a); err != nil || a.Verdict == result.Accepted {
			return err
		}
		isNearer := a.Credit > best.Credit || (a.NearMiss != nil && best.NearMiss == nil && a.Credit == best.Credit)
		if i == 0 || isNearer {
			best = a.Case
		}
	}
	a.Case = best
	return nil
}

// answerDifference is how a rejected attempt's answer differs.
func answerDifference(a *runner.Attempt, what message.Message) result.Difference {
	d := result.Difference{Expected: a.Detail.Expected, Actual: a.Detail.Actual}
	if len(a.Detail.Differences) > 0 {
		d = a.Detail.Differences[0]
	}
	d.What = message.What(message.New("labelled", what, a.Message))
	return d
}

// A mismatch is a difference in anything but the answer.
type mismatch struct {
	result.Difference
	// summary is for the case's message. It names no file, since a message holds nothing of a case's content.
	summary message.Message
}

// otherDifferences checks all but the answer.
func (r *caseRun) otherDifferences(a *runner.Attempt) ([]mismatch, error) {
	const mostShown = 10
	setup, wanted, gave := r.setup, r.wanted, a.Others
	var found []mismatch
	wantedExit, isHeld := wanted.Exit, setup.Checks(casedata.Exit)
	if wanted.AlternativeExit != nil && a.Verdict == result.WrongAnswer {
		wantedExit, isHeld = *wanted.AlternativeExit, true
	}
	if isHeld && gave.Exit != wantedExit {
		summary := message.New("wrong_exit_status", gave.Exit)
		if gave.Exit != 0 {
			summary = summary.And(r.Spec.Source.Language.NameError(a.Outcome.Stderr))
		}
		shown := result.Difference{
			What:     message.What(message.New("the_exit_status")),
			Expected: strconv.Itoa(wantedExit),
			Actual:   strconv.Itoa(gave.Exit),
		}
		found = append(found, mismatch{Difference: shown, summary: summary})
	}
	compareOne := func(what, vaguely message.Message, want, got []byte) error {
		d, err := r.compareData(want, got)
		if d != nil {
			shown := result.Difference{What: message.What(message.New("labelled", what, d.Message)), Expected: d.Expected, Actual: d.Actual}
			found = append(found, mismatch{Difference: shown, summary: message.New("labelled", vaguely, d.Message)})
		}
		return err
	}
	if setup.Checks(casedata.Stderr) {
		name := message.New("standard_error")
		if err := compareOne(name, name, wanted.Stderr, gave.Stderr); err != nil {
			return nil, err
		}
	}
	left := map[string][]byte{}
	for _, f := range gave.Files {
		left[f.Name] = f.Data
	}
	for _, f := range wanted.Files {
		data, exists := left[f.Name]
		switch {
		case len(found) >= mostShown:
		case !exists:
			shown := result.Difference{What: message.What(message.New("named_file_missing", f.Name))}
			found = append(found, mismatch{Difference: shown, summary: message.New("file_missing")})
		case f.Tidied != nil && r.isSameData(f.Tidied, data):
		default:
			if err := compareOne(message.Plain(f.Name), message.New("a_file"), f.Data, data); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

func (r *caseRun) isSameData(want, got []byte) bool {
	difference, err := r.compareData(want, got)
	return difference == nil && err == nil
}

// compareData compares text by the problem's rules, and anything else byte for byte.
func (r *caseRun) compareData(want, got []byte) (*compare.Difference, error) {
	if !casedata.IsText(want) {
		return compare.Bytes(want, got), nil
	}
	rules := r.Check.Rules
	// Only a .out file is a pattern.
	if rules.Mode.IsPattern() {
		rules.Mode = compare.Tokens
	}
	return compare.Streams(bytes.NewReader(want), bytes.NewReader(got), rules)
}
