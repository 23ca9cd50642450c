// Package judge lets a Go program do what `gavel run` does: open a course, judge
// a submission, and read the result.
//
// The sandbox starts the calling program again as its helper. Importing this
// package is all the set-up that this needs.
package judge

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/course"
	"gavel/internal/grading/grade"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Course is a folder of problems.
type Course struct{ course *course.Course }

// Open reads the course whose root is dir.
func Open(dir string) (*Course, error) {
	c, err := course.OpenDir(dir)
	if err != nil {
		return nil, err
	}
	return &Course{c}, nil
}

// Options change how a submission is judged. The zero value judges every case
// in the strongest sandbox that works.
type Options struct {
	// Language is a language's id. By default the file's name tells.
	Language    string
	SamplesOnly bool
	// Trusted runs the submission with no sandbox.
	Trusted bool
}

// Verdict is "AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE" or, for a case that did not run, "SKIP".
type Verdict string

// Result is the judgement of a submission.
type Result struct {
	Verdict Verdict
	Message string
	// Score is nil for JE, and when the cases that ran do not settle it.
	Score    *float64
	MaxScore float64
	Cases    []Case
	// Warnings say that the cases may be stale, and how to mend that.
	Warnings []string
}

// Case is the judgement of one test case.
type Case struct {
	Name    string
	Verdict Verdict
	Message string
	// CPU and MemoryBytes are 0 if the program did not run.
	CPU         time.Duration
	MemoryBytes int64
}

// Judge judges the file, folder or archive at a path. A rejection is a Result, and so is
// a JE. An error says that the call or the course is wrong, that cases have yet
// to be generated, that no sandbox can start, or that ctx ended.
func (c *Course) Judge(ctx context.Context, problem, submission string, options Options) (*Result, error) {
	p, err := c.course.Problem(problem)
	if err != nil {
		return nil, err
	}
	var chosen *lang.Language
	if options.Language != "" {
		if chosen, err = c.course.Languages.Lookup(options.Language); err != nil {
			return nil, err
		}
	}
	plan, err := plan.New(p, plan.Selection{SamplesOnly: options.SamplesOnly})
	if err != nil {
		return nil, err
	}
	source, err := grade.ReadSubmission(ctx, p, submission, chosen)
	job, err := plan.Loaded(submission, source, err)
	if err != nil {
		return nil, err
	}
	level := sandbox.Auto
	if options.Trusted {
		level = sandbox.None
	}
	e, err := engine.Open(ctx, engine.Options{
		Sandbox: level,
		Reuse:   engine.ReuseBuilds,
		Secret:  c.course.Secrets(),
		Private: []string{submission, filepath.Dir(submission)},
	})
	if err != nil {
		return nil, err
	}
	results, err := e.JudgeAll(ctx, plan.Store, []engine.Job{job}, nil)
	if err = errors.Join(err, e.Close()); err != nil {
		return nil, err
	}
	judged := export(results[0])
	if warning := casebuild.StaleWarning(p, plan.Cases()); warning != "" {
		judged.Warnings = append(judged.Warnings, warning)
	}
	return judged, nil
}

func export(r result.Result) *Result {
	out := &Result{Verdict: Verdict(r.Verdict), Message: r.Message.English, Score: (*float64)(r.Score), MaxScore: float64(r.MaxScore)}
	for _, c := range r.Cases {
		exported := Case{Name: c.Name, Verdict: Verdict(c.Verdict), Message: c.Message.English}
		if c.CPU != nil {
			exported.CPU, exported.MemoryBytes = c.CPU.Duration(), int64(c.Memory.Bytes())
		}
		out.Cases = append(out.Cases, exported)
	}
	return out
}
