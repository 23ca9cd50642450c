package grade

import (
	"fmt"
	"path/filepath"
	"slices"

	"gavel/internal/language"
	"gavel/internal/report"
	"gavel/internal/result"
	"gavel/internal/text"
)

// An earlierResult is the part of an earlier results.json that a regrade compares with.
type earlierResult struct {
	Student, Problem string
	Verdict          result.Verdict
	Status           result.Status
	Score            *result.Points
	MaxScore         result.Points  `json:"max_score"`
	FinalScore       *result.Points `json:"final_score"`
	SourceHash       string         `json:"source_sha256"`
	Cases            []result.Case  `json:"cases"`
}

// readEarlier keeps the cases of one student only.
func (f *folder) readEarlier(student string) (map[[2]string]earlierResult, error) {
	earlier := map[[2]string]earlierResult{}
	err := eachResult(filepath.Join(f.out, resultsFile), func(r earlierResult) {
		if r.Student != student {
			r.Cases = nil
		}
		earlier[[2]string{r.Student, r.Problem}] = r
	})
	return earlier, err
}

func rulingFor(rulings []ruling, student, problem string) *ruling {
	for _, r := range slices.Backward(rulings) {
		if r.student == student && r.problem == problem {
			return &r
		}
	}
	return nil
}

func (g *grading) findForbidden(id, problem string, source language.Source) {
	if rulingFor(slices.Concat(g.allowed, g.overrides), id, problem) != nil {
		return
	}
	if uses := source.Uses(g.forbidden); len(uses) > 0 {
		g.attend(id, g.students[id].Work[problem].Upload, "it uses what is forbidden, and is scored as usual until you override or allow it: "+text.List(uses),
			"allowed", settleLine("student", id, "problem", problem, "reason", reasonWord))
	}
}

// score scales each result to its problem's points, and works out its final score.
func (g *grading) score() error {
	for i := range g.class.Results {
		r, p := &g.class.Results[i], g.parts[i%len(g.parts)]
		r.Rescale(p.points)
		if r.Score != nil {
			share, why, err := g.late.share(r.Student, g.students[r.Student].Work[r.Problem])
			if err != nil {
				return err
			}
			r.Penalty, r.Remark = (*r.Score * result.Points(share)).Rounded(), why
			r.FinalScore = new((*r.Score - r.Penalty).Rounded())
		}
		if override := rulingFor(g.overrides, r.Student, r.Problem); override != nil {
			r.FinalScore, r.Remark, r.Overridden = &override.score, "set by the staff: "+override.reason, true
			g.class.Attention = slices.DeleteFunc(g.class.Attention, func(a result.Attention) bool {
				return a.Student == r.Student && a.Key == "overrides" && a.File == r.Submission
			})
		} else if r.Verdict == result.JudgeError {
			g.attend(r.Student, r.Submission, fmt.Sprintf("%s could not be judged: %s", r.Problem, r.Message),
				"overrides", settleLine("student", r.Student, "problem", r.Problem, "score", "SCORE", "reason", reasonWord))
		}
	}
	return nil
}

// compare lists the scores that differ from earlier ones, or all of them, and keeps those that may not fall.
func (f *folder) compare(earlier map[[2]string]earlierResult, all bool) {
	for i := range f.class.Results {
		r := &f.class.Results[i]
		old, regraded := earlier[[2]string{r.Student, r.Problem}]
		unchanged := old.FinalScore != nil && old.SourceHash == r.SourceHash && old.MaxScore == r.MaxScore
		if f.keepScores && unchanged && !r.Overridden && (r.FinalScore == nil || *r.FinalScore < *old.FinalScore) {
			r.FinalScore, r.Remark = old.FinalScore, "kept, since a regrade may not lower it"
		}
		if changed := (old.FinalScore == nil) != (r.FinalScore == nil) || r.FinalScore != nil && *old.FinalScore != *r.FinalScore; all || regraded && changed {
			before := &result.Graded{Result: result.Result{Status: old.Status, Verdict: old.Verdict, MaxScore: old.MaxScore, Cases: old.Cases}, FinalScore: old.FinalScore}
			f.outcome.Changes = append(f.outcome.Changes, report.Change{Before: before, After: r})
		}
	}
}
