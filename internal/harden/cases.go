package harden

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"gavel/internal/author"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// Case is an input on which some program that passes the stored cases differs from the reference solver.
type Case struct {
	// Name is set for a case that is worth adding.
	Name     string `json:"name,omitempty"`
	Input    string `json:"input"`
	Expected string `json:"expected"`
	Size     int64  `json:"size"`
	Unit     string `json:"unit,omitempty"`
	// Stops counts the programs that fail it.
	Stops int `json:"stops"`
	// Rival is the answer on which Against of the Voters, the accepted programs besides the reference solver, agree.
	Rival   string `json:"rival,omitempty"`
	Against int    `json:"against,omitempty"`
	Voters  int    `json:"voters,omitempty"`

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
		failure, err := p.suspect.Search(ctx, h.Budget, nil)
		if err != nil {
			return err
		}
		if failure != nil {
			example, err := h.oracle.Example(ctx, failure)
			if err != nil {
				return err
			}
			c := &Case{Input: example.Input, Expected: example.Expected, Size: example.Size, Unit: example.Unit, probe: failure.Probe}
			h.found, p.fails[c] = append(h.found, c), true
		}
	}
	return nil
}

func (h *hardening) solver() *Program {
	solver, _ := h.oracle.Problem.Solver() // The oracle has found it.
	if solver == nil {
		return nil
	}
	return h.Programs[0]
}

// tryKnown notes which of the inputs found so far a program fails.
func (h *hardening) tryKnown(ctx context.Context, p *Program) error {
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
	var voters []*Program
	for _, p := range h.survivors() {
		if err := h.tryKnown(ctx, p); err != nil {
			return err
		}
		if (p.Origin == Accepted || p.Origin == Submission) && p != h.solver() {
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
func (h *hardening) vote(ctx context.Context, c *Case, voters []*Program) error {
	votes, staff, staffAgainst := map[string]int{}, 0, 0
	for _, p := range voters {
		if p.Origin == Accepted {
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
		if votes[words]++; votes[words] > c.Against {
			c.Rival, c.Against = failure.Trial.Answer, votes[words]
		}
		if p.Origin == Accepted {
			staffAgainst++
		}
	}
	// One submission alone is no majority, but one of the staff's solutions is as good as another.
	if 2*c.Against <= len(voters) || c.Against < 2 && staffAgainst == 0 {
		c.Rival, c.Against = "", 0
		return nil
	}
	c.Voters, c.withheld, h.Disputes = len(voters), staff == 0 || staffAgainst > 0, append(h.Disputes, c)
	return nil
}

// choose picks cases until they stop every program that can be stopped: each
// time the one that stops the most, and the smallest of those. Then it drops any that the others make needless.
func (h *hardening) choose(ctx context.Context) error {
	var wrong []*Program
	for _, p := range h.survivors() {
		for c := range p.fails {
			if c.Stops++; p.Fate != Proved {
				p.Fate = map[bool]Fate{true: Disputed, false: Proved}[c.withheld]
			}
		}
		if p.Fate == Proved {
			wrong = append(wrong, p)
		}
	}
	open := func(cases []*Case) []*Program {
		return slices.DeleteFunc(slices.Clone(wrong), func(p *Program) bool { return slices.ContainsFunc(cases, func(c *Case) bool { return p.fails[c] }) })
	}
	usable := slices.DeleteFunc(slices.Clone(h.found), func(c *Case) bool { return c.withheld })
	slices.SortFunc(usable, func(a, b *Case) int { return a.probe.Compare(b.probe) })
	var chosen []*Case
	for len(open(chosen)) > 0 {
		left := map[*Case]int{}
		for _, c := range usable {
			left[c] = len(open(append(slices.Clone(chosen), c)))
		}
		chosen = append(chosen, slices.MinFunc(usable, func(a, b *Case) int { return cmp.Compare(left[a], left[b]) }))
	}
	for _, c := range slices.Backward(usable) {
		if others := slices.DeleteFunc(slices.Clone(chosen), func(other *Case) bool { return other == c }); len(open(others)) == 0 {
			chosen = others
		}
	}
	for _, c := range usable {
		if slices.Contains(chosen, c) {
			if err := h.name(ctx, c, wrong); err != nil {
				return err
			}
		}
	}
	return nil
}

// name finds a new case a free name, in the first group whose bounds it meets.
func (h *hardening) name(ctx context.Context, c *Case, wrong []*Program) error {
	problem, folders := h.oracle.Problem, []string{""}
	if len(problem.Groups) > 0 {
		folders = nil
		for _, g := range problem.Groups {
			folders = append(folders, g.Name)
		}
	}
	taken := map[string]bool{}
	for _, stored := range h.oracle.Plan.Cases() {
		taken[strings.ToLower(stored.Name)] = true
	}
	for _, test := range problem.Tests {
		for _, name := range test.Names {
			taken[strings.ToLower(name)] = true
		}
	}
	for _, other := range h.Cases {
		taken[strings.ToLower(other.Name)] = true
	}
	for _, folder := range folders {
		name := ""
		for n := 1; name == "" || taken[strings.ToLower(name)]; n++ {
			name = path.Join(folder, fmt.Sprint("hardened-", n))
		}
		admitted, err := h.oracle.Admits(ctx, name, c.probe)
		if err != nil {
			return err
		}
		if !admitted || folder != "" && !slices.ContainsFunc(problem.Groups, func(g course.Group) bool { return g.Holds(name) }) {
			continue
		}
		c.Name, h.Cases = name, append(h.Cases, c)
		for _, p := range wrong {
			if p.fails[c] {
				p.Case = cmp.Or(p.Case, name)
			}
		}
		return nil
	}
	h.Cases = append(h.Cases, c)
	h.Notes = append(h.Notes, "No group takes this input as GROUP/hardened-N, so add it by hand: "+text.Clip(c.Input, 200))
	return nil
}

// write adds the new cases as files that gen leaves alone.
func (h *hardening) write() error {
	p, files := h.oracle.Problem, author.Files{}
	add := func(name, data string) {
		source := content.Bytes([]byte(data))
		if name = path.Join(p.CasesDir(), name); unit.Bytes(len(data)) >= author.GzipFrom {
			name, source = name+".gz", source.Gzipped()
		}
		files[name], h.Written = source, append(h.Written, p.Course.Show(name))
	}
	for _, c := range h.Cases {
		if c.Name != "" {
			if add(c.Name+".in", c.Input); p.Interactor == nil {
				add(c.Name+".out", c.Expected)
			}
		}
	}
	return files.Create(p.Course.Dir)
}
