package grade

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/judging/cluster"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// judged is a class's verdicts.
type judged struct {
	// results holds each student's results together, one for each problem.
	results   []result.Graded
	attention []result.Attention
	warnings  []string
}

// judge gives each student a result for each problem.
func judge(ctx context.Context, s setup, students intake.Students) (judged, error) {
	out := judged{results: blankResults(s, students)}
	s.options.Progress(len(out.results), 0)

	// Sources are read as there is room to judge them, so that a large class needs little memory.
	var loadErr error
	// Each task has a place of its own, since they end in any order.
	attention := make([][]result.Attention, len(out.results))
	tasked := 0
	tasks := func(yield func(engine.Task) bool) {
		for p, graded := range byProblem(s.problems, out.results) {
			if graded.SourceHash == "" {
				s.options.Progress(0, 1)
				continue
			}
			var source lang.Source
			source, loadErr = s.folder.loadWork(p.page, students.Work(graded.Student, p.ID))
			if loadErr != nil {
				return
			}
			tasked++
			if !yield(newTask(s, p, graded, source, &attention[tasked-1])) {
				return
			}
		}
	}
	warnings, err := runTasks(ctx, s, tasks)
	out.warnings = warnings
	out.attention = slices.Concat(attention...)
	return out, cmp.Or(loadErr, err)
}

// byProblem goes through a class's results one problem at a time.
func byProblem(problems []*problem, results []result.Graded) iter.Seq2[*problem, *result.Graded] {
	return func(yield func(*problem, *result.Graded) bool) {
		for column, p := range problems {
			for i := column; i < len(results); i += len(problems) {
				if !yield(p, &results[i]) {
					return
				}
			}
		}
	}
}

// blankResults are the results before any judging. Those with a SourceHash are still to be judged.
func blankResults(s setup, students intake.Students) (results []result.Graded) {
	for _, id := range students.IDs() {
		for _, p := range s.problems {
			graded := blankResult(p, students.Work(id, p.ID))
			graded.Student = id
			graded.Name = students[id].Name
			graded.Files = students[id].FilesFor(p.ID)
			graded.Sandbox = string(s.engine.Level())
			results = append(results, graded)
		}
	}
	return results
}

func blankResult(p *problem, work *intake.Work) result.Graded {
	graded := result.Graded{Result: result.Result{Problem: p.ID, Verdict: result.Skipped, Cases: []result.Case{}}}
	graded.Voided = p.voids
	if work == nil {
		graded.Status = result.Missing
		graded.Message = message.New("nothing_handed_in")
		return graded
	}
	graded.Status = result.NotJudged
	graded.Message = message.Message(work.Doubt)
	graded.Submission = work.Upload
	graded.Submitted = work.Submitted
	graded.Commit = work.Commit
	graded.SourceHash = work.Hash
	graded.EncodingNote = work.EncodingNote
	if work.Hash != "" {
		graded.CasesHash = p.caseSetHash
	}
	return graded
}

// newTask is the task that fills in a result, and what a person should see of its source.
func newTask(
	s setup, p *problem, graded *result.Graded, source lang.Source, attention *[]result.Attention,
) engine.Task {
	describeText(graded, source)
	*attention = brokenConstructs(s.assignment, p, *graded, source)
	// A coordinator has the whole class waiting, so the source is read again if it is needed.
	work := &intake.Work{Upload: graded.Submission, Hash: graded.SourceHash}
	return engine.Task{
		Job:    p.plan.Job(graded.Submission, source),
		Store:  p.plan.Store,
		StopAt: s.options.StopAt,
		Done: func(r result.Result) {
			graded.Result = r
			if ruling.PassesOnlySamples(r) {
				if source, err := s.folder.loadWork(p.page, work); err == nil {
					*attention = append(*attention, hardCoded(p, *graded, source)...)
				}
			}
			s.options.Progress(0, 1)
		},
	}
}

// runTasks judges on this machine or on workers. It returns warnings about the grading's fairness.
func runTasks(ctx context.Context, s setup, tasks iter.Seq[engine.Task]) (warnings []string, err error) {
	if s.options.Student != "" {
		afresh := func(task *engine.Task) { task.Reuse = engine.ReuseBuilds }
		return nil, s.engine.JudgeEach(ctx, eachWith(tasks, afresh))
	}
	journal := s.folder.openLog(journalFile, s.engine.Reuse())
	if err := journal.Err(); err != nil {
		return nil, fault.Machine(err)
	}
	tasks = eachWith(tasks, func(task *engine.Task) { task.Journal = journal })
	if s.options.Cluster == nil {
		err = s.engine.JudgeEach(ctx, tasks)
	} else {
		home := cluster.Home{Engine: s.engine, Journal: journal, Dir: s.folder.state}
		warnings, err = cluster.Coordinate(ctx, home, *s.options.Cluster, tasks)
	}
	return warnings, cmp.Or(err, fault.Machine(journal.Err()))
}

func eachWith(tasks iter.Seq[engine.Task], change func(*engine.Task)) iter.Seq[engine.Task] {
	return func(yield func(engine.Task) bool) {
		for task := range tasks {
			change(&task)
			if !yield(task) {
				return
			}
		}
	}
}
