package grade

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"

	"gavel/internal/cluster"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/result"
)

// judge gives each student a result for each problem.
func (g *grading) judge(ctx context.Context) (err error) {
	ids := g.ids()
	g.class.Results = make([]result.Graded, len(ids)*len(g.parts))
	var record cluster.Journal
	if g.Student == "" {
		j, openErr := openJournal(filepath.Join(g.state, journalFile))
		if openErr != nil {
			return fault.Machine(openErr)
		}
		defer func() { err = cmp.Or(err, fault.Machine(j.Close())) }()
		if record = j; g.Afresh {
			clear(j.places)
		}
	}
	g.Progress(len(g.class.Results), 0)
	var failure error
	tasks := g.tasks(ids, record, &failure)
	if g.Cluster == nil {
		err = g.engine.JudgeEach(ctx, tasks)
	} else {
		g.class.Warnings, err = cluster.Coordinate(ctx, cluster.Home{Engine: g.engine, Journal: record, Dir: g.state, Afresh: g.Afresh}, *g.Cluster, tasks)
	}
	return cmp.Or(failure, err)
}

// tasks reads sources as there is room to judge them, so that a large class needs little memory.
func (g *grading) tasks(ids []string, record engine.Journal, failure *error) iter.Seq[engine.Task] {
	return func(yield func(engine.Task) bool) {
		for column, p := range g.parts {
			for row, id := range ids {
				graded := &g.class.Results[row*len(g.parts)+column]
				job, judgeable, err := g.enter(id, p, graded)
				done := func(r result.Result) {
					graded.Result = r
					g.Progress(0, 1)
				}
				if *failure = err; err != nil || judgeable && !yield(engine.Task{Job: job, Store: p.plan.Store, Journal: record, Done: done}) {
					return
				}
				if !judgeable {
					g.Progress(0, 1)
				}
			}
		}
	}
}

// enter starts a student's result for a problem, and makes its job if there is something to judge.
func (g *grading) enter(id string, p *part, graded *result.Graded) (job engine.Job, judgeable bool, err error) {
	*graded = result.Graded{Student: id, Name: g.students[id].Name, Result: result.Result{
		Problem: p.problem.ID, Sandbox: string(g.engine.Level()), Status: result.Missing, Verdict: result.Skipped, Message: "nothing was handed in", Cases: []result.Case{},
	}}
	w := g.students[id].Work[p.problem.ID]
	if w == nil {
		return job, false, nil
	}
	graded.Submission, graded.Submitted, graded.SourceHash = w.Upload, w.Submitted, w.Hash
	if w.Hash == "" {
		graded.Status, graded.Message = result.NotJudged, w.Doubt
		return job, false, nil
	}
	source, err := g.load(p.page, w)
	if err != nil {
		return job, false, err
	}
	graded.CasesHash = p.cases
	g.findForbidden(id, p.problem.ID, source)
	return p.plan.Job(w.Upload, source), true, nil
}
