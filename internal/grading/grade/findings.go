package grade

import (
	"context"
	"sync"

	"gavel/internal/base/content"
	"gavel/internal/base/version"
	"gavel/internal/explain"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// findings keeps what searches have found out about one problem, so that a regrade repeats none of them.
type findings struct {
	log   func() *cache.Log
	basis func() content.Digest
}

func (s setup) findingsOn(p *problem) findings {
	return findings{
		log:   sync.OnceValue(func() *cache.Log { return s.folder.openLog(findingsFile, s.engine.Reuse()) }),
		basis: sync.OnceValue(func() content.Digest { return content.Key(version.Exact(), s.engine.Level(), explain.Basis(p.Problem)) }),
	}
}

// recall gives the stored finding about some subjects, or else searches for it. An error is not stored.
func recall[T any](ctx context.Context, f findings, about []any, search func() (T, error)) (found T, err error) {
	key := content.Key(f.basis(), about)
	if f.log().Get(key, &found) {
		return found, nil
	}
	if found, err = search(); err == nil && ctx.Err() == nil {
		f.log().Put(key, found)
	}
	return found, err
}

// jobOf is the job that gave a result.
func (s setup) jobOf(p *problem, students intake.Students, r *result.Graded) (engine.Job, error) {
	source, err := s.folder.loadWork(p.page, students.Work(r.Student, r.Problem))
	return p.plan.Job(r.Submission, source), err
}

// judgedAs names a program with its verdicts, but not with its times, which differ from run to run.
func judgedAs(job engine.Job, r result.Result) content.Digest {
	verdicts := []result.Verdict{r.Verdict}
	for _, c := range r.Cases {
		verdicts = append(verdicts, c.Verdict)
	}
	job.Submission = ""
	return content.Key(job, r.Toolchain, verdicts)
}
