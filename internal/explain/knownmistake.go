package explain

import (
	"context"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

const (
	// A suspect must give a wrong solution's answer on leastCovered of the inputs that this fails, and on leastAlike of those
	// that either fails. Two programs with one mistake still differ, as when they try moves in another order.
	leastCovered = 0.7
	leastAlike   = 0.5
	// A wrong solution is tried on up to witnessInputs small inputs, until it has failed mostWitnesses.
	witnessInputs    = 3000
	mostWitnesses    = 6
	witnessAllowance = 12 * time.Second
)

// A knownMistake is one of the staff's wrong solutions, by its hint and its answers.
type knownMistake struct {
	hint string
	// survey has every input that it is known to fail.
	survey
}

// knownMistakes has the hint of the wrong solution that answers most like the suspect, if any does closely.
func (s *Suspect) knownMistakes(ctx context.Context, f *Failure, surveyed survey) (causes []result.Cause, err error) {
	shown := wrongAnswerOf(f.Trial)
	failed := surveyed.failed()
	first := survey{probes: []*Probe{f.Probe}, answers: []wrongAnswer{shown}}
	for _, p := range failed[:min(len(failed), mostWitnesses)] {
		answer, _ := surveyed.answerTo(p)
		first.probes, first.answers = append(first.probes, p), append(first.answers, answer)
	}
	mistakes, err := s.oracle.mistakesLike(ctx, first)
	best := leastAlike
	for _, m := range mistakes {
		own, err := s.survey(ctx, sorted(slices.Concat([]*Probe{f.Probe}, smallOnes(m.failed()), failed)))
		if err != nil {
			return nil, err
		}
		var alike, theirs, either float64
		for i, p := range own.probes {
			if answer, hasRun := m.answerTo(p); hasRun {
				alike += oneIf(answer != "" && answer == own.answers[i])
				theirs += oneIf(answer != "")
				either += oneIf(answer != "" || own.answers[i] != "")
			}
		}
		// One input alone is evidence only if the answer is not a usual one, such as NO.
		isTelling := alike > 1 || f.Trial.Verdict == result.WrongAnswer && !s.oracle.isUsualAnswer(ctx, shown, surveyed.probes)
		if alike/either > best && alike/theirs >= leastCovered && isTelling {
			best, causes = alike/either, []result.Cause{{Kind: result.CauseKnownMistake, Text: message.Text(message.Plain(m.hint))}}
		}
	}
	return causes, err
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (o *Oracle) isUsualAnswer(ctx context.Context, given wrongAnswer, probes []*Probe) bool {
	return slices.ContainsFunc(probes, func(p *Probe) bool {
		a, _ := o.quickAnswerTo(ctx, p)
		return a != nil && given == wrongAnswer("WA "+strings.Join(strings.Fields(string(a.expected)), " "))
	})
}

// mistakesLike lists the known mistakes that are worth comparing with a program that gives some wrong answers.
func (o *Oracle) mistakesLike(ctx context.Context, given survey) (like []knownMistake, err error) {
	if len(o.Problem.Hints) == 0 {
		return o.mistakes, nil
	}
	solutions, err := o.Problem.Programs().Solutions()
	if err != nil {
		return nil, err
	}
	for _, solution := range solutions {
		if solution.Hint == "" {
			continue
		}
		// A hint is not worth an explanation, and verify reports a solution that does not build.
		wrong, err := o.solutionAsSuspect(ctx, solution)
		if err != nil {
			continue
		}
		theirs, err := wrong.survey(ctx, given.probes)
		isAlike := func(p *Probe) bool {
			a, _ := theirs.answerTo(p)
			b, _ := given.answerTo(p)
			return a == b
		}
		if err != nil || !slices.ContainsFunc(given.probes, isAlike) {
			continue
		}
		surveyed, err := o.surveys.Get(content.Key(solution.Name), func() (survey, error) { return wrong.surveyWithWitnesses(ctx) })
		if err != nil {
			return nil, err
		}
		both := survey{probes: slices.Concat(surveyed.probes, theirs.probes), answers: slices.Concat(surveyed.answers, theirs.answers)}
		like = append(like, knownMistake{hint: solution.Hint, survey: both})
	}
	return like, ctx.Err()
}

func (o *Oracle) solutionAsSuspect(ctx context.Context, solution course.Solution) (*Suspect, error) {
	return o.solutions.Get(content.Key(solution.Name), func() (*Suspect, error) {
		source, err := o.Problem.Programs().Load(solution.Path)
		if err != nil {
			return nil, err
		}
		return o.Suspect(ctx, o.Plan.Job(solution.Name, source), result.Result{Verdict: result.Accepted})
	})
}

// surveyWithWitnesses is the usual survey, with more inputs that the suspect fails if those are rare.
func (s *Suspect) surveyWithWitnesses(ctx context.Context) (survey, error) {
	pool, err := s.oracle.smallInputs(ctx, witnessInputs)
	if err != nil {
		return survey{}, err
	}
	witnesses, err := s.witnesses(ctx, pool, mostWitnesses, witnessAllowance)
	if err != nil {
		return survey{}, err
	}
	return s.survey(ctx, slices.Concat(witnesses, pool[:min(len(pool), surveyInputs)]))
}

// witnesses are the first few inputs of a pool that the suspect seems to fail.
func (s *Suspect) witnesses(ctx context.Context, pool []*Probe, most int, allowance time.Duration) (found []*Probe, err error) {
	defer s.allow(allowance)()
	for len(found) < most {
		f, err := s.firstFailure(ctx, pool)
		if f == nil {
			if hasRunOut(err) {
				err = ctx.Err()
			}
			return found, err
		}
		found, pool = append(found, f.Probe), pool[slices.Index(pool, f.Probe)+1:]
	}
	return found, nil
}
