package verify

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gavel/internal/course"
	"gavel/internal/lang"
)

// The margins are those that the ICPC package format uses by default.
const (
	// acceptedMargin is how many times over the limit should hold the slowest accepted solution.
	acceptedMargin = 2
	// tooSlowMargin is how many times the limit a too-slow solution should need.
	tooSlowMargin = 1.5
	// spare keeps a proposal off either margin, so that the next run does not warn of it.
	spare = 1.25
)

// A proposal is a time limit, with the allowances that must change for it. Its limit is 0 if there is none.
type proposal struct {
	limit time.Duration
	// factors has the languages whose allowance for time becomes that many times the limit.
	factors map[lang.ID]float64
}

// slownessOf ranks the languages by how long the same algorithm takes in them.
func slownessOf(l *lang.Language) int {
	if like, err := lang.BuiltIn().Lookup(string(l.AllowanceOf)); err == nil && l.Dialect == "" {
		return like.Traits().Slowness
	}
	if l.AllowanceOf != "" {
		// Another runtime for a language, as PyPy is, compiles it as it runs.
		return min(l.Traits().Slowness, 2)
	}
	return l.Traits().Slowness
}

func in(all []timing, l *lang.Language) []timing {
	return slices.DeleteFunc(slices.Clone(all), func(t timing) bool { return t.language.ID != l.ID })
}

func byTime(a, b timing) int { return cmp.Compare(a.time, b.time) }

func slowest(all []timing) (t timing, found bool) {
	if len(all) == 0 {
		return timing{}, false
	}
	return slices.MaxFunc(all, byTime), true
}

func fastest(all []timing) (t timing, found bool) {
	if len(all) == 0 {
		return timing{}, false
	}
	return slices.MinFunc(all, byTime), true
}

// A window is the limits that keep some solutions on their sides.
type window struct {
	// least and most are the bounds, and wanted is the shortest limit with room to spare.
	least  time.Duration
	wanted time.Duration
	most   time.Duration
}

func newWindow(accepted, tooSlow []timing) window {
	w := window{most: math.MaxInt64}
	if t, found := slowest(accepted); found {
		w.least = acceptedMargin * t.time
		w.wanted = time.Duration(spare * float64(w.least))
	}
	if t, found := fastest(tooSlow); found {
		w.most = time.Duration(float64(t.time) / tooSlowMargin)
	}
	return w
}

// pick is a round limit in the window: a second or more, in half seconds, unless a too-slow solution needs less.
func (w window) pick() (limit time.Duration, found bool) {
	const step, fineStep = 500 * time.Millisecond, 50 * time.Millisecond
	limit = max(time.Second, (w.wanted + step - 1).Truncate(step))
	if limit > w.most {
		limit = max(w.least+fineStep-1, time.Duration(float64(w.most)/spare)).Truncate(fineStep)
	}
	return limit, limit > 0 && limit <= w.most
}

// propose sets the limit by the accepted solutions in the fastest kind of language, and fits the others' allowances.
// A run that failed or was stopped tells nothing of what an accepted solution needs, so then there is no proposal.
func propose(p *course.Problem, measured timings) proposal {
	wasStopped := func(t timing) bool { return t.stopped }
	if len(measured.accepted) == 0 || measured.incomplete || slices.ContainsFunc(measured.accepted, wasStopped) {
		return proposal{}
	}
	// The limit itself is for the languages with no allowance. Another's time says only what share of its own it needs.
	var accepted, tooSlow []timing
	base := slownessOf(slices.MinFunc(measured.accepted, func(a, b timing) int {
		return slownessOf(a.language) - slownessOf(b.language)
	}).language)
	for _, t := range measured.accepted {
		if slownessOf(t.language) == base {
			accepted = append(accepted, t.withoutAllowance(p))
		}
	}
	for _, t := range measured.tooSlow {
		if slownessOf(t.language) <= base {
			tooSlow = append(tooSlow, t.withoutAllowance(p))
		}
	}
	limit, found := newWindow(accepted, tooSlow).pick()
	if !found {
		return proposal{}
	}
	made := proposal{limit: limit, factors: map[lang.ID]float64{}}
	for _, l := range p.Course.Languages {
		w := newWindow(in(measured.accepted, l), in(measured.tooSlow, l))
		if own := made.limitFor(p, l); w.least <= own && own <= w.most && (w.wanted <= own || slownessOf(l) <= base) {
			continue
		}
		own, found := w.pick()
		if !found {
			return proposal{}
		}
		made.factors[l.ID] = math.Ceil(10*float64(own)/float64(limit)) / 10
	}
	return made
}

// withoutAllowance scales a time by the share that the problem's own limit is of its language's.
func (t timing) withoutAllowance(p *course.Problem) timing {
	limit, _ := p.LimitsFor(t.language, false)
	t.time = time.Duration(float64(t.time) * float64(p.TimeLimit) / float64(limit))
	return t
}

// limitFor is a language's time limit under the proposal.
func (made proposal) limitFor(p *course.Problem, l *lang.Language) time.Duration {
	factor, changes := made.factors[l.ID]
	if _, hasOwn := p.Allowances[l.ID]; !changes && !hasOwn {
		factor, changes = made.factors[l.AllowanceOf]
	}
	if changes {
		return course.Stretch[time.Duration]{Factor: factor}.Apply(made.limit)
	}
	allowance, _ := p.Allowance(l)
	return allowance.Time.Apply(made.limit)
}

// spellAllowance is "" for an allowance that stays.
func (made proposal) spellAllowance(l *lang.Language) string {
	if factor, changes := made.factors[l.ID]; changes {
		return fmt.Sprint("x", factor)
	}
	return ""
}

func (made proposal) String() string {
	parts := []string{"time_limit: " + made.limit.String()}
	for _, id := range slices.Sorted(maps.Keys(made.factors)) {
		parts = append(parts, fmt.Sprintf("x%v for %s", made.factors[id], id))
	}
	return strings.Join(parts, ", ")
}
