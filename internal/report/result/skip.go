package result

import (
	"math"
	"slices"
)

// Skip says which cases need not run, once earlier ones have their verdicts.
type Skip string

// The rules. Under each of them, a compile error ends the judging.
const (
	SkipNone Skip = ""
	// SkipAfterRejection skips every case after the first that fails.
	SkipAfterRejection Skip = "after rejection"
	// SkipAfterCostly skips every case after the first that takes too long.
	SkipAfterCostly Skip = "after costly"
	// SkipDecided skips the secret cases that can no longer change the score.
	SkipDecided Skip = "decided"
)

// never is a place after every case.
const never = math.MaxInt

// A Skipper applies a rule to one submission's cases, which it knows by their places in the job.
//
// Verdicts may be recorded in any order. Only an earlier case can cause a later
// one to be skipped, so the result does not depend on which run ends first.
type Skipper struct {
	rule   Skip
	groups []Group
	// groupsOf lists the groups that hold each case.
	groupsOf map[string][]int

	// endsAt is the first case after which nothing runs.
	endsAt int
	// flawedAt is each group's first rejected case, and lostAt the first after which it can earn nothing.
	flawedAt []int
	lostAt   []int
}

// NewSkipper starts with every group in play.
func NewSkipper(rule Skip, scoring Scoring) *Skipper {
	s := &Skipper{
		rule:     rule,
		groups:   scoring.Groups,
		groupsOf: map[string][]int{},
		endsAt:   never,
		flawedAt: slices.Repeat([]int{never}, len(scoring.Groups)),
		lostAt:   slices.Repeat([]int{never}, len(scoring.Groups)),
	}
	for i, group := range scoring.Groups {
		for _, name := range group.Cases {
			s.groupsOf[name] = append(s.groupsOf[name], i)
		}
	}
	return s
}

// Record takes in the verdict of the case at a place.
func (s *Skipper) Record(place int, c Case) {
	if !c.Verdict.Rejects() {
		return
	}
	isCostly := s.rule == SkipAfterCostly && c.Verdict == TimeLimit
	if s.rule == SkipAfterRejection || isCostly || c.Verdict == CompileError {
		s.endsAt = min(s.endsAt, place)
	}
	for _, i := range s.groupsOf[c.Name] {
		s.flawedAt[i] = min(s.flawedAt[i], place)
		if c.Credit == 0 && !s.groups[i].Each {
			s.lostAt[i] = min(s.lostAt[i], place)
		}
	}
	s.loseDependents()
}

// loseDependents gives up the groups that need one which can no longer pass whole.
func (s *Skipper) loseDependents() {
	for i, group := range s.groups {
		for j, earlier := range s.groups[:i] {
			if slices.Contains(group.Depends, earlier.Name) {
				s.lostAt[i] = min(s.lostAt[i], s.flawedAt[j], s.lostAt[j])
			}
		}
	}
}

// Skips reports whether the case at a place need not run.
func (s *Skipper) Skips(place int, c Case) bool {
	if place > s.endsAt {
		return true
	}
	// Students see the samples, so those run whatever they are worth.
	if s.rule != SkipDecided || c.Public {
		return false
	}
	inPlay := func(group int) bool { return place <= s.lostAt[group] }
	return !slices.ContainsFunc(s.groupsOf[c.Name], inPlay)
}
