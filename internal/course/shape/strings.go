package shape

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A stringKind is characters of an alphabet. With a form it is a big number or a string of brackets.
type stringKind struct {
	scalarDefaults
	length limits
	chars  alphabet
	// blankEnds allows blanks at the start and the end, and singleBlanks forbids two in a row.
	blankEnds, singleBlanks bool
	form                    stringForm
}

// A stringForm is a rule that a string keeps beyond its length and its alphabet.
type stringForm interface {
	// body is the part of a word that its length and its alphabet speak of.
	body(word string) string
	check(word string) error
	// fitLength is the possible length that is nearest to a drawn one.
	fitLength(length int64, within interval) int64
	// finish makes a word of the form from drawn characters.
	finish(word string, d *drawer) string
	// mend makes a word keep the rule again after a cut, and keeps its length.
	mend(word string) string
}

func (d *declarer) declareString(n document.Node, path string) (kind, error) {
	k := &stringKind{length: limits{path: path}}
	k.chars = newAlphabet(path, "a-z", strings.Split("abcdefghijklmnopqrstuvwxyz", ""), false)
	err := document.Fields{
		"string":        d.span(&k.length.span, 0, true),
		"chars":         readAlphabet(&k.chars, path, false),
		"blank_ends":    document.Bool(&k.blankEnds),
		"single_blanks": document.Bool(&k.singleBlanks),
	}.Read(n)
	if err == nil && (k.blankEnds || k.singleBlanks) && !k.chars.hasChar(' ') {
		return nil, n.Errorf(`the string cannot hold blanks; add one to its characters, like chars: "a-z "`)
	}
	return k, err
}

// wholeLine reports a string that may hold spaces or be empty, and so takes the rest of its line.
func (k *stringKind) wholeLine() bool {
	mayBeEmpty := k.length.low.isConstant() && k.length.low.constant == 0
	return k.chars.hasChar(' ') || mayBeEmpty
}

func (k *stringKind) read(r *reader, _ *scope) (Value, error) {
	if !k.wholeLine() {
		token, err := r.token()
		return string(token), err
	}
	if k.blankEnds {
		return r.restOfLineWithBlanks(), nil
	}
	return r.restOfLine(), nil
}

func (*stringKind) write(out []byte, v Value) []byte {
	return append(out, stringOf(v)...)
}

func (k *stringKind) check(v Value, s *scope) error { return checkOne(k, v, s) }

func (k *stringKind) checker(s *scope) (func(Value) error, error) {
	r, err := k.length.resolve(s)
	return func(v Value) error {
		word := stringOf(v)
		body := word
		if k.form != nil {
			body = k.form.body(word)
		}
		length := utf8.RuneCountInString(body)
		if outside := r.admit(int64(length)); outside != "" {
			return violation("has a length of %d, %s", length, outside)
		}
		for _, c := range body {
			if !k.chars.hasChar(c) {
				return violation("holds %q, which is not one of %s", c, k.chars.spelt)
			}
		}
		if k.form != nil {
			return k.form.check(word)
		}
		return k.checkBlanks(word, s.shape)
	}, err
}

func (k *stringKind) checkBlanks(word string, in *Shape) error {
	if !k.mayEndInBlanks(in) && strings.Trim(word, " ") != word {
		return violation("starts or ends with a space")
	}
	if k.singleBlanks && strings.Contains(word, "  ") {
		return violation("has two spaces in a row")
	}
	return nil
}

// mayEndInBlanks is false for most strings on a line, since blanks there do not survive in a test file.
func (k *stringKind) mayEndInBlanks(in *Shape) bool { return k.blankEnds || in.function != nil }

func (k *stringKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *stringKind) sampler(d *drawer, s *scope) (func() Value, error) {
	r, err := k.length.resolve(s)
	var lengths interval
	if err == nil {
		lengths, err = d.interval(r, roleSize)
	}
	// This may take a random step, so it comes before any return.
	next := d.symbols(&k.chars)
	if err != nil {
		return nil, err
	}
	if k.isProse(d) {
		next = k.withBlanks(next, d)
	}
	return func() Value {
		length := max(0, d.pick(lengths))
		if k.form != nil {
			length = k.form.fitLength(length, r.interval())
		}
		if d.spend(length) != nil {
			return ""
		}
		return k.drawWord(d, int(length), next, s.shape)
	}, nil
}

// isProse reports a string that is drawn as words, whatever share of its alphabet the blank is.
func (k *stringKind) isProse(d *drawer) bool {
	isSteered := d.weights[k.chars.path] != nil || d.has(Smallest) || d.has(Lowest) || d.has(Highest)
	return !isSteered && k.chars.hasChar(' ')
}

func (k *stringKind) withBlanks(next func() int, d *drawer) func() int {
	blank := k.chars.index[" "]
	meanWord := oneOf(d.random, 2, 4, 6)
	return func() int {
		if d.random.below(meanWord+1) == 0 {
			return blank
		}
		return next()
	}
}

func (k *stringKind) drawWord(d *drawer, length int, next func() int, in *Shape) string {
	picks := make([]int, length)
	for i := range picks {
		picks[i] = next()
	}
	if k.blankEnds && length > 0 && k.isProse(d) {
		for _, end := range []int{0, length - 1} {
			picks[end] = oneOf(d.random, picks[end], k.chars.index[" "])
		}
	}
	arrange(d, picks, cmp.Compare)
	if i, changes := d.flaw(length); changes {
		picks[i] = (picks[i] + 1) % len(k.chars.symbols)
	}
	word := k.spell(picks, k.mayEndInBlanks(in))
	if k.form != nil {
		return k.form.finish(word, d)
	}
	return word
}

// spell makes a word from indices into the alphabet, with a visible symbol wherever a blank may not stand.
func (k *stringKind) spell(picks []int, mayEndInBlanks bool) string {
	var word strings.Builder
	word.Grow(len(picks))
	before := ""
	for i, pick := range picks {
		symbol := k.chars.symbols[pick]
		atEnd := i == 0 || i == len(picks)-1
		isMisplaced := (atEnd && !mayEndInBlanks) || (k.singleBlanks && before == " ")
		if symbol == " " && isMisplaced {
			symbol = k.chars.firstVisible()
		}
		word.WriteString(symbol)
		before = symbol
	}
	return word.String()
}

func (k *stringKind) simpler(v Value, _ *scope) []Value {
	word := stringOf(v)
	first := k.chars.symbols[0]
	var values []Value
	for i, c := range word {
		// Each is a copy of the word, so a long word offers only its first few at a time.
		if len(values)*len(word) >= 1<<20 {
			break
		}
		// Cutting by halves misses a pair of brackets that starts at an odd position.
		if _, isBrackets := k.form.(*bracketsForm); isBrackets && i+2 <= len(word) {
			values = append(values, word[:i]+word[i+2:])
		}
		if string(c) == first {
			continue
		}
		plainer := word[:i] + strings.Replace(word[i:], string(c), first, 1)
		if k.form != nil {
			plainer = k.form.mend(plainer)
		}
		// Mending may undo the change, or make a word that is no simpler.
		if k.form == nil || plainer < word {
			values = append(values, plainer)
		}
	}
	return values
}

func (k *stringKind) traits() traits {
	t := traits{values: &k.length, length: &k.length, endsLine: k.wholeLine(), isSequence: true}
	if k.form == nil {
		t.alphabet = &k.chars
	}
	if t.leanings = t.alphabet.leanings(); t.leanings > mostPaired {
		t.leanings = leanHighest + 1 // One letter is much like another.
	}
	return t
}

func (*stringKind) count(v Value, counts map[string]int64) { counts["character"] += int64(lengthOf(v)) }

func (k *stringKind) cut(v Value, c cut, _ *scope) Value { return c.along(k.length.low, v) }

func (k *stringKind) repair(at place, s *scope) {
	if k.form != nil {
		at.set(k.form.mend(stringOf(at.get())))
	}
	shorten(at, k.length, s)
}

// lean applies the rule to the characters' positions, and not to the string's own.
func (k *stringKind) lean(at place, how *leaner, _ *scope) {
	characters := []rune(stringOf(at.get()))
	for i := range characters {
		if l := how.rule(i, len(characters)); l != leanNowhere {
			characters[i], _ = utf8.DecodeRuneInString(k.chars.symbols[l.symbol(&k.chars)])
		}
	}
	at.set(string(characters))
}

func (k *stringKind) fits(t value.Type) error {
	if k.form == nil && k.length.String() == "1" && k.chars.areChars() {
		return fitsOneOf(t, value.String, value.Char)
	}
	return fitsOneOf(t, value.String)
}

func (k *stringKind) measure(v Value, report func(size formula, actual int)) {
	if _, isString := v.(string); k.length.single() && (isString || v == nil) {
		report(k.length.low, lengthOf(v))
	}
}
