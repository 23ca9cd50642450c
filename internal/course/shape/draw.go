package shape

import (
	"context"
	"errors"
	"slices"
)

const (
	// maxAttempts bounds the fresh starts of one draw, and maxWork the values that it may look at in all.
	maxAttempts = 300
	maxWork     = 5 * maxValues
	// maxConditionSteps bounds the steps that all its tests of conditions may take.
	maxConditionSteps = 5 * baseSteps
	// Attempts that fail loosen the recipe: first its extremes of value, then those of size.
	plainFrom  = 3
	unevenFrom = 8
)

// Draw makes a valid input. The same recipe and seed give the same input on
// every machine. An error says what could not be met.
func (r Recipe) Draw(ctx context.Context, seed Seed) (Input, error) {
	s := &search{work: maxWork, meter: newMeter(ctx)}
	first := &drawer{Recipe: r, random: &random{state: uint64(seed)}, stop: ctx.Done()}
	input, err := s.attemptLargestFirst(first)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case s.meter.refusal != nil:
		return nil, s.refusal()
	}
	return input, err
}

// attemptLargestFirst gives up sizes by halves, and spends little on each attempt.
func (s *search) attemptLargestFirst(first *drawer) (Input, error) {
	const (
		// Each attempt at an input of this many values counts as one more.
		valuesPerAttempt = 50_000
		lastHalving      = unevenFrom + 24
		// mostHalvings is how far a condition may cut the largest sizes, unless it is a limit.
		mostHalvings = 2
	)
	var reason error
	var largestSize int64
	s.work = maxWork / 4
	for attempt := 0; attempt < maxAttempts && s.mayGoOn(); attempt++ {
		d := first.loosened(attempt)
		if unevenFrom <= attempt && attempt <= lastHalving && first.has(Largest) {
			d = first.loosened(unevenFrom - 1)
			d.halvings = 1 + attempt - unevenFrom
		}
		unmet, isUnmet := errors.AsType[unmetError](reason)
		wantsLarge := first.SizeWidth == 0 && largestSize > smallInput
		if isUnmet && !unmet.isLimit() && wantsLarge && d.halvings > mostHalvings {
			unmet.onlySmall = true
			return nil, unmet
		}
		input, err := s.attempt(d)
		if tests, ok := errors.AsType[tooManyTests](err); ok {
			first.mostTests = tests.fit
			attempt--
			continue
		}
		if err == nil || (attempt == 0 && errors.Is(err, errTooLarge)) {
			return input, err
		}
		reason = betterReason(reason, err)
		largestSize = max(largestSize, s.size)
		for _, stage := range []int{plainFrom, unevenFrom} {
			if attempt < stage {
				attempt = min(stage-1, attempt+int(s.size/valuesPerAttempt))
				break
			}
		}
	}
	return nil, reason
}

// smallInput is how many values an input can have and still be drawn again and again at no cost to speak of.
const smallInput = 30

// betterReason prefers an unmet condition, which says more than any other failure.
func betterReason(old, latest error) error {
	if _, unmet := errors.AsType[unmetError](latest); unmet || old == nil {
		return latest
	}
	return old
}

// loosened follows the recipe more loosely the more attempts have failed.
func (d *drawer) loosened(attempt int) *drawer {
	looser := d.copy()
	looser.budget = fullBudget()
	looser.earlier = new([]drawnNumber)
	if attempt >= plainFrom {
		looser = looser.plain()
		looser.dropWishes()
		if d.has(Smallest) {
			looser.SizeWidth = uint64(attempt / plainFrom)
			looser.ValueWidth = uint64(attempt * attempt)
		}
	}
	if attempt >= unevenFrom {
		looser = looser.without(Largest, Sorted, Reversed)
		looser.uneven = attempt%2 == 1
	}
	return looser
}

func (r Recipe) has(e Extreme) bool { return slices.Contains(r.Extremes, e) }
