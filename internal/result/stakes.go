package result

import "slices"

// Stakes follows a submission's cases, to tell which can still change its score.
type Stakes struct {
	scoring Scoring
	holding map[string][]int
	// flawed marks the groups with a case that was rejected, and lost those that can earn nothing.
	flawed, lost []bool
}

// Stakes starts with every group in play.
func (s Scoring) Stakes() *Stakes {
	stakes := &Stakes{s, map[string][]int{}, make([]bool, len(s.Groups)), make([]bool, len(s.Groups))}
	for i, g := range s.Groups {
		for _, name := range g.Cases {
			stakes.holding[name] = append(stakes.holding[name], i)
		}
	}
	return stakes
}

// Record takes in a case's verdict.
func (s *Stakes) Record(c Case) {
	if !c.Verdict.Rejects() {
		return
	}
	groups := s.scoring.Groups
	for _, i := range s.holding[c.Name] {
		s.flawed[i], s.lost[i] = true, s.lost[i] || c.Credit == 0 && !groups[i].Each
	}
	for i, g := range groups {
		for j, earlier := range groups[:i] {
			if (s.flawed[j] || s.lost[j]) && slices.Contains(g.Depends, earlier.Name) {
				s.lost[i] = true
			}
		}
	}
}

// Matters reports whether a case is worth running. A sample always is, since students see it.
func (s *Stakes) Matters(c Case) bool {
	return c.Public || slices.ContainsFunc(s.holding[c.Name], func(i int) bool { return !s.lost[i] })
}
