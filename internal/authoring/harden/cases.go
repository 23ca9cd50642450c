package harden

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/report/result"
)

// A foundCase is a new case, with what it takes to try programs on it.
type foundCase struct {
	result.NewCase
	probe *explain.Probe
	// withheld says that the expected output is too doubtful to grade by.
	withheld bool
}

// search looks for an input against each survivor, unless it fails one that is known already.
func (h *hardening) search(ctx context.Context) error {
	survivors, solver := h.survivors(), h.solver()
	for i, p := range survivors {
		h.Status(fmt.Sprintf("Searching: %d of %d programs that pass every case", i, len(survivors)))
		if err := h.tryKnown(ctx, p); err != nil {
			return err
		}
		if len(p.fails) > 0 || p == solver {
			continue
		}
		failure, err := h.searchOne(ctx, p)
		if err != nil {
			return err
		}
		if failure != nil {
			example, err := h.oracle.Example(ctx, failure)
			if err != nil {
				return err
			}
			c := &foundCase{probe: failure.Probe}
			c.NewCase = result.NewCase{
				Input:    example.Input,
				Expected: example.Expected,
				Size:     example.Size,
				Unit:     example.Unit,
			}
			h.found = append(h.found, c)
			p.fails[c] = true
		}
	}
	return nil
}

func (h *hardening) searchOne(ctx context.Context, p *candidate) (*explain.Failure, error) {
	if p.tooSlow && h.oracle.Problem.Shape != nil {
		return h.searchSlow(ctx, p)
	}
	return p.suspect.Search(ctx, h.Budget, nil)
}

func (h *hardening) solver() *candidate {
	solver, _ := h.oracle.Problem.Programs().Solver() // The oracle has found it.
	if solver == nil {
		return nil
	}
	return h.candidates[0]
}

// tryKnown notes which of the inputs found so far a program fails.
func (h *hardening) tryKnown(ctx context.Context, p *candidate) error {
	for _, c := range h.found {
		if p.fails[c] {
			continue
		}
		failure, err := p.suspect.Fails(ctx, c.probe)
		if err != nil {
			return err
		}
		if failure != nil {
			p.fails[c] = true
		}
	}
	return nil
}

// crossCheck tries every survivor on every input, and lets the accepted programs vote on its answer.
func (h *hardening) crossCheck(ctx context.Context) error {
	h.Status("Comparing the programs on the new inputs")
	var voters []*candidate
	for _, p := range h.survivors() {
		if err := h.tryKnown(ctx, p); err != nil {
			return err
		}
		if (p.Origin == result.OriginAccepted || p.Origin == result.OriginSubmission) && p != h.solver() {
			voters = append(voters, p)
		}
	}
	for _, c := range h.found {
		if err := h.vote(ctx, c, voters); err != nil {
			return err
		}
	}
	return nil
}

// vote marks a case as disputed if most voters give one other answer. It is then
// withheld, unless the staff's own accepted solutions all side with the reference solver.
func (h *hardening) vote(ctx context.Context, c *foundCase, voters []*candidate) error {
	votes := map[string]int{}
	var staff, staffAgainst int
	for _, p := range voters {
		if p.Origin == result.OriginAccepted {
			staff++
		}
		if !p.fails[c] {
			continue
		}
		failure, err := p.suspect.Fails(ctx, c.probe)
		if err != nil {
			return err
		}
		if failure == nil || failure.Trial.Verdict != result.WrongAnswer {
			continue
		}
		words := strings.Join(strings.Fields(failure.Trial.Answer), " ")
		votes[words]++
		if votes[words] > c.Against {
			c.Rival = failure.Trial.Answer
			c.Against = votes[words]
		}
		if p.Origin == result.OriginAccepted {
			staffAgainst++
		}
	}
	// One submission alone is no majority, but one of the staff's solutions is as good as another.
	if 2*c.Against <= len(voters) || c.Against < 2 && staffAgainst == 0 {
		c.Rival = ""
		c.Against = 0
		return nil
	}
	c.Voters = len(voters)
	c.withheld = staff == 0 || staffAgainst > 0
	h.Disputes = append(h.Disputes, &c.NewCase)
	return nil
}

// choose picks cases until they stop every program that can be stopped: each
// time the one that stops the most, and the smallest of those. Then it drops any that the others make needless.
func (h *hardening) choose(ctx context.Context) error {
	var wrong []*candidate
	for _, p := range h.survivors() {
		for c := range p.fails {
			c.Stops++
			if !c.withheld {
				p.Fate = result.FateProved
			} else if p.Fate != result.FateProved {
				p.Fate = result.FateDisputed
			}
		}
		if p.Fate == result.FateProved {
			wrong = append(wrong, p)
		}
	}
	usable := slices.DeleteFunc(slices.Clone(h.found), func(c *foundCase) bool { return c.withheld })
	slices.SortFunc(usable, func(a, b *foundCase) int { return a.probe.Compare(b.probe) })
	chosen := cover(usable, wrong)
	for _, c := range usable {
		if !slices.Contains(chosen, c) {
			continue
		}
		if err := h.name(ctx, c, wrong); err != nil {
			return err
		}
	}
	return nil
}

// cover picks a few of the usable cases, which come smallest first, that together stop all the wrong programs.
func cover(usable []*foundCase, wrong []*candidate) []*foundCase {
	var chosen []*foundCase
	for countPassing(wrong, chosen) > 0 {
		left := map[*foundCase]int{}
		for _, c := range usable {
			left[c] = countPassing(wrong, append(slices.Clone(chosen), c))
		}
		best := slices.MinFunc(usable, func(a, b *foundCase) int { return cmp.Compare(left[a], left[b]) })
		chosen = append(chosen, best)
	}
	for _, c := range slices.Backward(usable) {
		others := slices.DeleteFunc(slices.Clone(chosen), func(other *foundCase) bool { return other == c })
		if countPassing(wrong, others) == 0 {
			chosen = others
		}
	}
	return chosen
}

// countPassing counts the programs that fail none of the cases.
func countPassing(programs []*candidate, cases []*foundCase) int {
	count := 0
	for _, p := range programs {
		if !slices.ContainsFunc(cases, func(c *foundCase) bool { return p.fails[c] }) {
			count++
		}
	}
	return count
}

// name finds a new case a free name, in the first group whose bounds it meets.
func (h *hardening) name(ctx context.Context, c *foundCase, wrong []*candidate) error {
	groups := h.oracle.Problem.Groups
	var folders []string
	for _, g := range groups {
		folders = append(folders, g.Name)
	}
	if len(groups) == 0 {
		folders = []string{""}
	}
	taken := h.takenNames()
	h.Cases = append(h.Cases, &c.NewCase)
	for _, folder := range folders {
		name := freeName(folder, taken)
		admitted, err := h.oracle.Admits(ctx, name, c.probe)
		if err != nil {
			return err
		}
		held := folder == "" || slices.ContainsFunc(groups, func(g course.Group) bool { return g.Holds(name) })
		if !admitted || !held {
			continue
		}
		c.Name = name
		for _, p := range wrong {
			if p.fails[c] {
				p.Case = cmp.Or(p.Case, name)
			}
		}
		return nil
	}
	note := "No group takes this input as GROUP/hardened-N, so add it by hand: " + text.Clip(c.Input, 200)
	h.Notes = append(h.Notes, note)
	return nil
}

// takenNames holds, in lower case, the names of the cases that there are or will be.
func (h *hardening) takenNames() map[string]bool {
	taken := map[string]bool{}
	for _, stored := range h.oracle.Plan.Cases() {
		taken[strings.ToLower(stored.Name)] = true
	}
	for _, test := range h.oracle.Problem.Tests {
		for _, name := range test.Names {
			taken[strings.ToLower(name)] = true
		}
	}
	for _, other := range h.Cases {
		taken[strings.ToLower(other.Name)] = true
	}
	return taken
}

func freeName(folder string, taken map[string]bool) string {
	for n := 1; ; n++ {
		name := path.Join(folder, fmt.Sprint("hardened-", n))
		if !taken[strings.ToLower(name)] {
			return name
		}
	}
}
