package icpc

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// numbered makes a name that the format allows, and that sorts by i.
func numbered(i, count int, name string) string {
	digits := len(strconv.Itoa(count))
	allowed := notInFileName.ReplaceAllString(name, "-")
	return strings.TrimRight(fmt.Sprintf("%0*d-%s", digits, i+1, allowed), "-_")
}

func (x *export) addCases(cases []course.Case) error {
	if i := slices.IndexFunc(cases, func(c course.Case) bool { return len(c.Others) > 0 }); i >= 0 {
		return fault.In(x.problem.Course.Show(cases[i].Others[0])).Errorf(
			"an exported case has one input and one answer, so it cannot hold this file; " +
				"remove it, or leave the problem out")
	}
	p := x.problem
	scoring, err := x.withoutFurtherChecks(cases)
	if err != nil {
		return err
	}
	folders := map[string][]string{}
	if x.scored {
		if folders, err = x.addGroups(scoring); err != nil {
			return err
		}
	}
	if !x.scored && !x.legacy && x.args != nil {
		x.addGroupSettings("secret", exportedGroup{OutputArgs: x.args})
		x.addGroupSettings("sample", exportedGroup{OutputArgs: x.args})
	}
	var digests []string
	for i, c := range cases {
		dirs := folders[c.Name]
		if c.Public {
			dirs = append(dirs, "sample")
		} else if !x.scored {
			dirs = []string{"secret"}
		}
		for _, dir := range dirs {
			stem := path.Join("data", dir, numbered(i, len(cases), c.Name))
			x.files[stem+".in"] = p.CaseFolder().Read(c.Input)
			x.files[stem+".ans"] = p.CaseFolder().Read(c.Output)
		}
		digest, err := p.CaseFolder().Read(c.Input).Digest()
		if err != nil {
			return err
		}
		digests = append(digests, string(digest))
	}
	if !slices.ContainsFunc(cases, func(c course.Case) bool { return !c.Public }) {
		x.Note("every case is a sample, and other systems need a secret one")
	}
	validator := ownProgram(knownInputs, "DIGESTS", strings.Join(digests, "\n"))
	transfer.AddFiles(x.files, "input_validators", []lang.File{validator})
	x.Note("the format demands an input validator, and this one accepts just the exported inputs; " +
		"validate them with gavel verify")
	return nil
}

// addGroups writes the groups' settings, and says in which folders each case lies.
func (x *export) addGroups(scoring result.Scoring) (map[string][]string, error) {
	caseFolders := map[string][]string{}
	groupFolder := map[string]string{}
	total := 0
	for i, g := range scoring.Groups {
		if float64(g.Points) != math.Trunc(float64(g.Points)) {
			name := cmp.Or(g.Name, "it")
			return nil, fmt.Errorf("the format has whole points only, and %s is worth %v", name, g.Points)
		}
		aggregation, err := x.aggregation(g, scoring.Groups)
		if err != nil {
			return nil, err
		}
		folder := "secret/" + numbered(i, len(scoring.Groups), cmp.Or(g.Name, "cases"))
		groupFolder[g.Name] = folder
		total += int(g.Points)
		settings := exportedGroup{MaxScore: new(int(g.Points)), Aggregation: aggregation, OutputArgs: x.args}
		for _, dependency := range g.Depends {
			settings.RequirePass = append(settings.RequirePass, groupFolder[dependency])
		}
		x.addGroupSettings(folder, settings)
		for _, name := range g.Cases {
			caseFolders[name] = append(caseFolders[name], folder)
		}
	}
	for _, folders := range caseFolders {
		if len(folders) > 1 && x.givesPoints() {
			x.Note("where a case is in several groups, other systems count the referee's points in each, " +
				"and gavel scales them to each; give such groups the same points")
		}
	}
	x.addGroupSettings("secret", exportedGroup{MaxScore: &total, Aggregation: "sum", OutputArgs: x.args})
	x.addGroupSettings("sample", exportedGroup{OutputArgs: x.args})
	return caseFolders, nil
}

func (x *export) addGroupSettings(folder string, settings exportedGroup) {
	x.files[path.Join("data", folder, "test_group.yaml")] = transfer.EncodeYAML(settings)
}

// aggregation is the format's word for how g's cases make its score.
func (x *export) aggregation(g result.Group, all []result.Group) (string, error) {
	needed := slices.ContainsFunc(all, func(other result.Group) bool { return slices.Contains(other.Depends, g.Name) })
	switch {
	case g.Each && needed:
		return "", fmt.Errorf("in the format, no group can depend on %s, whose cases share its points", g.Name)
	case needed && x.givesPoints():
		return "", fmt.Errorf("in the format, no group can depend on %s, whose referee gives points", g.Name)
	case g.Each:
		return "sum", nil
	case x.custom && !needed:
		return "min", nil
	default:
		return "pass-fail", nil
	}
}

// withoutFurtherChecks is the scoring as far as an ICPC package can hold it, and notes what it cannot.
func (x *export) withoutFurtherChecks(cases []course.Case) (result.Scoring, error) {
	for _, key := range []string{"forbidden", "required"} {
		if x.problem.Document.Get(key).Present() {
			x.Note("%s was left out: the format has no rules on what a source may use", key)
		}
	}
	plain := *x.problem
	plain.Groups = nil
	var dropped []string
	for _, g := range x.problem.Groups {
		if g.Lint != nil {
			x.Note("the group %s was left out, with its %v points: the format has no linters", g.Name, g.Points)
			dropped = append(dropped, g.Name)
			continue
		}
		if g.Memcheck != nil {
			x.Note("memcheck was left out: the group %s earns its points by its answers alone", g.Name)
		}
		g.Memcheck = nil
		g.Depends = slices.DeleteFunc(slices.Clone(g.Depends), transfer.OneOf(dropped...))
		plain.Groups = append(plain.Groups, g)
	}
	return plain.Worth(cases)
}
