package shape

import (
	"math"
	"slices"
)

// A drift is how a number moves one way from round to round, as t: "previous(t, 0)+1..1e9" does.
// Drawn evenly, it would use up its range in a few dozen rounds, so each draw takes only its share.
type drift struct {
	downward bool
	// numbers is how many numbers of one round share the range.
	numbers int
	// leastStep is how far they must move in one round, all together.
	leastStep uint64
}

// markDrift finds the numbers of one round that drift.
func markDrift(fields []*field) {
	markDriftTowards(fields, false)
	markDriftTowards(fields, true)
}

func markDriftTowards(fields []*field, downward bool) {
	// ends gives the bound that follows the round before, and the one that it moves towards.
	ends := func(k *intKind) (behind, ahead formula) {
		if downward {
			return k.high, k.low
		}
		return k.low, k.high
	}
	// Only the numbers that a later round rests on can use up the range.
	var passedOn []string
	numbers := numberFields(fields)
	for _, f := range numbers {
		behind, _ := ends(f.number())
		passedOn = append(passedOn, behind.previous...)
	}
	for _, f := range slices.Backward(numbers) {
		if behind, _ := ends(f.number()); slices.Contains(passedOn, f.name) {
			passedOn = append(passedOn, behind.names...)
		}
	}
	shared := &drift{downward: downward}
	var drifting []string
	follows := func(bound formula) bool { return len(bound.previous) > 0 || bound.usesAny(drifting) }
	for _, f := range numbers {
		behind, ahead := ends(f.number())
		if !slices.Contains(passedOn, f.name) || !follows(behind) || follows(ahead) {
			continue
		}
		drifting = append(drifting, f.name)
		shared.numbers++
		shared.leastStep += behind.step()
		f.number().drift = shared
	}
}

func numberFields(fields []*field) []*field {
	return slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return f.number() == nil })
}

// step is how far a formula lies from the numbers that it rests on, when those are all the same.
func (f *formula) step() uint64 {
	const trial = 1000
	n, err := f.eval(f.trialScope(trial))
	if err != nil {
		return 0
	}
	return uint64(max(n-trial, trial-n))
}

// share narrows a range to what the round in hand may use of it.
func (m *drift) share(r *resolved, random *random, s *scope) {
	if r.least > r.most {
		return
	}
	roundsLeft := uint64(max(1, s.run.count-s.index))
	whole := r.interval()
	reserved := min(whole.width(), m.leastStep*roundsLeft-min(m.leastStep, 1))
	room := min(whole.width()-reserved, math.MaxUint64/4)
	// Twice the mean step, rounded up or down by chance.
	draws := roundsLeft * uint64(m.numbers)
	width := (2*room + random.upTo(draws-1)) / draws
	whole.keep(min(width, room), m.downward)
	r.least, r.most = whole.least, whole.most
}
