package value

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
)

var (
	arraySuffix     = regexp.MustCompile(`\[\s*\]$`)
	compoundPattern = regexp.MustCompile(`(?i)^(map|tuple)\s*<(.*)>$`)
	basePattern     = regexp.MustCompile(`^\w+( long)?$`)
)

// SplitTypes splits a list at the commas that are outside any < and >.
func SplitTypes(list string) []string {
	var parts []string
	open, start := 0, 0
	for i, c := range list {
		switch {
		case c == '<':
			open++
		case c == '>':
			open--
		case c == ',' && open == 0:
			parts = append(parts, list[start:i])
			start = i + 1
		}
	}
	return append(parts, list[start:])
}

// errNoType is for a text that does not have the form of a type.
var errNoType = errors.New("this is not a type")

// parseType reads a type, such as map<string, int[]>.
func parseType(s string) (Type, error) {
	s = strings.TrimSpace(s)
	if at := arraySuffix.FindStringIndex(s); at != nil {
		return parseArray(s[:at[0]])
	}
	if inner, ok := strings.CutSuffix(s, "?"); ok {
		return parseCompound(Maybe, []string{inner})
	}
	m := compoundPattern.FindStringSubmatch(s)
	if m == nil {
		return parseBase(s)
	}
	base, parts := Base(strings.ToLower(m[1])), SplitTypes(m[2])
	if elem, ok := strings.CutSuffix(strings.TrimSpace(m[2]), "..."); ok && base == Tuple && len(parts) == 1 {
		t, err := parseArray(elem)
		t.Tuples |= 1
		return t, err
	}
	return parseCompound(base, parts)
}

func parseArray(elem string) (Type, error) {
	t, err := parseType(elem)
	if t.IsVoid() {
		return Type{}, errors.New("there is no array of void; use another type")
	}
	t.Depth++
	t.Tuples <<= 1
	return t, err
}

func parseBase(s string) (Type, error) {
	if !basePattern.MatchString(s) {
		return Type{}, errNoType
	}
	word := strings.NewReplacer("long long", "long", "boolean", "bool").Replace(strings.ToLower(s))
	known := slices.IndexFunc(Bases(), func(b Base) bool { return strings.EqualFold(string(b), word) })
	switch {
	case Base(word) == Map || Base(word) == Tuple:
		return Type{}, fmt.Errorf("say what the %s holds, like %[1]s<string, int>", word)
	case known < 0:
		return Type{}, fmt.Errorf("unknown type %q; %s", word, text.Suggest(Base(word), Bases()))
	}
	return Type{Base: Bases()[known]}, nil
}

func parseCompound(base Base, parts []string) (Type, error) {
	t := Type{Base: base}
	for _, spelt := range parts {
		part, err := parseType(spelt)
		if err != nil {
			return Type{}, err
		}
		if part.IsVoid() || part.Base.IsNode() {
			return Type{}, fmt.Errorf("%s cannot be in a map or a tuple, or take a ?; use another type", part.Base)
		}
		t.Of = append(t.Of, part)
	}
	switch first := t.Of[0]; {
	case base == Map && len(t.Of) != 2:
		return Type{}, errors.New("a map has a type of keys and a type of values; write it like map<string, int>")
	case base == Map && !slices.ContainsFunc([]Base{Int, Long, Char, String}, first.Is):
		return Type{}, fmt.Errorf("%s cannot be a map's key; use int, long, char or string", first)
	case base == Tuple && len(t.Of) == 1:
		return Type{}, fmt.Errorf("a tuple has two types or more; for one of any length, write tuple<%s...>", first)
	case base == Maybe && first.Is(Maybe):
		return Type{}, fmt.Errorf("%s may be absent already; remove the second ?", first)
	}
	return t, nil
}
