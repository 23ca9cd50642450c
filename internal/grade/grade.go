package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"gavel/internal/author"
	"gavel/internal/classroom"
	"gavel/internal/cluster"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/explain"
	"gavel/internal/fault"
	"gavel/internal/report"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/version"
)

// Options say how to run a grading.
type Options struct {
	// Out is the folder for the reports. A dry run needs none.
	Out    string
	DryRun bool
	// Student, if set, is the one student to judge afresh. Nothing is written then.
	Student string
	// Afresh ignores the journal's results.
	Afresh bool
	// Explain, if set, has each rejection explained.
	Explain *explain.Options
	// Shard, if set, is the share to grade. Its results are stored for Merge, and no report is written.
	Shard Shard
	// Cluster, if set, has workers judge.
	Cluster  *cluster.Options
	Progress author.Progress
}

// A part is one problem, ready to judge.
type part struct {
	*page
	problem *course.Problem
	plan    *engine.Plan
	mention *regexp.Regexp
	// points is what the problem is worth here, and cases names the set that it is judged on.
	points result.Points
	cases  string
}

type grading struct {
	*Assignment
	Options
	folder
	engine *engine.Engine
	course *course.Course
	parts  []*part
	// ungraded matches the ids of the course's other problems.
	ungraded  []*regexp.Regexp
	roster    *classroom.Roster
	temp      string
	usedRules map[int]bool
	// seen holds the names of the files in this run's downloads.
	seen map[string]bool
}

// Grade grades a class. Work that an earlier run into the same folder saw, and this one's sources lack, stays.
func Grade(ctx context.Context, e *engine.Engine, c *course.Course, a *Assignment, options Options) (outcome *report.Grading, err error) {
	g := &grading{Assignment: a, Options: options, engine: e, course: c, usedRules: map[int]bool{}, seen: map[string]bool{}}
	g.class = &result.Class{Course: c.Name, Gavel: version.Name(), CaseSets: map[string][]result.CaseHashes{}, Attention: []result.Attention{}}
	g.outcome = &report.Grading{Class: g.class, Sandbox: e.Level(), Out: options.Out}
	if g.temp, err = e.TempDir(); err != nil {
		return nil, err
	}
	if err := g.prepare(ctx); err != nil {
		return nil, err
	}
	var earlier map[string]*student
	if g.out, g.state, g.keepScores = g.Out, g.temp, a.neverLower; g.DryRun {
		err = os.Mkdir(filepath.Join(g.state, workDir), 0o700)
	} else {
		var lock io.Closer
		if lock, earlier, err = g.open(); err != nil {
			return nil, err
		}
		defer lock.Close()
		err = e.Hide(g.Out)
	}
	if err != nil {
		return nil, err
	}
	if err := g.gather(ctx, earlier); err != nil {
		return nil, err
	}
	return g.outcome, g.finish(ctx)
}

func (g *grading) finish(ctx context.Context) (err error) {
	var shard *shardHead
	if g.Shard != (Shard{}) {
		if shard, err = g.takeShare(); err != nil {
			return err
		}
		g.outcome.Shard = g.Shard.String()
	}
	if g.DryRun {
		g.outcome.Matches = g.matches()
		return nil
	}
	earlier, err := g.readEarlier(g.Student)
	if err != nil {
		return err
	}
	if err := g.judge(ctx); err != nil {
		return err
	}
	if err := g.score(); err != nil {
		return err
	}
	if shard == nil {
		g.compare(earlier, g.Student != "")
	}
	if g.Student != "" {
		return nil
	}
	if g.Explain != nil {
		if err := g.explain(ctx); err != nil {
			return err
		}
	}
	if shard != nil {
		return fault.Machine(g.writeShard(shard))
	}
	return fault.Machine(g.write())
}

// prepare reads the problems and the roster.
func (g *grading) prepare(ctx context.Context) (err error) {
	if len(g.Problems) == 0 {
		return errors.New("say which problems to grade, with --problem or in the assignment file")
	}
	for _, wanted := range g.Problems {
		if err := g.addPart(ctx, wanted); err != nil {
			return err
		}
	}
	all, err := g.course.ProblemIDs()
	if err != nil {
		return err
	}
	for _, id := range all {
		if !slices.Contains(g.class.Problems, id) {
			g.ungraded = append(g.ungraded, mention(id))
		}
	}
	for _, source := range g.Sources {
		if source.Problem != "" && !slices.Contains(g.class.Problems, source.Problem) {
			return fault.In(source.Path).Errorf("it is for %q, which is not being graded; %s", source.Problem, text.Suggest(source.Problem, g.class.Problems))
		}
	}
	named := slices.Concat(g.overrides, g.voids, g.allowed)
	for _, rule := range g.files {
		named = append(named, ruling{problem: rule.problem, at: rule.at})
	}
	for _, r := range named {
		if r.problem != "" && !slices.Contains(g.class.Problems, r.problem) {
			return r.at.Errorf("%q is not being graded; %s", r.problem, text.Suggest(r.problem, g.class.Problems))
		}
	}
	if g.Roster == "" {
		return nil
	}
	if g.roster, err = classroom.ReadRoster(g.Roster); err == nil {
		g.gradebook, err = g.roster.Gradebook(g.Column)
	}
	return err
}

func (g *grading) addPart(ctx context.Context, wanted Part) error {
	p, err := g.course.Problem(wanted.ID)
	if err != nil || slices.Contains(g.class.Problems, p.ID) {
		return err
	}
	if err := author.RequireCurrent(ctx, g.engine, p); err != nil {
		return err
	}
	selection := engine.Selection{Thrifty: g.Student == "", Afresh: g.Student != ""}
	for _, void := range g.voids {
		if void.problem == p.ID {
			selection.Void = append(selection.Void, void.caseName)
			g.class.Voided = append(g.class.Voided, fmt.Sprintf("%s of %s: %s", void.caseName, p.ID, void.reason))
		}
	}
	plan, err := engine.Prepare(p, selection)
	if err != nil {
		return err
	}
	var hashes []result.CaseHashes
	for _, c := range plan.Cases() {
		hashes = append(hashes, result.CaseHashes{Name: c.Name, Input: string(c.Input), Output: string(c.Output)})
	}
	added := &part{&page{Title: p.Title, Reveal: cmp.Or(g.Reveal, p.Reveal), Languages: slices.Concat(p.Languages, g.course.Languages), input: plan.Input}, p, plan, mention(p.ID), *cmp.Or(wanted.Points, &p.Points), string(content.Key(hashes))}
	g.pages = append(g.pages, added.page)
	g.parts, g.class.Problems, g.class.CaseSets[added.cases] = append(g.parts, added), append(g.class.Problems, p.ID), hashes
	return nil
}

// gather finds out who handed in what, and when.
func (g *grading) gather(ctx context.Context, earlier map[string]*student) error {
	g.students = map[string]*student{}
	for _, source := range g.Sources {
		if err := g.collect(ctx, source); err != nil {
			return err
		}
	}
	g.carryOver(earlier)
	if len(g.students) == 0 {
		return errors.New("name the folder or archive to grade")
	}
	for i, rule := range g.files {
		if !g.usedRules[i] && len(earlier) == 0 {
			return rule.at.Errorf("no download has a file %q; copy its name from --dry-run", rule.file)
		}
	}
	if err := g.addRosterAndTimes(); err != nil {
		return err
	}
	named := slices.Concat(g.overrides, g.allowed)
	for id, e := range g.late.extensions {
		named = append(named, ruling{student: id, at: e.at})
	}
	for _, r := range named {
		if g.students[r.student] == nil {
			return r.at.Errorf("there is no student %q; %s", r.student, text.Suggest(r.student, g.ids()))
		}
	}
	for id, s := range g.students {
		for _, w := range s.Work {
			if _, _, err := g.late.share(id, w); err != nil && w.Hash != "" {
				return err
			}
		}
	}
	if g.Student != "" && g.students[g.Student] == nil {
		return fmt.Errorf("there is no student %q; %s", g.Student, text.Suggest(g.Student, g.ids()))
	}
	return nil
}

// carryOver keeps the earlier work that this run has not replaced.
func (g *grading) carryOver(earlier map[string]*student) {
	carried := 0
	g.eachUnseen(earlier, g.seen, func(id, problem string, w *work) {
		s, old := g.student(id), earlier[id]
		s.Name, s.Feedback, s.Work[problem] = cmp.Or(s.Name, old.Name), cmp.Or(s.Feedback, old.Feedback), w
		if carried++; w.Doubt != "" {
			g.attend(id, w.Upload, w.Doubt, "overrides", settleLine("student", id, "problem", problem, "score", "0", "reason", reasonWord))
		}
	})
	if carried > 0 {
		g.outcome.Sources = append(g.outcome.Sources, text.Count(carried, "submission")+" kept from earlier downloads")
	}
}

func (g *grading) addRosterAndTimes() (err error) {
	zone, times := cmp.Or(g.zone, time.UTC), map[[2]string]time.Time{}
	if g.Times != "" {
		if times, err = classroom.ReadTimes(g.Times, zone); err != nil {
			return err
		}
	}
	for _, listed := range cmp.Or(g.roster, new(classroom.Roster)).Students {
		s := g.student(listed.Number)
		s.Name = cmp.Or(listed.Name, s.Name)
		if _, given := times[[2]string{listed.Number}]; listed.Submitted != "" && !given && !g.late.deadline.IsZero() {
			if times[[2]string{listed.Number}], err = classroom.ParseTime(listed.Submitted, zone); err != nil {
				return listed.Position.Errorf("%w, or give a file of times", err)
			}
		}
	}
	for id, s := range g.students {
		for problem, w := range s.Work {
			if at := cmp.Or(times[[2]string{id, problem}], times[[2]string{id}]); !at.IsZero() {
				w.Submitted = &at
			}
		}
	}
	return nil
}

func (g *grading) ids() []string {
	if g.Student != "" && g.students[g.Student] != nil {
		return []string{g.Student}
	}
	return slices.SortedFunc(maps.Keys(g.students), text.CompareNatural)
}

func (g *grading) matches() []report.Match {
	matches := []report.Match{}
	for _, id := range g.ids() {
		for _, problem := range g.class.Problems {
			m := report.Match{Student: id, Name: g.students[id].Name, Problem: problem, Files: []string{}}
			for _, u := range cmp.Or(g.students[id].Work[problem], new(work)).uploads {
				m.Files = append(m.Files, u.Path)
			}
			matches = append(matches, m)
		}
	}
	return matches
}
