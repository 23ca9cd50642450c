package explain

import (
	"context"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/course/shape"
	"gavel/internal/report/result"
)

const (
	// leastFit is the share of the inputs that meet a condition or are failed, which must be both. Looser conditions
	// are true, but often point away from the mistake.
	leastFit = 0.9
	// pairPenalty is how much better a condition of two facts must fit.
	pairPenalty = 0.03
	// With fewer than leastEvidence inputs on either side, some condition would fit by chance.
	leastEvidence = 8
)

// A condition holds on some inputs of a survey, which are the bits of a number.
type condition struct {
	words message.Message
	holds *big.Int
}

// condition says on which inputs the suspect fails, if a fact or two tell that.
func (s *Suspect) condition(ctx context.Context, f *Failure, surveyed survey) []result.Cause {
	if s.oracle.Problem.Shape == nil {
		return nil
	}
	var facts [][]shape.Fact
	var fails []bool
	for i, p := range surveyed.probes {
		facts, fails = append(facts, s.oracle.factsOf(ctx, p)), append(fails, surveyed.answers[i] != "")
	}
	words := findCondition(append(facts, s.oracle.factsOf(ctx, f.Probe)), append(fails, true))
	if words.Code == "" {
		return nil
	}
	return []result.Cause{{Kind: result.CauseCondition, Text: message.Text(words)}}
}

// factsOf lists those of an input, and its right answer if that is short.
func (o *Oracle) factsOf(ctx context.Context, p *Probe) (facts []shape.Fact) {
	const longestAnswer = 12
	if values, err := o.Problem.Shape.Read(p.Input, nil); err == nil {
		facts = o.Problem.Shape.Facts(values)
	}
	// A checker may take other answers too.
	if a, _ := o.quickAnswerTo(ctx, p); a != nil && !o.Problem.HasReferee() {
		if answer := strings.TrimSpace(string(a.expected)); answer != "" && len(answer) <= longestAnswer && !strings.Contains(answer, "\n") {
			facts = append(facts, shape.Fact{Code: "answer_is", Subject: answer})
		}
	}
	return facts
}

// findCondition takes the facts of each input, and whether it is failed. The last input is the one that is shown.
func findCondition(facts [][]shape.Fact, fails []bool) (words message.Message) {
	failed := new(big.Int)
	for i := range fails {
		if fails[i] {
			failed.SetBit(failed, i, 1)
		}
	}
	total, failures := len(fails), countBits(failed)
	if min(failures, total-failures) < leastEvidence {
		return words
	}
	best, bestFit := 0.0, 0.0
	var both big.Int
	try := func(holds *big.Int, penalty float64, say func() message.Message) {
		right := countBits(both.And(holds, failed))
		wrong := countBits(holds) + failures - 2*right
		// It must also tell the passes, or anything common would fit a program that mostly fails.
		fit, fitOfPasses := float64(right)/float64(right+wrong), float64(total-right-wrong)/float64(total-right)
		if fit >= leastFit && fitOfPasses >= leastFit && holds.Bit(total-1) == 1 && min(fit, fitOfPasses)-penalty > best {
			best, bestFit, words = min(fit, fitOfPasses)-penalty, fit, say()
		}
	}
	simple := conditionsOf(facts)
	var joined big.Int
	for i, a := range simple {
		try(a.holds, 0, func() message.Message { return a.words })
		for _, b := range simple[:i] {
			try(joined.And(a.holds, b.holds), pairPenalty, func() message.Message { return message.New("both_facts", b.words, a.words) })
			try(joined.Or(a.holds, b.holds), pairPenalty, func() message.Message { return message.New("either_fact", b.words, a.words) })
		}
	}
	switch bestFit {
	case 0:
		return words
	case 1:
		return message.New("fails_exactly_when", words)
	}
	return message.New("fails_mostly_when", words)
}

// conditionsOf has each fact but the rare answers, and then the opposites.
func conditionsOf(facts [][]shape.Fact) []condition {
	var order []shape.Fact
	holds := map[shape.Fact]*big.Int{}
	for i, own := range facts {
		for _, fact := range own {
			if holds[fact] == nil {
				holds[fact], order = new(big.Int), append(order, fact)
			}
			holds[fact].SetBit(holds[fact], i, 1)
		}
	}
	all := new(big.Int).Lsh(big.NewInt(1), uint(len(facts)))
	all.Sub(all, big.NewInt(1))
	var plain, opposite []condition
	for _, fact := range order {
		if fact.Code == "answer_is" && countBits(holds[fact]) < leastEvidence/2 {
			continue
		}
		plain = append(plain, condition{words: fact.Words(true), holds: holds[fact]})
		if words := fact.Words(false); words.Code != "" {
			opposite = append(opposite, condition{words: words, holds: new(big.Int).Xor(all, holds[fact])})
		}
	}
	return slices.Concat(plain, opposite)
}

func countBits(n *big.Int) (count int) {
	for _, word := range n.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}
