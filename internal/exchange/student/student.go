// Package student exports the repository that students start from.
package student

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"strings"

	"gavel/internal/authoring/workflow"
	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/explain"
	"gavel/internal/lang"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

//go:embed readme.md
var englishReadme string

//go:embed feedback.md
var englishGuide string

// A repository is the files that an export owns. The students' solutions are not among them.
type repository struct{ *transfer.CourseCopy }

// Options shape a student's repository.
type Options struct {
	// Language is that of the starter code. By default it is Python, or else a problem's first.
	Language string
	Service  workflow.Service
	// Source is where gavel comes from, or "".
	Source string
	// ChoosePractice is called for each problem that wants practice cases.
	ChoosePractice func(*course.Problem) (explain.Practice, error)
}

// Export writes a starter repository, or brings one up to date. It never touches a solution.
func Export(problems []*course.Problem, out string, options Options) ([]*result.ExchangeSummary, error) {
	ledger, err := readLedger(out)
	if err != nil {
		return nil, err
	}
	c := problems[0].Course
	x := repository{&transfer.CourseCopy{Files: content.Files{}, TidiesCases: true}}
	starters := content.Files{}
	var summaries []*result.ExchangeSummary
	var languages lang.Set
	for _, p := range problems {
		summary, used, err := x.addPublic(p, options)
		if err != nil {
			return nil, fmt.Errorf("cannot export %s: %w", p.ID, err)
		}
		l, err := addStarter(starters, p, out, options.Language)
		if err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
		languages = append(languages, l)
		ledger.addTools(p)
		ledger.addNeeds(p.Building.Adapt(l))
		languages = append(languages, used...)
	}
	// The workflow must still serve the problems of earlier exports.
	languages = ledger.addLanguages(c.Languages, languages)
	ledger.Source = cmp.Or(options.Source, ledger.Source, workflow.SourceOf(c))
	ledger.Service = cmp.Or(options.Service, ledger.Service, workflow.GitHub)
	if err := x.addRepositoryFiles(c, ledger, languages); err != nil {
		return nil, err
	}
	kept, updateErr := ledger.update(out, x.Files, problems)
	first := summaries[0]
	first.Notes = append(first.Notes, kept...)
	if ledger.Source == "" {
		first.Notes = append(first.Notes,
			"the workflow needs gavel's address: export with --gavel-source, or set the CI variable GAVEL_SOURCE")
	}
	startersErr := starters.Create(out)
	return summaries, cmp.Or(updateErr, startersErr)
}

// addRepositoryFiles adds what belongs to no one problem: the workflow, the README and gavel.yaml.
func (x repository) addRepositoryFiles(c *course.Course, ledger *exportLedger, languages lang.Set) error {
	workflow, err := workflow.Files(workflow.Student, ledger.Service, ledger.Source, languages)
	if err != nil {
		return err
	}
	maps.Copy(x.Files, workflow)
	words := c.Locale.Catalogue()
	x.Files["README.md"] = readme(words, ledger.Source)
	x.Files["FEEDBACK.md"] = content.Text(cmp.Or(words.Guide, englishGuide))
	own, err := transfer.CourseSettings(c, publicKeys)
	if err != nil {
		return err
	}
	own.Add("student", true)
	return x.AddYAML(course.SettingsFile, own)
}

// readme takes the place that gavel comes from, or "".
func readme(words *locale.Catalogue, source string) content.Source {
	origin := words.Translate("Your course's staff will say where to get it.")
	if source != "" {
		origin = words.Translate("It comes from `%s`.", source)
	}
	return content.Text(strings.ReplaceAll(cmp.Or(words.Readme, englishReadme), "@SOURCE@", origin))
}
