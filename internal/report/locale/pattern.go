package locale

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// slotSyntax matches a slot in a pattern. Its first character says what the slot takes:
//
//	{#count}   a number, with any unit of time or memory
//	{name}     one word, such as a function's name
//	{=file}    any text, which stays as it is
//	{*reason}  another message, which is translated too
//	{?reason}  the same, or else part of one clause, which stays as it is
var slotSyntax = regexp.MustCompile(`\{([#=*?]?)[a-z]+\}`)

var amount = regexp.MustCompile(`^-?\d[\d,.]*(e[+-]\d+)?( ?(ms|s|B|[KMGT]i?B))?$`)

// A pattern is an English message with slots. It has one more fixed text than it has slots.
type pattern struct {
	english     string
	translation string
	fixed       []string
	slots       []string
}

// compile puts the patterns with the most fixed text first, since those say the most about a message.
func compile(messages map[string]string) (patterns []pattern) {
	for english, translation := range messages {
		if slots := slotSyntax.FindAllString(english, -1); slots != nil {
			fixed := slotSyntax.Split(english, -1)
			patterns = append(patterns, pattern{english: english, translation: translation, fixed: fixed, slots: slots})
		}
	}
	weight := func(p pattern) int { return len(strings.Join(p.fixed, "")) }
	slices.SortFunc(patterns, func(a, b pattern) int {
		return cmp.Or(weight(b)-weight(a), strings.Compare(a.english, b.english))
	})
	return patterns
}

// A matcher translates one message.
type matcher struct {
	catalogue *Catalogue
	// known has each part that was tried, with nil for one that has no translation.
	known map[string]*string
}

// mostParts bounds the work on a message that holds much of a user's text.
const mostParts = 2000

func (m matcher) translate(message string) (translation string, found bool) {
	if whole, found := m.catalogue.Messages[message]; found {
		return whole, true
	}
	known, wasTried := m.known[message]
	if !wasTried && len(m.known) < mostParts {
		m.known[message] = nil
		known = m.byPatterns(message)
		m.known[message] = known
	}
	if known == nil {
		return "", false
	}
	return *known, true
}

func (m matcher) byPatterns(message string) *string {
	for _, p := range m.catalogue.patterns {
		rest, starts := strings.CutPrefix(message, p.fixed[0])
		if !starts || !strings.HasSuffix(rest, p.fixed[len(p.slots)]) {
			continue
		}
		if filled, fits := m.fill(p, 0, rest); fits {
			return new(strings.NewReplacer(filled...).Replace(p.translation))
		}
	}
	return nil
}

// fill matches the text from a pattern's slot on. It lists each slot, and after each what goes in its place.
func (m matcher) fill(p pattern, slot int, text string) (filled []string, fits bool) {
	if slot == len(p.slots) {
		return nil, text == ""
	}
	after := p.fixed[slot+1]
	isLast := slot == len(p.slots)-1
	for end := 1; end <= len(text); end++ {
		rest, follows := strings.CutPrefix(text[end:], after)
		if !follows || isLast && rest != "" {
			continue
		}
		value, fits := m.take(p.slots[slot], text[:end])
		if !fits {
			continue
		}
		if others, fits := m.fill(p, slot+1, rest); fits {
			return append(others, p.slots[slot], value), true
		}
	}
	return nil, false
}

// take says whether a slot can hold a text, and what that becomes.
func (m matcher) take(slot, text string) (value string, fits bool) {
	switch slot[1] {
	case '#':
		return text, amount.MatchString(text)
	case '=':
		return text, true
	case '*':
		return m.translate(text)
	case '?':
		translation, found := m.translate(text)
		return cmp.Or(translation, text), found || !strings.Contains(text, clauseBreak)
	default:
		return text, !strings.ContainsAny(text, " \n")
	}
}
