package cmd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/explain"
	"gavel/internal/grade"
	"gavel/internal/intake"
	"gavel/internal/report"
	"gavel/internal/result"
)

// gradeFlags take the place of the same settings in the assignment file.
type gradeFlags struct {
	grade.Options
	assignment, pattern, roster, column, owner string
	problems                                   []string
	reveal                                     result.Reveal
	explain                                    bool
	search                                     explain.Options
	workers                                    coordinatorFlags
}

func (a *app) gradeCommand() *cobra.Command {
	var f gradeFlags
	c := &cobra.Command{
		Use:   "grade SOURCE... --problem ID... --out DIR",
		Short: "Grade a class, from the LMS's download to the gradebook",
		Long: `grade reads folders and archives from Canvas, Moodle, Blackboard or Brightspace, or with
a folder or file for each student. PROBLEM=SOURCE says that all of a source is for one problem.
The same command resumes after a crash, and regrades after a change.`,
		Example: `  gavel grade submissions.zip --problem 2206 --problem 60063 --out week3
  gavel grade submissions.zip --problem 2206 --roster roster.csv --dry-run
  gavel grade --assignment week3.yaml --out week3 --student 20260001`,
		RunE: func(c *cobra.Command, args []string) error { return a.grade(c.Context(), args, f) },
	}
	flags := c.Flags()
	flags.StringSliceVar(&f.problems, "problem", nil, "a problem's `ID`; repeatable")
	flags.StringVar(&f.Out, "out", "", "the folder `DIR` for the reports")
	flags.StringVar(&f.assignment, "assignment", "", "a YAML `FILE` with the problems, the deadline and your decisions")
	flags.StringVar(&f.roster, "roster", "", "a CSV or xlsx `FILE` of students, or the LMS's gradebook")
	flags.StringVar(&f.column, "column", "", "the `TITLE` of the gradebook's column to fill in")
	flags.StringVar(&f.pattern, "pattern", "", "another LMS's names, such as '{name}({id})/{file}'")
	flags.StringVar((*string)(&f.reveal), "reveal", "", "secret cases in feedback: none, counterexample, first-failure or all")
	flags.BoolVar(&f.DryRun, "dry-run", false, "show which file counts for whom, and judge nothing")
	flags.StringVar(&f.Student, "student", "", "judge the student with this `ID` afresh, beside the stored result")
	flags.BoolVar(&f.explain, "explain", false, "explain each rejection, and group the class by its mistakes")
	flags.StringVar(&f.owner, "as", "", "take all of each source for the work of the student with this `ID`")
	flags.Func("shard", "grade share `I/N` of the class, for merge", func(s string) (err error) {
		f.Shard, err = grade.ParseShard(s)
		return err
	})
	flags.Func("stop-after", "start no case after `TIME`; the same command goes on from there", func(s string) error {
		wait, err := time.ParseDuration(s)
		f.StopAt = time.Now().Add(wait)
		return err
	})
	f.workers.add(flags)
	a.addReportFlag(flags, asGradescope)
	addSearchFlags(flags, &f.search, 0, "rejected submission")
	return c
}

func (f gradeFlags) read(c *course.Course, sources []string) (assignment *grade.Assignment, err error) {
	if assignment = new(grade.Assignment); f.assignment != "" {
		if assignment, err = grade.ReadAssignment(f.assignment, c.Limits.Manifest, c.Encoding); err != nil {
			return nil, err
		}
	}
	for _, id := range f.problems {
		assignment.Problems = append(assignment.Problems, grade.Part{ID: id})
	}
	for _, arg := range sources {
		source := intake.Source{Path: arg, Student: f.owner}
		if _, err := os.Stat(arg); err != nil && strings.Contains(arg, "=") {
			source.Problem, source.Path, _ = strings.Cut(arg, "=")
		}
		assignment.Sources = append(assignment.Sources, source)
	}
	assignment.Roster, assignment.Column = cmp.Or(f.roster, assignment.Roster), cmp.Or(f.column, assignment.Column)
	assignment.Reveal = cmp.Or(f.reveal, assignment.Reveal)
	if f.pattern != "" {
		assignment.Rules.Pattern, err = classroom.ParsePattern(f.pattern)
	}
	if f.Out == "" && !f.DryRun {
		err = errors.New("say where the reports go, like --out week3")
	}
	return assignment, cmp.Or(err, checkChoice("reveal", cmp.Or(assignment.Reveal, result.RevealNone), result.Reveals()...))
}

func (a *app) grade(ctx context.Context, sources []string, f gradeFlags) error {
	c, err := a.openCourse(orFail, reportFormats...)
	if err != nil {
		return err
	}
	assignment, err := f.read(c, sources)
	if err != nil {
		return err
	}
	if f.DryRun && (len(a.reports) > 0 || a.format != asTable && a.format != asJSON) {
		return errors.New("--dry-run judges nothing, so it has only --format table and json")
	}
	if f.Student != "" && (f.workers.wanted() || f.Shard != grade.Shard{}) {
		return errors.New("--student judges on this machine; drop --shard, --listen and --cluster")
	}
	if !f.StopAt.IsZero() && (f.owner == "" || f.workers.wanted()) {
		return errors.New("--stop-after is for one student on this machine; use it with --as, and without workers")
	}
	if err := f.workers.check(); err != nil {
		return err
	}
	if f.explain {
		f.Explain = &f.search
	}
	var g *result.Grading
	err = withEngine(ctx, a.engineOptions(c, append(assignment.Paths(), f.workers.credentialFile)...), func(e *engine.Engine) error {
		return withDisplay("Grading", func(d display) (err error) {
			if f.Progress = d.progress; f.workers.wanted() {
				f.Cluster, err = f.workers.options(d)
			}
			if err == nil {
				g, err = grade.Grade(ctx, e, c, assignment, f.Options)
			}
			return err
		})
	})
	switch {
	case err != nil:
		return err
	case f.DryRun && a.format == asJSON:
		return a.print(func(w io.Writer) error { return report.MatchesJSON(w, g) })
	case f.DryRun:
		return printReport(func(t *report.Terminal) { t.Grading(g) })
	case f.Student != "":
		return a.emitGrading(g, (*report.Terminal).Appeal)
	}
	return a.emitGrading(g, (*report.Terminal).Grading)
}

func (a *app) emitGrading(g *result.Grading, show func(*report.Terminal, *result.Grading)) error {
	err := a.emit(output{
		table: func(t *report.Terminal) { show(t, g) },
		others: map[format]content.Source{
			asJSON:       func(w io.Writer) error { return report.ClassJSON(w, g.Class) },
			asGradescope: func(w io.Writer) error { return report.Gradescope(w, g) },
		},
		digest: report.DigestClass(g.Class),
	})
	return cmp.Or(err, outcome(slices.ContainsFunc(g.Class.Results, func(r result.Graded) bool { return r.HasJudgeError() }), false))
}
