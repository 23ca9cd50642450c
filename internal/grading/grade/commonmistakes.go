package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/explain"
	"gavel/internal/grading/ruling"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// withoutCommonMistakes leaves out the questions whose answer is known to be wrong, and has a note for each such mistake.
// A run that fails explains nothing, and so leaves its question to a person.
func (k keyCheck) withoutCommonMistakes(ctx context.Context, questions []ruling.Question) (open []ruling.Question, notes []string) {
	if len(questions) == 0 {
		return nil, nil
	}
	known := k.knownWrongAnswers(ctx, questions)
	var mistakes []string
	explained := map[string][]ruling.Question{}
	for _, q := range questions {
		mistake := known[wrongAnswer{Case: q.Case.Name, Hash: q.Case.AnswerHash, Message: q.Case.Message.English}]
		if mistake == "" && (q.IsOverflow() || k.overflows(ctx, q)) {
			mistake = "an overflow"
		}
		// A sample that nobody passes may be wrong, whatever the class says instead.
		if mistake == "" || q.Case.Public && q.Passing == 0 {
			open = append(open, q)
			continue
		}
		if explained[mistake] == nil {
			mistakes = append(mistakes, mistake)
		}
		explained[mistake] = append(explained[mistake], q)
	}
	for _, mistake := range mistakes {
		q := explained[mistake][0]
		notes = append(notes, fmt.Sprintf("%s: a common mistake on case %s, which %s explains: %s",
			k.problem.ID, q.Case.Name, mistake, text.List(q.Students)))
	}
	return open, notes
}

// A wrongAnswer tells one output for a case from the others.
type wrongAnswer struct{ Case, Hash, Message string }

// knownWrongAnswers runs the staff's wrong solutions on the cases in question, and names the one that gives each answer.
func (k keyCheck) knownWrongAnswers(ctx context.Context, questions []ruling.Question) map[wrongAnswer]string {
	isInQuestion := func(c engine.Case) bool {
		return slices.ContainsFunc(questions, func(q ruling.Question) bool { return q.Case.Name == c.Name })
	}
	solutions, _ := k.problem.Programs().Solutions()
	known := map[wrongAnswer]string{}
	for _, solution := range solutions {
		if !slices.Contains(solution.Verdicts, result.WrongAnswer) {
			continue
		}
		source, err := k.problem.Programs().Load(solution.Path)
		if err != nil {
			continue
		}
		job := k.problem.plan.Job(solution.Name, source)
		for _, c := range pick.Filter(job.Cases, isInQuestion) {
			answer, err := recall(ctx, k.found, []any{"wrong answer", job, c}, func() (wrongAnswer, error) {
				return k.answerTo(ctx, job, c)
			})
			if err == nil && answer.Hash != "" {
				known[answer] = solution.Name
			}
		}
	}
	return known
}

func (k keyCheck) answerTo(ctx context.Context, job engine.Job, c engine.Case) (wrongAnswer, error) {
	store := k.problem.plan.Store
	trial, err := k.try(ctx, job, store.Source(c.Input), store.Source(c.Output))
	if trial.Verdict == result.JudgeError {
		err = errors.New(trial.Message.English)
	}
	return wrongAnswer{Case: c.Name, Hash: trial.AnswerHash, Message: trial.Message.English}, err
}

// overflows reports whether a sanitizer finds an overflow in each of some programs that agree.
func (k keyCheck) overflows(ctx context.Context, q ruling.Question) bool {
	c, _ := k.problem.plan.Case(q.Case.Name)
	for _, r := range q.Agreeing[:min(len(q.Agreeing), witnesses)] {
		job, err := k.jobOf(k.problem, k.students, r)
		if err != nil || !explain.Overflows(ctx, k.engine, k.problem.plan.Store, job, c) {
			return false
		}
	}
	return len(q.Agreeing) > 0
}
