package course

import (
	"errors"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/course/stored"
	"gavel/internal/judging/program"
	"gavel/internal/kind"
	"gavel/internal/lang"
)

// Listing is what the manifest says of the staff's unit tests. It is zero unless the kind lists tests.
func (p *Problem) Listing() kind.Listing {
	if lister, lists := p.Kind.(kind.Lister); lists {
		return lister.Listing()
	}
	return kind.Listing{}
}

// PatternsFor spells patterns that a person wrote as patterns for the names of cases.
func (p *Problem) PatternsFor(patterns ...string) (all []string) {
	lister, lists := p.Kind.(kind.Lister)
	if !lists {
		return patterns
	}
	for _, pattern := range patterns {
		all = append(all, lister.Patterns(pattern)...)
	}
	return all
}

// Chooses reports whether a pattern that a person wrote stands for a case.
func (p *Problem) Chooses(pattern, name string) bool {
	return slices.ContainsFunc(p.PatternsFor(pattern), func(spelt string) bool { return Matches(spelt, name) })
}

// New is one of the problem's cases that has no files yet. In a suite, only the manifest makes one public.
func (folder CaseFolder) New(name string) Case {
	if !folder.problem.Traits.ListsTests {
		return NewCase(name)
	}
	isChosen := func(pattern string) bool { return folder.problem.Chooses(pattern, name) }
	return Case{Name: name, Public: slices.ContainsFunc(folder.problem.Listing().Samples, isChosen)}
}

// WithListed is the problem with an entry of Tests for each of the staff's unit tests. names are their cases'.
func (p *Problem) WithListed(names []string, tests []program.Test) *Problem {
	listing := p.Listing()
	key := stored.SuiteKey(listing.Tests)
	listed := *p
	listed.Tests = nil
	for i, test := range tests {
		listed.Tests = append(listed.Tests, Test{
			Names:    []string{names[i]},
			Given:    &casedata.Input{Stdin: []byte(test.Line())},
			Key:      key,
			Position: listing.Position,
		})
	}
	return &listed
}

// CheckSamples fails if one of the suite's samples chooses none of some cases.
func (p *Problem) CheckSamples(names []string) error {
	listing := p.Listing()
	for _, pattern := range listing.Samples {
		if !slices.ContainsFunc(names, func(name string) bool { return p.Chooses(pattern, name) }) {
			return listing.Position.Errorf("the suite has no test %q to be a sample; %s", pattern, text.Suggest(pattern, names))
		}
	}
	return nil
}

// TestOf reads which test a case of a suite runs.
func (folder CaseFolder) TestOf(c Case) (program.Test, error) {
	line, err := folder.Read(c.Input).ReadAll()
	if err != nil {
		return program.Test{}, err
	}
	test, err := program.ParseTest(string(line))
	if err == nil && !folder.problem.Building.Suite.Has(test.File) {
		err = errors.New("its test was in " + test.File + ", which is gone; run gavel gen " + folder.problem.ID)
	}
	if err != nil {
		return test, fault.Position{File: folder.problem.Course.Show(c.Paths()[0]), Line: 1}.Errorf("%w", err)
	}
	return test, nil
}

// SuiteFiles sorts a suite's files by what students may read.
type SuiteFiles struct {
	// Public names those whose tests are all samples, and those without tests that these use.
	Public []string
	// Withheld names those that a sample needs, but that hold a secret test.
	Withheld []string
}

// SortSuiteFiles goes by the stored cases.
func (folder CaseFolder) SortSuiteFiles() (SuiteFiles, error) {
	cases, err := folder.SoFar()
	if err != nil {
		return SuiteFiles{}, err
	}
	isNeeded := map[string]bool{}
	isSecret := map[string]bool{}
	for _, c := range cases {
		test, err := folder.TestOf(c)
		if err != nil {
			return SuiteFiles{}, err
		}
		isNeeded[test.File] = isNeeded[test.File] || c.Public
		isSecret[test.File] = isSecret[test.File] || !c.Public
	}
	suite := folder.problem.Building.Suite
	var needed []lang.File
	// Without a secret test, there is nothing to keep from students.
	if suite.RunsWhole() && isNeeded[suite.Folder] && !isSecret[suite.Folder] {
		var all SuiteFiles
		for _, file := range suite.Files {
			all.Public = append(all.Public, file.Name)
		}
		return all, nil
	}
	if suite.RunsWhole() && isNeeded[suite.Folder] {
		return SuiteFiles{Withheld: []string{suite.Folder}}, nil
	}
	for _, file := range suite.Files {
		if isNeeded[file.Name] {
			needed = append(needed, file)
		}
	}
	var sorted SuiteFiles
	// The list grows on the way, since a file that is needed may use another.
	for i := 0; i < len(needed); i++ {
		file := needed[i]
		if isSecret[file.Name] {
			sorted.Withheld = append(sorted.Withheld, file.Name)
			continue
		}
		sorted.Public = append(sorted.Public, file.Name)
		for _, other := range suite.Files {
			_, hasTests := isSecret[other.Name]
			isShared := !hasTests && suite.SetsUp(other, file.Name)
			if !isNeeded[other.Name] && (isShared || suite.Uses(file, other.Name)) {
				isNeeded[other.Name] = true
				needed = append(needed, other)
			}
		}
	}
	slices.Sort(sorted.Public)
	return sorted, nil
}
