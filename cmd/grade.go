package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/grade"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/engine"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

// gradeFlags take the place of the same settings in the assignment file.
type gradeFlags struct {
	grade.Options
	settings grade.Settings
	owner    string
	forget   bool
	search   explain.Options
	workers  coordinatorFlags
}

func (a *app) gradeCommand() *cobra.Command {
	var f gradeFlags
	c := &cobra.Command{
		Use:   "grade SOURCE... --problem ID... --out DIR",
		Short: "Grade a class, from the LMS's download to the gradebook",
		Long: `grade reads folders and archives from Canvas, Moodle, Blackboard or Brightspace, or with
a folder or file for each student. An assignment file's sources may also be an assignment in Canvas
or Moodle, or Git repositories, which it fetches. PROBLEM=SOURCE says that all of a source is for one problem.
The same command resumes after a crash, and regrades after a change. The --out folder
remembers the flags, so --out alone repeats its last grading.`,
		Example: `  gavel grade submissions.zip --problem 2206 --problem 60063 --out week3
  gavel grade submissions.zip --problem 2206 --roster roster.csv --dry-run
  gavel grade --out week3 --student 20260001`,
		RunE: func(c *cobra.Command, args []string) error { return a.grade(c.Context(), c.Flags(), args, f) },
	}
	flags := c.Flags()
	flags.StringSliceVar(&f.settings.Problems, "problem", nil, "a problem's `ID`; repeatable")
	flags.StringVar(&f.Out, "out", "", "the folder `DIR` for the reports")
	flags.StringVar(&f.settings.Assignment, "assignment", "", "a YAML `FILE` with the problems, the deadline and your decisions")
	flags.StringVar(&f.settings.Roster, "roster", "", "a CSV or xlsx `FILE` of students, or the LMS's gradebook")
	flags.StringVar(&f.settings.Column, "column", "", "the `TITLE` of the gradebook's column to fill in")
	flags.StringVar(&f.settings.Pattern, "pattern", "", "another LMS's names, such as '{name}({id})/{file}'")
	flags.StringVar(&f.settings.Reveal, "reveal", "", "secret cases in feedback: none, hints, counterexample, first-failure or all")
	flags.BoolVar(&f.forget, "forget", false, "use none of the flags of the last grading in --out")
	flags.BoolVar(&f.Offline, "offline", false, "ask no server, and grade what --out has fetched before")
	flags.BoolVar(&f.DryRun, "dry-run", false, "show which file counts for whom, and judge nothing")
	flags.StringVar(&f.Student, "student", "", "judge the student with this `ID` afresh, beside the stored result")
	flags.BoolVar(&f.settings.Explain, "explain", false, "explain each rejection, and group the class by its mistakes")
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

// read makes the assignment of the file and the flags, and completes the flags from the last grading.
func (f *gradeFlags) read(c *course.Course, sources []string, last *recall) (assignment *grade.Assignment, err error) {
	now := &f.settings
	if err := last.file("assignment", &now.Assignment, last.last.Assignment); err != nil {
		return nil, err
	}
	if assignment = new(grade.Assignment); now.Assignment != "" {
		if assignment, err = grade.ReadAssignment(now.Assignment, c.Limits.Manifest, c.Encoding); err != nil {
			return nil, err
		}
	}
	assignment.GivenFor = map[string][]string{}
	for _, arg := range sources {
		source := intake.Source{Path: arg, Student: f.owner}
		if _, err := os.Stat(arg); err != nil && strings.Contains(arg, "=") {
			source.Problem, source.Path, _ = strings.Cut(arg, "=")
		}
		assignment.Sources = append(assignment.Sources, source)
		if last.found && !last.flags.Changed("assignment") {
			assignment.GivenFor[filepath.Clean(source.Path)] = now.Problems
		}
	}
	now.InFile = assignment.InFile()
	now.Budget, now.Seed = f.search.Budget, f.search.Seed
	if err := last.rest(now); err != nil {
		return nil, err
	}
	f.search.Budget, f.search.Seed = now.Budget, now.Seed
	return assignment, f.applyTo(assignment)
}

func (f *gradeFlags) applyTo(assignment *grade.Assignment) (err error) {
	now := f.settings
	for _, id := range now.Problems {
		assignment.Problems = append(assignment.Problems, grade.Part{ID: id})
	}
	assignment.Roster, assignment.Column = cmp.Or(now.Roster, assignment.Roster), cmp.Or(now.Column, assignment.Column)
	assignment.Reveal = cmp.Or(result.Reveal(now.Reveal), assignment.Reveal)
	if now.Pattern != "" {
		assignment.Rules.Pattern, err = classroom.ParsePattern(now.Pattern)
	}
	if f.Out == "" && !f.DryRun {
		err = errors.New("say where the reports go, like --out week3")
	}
	return cmp.Or(err, checkChoice("reveal", cmp.Or(assignment.Reveal, result.RevealNone), result.Reveals()...))
}

// check refuses flags that do not go together.
func (f gradeFlags) check(a *app) error {
	if f.DryRun && (len(a.reports) > 0 || a.format != asTable && a.format != asJSON) {
		return errors.New("--dry-run judges nothing, so it has only --format table and json")
	}
	if f.Student != "" && (f.workers.wanted() || f.Shard != grade.Shard{}) {
		return errors.New("--student judges on this machine; drop --shard, --listen and --cluster")
	}
	if !f.StopAt.IsZero() && (f.owner == "" || f.workers.wanted()) {
		return errors.New("--stop-after is for one student on this machine; use it with --as, and without workers")
	}
	return f.workers.check()
}

func (a *app) grade(ctx context.Context, flags *pflag.FlagSet, sources []string, f gradeFlags) error {
	last, err := newRecall(flags, f)
	if err != nil {
		return err
	}
	isNamed := a.courseFlags() != nil
	if err := last.course(a); err != nil {
		return err
	}
	c, err := a.openCourse(orFail, reportFormats...)
	if err != nil {
		return err
	}
	f.settings.Course = c.Dir
	f.settings.IsCourseNamed = isNamed || a.courseFlags() != nil && last.last.IsCourseNamed
	assignment, err := f.read(c, sources, last)
	if notice := last.notice(); notice != "" {
		_, _ = fmt.Fprintln(logTo(os.Stderr), text.SafeLine(notice))
	}
	if err := cmp.Or(err, f.check(a)); err != nil {
		return err
	}
	f.Settings = &f.settings
	if f.settings.Explain {
		f.Explain = &f.search
	}
	var g *result.Grading
	err = withEngine(ctx, a.engineOptions(c, append(assignment.Paths(), f.workers.credentialFile)...), func(e *engine.Engine) error {
		return withDisplay("Grading", func(d display) (err error) {
			if f.Progress, f.Status = d.progress, d.status; f.workers.wanted() {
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
