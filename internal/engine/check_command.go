package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"gavel/internal/command"
	"gavel/internal/compare"
	"gavel/internal/result"
	"gavel/internal/text"
)

// checkCommand holds a run to each aspect that the problem checks. checkAnswer judges the answer itself.
func (b *BuiltJob) checkCommand(checkAnswer checker) checker {
	return func(ctx context.Context, c caseData, a *attempt) error {
		setup := b.job.Setup
		if setup.Checks(command.Stdout) {
			if err := checkAlternatives(ctx, c, a, checkAnswer); err != nil {
				return err
			}
		}
		others, err := b.otherDifferences(c.command.wanted, a)
		if len(others) == 0 || err != nil {
			return err
		}
		if a.Verdict == result.WrongAnswer {
			a.Detail.Differences = slices.Insert(others, 0, a.answerDifference(cmp.Or(setup.OutputFile, "standard output")))
			a.Message = fmt.Sprintf("%s; %s more", a.Message, text.Count(len(others), "difference"))
		} else {
			a.Detail.Differences = others
			a.Detail.Expected = others[0].Expected
			a.Detail.Actual = others[0].Actual
			a.Message = others[0].Summary
		}
		a.Verdict = result.WrongAnswer
		a.Credit = 0
		a.NearMiss = nil
		return nil
	}
}

// checkAlternatives takes the best verdict of any of the case's right outputs, and the first of equal ones.
func checkAlternatives(ctx context.Context, c caseData, a *attempt, checkAnswer checker) error {
	unchecked := a.Case
	var best result.Case
	for i, right := range slices.Insert(c.command.wanted.Alternatives, 0, c.command.wanted.Stdout) {
		a.Case = unchecked
		a.Detail = new(*unchecked.Detail)
		c.expected = heldFile(right)
		if err := checkAnswer(ctx, c, a); err != nil || a.Verdict == result.Accepted {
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
func (a *attempt) answerDifference(what string) result.Difference {
	d := result.Difference{Expected: a.Detail.Expected, Actual: a.Detail.Actual}
	if len(a.Detail.Differences) > 0 {
		d = a.Detail.Differences[0]
	}
	d.What = what + ": " + a.Message
	return d
}

// otherDifferences checks all but the answer. A Summary names no file, since
// a case's message holds nothing of its content.
func (b *BuiltJob) otherDifferences(wanted *command.Output, a *attempt) ([]result.Difference, error) {
	const mostShown = 10
	setup, gave := b.job.Setup, a.gave
	var found []result.Difference
	if setup.Checks(command.Exit) && gave.Exit != wanted.Exit {
		summary := fmt.Sprintf("exit status %d is not the expected one", gave.Exit)
		if named := b.job.Program.Source.Language.NameError(a.outcome.Stderr); named != "" && gave.Exit != 0 {
			summary += "; " + named
		}
		found = append(found, result.Difference{
			What:     "exit status",
			Summary:  summary,
			Expected: strconv.Itoa(wanted.Exit),
			Actual:   strconv.Itoa(gave.Exit),
		})
	}
	compareOne := func(what, vaguely string, want, got []byte) error {
		d, err := b.compareData(want, got)
		if d != nil {
			found = append(found, result.Difference{
				What:     what + ": " + d.Message,
				Summary:  vaguely + ": " + d.Message,
				Expected: d.Expected,
				Actual:   d.Actual,
			})
		}
		return err
	}
	if setup.Checks(command.Stderr) {
		if err := compareOne("standard error", "standard error", wanted.Stderr, gave.Stderr); err != nil {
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
			found = append(found, result.Difference{What: f.Name + ": there is no such file", Summary: "a file is missing"})
		case f.Tidied != nil && b.isSameData(f.Tidied, data):
		default:
			if err := compareOne(f.Name, "a file", f.Data, data); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

func (b *BuiltJob) isSameData(want, got []byte) bool {
	difference, err := b.compareData(want, got)
	return difference == nil && err == nil
}

// compareData compares text by the problem's rules, and anything else byte for byte.
func (b *BuiltJob) compareData(want, got []byte) (*compare.Difference, error) {
	if !command.IsText(want) {
		return compare.Bytes(want, got), nil
	}
	rules := b.job.Check.Rules
	// Only a .out file is a regular expression.
	if rules.Mode == compare.Regex {
		rules.Mode = compare.Tokens
	}
	return compare.Streams(bytes.NewReader(want), bytes.NewReader(got), rules)
}
