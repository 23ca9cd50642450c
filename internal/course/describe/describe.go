// Package describe gathers what a list, a statement page or an export tells of a problem.
package describe

import (
	"path"

	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/course/statement"
	"gavel/internal/report/result"
)

// Summary gives a problem's row in a list.
func Summary(p *course.Problem) (result.Problem, error) {
	summary := result.Problem{
		ID:     p.ID,
		Title:  p.Title,
		Source: p.Source,
		Style:  p.Traits.Style,
		CPU:    result.InMillis(p.TimeLimit),
		Memory: result.InKiB(p.MemoryLimit),
		Points: p.Points,
	}
	if p.Traits.Signature != nil {
		summary.Function = p.Traits.Signature.String()
	}
	cases, err := p.CaseFolder().SoFar()
	summary.Cases = len(cases)
	return summary, err
}

// Full is Summarise with the statement, each language's limits, the groups and the samples.
func Full(p *course.Problem) (result.Problem, error) {
	described, err := Summary(p)
	if err != nil {
		return described, err
	}
	if described.Statement, err = p.Statement(); err != nil {
		return described, err
	}
	for _, l := range p.Usable() {
		cpu, memory := p.LimitsFor(l, false)
		limits := result.Limits{
			CPU:      result.InMillis(cpu),
			Memory:   result.InKiB(memory + l.Overhead),
			Overhead: result.InKiB(l.Overhead),
		}
		described.Limits = append(described.Limits, result.LanguageLimits{
			Language: string(l.ID),
			Name:     l.Name,
			Limits:   limits,
		})
	}
	for _, g := range p.Groups {
		group := result.ProblemGroup{Name: g.Name, Points: g.Points, Depends: g.Depends}
		described.Groups = append(described.Groups, group)
	}
	described.Samples, err = readSamples(p)
	return described, err
}

// StatementHTML renders the text of a problem's statement, with its pictures inlined.
func StatementHTML(p *course.Problem, markdown string) (rendered string, warnings []error) {
	file := p.Course.Show(path.Join(p.Dir(), course.StatementFile))
	return statement.HTML(markdown, p.Course.FS, p.Dir(), file)
}

func readSamples(p *course.Problem) ([]result.Sample, error) {
	cases, err := p.CaseFolder().SoFar()
	// An interactive problem's files are for the interactor, and a suite's only name tests.
	if err != nil || !p.Traits.Records {
		return nil, err
	}
	const most = 64 << 10
	var samples []result.Sample
	for _, c := range cases {
		if !c.Public {
			continue
		}
		input, err := casedata.DescribeInput(p.CaseFolder().InputOf(c), most)
		if err != nil {
			return nil, err
		}
		output, err := casedata.DescribeOutput(p.CaseFolder().ExpectedOf(c), most)
		if err != nil {
			return nil, err
		}
		samples = append(samples, result.Sample{Name: c.Name, Input: input, Output: output})
	}
	return samples, nil
}
