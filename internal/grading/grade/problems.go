package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/base/version"
	"gavel/internal/course"
	"gavel/internal/course/stored"
	"gavel/internal/grading/ruling"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A problem is one of the assignment's, ready to judge.
type problem struct {
	*course.Problem
	plan *plan.Plan
	page *page
	// worth is its points in this assignment.
	worth result.Points
	// caseSet lists the cases that it is judged on, and caseSetHash names that list.
	caseSet     []result.CaseHashes
	caseSetHash string
	// voids holds the patterns of the cases that do not count, and voided describes them.
	voids  []string
	voided []string
	// tellingOutputs has the samples' outputs that would give away a program which only prints them.
	tellingOutputs map[string]string
}

// A page is what students' pages need of a problem. Shards store it.
type page struct {
	Title     string                  `json:"title"`
	Reveal    result.Reveal           `json:"reveal"`
	Languages lang.Set                `json:"languages"`
	Topics    map[string]result.Topic `json:"topics,omitempty"`
	// Inputs has the start of each case's input, unless readInput reads it.
	Inputs    map[string]string `json:"inputs"`
	readInput func(caseName string) string
}

func (p *page) input(caseName string) string {
	if p.readInput != nil {
		return p.readInput(caseName)
	}
	return p.Inputs[caseName]
}

func loadProblems(
	ctx context.Context, e *engine.Engine, c *course.Course, a *Assignment, options Options,
) (problems []*problem, err error) {
	if len(a.Problems) == 0 {
		return nil, errors.New("say which problems to grade, with --problem or in the assignment file")
	}
	for _, wanted := range a.Problems {
		manifest, err := c.Problem(wanted.ID)
		if err != nil {
			return nil, err
		}
		if slices.Contains(idsOf(problems), manifest.ID) {
			continue
		}
		if err := casebuild.RequireCurrent(ctx, e, manifest); err != nil {
			return nil, err
		}
		p, err := newProblem(manifest, a, options)
		if err != nil {
			return nil, err
		}
		if wanted.Points != nil {
			p.worth = *wanted.Points
		}
		problems = append(problems, p)
	}
	if err := a.checkProblems(idsOf(problems)); err != nil {
		return nil, err
	}
	for _, override := range a.Policy.Overrides {
		if err := ruling.CheckOverride(override, findProblem(problems, override.Problem).worth); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

func newProblem(manifest *course.Problem, a *Assignment, options Options) (p *problem, err error) {
	p = &problem{Problem: manifest, worth: manifest.Points}
	selection := plan.Selection{Skip: result.SkipDecided}
	if options.Student != "" {
		selection.Skip = result.SkipNone // An appeal shows every case.
	}
	for _, void := range a.Voids {
		if void.Problem == p.ID {
			selection.Void = append(selection.Void, void.Case)
			p.voided = append(p.voided, fmt.Sprintf("%s of %s: %s", void.Case, p.ID, void.Reason))
		}
	}
	p.voids = selection.Void
	p.plan, err = plan.New(manifest, selection)
	if err != nil {
		return nil, err
	}
	p.tellingOutputs, err = p.readTellingOutputs()
	if err != nil {
		return nil, err
	}
	var cases []stored.Case
	for _, c := range p.plan.Cases() {
		cases = append(cases, stored.Case{Name: c.Name, Input: string(c.Input), Output: string(c.Output)})
		p.caseSet = append(p.caseSet, result.CaseHashes(cases[len(cases)-1]))
	}
	p.caseSetHash = string(stored.CasesKey(cases))
	p.page = &page{
		Title:     manifest.Title,
		Reveal:    cmp.Or(a.Reveal, manifest.Reveal),
		Languages: slices.Concat(manifest.Languages, manifest.Course.Languages),
		readInput: p.plan.Input,
	}
	p.page.Topics, err = manifest.CaseFolder().Topics()
	return p, err
}

func idsOf(problems []*problem) (ids []string) {
	for _, p := range problems {
		ids = append(ids, p.ID)
	}
	return ids
}

func pagesOf(problems []*problem) (pages []*page) {
	for _, p := range problems {
		pages = append(pages, p.page)
	}
	return pages
}

// findProblem takes the id of one of the problems.
func findProblem(problems []*problem, id string) *problem {
	return problems[slices.IndexFunc(problems, func(p *problem) bool { return p.ID == id })]
}

// newClass describes the problems, and has no students yet.
func newClass(c *course.Course, a *Assignment, problems []*problem) *result.Class {
	class := &result.Class{
		Course:     c.Name,
		Assignment: a.Name,
		Marks:      []result.Mark{},
		Gavel:      version.Name(),
		Problems:   idsOf(problems),
		CaseSets:   map[string][]result.CaseHashes{},
		Attention:  []result.Attention{},
		Changes:    []result.Change{},
		Files:      []result.FileDecision{},
	}
	for _, p := range problems {
		class.CaseSets[p.caseSetHash] = p.caseSet
		class.Voided = append(class.Voided, p.voided...)
	}
	return class
}
