package shape

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A patternKind is a string that matches a regular expression.
type patternKind struct {
	scalarDefaults
	source  string
	matcher *regexp.Regexp
	tree    *syntax.Regexp
	// classes holds the characters that each class in the tree is drawn from.
	classes map[*syntax.Regexp][]rune
	// wholeLine says that a match may hold blanks or be empty.
	wholeLine bool
}

func declarePattern(n document.Node, _ string) (kind, error) {
	var k *patternKind
	err := document.Fields{"pattern": document.Parsed(&k, parsePattern)}.Read(n)
	return k, err
}

func parsePattern(source string) (*patternKind, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok && mistake.Code == syntax.ErrInvalidRepeatSize {
		return nil, errors.New("a pattern repeats a part at most 1000 times, nested repeats multiplied; " +
			"for more, use string or digits")
	}
	if err != nil {
		return nil, fmt.Errorf("this is not a regular expression: %w", err)
	}
	k := &patternKind{source: source, tree: tree, classes: map[*syntax.Regexp][]rune{}}
	if k.matcher, err = regexp.Compile(`^(?:` + source + `)$`); err != nil {
		return nil, fmt.Errorf("this is not a regular expression: %w", err)
	}
	k.wholeLine = k.matcher.MatchString("")
	return k, k.prepare(tree)
}

// prepare lists each class's characters, and refuses what cannot be drawn.
func (k *patternKind) prepare(part *syntax.Regexp) error {
	switch part.Op {
	case syntax.OpStar, syntax.OpPlus:
		return errUnbounded
	case syntax.OpRepeat:
		if part.Max < 0 {
			return errUnbounded
		}
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary, syntax.OpNoMatch:
		return fmt.Errorf("%s cannot be drawn; leave it out of the pattern", part)
	case syntax.OpLiteral:
		if slices.ContainsFunc(part.Rune, unicode.IsControl) {
			return errors.New("a pattern is one line, with no tab; describe each line by itself")
		}
		k.wholeLine = k.wholeLine || slices.Contains(part.Rune, ' ')
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		chars := drawableChars(part)
		if len(chars) == 0 {
			return fmt.Errorf("%s has no character that can be printed", part)
		}
		k.classes[part] = chars
		k.wholeLine = k.wholeLine || slices.Contains(chars, ' ')
	default:
	}
	for _, inner := range part.Sub {
		if err := k.prepare(inner); err != nil {
			return err
		}
	}
	return nil
}

var errUnbounded = errors.New("a pattern needs a longest match; write {0,100} for * and {1,100} for +")

// drawableChars lists a class's printable characters. Of "anything but", those are the visible ones of ASCII.
func drawableChars(class *syntax.Regexp) []rune {
	ranges := class.Rune
	least, most := ' ', unicode.MaxRune
	if len(ranges) == 0 || ranges[len(ranges)-1] == unicode.MaxRune {
		least, most = '!', '~'
	}
	if len(ranges) == 0 {
		ranges = []rune{least, most}
	}
	var chars []rune
	for ends := range slices.Chunk(ranges, 2) {
		for c := max(ends[0], least); c <= min(ends[1], most); c++ {
			if unicode.IsPrint(c) {
				chars = append(chars, c)
			}
		}
	}
	return chars
}

func (k *patternKind) read(r *reader, _ *scope) (Value, error) {
	if k.wholeLine {
		return r.restOfLine(), nil
	}
	token, err := r.token()
	return string(token), err
}

func (*patternKind) write(out []byte, v Value) []byte {
	return append(out, stringOf(v)...)
}

func (k *patternKind) check(v Value, s *scope) error {
	word := stringOf(v)
	if !k.matcher.MatchString(word) {
		return violation("is %q, which does not match %s", text.Clip(word, 30), k.source)
	}
	if s.shape.function == nil && hasBlankEnd(word) {
		return violation("starts or ends with a space")
	}
	return nil
}

func hasBlankEnd(word string) bool { return word != "" && (word[0] == ' ' || word[len(word)-1] == ' ') }

func (k *patternKind) checker(s *scope) (func(Value) error, error) {
	return func(v Value) error { return k.check(v, s) }, nil
}

func (k *patternKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *patternKind) sampler(d *drawer, s *scope) (func() Value, error) {
	const tries = 50
	var room []byte
	return func() Value {
		room = k.drawPart(room[:0], k.tree, d)
		for try := 0; try < tries && s.shape.function == nil && hasBlankEnd(string(room)); try++ {
			room = k.drawPart(room[:0], k.tree, d.plain())
		}
		if d.spend(int64(len(room))) != nil {
			return ""
		}
		return string(room)
	}, nil
}

func (k *patternKind) drawPart(out []byte, part *syntax.Regexp, d *drawer) []byte {
	switch part.Op {
	case syntax.OpLiteral:
		return append(out, string(part.Rune)...)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		chars := k.classes[part]
		return utf8.AppendRune(out, chars[d.pickUpTo(0, len(chars)-1, roleValue)])
	case syntax.OpAlternate:
		return k.drawPart(out, oneOf(d.random, part.Sub...), d)
	case syntax.OpQuest:
		return k.drawTimes(out, part.Sub, d.random.below(2), d)
	case syntax.OpRepeat:
		return k.drawTimes(out, part.Sub, d.pickUpTo(part.Min, part.Max, roleSize), d)
	default:
		return k.drawTimes(out, part.Sub, 1, d)
	}
}

func (k *patternKind) drawTimes(out []byte, parts []*syntax.Regexp, times int, d *drawer) []byte {
	for range times {
		for _, part := range parts {
			out = k.drawPart(out, part, d)
		}
	}
	return out
}

// simpler lists the matches that a word gives if it loses a run of characters, or if one becomes plainer.
func (k *patternKind) simpler(v Value, _ *scope) []Value {
	const most = 200
	var values []Value
	offer := func(parts ...[]rune) {
		if candidate := string(slices.Concat(parts...)); len(values) < most && k.matcher.MatchString(candidate) {
			values = append(values, candidate)
		}
	}
	chars := []rune(stringOf(v))
	for run := len(chars); run > 0; run /= 2 {
		for from := 0; from+run <= len(chars); from += run {
			offer(chars[:from], chars[from+run:])
		}
	}
	for i, c := range chars {
		for _, plainer := range "01Aa" {
			if plainer < c {
				offer(chars[:i], []rune{plainer}, chars[i+1:])
			}
		}
	}
	return values
}

func (k *patternKind) traits() traits { return traits{endsLine: k.wholeLine, leanings: numberLeanings} }

func (*patternKind) count(v Value, counts map[string]int64) {
	counts["character"] += int64(lengthOf(v))
}

func (k *patternKind) lean(at place, how *leaner, s *scope) { how.draw(at, k, s) }

func (*patternKind) fits(t value.Type) error { return fitsOneOf(t, value.String) }
