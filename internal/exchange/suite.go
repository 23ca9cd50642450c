package exchange

import (
	"path"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/lang"
)

// addSuite copies some of a suite's files.
func (x *portable) addSuite(p *course.Problem, suite *lang.Suite) {
	for _, file := range suite.Files {
		x.files[path.Join(path.Dir(p.Suite.Dir), file.Name)] = content.Bytes(file.Saved())
	}
}

// addSamplesOfSuite copies the files that the suite's samples need, and returns a note that names them.
func (x *portable) addSamplesOfSuite(p *course.Problem) (note string, err error) {
	sorted, err := p.SortSuiteFiles()
	switch {
	case err != nil:
		return "", err
	case len(sorted.Withheld) > 0:
		return "", p.Suite.Position.Errorf("students would get %s for a sample's sake, and with it secret tests; "+
			"move the samples to a file of their own", text.List(sorted.Withheld))
	case len(sorted.Public) == 0:
		return "", p.Suite.Position.Errorf("there is no sample to judge by; name some tests under samples")
	}
	suite := *p.Building.Suite
	suite.Public = sorted.Public
	x.addSuite(p, suite.OnlyPublic())
	return "students can read " + text.List(sorted.Public) + "; make sure that no secret is there", nil
}

// addNeeds records the libraries that a problem needs in a language.
func (l *studentLedger) addNeeds(adapted *lang.Language) {
	for _, tool := range adapted.Tools {
		for _, need := range tool.Needs {
			if !slices.Contains(l.Packages, need.Install) {
				l.Packages = append(l.Packages, need.Install)
			}
		}
	}
}
