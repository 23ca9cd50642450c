package explain

import (
	"context"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// No tool reports a mistake of logic. Its causes come from a survey: the suspect's answers on many small inputs.

const (
	surveyInputs = 500
	// surveyAllowance is the time that a survey's runs may use together.
	surveyAllowance = 3 * time.Second
)

// A wrongAnswer tells one way to fail an input from another. It is "" for a pass.
type wrongAnswer string

func wrongAnswerOf(trial engine.Trial) wrongAnswer {
	switch {
	case trial.Verdict == result.WrongAnswer:
		return wrongAnswer("WA " + text.Clip(strings.Join(strings.Fields(trial.Answer), " "), 200))
	case trial.Verdict.Rejects():
		return wrongAnswer(trial.Verdict)
	}
	return ""
}

// A survey has the inputs that a suspect ran on, each with its wrong answer if it had one.
type survey struct {
	probes  []*Probe
	answers []wrongAnswer
}

// survey runs the suspect on as many of some probes as its allowance lets it.
func (s *Suspect) survey(ctx context.Context, probes []*Probe) (found survey, err error) {
	defer s.allow(surveyAllowance)()
	if _, err := s.runUntil(ctx, probes, func(*Probe, result.Verdict) bool { return false }); err != nil && !hasRunOut(err) {
		return found, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range probes {
		if verdict := s.verdicts[p.key()]; verdict != "" && verdict != result.Skipped {
			found.probes, found.answers = append(found.probes, p), append(found.answers, s.answers[p.key()])
		}
	}
	return found, nil
}

// smallInputs lists the first distinct inputs of the batches.
func (o *Oracle) smallInputs(ctx context.Context, most int) (probes []*Probe, err error) {
	if o.practice != nil {
		return smallOnes(o.practice), nil
	}
	// A generator takes far longer than a draw, and its inputs are seldom tiny.
	if o.Problem.Shape == nil {
		most = min(most, surveyInputs/2)
	}
	isListed := map[*Probe]bool{}
	for n, stale := 0, 0; len(probes) < most && stale < staleSweeps*batchesPerSweep; n++ {
		batch, err := o.batch(ctx, n)
		if err != nil {
			return nil, err
		}
		stale++
		for _, p := range smallOnes(batch) {
			// The oracle has one probe for each small input.
			if p = o.newProbe(p.Input, p.Size); !isListed[p] {
				isListed[p], stale, probes = true, 0, append(probes, p)
			}
		}
	}
	return probes[:min(most, len(probes))], nil
}

func isOfLogic(c result.Cause) bool {
	return c.Kind == result.CauseKnownMistake || c.Kind == result.CauseCondition || c.Kind == result.CauseSuspectLine
}

// findLogicCauses adds the staff's hint if one fits. Where nothing else is known, it looks for a condition and a line.
func (s *Suspect) findLogicCauses(ctx context.Context, e *result.Explanation, f *Failure) error {
	isUnexplained := len(e.Causes) == 0
	if s.unsteady || overLimit(f.Trial.Verdict) || !isUnexplained && len(s.oracle.Problem.Hints)+len(s.oracle.mistakes) == 0 {
		return nil
	}
	s.oracle.Status("Comparing the inputs that it passes with those that it fails")
	probes, err := s.oracle.smallInputs(ctx, surveyInputs)
	if err != nil {
		return err
	}
	// The work of this is no part of the search.
	defer func(tried result.Tried) { s.tried = tried }(s.tried)
	surveyed, err := s.survey(ctx, probes)
	if err != nil {
		return err
	}
	hints, err := s.knownMistakes(ctx, f, surveyed)
	e.AddCauses(hints...)
	if err != nil || hints != nil || !isUnexplained {
		return err
	}
	e.AddCauses(s.condition(ctx, f, surveyed)...)
	s.oracle.Status("Trying small changes to it")
	e.AddCauses(s.suspectLine(ctx, f, surveyed)...)
	return ctx.Err()
}

// failed lists the inputs of a survey that were failed.
func (v survey) failed() (probes []*Probe) {
	for i, p := range v.probes {
		if v.answers[i] != "" {
			probes = append(probes, p)
		}
	}
	return probes
}

func (v survey) answerTo(p *Probe) (answer wrongAnswer, hasRun bool) {
	if i := slices.IndexFunc(v.probes, func(other *Probe) bool { return other.Compare(p) == 0 }); i >= 0 {
		return v.answers[i], true
	}
	return "", false
}
