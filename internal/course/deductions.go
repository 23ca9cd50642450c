package course

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/report/result"
)

// A Cost is what a failed case takes off the score.
type Cost struct {
	Amount float64
	// IsPercent makes the amount a percentage of the problem's points.
	IsPercent bool
}

// ParseCost reads points, such as 1.5, or a percentage, such as 50%.
func ParseCost(written string) (cost Cost, ok bool) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(written), "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return Cost{Amount: amount, IsPercent: isPercent}, err == nil && amount >= 0 && !math.IsInf(amount, 0)
}

func (c Cost) outOf(points result.Points) result.Points {
	if c.IsPercent {
		return points * result.Points(c.Amount) / 100
	}
	return result.Points(c.Amount)
}

// A deduction is one entry of `deductions:`.
type deduction struct {
	pattern  string
	cost     Cost
	position fault.Position
}

func (m *manifest) readDeduction(pair document.Pair) error {
	written, err := pair.Value.Text()
	if err != nil {
		return err
	}
	cost, ok := ParseCost(written)
	if !ok {
		return pair.Value.Errorf("%q is no deduction; write points like 1.5, or a share like 50%%", written)
	}
	m.deductions = append(m.deductions, deduction{pattern: pair.Name, cost: cost, position: pair.Key.Position()})
	return nil
}

// worthByDeductions makes each case a group that is worth what its failure costs.
func (p *Problem) worthByDeductions(cases []Case) (result.Scoring, error) {
	s := result.Scoring{DeductFrom: new(p.Points)}
	for _, c := range cases {
		cost := p.Points / result.Points(len(cases))
		if i := slices.IndexFunc(p.deductions, func(d deduction) bool { return Matches(d.pattern, c.Name) }); i >= 0 {
			cost = p.deductions[i].cost.outOf(p.Points)
		}
		s.Groups = append(s.Groups, result.Group{Name: c.Name, Points: cost, Cases: []string{c.Name}})
	}
	return s, p.checkDeductions()
}

// checkDeductions looks at all of the cases, since an entry for one that is void is no mistake.
func (p *Problem) checkDeductions() error {
	made, err := p.CaseFolder().SoFar()
	if err != nil {
		return err
	}
	var names []string
	for _, c := range slices.Concat(made, p.CaseFolder().Unmade(made)) {
		names = append(names, c.Name)
	}
	for _, d := range p.deductions {
		if !slices.ContainsFunc(names, func(name string) bool { return Matches(d.pattern, name) }) {
			return d.position.Errorf("no case matches %s; %s", d.pattern, text.Suggest(d.pattern, names))
		}
	}
	return nil
}
