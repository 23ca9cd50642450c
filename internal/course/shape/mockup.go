package shape

import (
	"math"
	"slices"
	"strings"
)

// A lean is where in its range a mockup puts a number.
type lean int

const (
	atLeast lean = iota
	// alongTarget is as near to the target as the range allows, as k: 1..n needs of n.
	alongTarget
	atMost
)

// A setting gives every number one lean, and perhaps one number another.
type setting struct {
	usual     lean
	exception string
	other     lean
}

// A mockup is an input that has true sizes, and the least of values for its elements. It shows whether the
// description allows those sizes, also where drawing would not find elements that meet the conditions.
type mockup struct {
	shape   *Shape
	names   Input
	setting setting
	// target is the path of the size that is to be as near to wanted as its range allows.
	target string
	wanted int64
	// targetValue is what the target came to, and targetBound the most that its range allowed.
	targetValue int64
	targetBound int64
	impossible  bool
	// made counts the elements that were made, and room is how many may be.
	made int64
	room int64
}

func newMockup(s *Shape, target string, wanted int64, setting setting) *mockup {
	return &mockup{shape: s, names: Input{}, setting: setting, target: target, wanted: wanted, room: maxValues}
}

// build reports whether the kinds allow these sizes, and drawing has room for them.
func (m *mockup) build() bool {
	cost := m.fill(m.shape.block, m.shape.newScope(m.names, nil))
	return !m.impossible && cost <= maxValues
}

// fill gives a block's names their values, and returns how many values a draw would be charged for.
func (m *mockup) fill(b block, s *scope) (cost float64) {
	for f := range b.present(s.names) {
		if commandsOf(f.kind) != nil {
			s.names[f.name] = m.command(f, b)
			continue
		}
		v, fieldCost := m.value(f.kind, f.name, s)
		s.names[f.name] = v
		cost += fieldCost
	}
	return cost
}

// command picks the word that the target goes with, or else the first.
func (m *mockup) command(word *field, b block) Value {
	for _, f := range b.fields {
		isTarget := f.path == m.target || "len("+f.path+")" == m.target
		for a := f.onlyWith; isTarget && a != nil; a = a.command.onlyWith {
			if a.command == word {
				return a.word
			}
		}
	}
	return word.kind.traits().alphabet.values[0]
}

// lastOf is the scope of a sequence's last position, with as many items held as there can be.
func lastOf(q *sequence, length int64, names Input, s *scope) *scope {
	last := int(length) - 1
	r := q.over(nil, s)
	r.count = int(length)
	r.tallied = last
	r.change = int64(last)
	return r.scopeWith(last, names)
}

func (m *mockup) value(k kind, name string, s *scope) (v Value, cost float64) {
	var length int64
	if lengths := k.traits().length; lengths != nil {
		length = m.choose(m.resolve(lengths, s))
		m.require(length >= 0)
	}
	switch k := k.(type) {
	case *intKind:
		return m.number(k, s), 0
	case *floatKind:
		return k.fromUnits(m.resolve(&k.limits, s).least), 0
	case *symbolKind:
		return k.values[0], 0
	case *patternKind:
		return "", 1
	case *stringKind:
		return strings.Repeat(k.chars.firstVisible(), m.allot(name, length)), float64(length)
	case *listKind:
		m.require(!k.distinct || float64(length) <= m.variety(k.of, s))
		m.require(k.keys == nil || float64(length) <= m.variety(k.keys.of, s))
		return m.list(k.of, name, length, lastOf(&k.sequence, length, nil, s))
	case *tupleKind:
		return m.tuple(k, name, s)
	case *tableKind:
		return m.table(k, name, s)
	case *graphKind:
		return m.graph(k, name, s)
	case *repeatKind:
		if length <= 0 {
			return []Value{}, 0
		}
		round := lastOf(&k.sequence, length, Input{}, s)
		roundCost := m.fill(k.each, round) + float64(4+k.each.widest())
		for _, key := range k.keys {
			m.require(float64(length) <= m.keyVariety(k, key, round))
		}
		return m.copies(round.names, name, length), float64(length) * roundCost
	}
	return nil, float64(length)
}

func (m *mockup) require(holds bool) {
	if !holds {
		m.impossible = true
	}
}

func (m *mockup) resolve(l *limits, s *scope) resolved {
	r, err := l.resolve(s)
	m.require(err == nil && r.least <= r.most)
	if err != nil {
		return resolved{limits: l}
	}
	if l.path == m.target {
		m.targetBound = r.most
	}
	return r
}

func (m *mockup) count(f formula, s *scope) int64 {
	n, err := f.count(s)
	m.require(err == nil)
	return int64(n)
}

func (m *mockup) choose(r resolved) int64 {
	if r.path == m.target {
		m.targetValue = r.clamp(m.wanted)
		return m.targetValue
	}
	chosen := m.setting.usual
	if r.path == m.setting.exception {
		chosen = m.setting.other
	}
	switch chosen {
	case alongTarget:
		return r.clamp(m.wanted)
	case atMost:
		return r.most
	default:
		return r.least
	}
}

func (m *mockup) number(k *intKind, s *scope) int64 {
	r := m.rangeWithRoom(k, s)
	if k.edgesOf != nil {
		if least, most, known := k.edgesOf.edgeRange(s); known {
			r.least = max(r.least, least)
			r.most = min(r.most, most)
			m.require(r.least <= r.most)
		}
	}
	if k.isEven {
		r.most -= r.most % 2
	}
	return m.choose(r)
}

// rangeWithRoom resolves a number's range, which must leave it room to drift through every round.
func (m *mockup) rangeWithRoom(k *intKind, s *scope) resolved {
	r := m.resolve(&k.limits, s)
	if k.drift != nil {
		width := r.interval().width()
		m.require(float64(k.drift.leastStep)*float64(s.index) <= float64(width))
	}
	return r
}

// keyVariety is about how many rounds can differ in a key. A bound that rests on the round is taken to halve that.
func (m *mockup) keyVariety(k *repeatKind, key roundKey, round *scope) float64 {
	variety := 1.0
	for _, f := range key {
		if f.onlyWith != nil {
			return math.Inf(1)
		}
		variety *= m.variety(f.kind, round)
		if r := f.kind.traits().values; r != nil && k.varies(r.span) {
			variety /= 2
		}
	}
	return variety
}

func (m *mockup) list(of kind, name string, length int64, s *scope) (v Value, cost float64) {
	if length <= 0 {
		return []Value{}, 0
	}
	var element Value
	if number, ok := of.(*intKind); ok {
		element = m.rangeWithRoom(number, s).least
	} else {
		element, cost = m.value(of, name, s)
	}
	return m.copies(element, name, length), float64(length) * (1 + cost)
}

func (m *mockup) tuple(k *tupleKind, name string, s *scope) (v Value, cost float64) {
	var fields []Value
	for _, part := range k.parts {
		field, fieldCost := m.value(part, name, s)
		fields = append(fields, field)
		cost += 1 + fieldCost
	}
	return fields, cost
}

func (m *mockup) table(k *tableKind, name string, s *scope) (v Value, cost float64) {
	rows := m.count(k.rows, s)
	if k.layers != nil {
		rows *= m.count(*k.layers, s) // No condition on sizes can tell layers from more rows.
	}
	columns := m.count(k.columns, s)
	m.require(k.distinct == nil || float64(rows)*float64(columns) <= m.variety(k.of, s))
	row, rowCost := m.list(k.of, name, columns, s)
	// A condition may look at every cell, though the rows are one.
	m.allot(name, (rows-1)*columns)
	return m.copies(row, name, rows), float64(rows) * rowCost
}

func (m *mockup) graph(k *graphKind, name string, s *scope) (v Value, cost float64) {
	edges := m.count(k.edges, s)
	least, most, known := k.edgeRange(s)
	m.require(known && least <= edges && edges <= most)
	// An edge is charged as a round of a repeat is, which is no less than drawing charges.
	cost = float64(m.count(k.nodes, s)) + float64(edges)*float64(4+k.width())
	return m.copies(nil, name, edges), cost
}

// variety is how many different values a kind has.
func (m *mockup) variety(k kind, s *scope) float64 {
	switch k := k.(type) {
	case *intKind, *floatKind:
		r := m.resolve(k.traits().values, s)
		return 1 + float64(r.interval().width())
	case *symbolKind:
		return float64(len(k.values))
	case *stringKind:
		return sequences(float64(len(k.chars.symbols)), m.resolve(&k.length, s))
	case *listKind:
		return sequences(m.variety(k.of, s), m.resolve(&k.length, s))
	}
	return math.Inf(1)
}

// sequences counts the sequences of some symbols whose lengths lie in a range, or says that they are plenty.
func sequences(symbols float64, lengths resolved) float64 {
	if symbols == 1 {
		return float64(lengths.most-lengths.least) + 1
	}
	var count float64
	for length := max(lengths.least, 0); length <= lengths.most && count <= maxValues; length++ {
		count += math.Pow(symbols, float64(length))
	}
	return count
}

func (m *mockup) copies(element Value, name string, length int64) []Value {
	return slices.Repeat([]Value{element}, m.allot(name, length))
}

// allot says how many of a value's elements to make: none, unless something looks at them.
func (m *mockup) allot(name string, length int64) int {
	if length <= 0 || !m.shape.looksInto(name) {
		return 0
	}
	if length > m.room-m.made {
		m.impossible = true
		return 0
	}
	m.made += length
	return int(length)
}
