package plan

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/value"
	"gavel/internal/judging/engine"
	"gavel/internal/kind"
)

// casesThatCount lists a problem's cases, less those that match a pattern in void.
// Those that gen has yet to make are among them, without files, so that the rest cannot earn their points.
func casesThatCount(p *course.Problem, void []string) ([]course.Case, error) {
	all, err := p.CaseFolder().All()
	if err != nil {
		return nil, err
	}
	all = append(all, p.CaseFolder().Unmade(all)...)
	slices.SortFunc(all, course.CompareCases)
	voided, err := matching(p, all, void)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(c course.Case) bool { return voided[c.Name] }), nil
}

// choose lists the cases to run.
func (s Selection) choose(p *course.Problem, all []course.Case) ([]course.Case, error) {
	wanted, err := matching(p, all, s.Cases)
	if err != nil {
		return nil, err
	}
	var chosen []course.Case
	for _, c := range all {
		if s.SamplesOnly && !c.Public {
			continue
		}
		if len(s.Cases) == 0 || wanted[c.Name] {
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("problem %s has no such samples; name a sample like sample-1", p.ID)
	}
	// Whoever picks cases asks for no score, and can do with those that there are.
	picks := s.SamplesOnly || len(s.Cases) > 0
	if picks && slices.ContainsFunc(chosen, isMade) {
		return slices.DeleteFunc(chosen, func(c course.Case) bool { return !isMade(c) }), nil
	}
	return chosen, p.CaseFolder().RequireMade(slices.DeleteFunc(slices.Clone(chosen), isMade))
}

func isMade(c course.Case) bool { return c.HasInput() }

// matching is the set of names that any of the patterns stands for. Each must stand for one at least.
func matching(p *course.Problem, all []course.Case, patterns []string) (map[string]bool, error) {
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	matched := map[string]bool{}
	for _, pattern := range patterns {
		if slices.Contains(names, pattern) {
			matched[pattern] = true
			continue
		}
		found := false
		for _, name := range names {
			if p.Chooses(pattern, name) {
				matched[name] = true
				found = true
			}
		}
		if !found {
			return nil, fmt.Errorf("problem %s has no case %q; %s", p.ID, pattern, text.Suggest(pattern, names))
		}
	}
	return matched, nil
}

// addCases puts the cases' files in a store. Of several failures, it reports the first case's.
func addCases(store *content.Store, p *course.Problem, cases []course.Case) ([]engine.Case, error) {
	added := make([]engine.Case, len(cases))
	failures := make([]error, len(cases))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range cases {
		reading.Go(func() error {
			added[i], failures[i] = addCase(store, p, c)
			return failures[i]
		})
	}
	if reading.Wait() != nil {
		return nil, cmp.Or(failures...)
	}
	return added, nil
}

func addCase(store *content.Store, p *course.Problem, c course.Case) (added engine.Case, err error) {
	defer fault.Recover(&err)
	input, err := store.Add(p.CaseFolder().InputOf(c))
	if err != nil {
		return engine.Case{}, err
	}
	output, err := store.Add(p.CaseFolder().ExpectedOf(c))
	if err != nil {
		return engine.Case{}, err
	}
	added = engine.Case{Name: c.Name, Public: c.Public, Input: input, Output: output, Packed: len(c.Others) > 0}
	switch checker, checks := p.Kind.(kind.CaseChecker); {
	case added.Packed && !p.Traits.TakesArguments:
		err = fault.In(p.Course.Show(c.Others[0])).Errorf(
			"a case of %s has only its .in and .out files; remove this one", p.Traits.Noun)
	case checks:
		if err := checker.CheckInput(store.Source(input)); err != nil {
			return added, value.Place(err, p.Course.Show(c.Input))
		}
		err = value.Place(checker.CheckOutput(store.Source(input), store.Source(output)), p.Course.Show(c.Output))
	case c.Own.Compare != nil && p.HasReferee():
		err = p.Manifest().Errorf("case %s has a compare, which has no effect beside a checker; remove it", c.Name)
	case p.With(c.Own).Compare.Mode.IsPattern():
		err = checkExpressions(p.With(c.Own), c)
	}
	return added, err
}

// checkExpressions compiles a case's regular expressions, so that a mistake in one is not a student's JE.
func checkExpressions(p *course.Problem, c course.Case) error {
	for _, part := range p.CaseFolder().Parts(c) {
		if part.Role != course.Stdout && part.Role != course.Alternative {
			continue
		}
		data, err := part.Data.ReadAll()
		if err != nil {
			return err
		}
		if err := p.Compare.CheckPattern(data); err != nil {
			return fault.In(part.Shown).Errorf("with compare: %s this is a regular expression, but: %w; "+
				`put \ before a character that is to stand for itself`, p.Compare.Mode, err)
		}
	}
	return nil
}

// filesOfCases names the files that some case puts in the working folder, or expects there.
func filesOfCases(cases []course.Case) []string {
	names := map[string]bool{}
	for _, c := range cases {
		for _, file := range c.Others {
			if slot := course.SlotOf(file); slot.Role.IsFolder() {
				names[slot.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}
