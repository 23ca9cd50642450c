package result

import (
	"cmp"
	"math"

	"gavel/internal/base/message"
)

// Scoring says what a problem's cases are worth. Each way of scoring is a list
// of groups: "all" is one group of every case.
type Scoring struct {
	// Groups come after those that they depend on.
	Groups []Group
	// Shown says that the groups are the author's own, and belong in the result.
	Shown bool
	// DeductFrom, if not nil, is the full score. What the groups fail to earn is taken off it, down to 0.
	DeductFrom *Points `json:",omitempty"`
}

// Group is a set of cases with points.
type Group struct {
	Name   string
	Points Points
	Cases  []string
	// Each shares the points among the cases. Otherwise the worst case decides.
	Each bool
	// Depends names the groups that must pass whole for this one to earn anything.
	Depends []string
}

// GroupResult is the judgement of one group.
type GroupResult struct {
	Name     string  `json:"name"`
	Verdict  Verdict `json:"verdict"`
	Score    *Points `json:"score"`
	MaxScore Points  `json:"max_score"`
	message.Message
}

// Max is the score of an accepted submission.
func (s Scoring) Max() Points {
	if s.DeductFrom != nil {
		return s.DeductFrom.Rounded()
	}
	return s.atStake().Rounded()
}

func (s Scoring) atStake() (total Points) {
	for _, g := range s.Groups {
		total += g.Points
	}
	return total
}

// Rounded hides the noise of adding shares such as thirds.
func (p Points) Rounded() Points { return Points(math.Round(float64(p)*1e6) / 1e6) }

// hope is the credit given to cases without a verdict on the submission, when
// working out what a score could still be.
type hope struct{ judgeError, notRun, closeCall float64 }

func (h hope) credit(c *Case) float64 {
	switch {
	case c == nil || c.Verdict == Skipped:
		return h.notRun
	case c.Verdict == JudgeError:
		return h.judgeError
	case c.Verdict == Accepted:
		return 1
	case c.IsCloseCall():
		return h.closeCall
	}
	return c.Credit
}

// earn scores each group, and names the dependency that blocked it, if one did.
func (s Scoring) earn(cases map[string]*Case, h hope) (total Points, earned []Points, blockers []string) {
	earned, blockers = make([]Points, len(s.Groups)), make([]string, len(s.Groups))
	passed := map[string]bool{}
	for i, g := range s.Groups {
		worst, sum := 1.0, 0.0
		for _, name := range g.Cases {
			credit := h.credit(cases[name])
			worst, sum = min(worst, credit), sum+credit
		}
		for _, needed := range g.Depends {
			if !passed[needed] {
				blockers[i] = cmp.Or(blockers[i], needed)
			}
		}
		share := worst
		if g.Each && len(g.Cases) > 0 {
			share = sum / float64(len(g.Cases))
		}
		if blockers[i] == "" {
			passed[g.Name] = worst == 1
			earned[i] = g.Points * Points(share)
		}
		total += earned[i]
		earned[i] = earned[i].Rounded()
	}
	if s.DeductFrom != nil {
		total = max(0, *s.DeductFrom-(s.atStake()-total))
	}
	return total.Rounded(), earned, blockers
}

// Settle works out the verdict, score and maxima from the result's cases.
func (r *Result) Settle(s Scoring) {
	r.Groups = nil
	cases := make(map[string]*Case, len(r.Cases))
	for i := range r.Cases {
		c := &r.Cases[i]
		cases[c.Name] = c
		r.NearLimit = r.NearLimit || c.NearLimit
		if !c.IsFurther() {
			r.CPU = larger(r.CPU, c.CPU)
			r.Memory = larger(r.Memory, c.Memory)
		}
	}
	least, leastEach, _ := s.earn(cases, hope{})
	despiteErrors, _, _ := s.earn(cases, hope{notRun: 1})
	most, mostEach, blockers := s.earn(cases, hope{judgeError: 1, notRun: 1})
	withLuck, _, _ := s.earn(cases, hope{judgeError: 1, notRun: 1, closeCall: 1})
	r.CloseCall = withLuck > most
	r.Status, r.Score = Judged, settled(least, most)
	rejected, broken := r.First(Verdict.Rejects), r.First(Is(JudgeError))
	switch {
	case broken != nil && (rejected == nil || despiteErrors != most):
		r.Abandon(message.New("case_not_judged", broken.Name, broken.Message.English))
	case rejected != nil:
		r.Verdict, r.Message = rejected.Verdict, message.New("verdict_on_case", rejected.Words(), rejected.Name)
	default:
		r.Verdict, r.Message = Accepted, Accepted.Words()
	}
	for i, g := range s.Groups {
		if s.Shown {
			r.Groups = append(r.Groups, g.result(cases, settled(leastEach[i], mostEach[i]), blockers[i]))
		}
	}
}

func (g Group) result(cases map[string]*Case, score *Points, blocker string) GroupResult {
	out := GroupResult{Name: g.Name, Verdict: Accepted, Score: score, MaxScore: g.Points}
	for _, name := range g.Cases {
		switch c := cases[name]; {
		case out.Verdict.Rejects():
		case c == nil || c.Verdict == Skipped:
			if out.Verdict == Accepted {
				out.Verdict, out.Message = Skipped, message.New("not_every_case_ran")
			}
		case c.Verdict != Accepted:
			out.Verdict, out.Message = c.Verdict, message.New("verdict_on_case", c.Words(), name)
		}
	}
	if blocker != "" && !out.Verdict.Rejects() {
		out.Message = message.New("group_blocked", blocker)
	}
	return out
}

func settled(least, most Points) *Points {
	if least != most {
		return nil
	}
	return &least
}

func larger[T cmp.Ordered](a, b *T) *T {
	if a == nil || b != nil && *b > *a {
		return b
	}
	return a
}

// Rescale makes the result out of most points.
func (r *Result) Rescale(most Points) {
	// A problem that was worth nothing has no shares to go by.
	var allOrNothing Points
	if r.Verdict == Accepted {
		allOrNothing = most
	}
	scale := func(p Points) Points {
		if r.MaxScore == 0 {
			return allOrNothing
		}
		return (p * most / r.MaxScore).Rounded()
	}
	for i, g := range r.Groups {
		r.Groups[i].MaxScore = scale(g.MaxScore)
		if g.Score != nil {
			r.Groups[i].Score = new(scale(*g.Score))
		}
	}
	if r.Score != nil {
		r.Score = new(scale(*r.Score))
	}
	r.MaxScore = most
}
