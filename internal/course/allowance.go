package course

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/lang"
)

// Allowance is more room for a slow language.
type Allowance struct {
	Time   Stretch[time.Duration]
	Memory Stretch[unit.Bytes]
	// Key is the name that the language goes by in the file, which may be an alias.
	Key string
}

// Stretch turns a limit into Factor times itself, plus Extra. The zero Stretch changes nothing.
type Stretch[T ~int64] struct {
	Factor float64
	Extra  T
	// Replaces says that Extra is the whole limit.
	Replaces bool
}

// Spell writes a stretch as a manifest does, such as x3+2s. The zero Stretch is "".
func (s Stretch[T]) Spell(spellAmount func(T) string) string {
	if s.Replaces {
		return spellAmount(s.Extra)
	}
	spelt := ""
	if s.Factor != 0 {
		spelt = fmt.Sprint("x", s.Factor)
	}
	if s.Extra != 0 {
		spelt += "+" + spellAmount(s.Extra)
	}
	return spelt
}

// Apply stretches a limit.
func (s Stretch[T]) Apply(limit T) T {
	switch {
	case s.Replaces:
		return s.Extra
	case s.Factor == 0:
		return limit + s.Extra
	}
	return T(math.Round(float64(limit)*s.Factor)) + s.Extra
}

var stretchPattern = regexp.MustCompile(`^(?:[xX×*]([\d.]+)|([\d.]+)[xX×])?(?:\+(.+))?$`)

// readStretch reads "x3+2s", "x3", "+2s", or a limit of its own such as "8s".
func readStretch[T ~int64](into *Stretch[T], parse func(string) (T, error), example string) document.Reader {
	return document.Parsed(into, func(typed string) (s Stretch[T], err error) {
		m := stretchPattern.FindStringSubmatch(strings.Join(strings.Fields(typed), ""))
		wrong := fmt.Errorf("%q is not an allowance; write it like %s", typed, example)
		if m == nil {
			// A bare 3 could mean three seconds or three times.
			if s.Extra, err = parse(typed); err != nil || s.Extra <= 0 || strings.Trim(typed, "0123456789. ") == "" {
				return s, wrong
			}
			s.Replaces = true
			return s, nil
		}
		if factor := m[1] + m[2]; factor != "" {
			if s.Factor, err = strconv.ParseFloat(factor, 64); err != nil || s.Factor <= 0 || s.Factor > 1000 {
				return s, wrong
			}
		}
		if m[3] != "" {
			s.Extra, err = parse(m[3])
		}
		return s, err
	})
}

func (m *manifest) readAllowance(pair document.Pair) error {
	l, err := m.Course.Languages.Lookup(pair.Name)
	if err != nil {
		return pair.Key.Errorf("%w", err)
	}
	a := m.Allowances[l.ID]
	a.Key = pair.Name
	err = document.Fields{
		"time":   readStretch(&a.Time, unit.ParseDuration, "x3, +2s or x3+2s"),
		"memory": readStretch(&a.Memory, unit.ParseBytes, "x2, +32MB or x2+32MB"),
	}.Read(pair.Value)
	m.Allowances[l.ID] = a
	return err
}

// Allowance is a language's own, or else that of the language whose allowance it shares.
func (p *Problem) Allowance(l *lang.Language) (a Allowance, found bool) {
	if a, own := p.Allowances[l.ID]; own {
		return a, true
	}
	a, found = p.Allowances[l.AllowanceOf]
	return a, found
}

// TimeAllowanceSettings give a language another allowance for time, and leave it the memory that it has.
func (p *Problem) TimeAllowanceSettings(l *lang.Language, allowance string) []Setting {
	own, hasOwn := p.Allowances[l.ID]
	key := cmp.Or(own.Key, string(l.ID))
	settings := []Setting{{Path: []string{"allowances", key, "time"}, Value: allowance}}
	// An entry of its own hides the one that it has shared so far.
	if shared := p.Allowances[l.AllowanceOf].Memory.Spell(unit.Megabytes); !hasOwn && shared != "" {
		settings = append(settings, Setting{Path: []string{"allowances", key, "memory"}, Value: shared})
	}
	return settings
}

// LimitsFor gives a language's time and memory limits, without its runtime's overhead.
func (p *Problem) LimitsFor(l *lang.Language, strict bool) (time.Duration, unit.Bytes) {
	if strict {
		return p.TimeLimit, p.MemoryLimit
	}
	a, _ := p.Allowance(l)
	return a.Time.Apply(p.TimeLimit), a.Memory.Apply(p.MemoryLimit)
}
