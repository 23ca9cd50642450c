package grade

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/text"
	"gavel/internal/explain"
	"gavel/internal/grading/intake"
	"gavel/internal/report/result"
)

// markFragile warns the staff of each of a problem's programs whose verdict rests on how it was built.
func markFragile(ctx context.Context, s setup, p *problem, found findings, students intake.Students, class *result.Class) error {
	var programs []*result.Graded
	authors := map[string][]string{}
	for i := range class.Results {
		r := &class.Results[i]
		if r.Problem != p.ID || r.Status != result.Judged || r.Verdict == result.CompileError || r.SourceHash == "" {
			continue
		}
		if authors[r.SourceHash] == nil {
			programs = append(programs, r)
		}
		authors[r.SourceHash] = append(authors[r.SourceHash], r.Student)
	}
	marks := make([]string, len(programs))
	var examining errgroup.Group
	examining.SetLimit(s.engine.Jobs())
	for i, r := range programs {
		examining.Go(func() error {
			job, err := s.jobOf(p, students, r)
			if err != nil {
				return err
			}
			marks[i], err = recall(ctx, found, []any{"fragility", judgedAs(job, r.Result)}, func() (string, error) {
				return explain.Fragility(ctx, s.engine, p.plan.Store, job, r.Result)
			})
			return err
		})
	}
	err := examining.Wait()
	for i, mark := range marks {
		if mark != "" {
			who := text.List(authors[programs[i].SourceHash])
			class.Warnings = append(class.Warnings, fmt.Sprintf("%s: the program of %s %s", p.ID, who, mark))
		}
	}
	return err
}
