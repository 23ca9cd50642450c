package student

import (
	"errors"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/document"
	"gavel/internal/course/statement"
	"gavel/internal/exchange/transfer"
	"gavel/internal/explain"
	"gavel/internal/kind"
	"gavel/internal/kind/kinds"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// addPublicChecks gives a student's manifest the further checks, without points. Every sample's memory is checked.
func addPublicChecks(manifest *document.Draft, p *course.Problem) error {
	items, err := p.Document.Get("groups").Items()
	if err != nil {
		return err
	}
	var groups []*document.Draft
	for i, g := range p.Groups {
		if g.Lint == nil && g.Memcheck == nil {
			continue
		}
		group, err := items[i].Pick(transfer.OneOf("name", "memcheck", "lint", "lint_files", "forbidden", "required"))
		if err != nil {
			return err
		}
		group.Add("points", 0)
		if g.Memcheck != nil {
			group.Add("cases", "*")
		}
		groups = append(groups, group)
	}
	if groups == nil {
		return nil
	}
	// This holds the cases that students add themselves.
	rest, err := document.Node{}.Pick(transfer.OneOf())
	if err != nil {
		return err
	}
	rest.Add("name", "every case here")
	rest.Add("points", 0)
	rest.Add("cases", "*")
	manifest.Add("scoring", course.ScoreGroups)
	manifest.Add("groups", append(groups, rest))
	return nil
}

// publicKeys reports a manifest's key that judging a sample needs. Any other stays behind, also one that is added later.
func publicKeys(key string) bool {
	isKinds := transfer.OneOf(kinds.Keys()...)(key) && !transfer.OneOf(kind.InputKeys...)(key)
	return isKinds || transfer.OneOf("title", "source", "time_limit", "memory_limit", "allowances", "languages", "processes",
		"verbatim", "include", "entry", "flags", "habits", "libraries", "forbidden", "required")(key)
}

// addPublic adds what students may know of a problem. It returns the languages of its referees.
func (x repository) addPublic(p *course.Problem, options Options) (*result.ExchangeSummary, lang.Set, error) {
	samples, err := x.AddCases(p, func(c course.Case) bool { return c.Public })
	if err != nil {
		return nil, nil, err
	}
	if samples == 0 && !p.Traits.ListsTests {
		at := fault.In(p.Course.Show(p.CaseFolder().Dir()))
		return nil, nil, at.Errorf("there is no sample to judge by; add sample-1.in and sample-1.out")
	}
	summary := &result.ExchangeSummary{Problem: p.ID, Format: "student", Cases: samples, Notes: []string{}}
	summary.Notes = append(summary.Notes, transfer.UnpackagedLinters(p)...)
	if p.Traits.ListsTests {
		note, err := x.addSamplesOfSuite(p)
		if err != nil {
			return nil, nil, err
		}
		summary.Notes = append(summary.Notes, note)
	}
	var used lang.Set
	for _, r := range p.Referees() {
		source, err := x.AddHelper(p, r.Helper)
		if err != nil {
			return nil, nil, err
		}
		if err := checkNotSecret(p, r, source); err != nil {
			return nil, nil, err
		}
		used = append(used, source.Language)
		readable := []string{r.Program}
		for _, file := range source.Files {
			if !strings.HasSuffix(r.Program, file.Name) {
				readable = append(readable, file.Name)
			}
		}
		warning := "students can read " + text.List(readable) + "; make sure that it does not give the solution away"
		summary.Notes = append(summary.Notes, warning)
	}
	written, err := p.Statement()
	if err != nil {
		return nil, nil, err
	}
	if written != "" {
		x.Files[path.Join(p.Dir(), course.StatementFile)] = content.Text(statement.WithoutComments(written))
	}
	for _, picture := range statement.Pictures(written, p.Course.FS, p.Dir()) {
		x.Files[picture] = content.In(p.Course.FS, picture)
	}
	hasPractice, err := x.addPractice(p, options, summary)
	if err != nil {
		return nil, nil, err
	}
	// Causes speak of a practice case by the names in its description.
	manifest, err := p.Document.Pick(func(key string) bool {
		return publicKeys(key) || hasPractice && transfer.OneOf("input", "require")(key)
	})
	if err != nil {
		return nil, nil, err
	}
	// The description may stay behind, and with it the word that blanks or empty lines at an end count.
	if transfer.KeepsBlanks(p) {
		manifest.Add("verbatim", true)
	}
	if err := addPublicChecks(manifest, p); err != nil {
		return nil, nil, err
	}
	return summary, used, x.AddManifest(p, manifest)
}

func (x repository) addPractice(p *course.Problem, options Options, summary *result.ExchangeSummary) (isAdded bool, err error) {
	if !p.WantsPractice() {
		return false, nil
	}
	practice, err := options.ChoosePractice(p)
	if errors.Is(err, explain.ErrNoPractice) {
		summary.Notes = append(summary.Notes, err.Error())
		return false, nil
	}
	if err != nil {
		return false, err
	}
	x.Files[p.PracticeFile()] = content.Bytes(practice.File)
	summary.Notes = append(summary.Notes, "it has "+text.Count(practice.Cases, "practice case"))
	if practice.Passing != nil {
		summary.Notes = append(summary.Notes, practice.Warning())
	}
	return true, nil
}

// checkNotSecret refuses a referee that doubles as a generator or a solution.
func checkNotSecret(p *course.Problem, r *kind.Referee, source lang.Source) error {
	var secrets []string
	for _, test := range p.Tests {
		if test.Generator != nil {
			secrets = append(secrets, path.Join(p.Dir(), test.Generator.Program))
		}
	}
	solutions, err := p.Programs().Solutions()
	for _, s := range solutions {
		secrets = append(secrets, s.Path)
	}
	for _, name := range secrets {
		secret, _ := p.Programs().Load(name)
		if len(secret.Files) == 0 {
			continue
		}
		isSecret := func(f lang.File) bool { return f.Text == secret.Files[0].Text }
		if slices.ContainsFunc(source.Files, isSecret) {
			return r.Position.Errorf("students would get %s, which holds %s; give it a file of its own",
				r.Program, p.Course.Show(name))
		}
	}
	return err
}

// addSamplesOfSuite copies the files that the suite's samples need, and returns a note that names them.
func (x repository) addSamplesOfSuite(p *course.Problem) (note string, err error) {
	sorted, err := p.CaseFolder().SortSuiteFiles()
	switch {
	case err != nil:
		return "", err
	case len(sorted.Withheld) > 0:
		return "", p.Listing().Position.Errorf("students would get %s for a sample's sake, and with it secret tests; "+
			"move the samples to a file of their own", text.List(sorted.Withheld))
	case len(sorted.Public) == 0:
		return "", p.Listing().Position.Errorf("there is no sample to judge by; name some tests under samples")
	}
	suite := *p.Building.Suite
	suite.Public = sorted.Public
	x.AddSuite(p, suite.OnlyPublic())
	return "students can read " + text.List(sorted.Public) + "; make sure that no secret is there", nil
}
