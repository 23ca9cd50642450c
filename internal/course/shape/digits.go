package shape

import (
	"strings"

	"gavel/internal/course/document"
)

// A sign says which whole numbers a big number may be.
type sign string

const (
	positive    sign = "positive"
	nonNegative sign = "non-negative"
	anySign     sign = "any"
)

// digitsForm makes a string a whole number of any length.
type digitsForm struct{ sign sign }

func (d *declarer) declareDigits(n document.Node, path string) (kind, error) {
	form := &digitsForm{sign: nonNegative}
	k := &stringKind{
		length: limits{path: path},
		chars:  newAlphabet(path, "0-9", strings.Split("0123456789", ""), false),
		form:   form,
	}
	err := document.Fields{
		"digits": d.span(&k.length.span, 0, true),
		"sign":   document.Choice(&form.sign, nonNegative, positive, anySign),
	}.Read(n)
	if err == nil && k.wholeLine() {
		return nil, n.Errorf("a number has at least one digit; start the range at 1")
	}
	return k, err
}

func (f *digitsForm) body(word string) string {
	if f.sign == anySign {
		return strings.TrimPrefix(word, "-")
	}
	return word
}

func (f *digitsForm) check(word string) error {
	switch {
	case f.body(word) == "":
		return violation("has no digits")
	case word == "0" && f.sign == positive:
		return violation("is 0, but must be positive")
	case word != "0" && strings.HasPrefix(f.body(word), "0"):
		return violation("starts with a zero")
	}
	return nil
}

func (*digitsForm) fitLength(length int64, _ interval) int64 { return length }

func (f *digitsForm) finish(word string, d *drawer) string {
	if f.sign != anySign || word == "0" || d.has(Highest) || d.has(Smallest) {
		return f.mend(word)
	}
	if d.has(Lowest) {
		return "-" + strings.Repeat("9", len(word))
	}
	return oneOf(d.random, "", "-") + f.mend(word)
}

func (f *digitsForm) mend(word string) string {
	if f.check(word) == nil {
		return word
	}
	return strings.Replace(word, "0", "1", 1)
}
