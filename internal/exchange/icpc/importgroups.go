package icpc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
)

// mode is the last of the default grader's ways to combine scores that its flags name.
func (s *dataSettings) mode() string {
	mode := "sum"
	for _, flag := range s.GraderFlags {
		if slices.Contains([]string{"sum", "avg", "min", "max"}, flag) {
			mode = flag
		}
	}
	return mode
}

func (c dataCase) usesLegacyScoring() bool {
	return c.settings.AcceptScore != nil || c.settings.GraderFlags != nil
}

func (f *dataFolder) requiresSample() bool { return slices.Contains(f.settings.RequirePass, "sample") }

// pattern chooses the folder's cases, by the names that they have now. It must have some.
func (f *dataFolder) pattern() string {
	depth := 1 + strings.Count(f.name, "/")
	parts := strings.Split(f.cases[0].name, "/")
	return strings.Join(parts[:depth], "/")
}

// secretGroups lists the groups in data/secret, or that folder itself if it has none.
func secretGroups(secret *dataFolder, legacy bool) ([]*dataFolder, error) {
	hasGroups := len(secret.folders) > 0 && (legacy || secret.folders[0].hasSettings)
	if !hasGroups {
		return []*dataFolder{secret}, nil
	}
	s := secret.settings
	aggregation := cmp.Or(s.Aggregation, s.Draft.Aggregation, s.mode())
	if aggregation != "sum" || secret.direct > 0 {
		return nil, errors.New("data/secret is not simply the sum of its groups")
	}
	return secret.folders, nil
}

func (d reader) readGroups(p *problem, data *dataFolder) error {
	i := slices.IndexFunc(data.folders, func(f *dataFolder) bool { return f.name == "secret" })
	if i < 0 {
		return errors.New("it has no secret cases; run its generators first")
	}
	secret := data.folders[i]
	samples := data.folders[:i] // This is data/sample, if there is one.
	legacy := p.isLegacy() || slices.ContainsFunc(data.cases, dataCase.usesLegacyScoring)
	scored, err := secretGroups(secret, legacy)
	if err != nil {
		return err
	}
	if len(samples) > 0 {
		samplesScore := legacy && !slices.Contains(data.settings.GraderFlags, "ignore_sample")
		samplesRequired := secret.requiresSample() || slices.ContainsFunc(scored, (*dataFolder).requiresSample)
		if samplesScore {
			scored = slices.Concat(samples, scored)
		} else if samplesRequired && len(samples[0].cases) > 0 {
			d.Manifest.Groups = []transfer.Group{{Name: "sample", Cases: []string{"sample"}}}
		}
	}
	if legacy && secret.settings.OnReject != "continue" && len(scored) > 1 {
		d.Note("the package stops at the first group that fails (on_reject: break); gavel scores every group")
	}
	perCase := map[float64]bool{}
	for _, f := range scored {
		if len(f.cases) == 0 {
			continue
		}
		g, err := d.readGroup(p, f, secret, legacy)
		if err != nil {
			return fmt.Errorf("data/%s %w", f.name, err)
		}
		d.Manifest.Groups = append(d.Manifest.Groups, g)
		if g.Points > 0 {
			perCase[caseWorth(g, f)] = true
		}
	}
	d.Manifest.Scoring = course.ScoreGroups
	d.setMaxScore(slices.Collect(maps.Keys(perCase)))
	return nil
}

// readGroup makes a group of the folder f. It requires whatever secret does, too.
func (d reader) readGroup(p *problem, f, secret *dataFolder, legacy bool) (transfer.Group, error) {
	var g transfer.Group
	var err error
	if legacy {
		g, err = d.legacyGroup(f, p)
	} else {
		g, err = currentGroup(f)
	}
	if err != nil {
		return transfer.Group{}, err
	}
	g.Name = path.Base(f.name)
	g.Cases = []string{f.pattern()}
	required := slices.Concat(secret.settings.RequirePass, f.settings.RequirePass)
	for _, name := range slices.Compact(required) {
		g.Depends = append(g.Depends, path.Base(name))
	}
	return g, nil
}

// caseWorth is the score that the package's validator gives to a wholly right answer in g.
func caseWorth(g transfer.Group, f *dataFolder) float64 {
	if g.Scoring == course.ScoreCases && f.settings.mode() != "avg" {
		return g.Points / float64(len(f.cases))
	}
	return g.Points
}

// setMaxScore tells a validator that writes score.txt what a whole case is worth.
func (d reader) setMaxScore(perCase []float64) {
	r := cmp.Or(d.Manifest.Checker, d.Manifest.Interactor)
	switch {
	case r == nil:
	case len(perCase) == 1:
		r.MaxScore = transfer.MaxScore{Number: perCase[0]}
	default:
		r.MaxScore = transfer.MaxScore{IsPoints: true}
	}
}

// greatestScore is the upper end of the range, if that is bounded.
func (s *dataSettings) greatestScore() (score float64, bounded bool) {
	if len(s.Range) < 2 {
		return 0, false
	}
	score, err := strconv.ParseFloat(s.Range[1], 64)
	if err != nil || score > 1e15 {
		return 0, false
	}
	return score, true
}

func (d reader) legacyGroup(f *dataFolder, p *problem) (transfer.Group, error) {
	s := f.settings
	hasInnerGroups := len(f.folders) > 0 && s.mode() != "min"
	if s.Grading == "custom" || s.RejectScore != 0 || s.mode() == "max" || hasInnerGroups {
		return transfer.Group{}, errors.New("has a custom grader, a reject_score, the mode max, or groups inside it")
	}
	g := transfer.Group{Points: 1}
	if s.AcceptScore != nil {
		g.Points = *s.AcceptScore
	}
	if s.mode() == "sum" {
		g.Points *= float64(len(f.cases))
	}
	if p.is("score") {
		greatest, bounded := s.greatestScore()
		if !bounded {
			return transfer.Group{}, errors.New("has no greatest score; give it a range")
		}
		g.Points = greatest
	}
	if s.mode() != "min" {
		g.Scoring = course.ScoreCases
		if s.OnReject != "continue" && g.Points > 0 {
			d.Note("data/%s stops at its first failure (on_reject: break); "+
				"gavel gives points for its later cases too", f.name)
		}
	}
	return g, nil
}

func currentGroup(f *dataFolder) (transfer.Group, error) {
	s := f.settings
	maxScore := cmp.Or(s.MaxScore, s.Draft.Score)
	aggregation := cmp.Or(s.Aggregation, s.Draft.Aggregation)
	if f.name == "secret" {
		maxScore = cmp.Or(maxScore, "100")
		aggregation = cmp.Or(aggregation, "sum")
	}
	points, err := strconv.ParseFloat(maxScore, 64)
	if err != nil {
		return transfer.Group{}, errors.New("has no greatest score; give it a max_score")
	}
	g := transfer.Group{Points: points}
	if aggregation == "sum" {
		g.Scoring = course.ScoreCases
	}
	return g, nil
}
