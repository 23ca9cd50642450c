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
	// leastAgreement is the share of the inputs that a suspect or a wrong solution fails, on which they must answer alike.
	leastAgreement = 0.75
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
	mistakes, err := s.oracle.mistakesLike(ctx, f.Probe, shown)
	best := leastAgreement
	for _, m := range mistakes {
		own, err := s.survey(ctx, sorted(append(smallOnes(m.failed()), surveyed.failed()...)))
		if err != nil {
			return nil, err
		}
		alike, differing := 1, 0
		for i, p := range own.probes {
			switch theirs, hasRun := m.answerTo(p); {
			case !hasRun || p == f.Probe:
			case theirs == own.answers[i]:
				alike++
			default:
				differing++
			}
		}
		// One input alone is evidence only if the answer is not a usual one, such as NO.
		isTelling := alike > 1 || f.Trial.Verdict == result.WrongAnswer && !s.oracle.isUsualAnswer(ctx, shown, surveyed.probes)
		if share := float64(alike) / float64(alike+differing); share >= best && isTelling {
			best, causes = share, []result.Cause{{Kind: result.CauseKnownMistake, Text: message.Text(message.Plain(m.hint))}}
		}
	}
	return causes, err
}

func (o *Oracle) isUsualAnswer(ctx context.Context, given wrongAnswer, probes []*Probe) bool {
	return slices.ContainsFunc(probes, func(p *Probe) bool {
		a, _ := o.quickAnswerTo(ctx, p)
		return a != nil && given == wrongAnswer("WA "+strings.Join(strings.Fields(string(a.expected)), " "))
	})
}

// mistakesLike lists the known mistakes that give some wrong answer to an input.
func (o *Oracle) mistakesLike(ctx context.Context, p *Probe, given wrongAnswer) (like []knownMistake, err error) {
	for _, m := range o.mistakes {
		if answer, _ := m.answerTo(p); answer == given {
			like = append(like, m)
		}
	}
	if len(o.Problem.Hints) == 0 {
		return like, nil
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
		if trial, err := wrong.run(ctx, wrong.built, p); err != nil || wrongAnswerOf(trial) != given {
			continue
		}
		surveyed, err := o.surveys.Get(content.Key(solution.Name), func() (survey, error) { return wrong.surveyWithWitnesses(ctx) })
		if err != nil {
			return nil, err
		}
		like = append(like, knownMistake{hint: solution.Hint, survey: surveyed})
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
