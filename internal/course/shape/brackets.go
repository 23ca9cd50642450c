package shape

import (
	"slices"
	"strings"
	"unicode"

	"gavel/internal/course/document"
)

// balance says whether a string's brackets must match.
type balance string

const (
	alwaysBalanced balance = "true"
	// sometimesBalanced admits any string, and draws ones that are balanced or nearly so.
	sometimesBalanced balance = "sometimes"
)

// bracketsForm makes a string one of brackets.
type bracketsForm struct {
	// pairs holds each opening bracket, and then its closing one.
	pairs   string
	balance balance
}

func (d *declarer) declareBrackets(n document.Node, path string) (kind, error) {
	form := &bracketsForm{pairs: "()", balance: alwaysBalanced}
	k := &stringKind{length: limits{path: path}, form: form}
	err := document.Fields{
		"brackets": d.span(&k.length.span, 0, true),
		"pairs":    document.Text(&form.pairs),
		"balanced": document.Choice(&form.balance, alwaysBalanced, sometimesBalanced),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	k.chars = newAlphabet(path, form.pairs, strings.Split(form.pairs, ""), false)
	isInvisible := func(c rune) bool { return c <= ' ' || c >= unicode.MaxASCII }
	allDiffer := len(k.chars.symbols) == len(form.pairs)
	if form.pairs == "" || len(form.pairs)%2 != 0 || !allDiffer || strings.ContainsFunc(form.pairs, isInvisible) {
		return nil, n.Errorf(`give each opening bracket and then its closing one, like pairs: "()[]"`)
	}
	if counter := d.findInt(k.length.low.bare()); counter != nil && form.balance == alwaysBalanced {
		counter.isEven = counter.isEven || k.length.single()
	}
	return k, nil
}

func (*bracketsForm) body(word string) string { return word }

// closerOf is the bracket that closes c, if c opens.
func (f *bracketsForm) closerOf(c byte) (closer byte, opens bool) {
	i := strings.IndexByte(f.pairs, c)
	return f.pairs[i|1], i%2 == 0
}

func (f *bracketsForm) openerOf(c byte) byte { return f.pairs[strings.IndexByte(f.pairs, c)&^1] }

func (f *bracketsForm) check(word string) error {
	if f.balance != alwaysBalanced {
		return nil
	}
	var awaited []byte
	for i := range len(word) {
		closer, opens := f.closerOf(word[i])
		switch {
		case opens:
			awaited = append(awaited, closer)
		case len(awaited) == 0 || awaited[len(awaited)-1] != word[i]:
			return violation("is not balanced: character %d, %c, closes nothing", i+1, word[i])
		default:
			awaited = awaited[:len(awaited)-1]
		}
	}
	if len(awaited) > 0 {
		return violation("is not balanced: it lacks a %c", awaited[len(awaited)-1])
	}
	return nil
}

func (f *bracketsForm) fitLength(length int64, within interval) int64 {
	// An odd length is never balanced, so it is drawn only where the even one below would not count as the largest.
	fallsShort := !Reach{Largest: length - 1, Reachable: length}.IsReached()
	if f.balance == sometimesBalanced && length == within.most && fallsShort {
		return length
	}
	return nearestEven(length, within)
}

// nearestEven is n or a neighbour of it, whichever is even and within the interval. Failing that it is n.
func nearestEven(n int64, within interval) int64 {
	switch {
	case n%2 == 0:
		return n
	case n > within.least:
		return n - 1
	case n < within.most:
		return n + 1
	}
	return n
}

func (f *bracketsForm) finish(word string, d *drawer) string {
	balanced := f.balanced(word)
	if f.balance == alwaysBalanced || len(balanced) < 2 || d.random.below(2) == 0 {
		return string(balanced)
	}
	// The misses are those that fool a program which only counts, or which forgets to look at the end.
	i, j := d.random.below(len(balanced)), d.random.below(len(balanced))
	switch d.random.below(4) {
	case 0:
		balanced[i], balanced[j] = balanced[j], balanced[i]
	case 1:
		return string(slices.Concat(balanced[i:], balanced[:i]))
	case 2:
		balanced[len(balanced)-1] = f.openerOf(balanced[len(balanced)-1])
	default:
		balanced[i] = f.pairs[d.random.below(len(f.pairs))]
	}
	return string(balanced)
}

// balanced opens and closes where the word does, wherever that leaves a way to close all by the end.
func (f *bracketsForm) balanced(word string) []byte {
	out := []byte(word)
	var awaited []byte
	for i, c := range out {
		closer, opens := f.closerOf(c)
		mayOpen := len(awaited) < len(out)-i-1
		if len(awaited) == 0 || (opens && mayOpen) {
			out[i] = f.openerOf(c)
			awaited = append(awaited, closer)
			continue
		}
		out[i] = awaited[len(awaited)-1]
		awaited = awaited[:len(awaited)-1]
	}
	return out
}

func (f *bracketsForm) mend(word string) string {
	if f.balance != alwaysBalanced {
		return word
	}
	return string(f.balanced(word))
}
