package explain

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/judging/crash"
	"gavel/internal/report/result"
)

// mostTests is how many tests of one input are run alone.
const mostTests = 8

// leftoverState finds an input of several tests, each of which the suspect passes alone.
func (s *Suspect) leftoverState(ctx context.Context, f *Failure) ([]result.Cause, error) {
	if f.Trial.NearMiss != nil || overLimit(f.Trial.Verdict) && !isSmall(f.Probe) {
		return nil, nil
	}
	tests, err := s.separateTests(ctx, f.Probe)
	if tests == nil {
		return nil, err
	}
	var answers []string
	for _, test := range tests {
		trial, err := s.run(ctx, s.built, test)
		if err != nil || trial.Verdict != result.Accepted {
			return nil, err
		}
		answers = append(answers, withoutBlanks(trial.Answer))
	}
	together := withoutBlanks(f.Trial.Answer)
	startsRight := strings.HasPrefix(together, answers[0])
	// A program that stops early, or numbers every test 1, gives the same answers as it does alone.
	answersAlike := f.Trial.Verdict == result.WrongAnswer && strings.Contains(strings.Join(answers, ""), together)
	if !startsRight || answersAlike || s.unsteady {
		return nil, nil
	}
	return []result.Cause{causeAt(crash.Place{}, result.CauseLeftover, message.New("leftover_state"))}, nil
}

func withoutBlanks(s string) string { return strings.Join(strings.Fields(s), "") }

// separateTests splits an input into its tests. It is nil unless the reference solver shows that they are independent.
func (s *Suspect) separateTests(ctx context.Context, p *Probe) ([]*Probe, error) {
	o := s.oracle
	tests, areTests := o.rounds(p)
	if independent, err := o.areIndependent(ctx, p, tests); !independent {
		return nil, err
	}
	if areTests {
		return tests, nil
	}
	// Two numbers that are to be sorted look independent too, if they happen to be in order. So the cases must agree.
	agreeing := 0
	for _, c := range s.cases[:min(len(s.cases), mostTests)] {
		stored, err := o.stored(c.Name)
		if err != nil {
			return nil, err
		}
		rounds, _ := o.rounds(stored)
		if rounds == nil {
			continue
		}
		if independent, err := o.areIndependent(ctx, stored, rounds); !independent {
			return nil, err
		}
		agreeing++
	}
	if agreeing == 0 {
		return nil, nil
	}
	return tests, nil
}

// rounds makes an input of each round of a probe, which may be nil, if it has several and not too many.
func (o *Oracle) rounds(p *Probe) (rounds []*Probe, areTests bool) {
	description := o.Problem.Shape
	if p == nil || description == nil || isPacked(p.Input) || !o.Problem.Traits.Records || !o.Problem.Traits.TakesArguments {
		return nil, false
	}
	values, err := description.Read(p.Input, nil)
	if err != nil {
		return nil, false
	}
	alone, areTests := description.Rounds(values)
	if len(alone) < 2 || len(alone) > mostTests {
		return nil, false
	}
	for _, input := range alone {
		rounds = append(rounds, o.probeOf(input))
	}
	return rounds, areTests
}

// areIndependent reports whether the answer to an input is those to its rounds in turn, but for their numbers.
func (o *Oracle) areIndependent(ctx context.Context, whole *Probe, rounds []*Probe) (bool, error) {
	if rounds == nil {
		return false, nil
	}
	expected, err := o.Expected(ctx, whole)
	rest := strings.Fields(string(expected))
	for i, round := range rounds {
		if err != nil {
			return false, err
		}
		expected, err = o.Expected(ctx, round)
		alone := strings.Fields(string(expected))
		isSame := func(a, b string) bool {
			return a == b || strings.Replace(a, "1", strconv.Itoa(i+1), 1) == b && len(alone) > 1
		}
		if len(alone) == 0 || len(alone) > len(rest) || !slices.EqualFunc(alone, rest[:len(alone)], isSame) {
			return false, err
		}
		rest = rest[len(alone):]
	}
	return len(rest) == 0, err
}
