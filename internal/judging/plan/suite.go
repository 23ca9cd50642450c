package plan

import (
	"gavel/internal/course"
	"gavel/internal/lang"
)

// suiteOf is a problem's suite, with the names of the files that students may read. It is nil if there is none.
func suiteOf(p *course.Problem) (*lang.Suite, error) {
	if !p.Traits.ListsTests {
		return nil, nil //nolint:nilnil // Most problems have none.
	}
	sorted, err := p.CaseFolder().SortSuiteFiles()
	suite := *p.Building.Suite
	suite.Public = sorted.Public
	return &suite, err
}
