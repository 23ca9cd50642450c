package plan

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/text"
	"gavel/internal/value"
)

// casesThatCount lists a problem's cases, less those that match a pattern in void.
// Those that gen has yet to make are among them, without files, so that the rest cannot earn their points.
func casesThatCount(p *course.Problem, void []string) ([]course.Case, error) {
	all, err := p.Cases()
	if err != nil {
		return nil, err
	}
	all = append(all, p.Unmade(all)...)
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
	return chosen, p.RequireMade(slices.DeleteFunc(slices.Clone(chosen), isMade))
}

func isMade(c course.Case) bool { return c.Input != "" }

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
			if course.Matches(pattern, name) {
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
	input, err := store.Add(p.Read(c.Input))
	if err != nil {
		return engine.Case{}, err
	}
	output, err := store.Add(p.Read(c.Output))
	if err != nil {
		return engine.Case{}, err
	}
	if p.Function != nil {
		err = checkValues(p, c, store.Source(input), store.Source(output))
	}
	return engine.Case{Name: c.Name, Public: c.Public, Input: input, Output: output}, err
}

// checkValues reads a function's case, since a mistake in it must not wait to show until a student's run.
func checkValues(p *course.Problem, c course.Case, input, output content.Source) error {
	_, err := engine.ReadArguments(p.Function, input)
	if mistake, ok := errors.AsType[*value.LineError](err); ok {
		at := fault.Position{File: p.Course.Show(c.Input), Line: mistake.Line}
		return at.Errorf("%w", mistake.Cause)
	}
	if err != nil {
		return err
	}
	if _, err := engine.ReadResult(p.Function, output); err != nil {
		at := fault.Position{File: p.Course.Show(c.Output), Line: 1}
		return at.Errorf("%w; write the result as JSON", err)
	}
	return nil
}
