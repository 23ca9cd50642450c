package icpc

import (
	"maps"
	"slices"
	"strings"

	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/report/result"
)

// extrasFile holds what the ICPC format has no place for, so that gavel can
// import its own export unchanged. Other systems pass over a name with a dot.
const extrasFile = ".gavel.yaml"

type extras struct {
	Allowances map[string]transfer.Allowance   `yaml:"allowances,omitempty"`
	Languages  []string                        `yaml:"languages,omitempty,flow"`
	Processes  bool                            `yaml:"processes,omitempty"`
	Points     result.Points                   `yaml:"points"`
	Expect     map[string]transfer.Expectation `yaml:"expect,omitempty"`
	Statement  string                          `yaml:"statement,omitempty"`
}

func (x *export) extras() extras {
	p := x.problem
	e := extras{
		Allowances: map[string]transfer.Allowance{},
		Processes:  p.Processes,
		Points:     p.Points,
		Expect:     x.expect,
		Statement:  x.statement,
	}
	for id, a := range p.Allowances {
		e.Allowances[string(id)] = transfer.Allowance{
			Time:   a.Time.Spell(transfer.Seconds),
			Memory: a.Memory.Spell(unit.Megabytes),
		}
	}
	if len(e.Allowances) > 0 {
		ids := strings.Join(slices.Sorted(maps.Keys(e.Allowances)), ", ")
		x.Note("the format has no allowances, so other systems give %s the same limits as any language", ids)
	}
	if len(p.Languages) < len(p.Course.Languages) {
		for _, id := range p.Languages.IDs() {
			e.Languages = append(e.Languages, string(id))
		}
		x.Note("other systems will not limit the languages to %s", strings.Join(e.Languages, ", "))
	}
	return e
}

func (d reader) readExtras(*problem) error {
	var e extras
	if err := d.ReadYAML(extrasFile, &e); err != nil {
		return err
	}
	if !d.Exists(extrasFile) {
		return nil
	}
	m := &d.Manifest
	m.Allowances = e.Allowances
	m.Languages = e.Languages
	m.Processes = e.Processes
	if m.Scoring != course.ScoreGroups {
		m.Points = &e.Points
	}
	for name, expectation := range e.Expect {
		if d.Exists("submissions/"+name) && d.WhyUnsupported("submissions/"+name) == "" {
			m.Expect[name] = expectation
		}
	}
	if e.Statement != "" {
		d.SetStatement(e.Statement)
		d.Notes = slices.DeleteFunc(d.Notes, func(note string) bool { return strings.Contains(note, "from LaTeX") })
	}
	// That validator knows the exported inputs only, and would reject any new one.
	m.Validators = slices.DeleteFunc(m.Validators, func(line string) bool {
		return strings.HasSuffix(line, knownInputs)
	})
	delete(d.Files, d.CoursePath(course.ProblemsDir, "validators/"+knownInputs))
	return nil
}
