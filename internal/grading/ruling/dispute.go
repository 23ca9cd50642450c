package ruling

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A Dispute is one disagreement with the answer key: the cases that mostly the same programs question.
type Dispute []Question

// Disputes groups one problem's questions.
func Disputes(questions []Question) (disputes []Dispute) {
	for _, q := range questions {
		i := slices.IndexFunc(disputes, func(d Dispute) bool { return d[0].hasSameVoices(q) })
		if i < 0 {
			disputes = append(disputes, Dispute{q})
		} else {
			disputes[i] = append(disputes[i], q)
		}
	}
	return disputes
}

func (q Question) hasSameVoices(other Question) bool {
	shared := 0
	for _, student := range q.Students {
		if _, found := slices.BinarySearchFunc(other.Students, student, text.CompareNatural); found {
			shared++
		}
	}
	return 2*shared > min(len(q.Students), len(other.Students)) || q.Students == nil && other.Students == nil
}

// Attention is the item that asks a person to void or confirm the cases. input is the start of the first one's input.
func (d Dispute) Attention(input string) result.Attention {
	q := d[0]
	reason := fmt.Sprintf("the answer key may be wrong: %s agree on another output, and %d pass the case",
		text.Count(len(q.Agreeing), "different program"), q.Passing)
	if q.Case.Public && q.Passing == 0 {
		reason = fmt.Sprintf("the answer key may be wrong: none of %s passes this sample",
			text.Count(q.Ran, "different program"))
	}
	if len(d) > 1 {
		reason += "; the same goes for " + text.Count(len(d)-1, "more case")
	}
	item := result.Attention{
		Problem: q.Problem,
		Case:    q.Case.Name,
		Reason:  reason + "; mend the key, or write void or confirmed in place of " + result.DisputeKey,
		Dispute: &result.KeyDispute{Input: input, Students: append([]string{}, q.Students...)},
	}
	if detail := q.Case.Detail; detail != nil {
		item.Dispute.KeyAnswer = detail.Expected
		item.Dispute.ClassAnswer = detail.Actual
	}
	for _, each := range d {
		item.Cases = append(item.Cases, each.Case.Name)
		item.Settlement = item.With(result.SettleDispute(q.Problem, each.Case.Name))
	}
	return item
}

// IsOverflow reports whether the class's answer is the key's, with numbers wrapped round to fit 32 or 64 bits.
func (q Question) IsOverflow() bool {
	if q.Case.Detail == nil || len(q.Agreeing) == 0 {
		return false
	}
	expected, actual := strings.Fields(q.Case.Detail.Expected), strings.Fields(q.Case.Detail.Actual)
	isSameOrWrapped := func(key, class string) bool { return key == class || wrapsTo(key, class) }
	return !slices.Equal(expected, actual) && slices.EqualFunc(expected, actual, isSameOrWrapped)
}

// wrapsTo reports whether an integer turns into a smaller one in a signed or unsigned variable that is too narrow.
func wrapsTo(exact, wrapped string) bool {
	whole, isWhole := new(big.Int).SetString(exact, 10)
	cut, isCut := new(big.Int).SetString(wrapped, 10)
	if !isWhole || !isCut || whole.CmpAbs(cut) <= 0 {
		return false
	}
	lost := new(big.Int).Sub(whole, cut).TrailingZeroBits()
	return lost >= 32 && cut.BitLen() <= 32 || lost >= 64 && cut.BitLen() <= 64
}

// ShowAnswers puts two whole answers in a dispute, from the first line at which they differ unless that is near the top.
func ShowAnswers(dispute *result.KeyDispute, key, class string) {
	const fewLines, shown = 4, 600
	keyLines, classLines := strings.Split(key, "\n"), strings.Split(class, "\n")
	same := 0
	for same < min(len(keyLines), len(classLines))-1 && slices.Equal(strings.Fields(keyLines[same]), strings.Fields(classLines[same])) {
		same++
	}
	if same <= fewLines && len(strings.Join(keyLines[:same], "\n")) < shown/4 {
		same = 0
	}
	dispute.FromLine = 0
	if same > 0 {
		dispute.FromLine = same + 1
	}
	key, class = fromFirstDifference(strings.Join(keyLines[same:], "\n"), strings.Join(classLines[same:], "\n"))
	dispute.KeyAnswer = text.Valid(text.Clip(key, shown))
	dispute.ClassAnswer = text.Valid(text.Clip(class, shown))
}

// fromFirstDifference leaves out the start of a long first line, as far as two answers share it.
func fromFirstDifference(a, b string) (restOfA, restOfB string) {
	const before = 20
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] && a[same] != '\n' {
		same++
	}
	if same <= 2*before {
		return a, b
	}
	return "…" + strings.ToValidUTF8(a[same-before:], ""), "…" + strings.ToValidUTF8(b[same-before:], "")
}
