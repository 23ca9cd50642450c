package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// maxTestValues is how many values the tests of one input hold before no more tests are drawn.
const maxTestValues = 4_000_000

// Each round that is drawn earns more retries, so that asking for far more rounds than can differ fails soon.
const (
	firstRetries    = 1000
	retriesPerRound = 30
)

// A tooManyTests ends an attempt, so that the next can draw fewer.
type tooManyTests struct{ fit int }

func (e tooManyTests) Error() string { return fmt.Sprintf("only %d tests fit in one input", e.fit) }

// A roundDrawing is the drawing of one repeat's rounds.
type roundDrawing struct {
	kind   *repeatKind
	rounds *run
	// columns holds the fields that were drawn for all rounds at once.
	columns map[*field][]Value
	// seen holds the keys that are made to differ by trial, of which retries are left.
	seen    []*keyIndex
	retries int
}

func (k *repeatKind) draw(d *drawer, s *scope) (Value, error) {
	count, countErr := k.drawCount(d, s)
	// A draw that fails is charged too, and later draws depend on what is left.
	budgetErr := d.spend(int64(count) * int64(4+k.each.widest()))
	if err := cmp.Or(countErr, budgetErr); err != nil {
		return nil, err
	}
	w := &roundDrawing{kind: k, rounds: k.over(make([]Value, count), s), retries: firstRetries}
	if err := w.drawColumns(d); err != nil {
		return nil, err
	}
	mayCutTests := k.holdsTests && d.mostTests == 0
	before := d.left()
	for i := range count {
		if mayCutTests && before-d.left() > maxTestValues {
			return nil, tooManyTests{fit: i}
		}
		round, err := w.drawNew(d, i)
		if err != nil {
			return nil, within(err, index(i)+".", 0)
		}
		w.rounds.list[i] = round
		w.retries += retriesPerRound
	}
	return w.rounds.list, nil
}

func (k *repeatKind) drawCount(d *drawer, s *scope) (int, error) {
	if k.length.single() {
		return k.length.low.count(s)
	}
	r, err := k.length.resolve(s)
	if err != nil {
		return 0, err
	}
	if most, known := k.capacity(s); known {
		r.most = min(r.most, most)
	}
	r.most = min(r.most, max(r.least, maxValues))
	as := roleSize
	if k.holdsTests {
		as = roleTests
	}
	counts, err := d.interval(r, as)
	if err != nil {
		return 0, err
	}
	return int(d.pick(counts)), nil
}

// drawColumns draws the fields that must differ, or that an extreme puts in an order, for all rounds at once.
func (w *roundDrawing) drawColumns(d *drawer) error {
	k, s, count := w.kind, w.rounds.outer, w.rounds.count
	if count == 0 {
		return nil
	}
	w.columns = map[*field][]Value{}
	if err := w.drawKeys(d); err != nil {
		return err
	}
	if !d.ordersLists() || k.holdsTests {
		return nil
	}
	for _, f := range k.each.fields {
		isText := f.number() == nil && f.kind.traits().values != nil && f.kind.traits().alphabet != nil
		if w.isDrawn(f) || isText || !k.isFree(f, s.shape) {
			continue
		}
		column, err := drawArranged(f.kind, d.fork(), s, count)
		if err != nil {
			return within(err, "."+f.name, 0)
		}
		w.columns[f] = column
	}
	return nil
}

func (w *roundDrawing) isDrawn(f *field) bool { return w.columns[f] != nil }

// drawKeys draws the columns of the keys that are free, and prepares to watch the keys if any round may need a retry.
func (w *roundDrawing) drawKeys(d *drawer) error {
	k, s, count := w.kind, w.rounds.outer, w.rounds.count
	mayRetry := k.end != nil
	for _, key := range k.keys {
		if !k.isFreeKey(key, s.shape) || slices.ContainsFunc(key, w.isDrawn) {
			mayRetry = true
			continue
		}
		columns, err := drawKey(key, d, s, count)
		if err != nil {
			return err
		}
		maps.Copy(w.columns, columns)
		if len(key) == 1 {
			arrangeDistinct(d, columns[key[0]])
		}
		mayRetry = mayRetry || columns == nil
	}
	if !mayRetry {
		return nil
	}
	// A retry leaves the columns, so even the keys that have them may then repeat.
	for _, key := range k.keys {
		w.seen = append(w.seen, newKeyIndex(key, count))
	}
	return nil
}

// drawNew draws round i until it is unlike the rounds before it, and unlike the terminator.
func (w *roundDrawing) drawNew(d *drawer, i int) (Input, error) {
	columns := w.columns
	for try := 1; ; try++ {
		round, err := w.kind.drawRound(d, w.rounds, i, columns)
		if err != nil || w.admit(round, i) {
			return round, err
		}
		if w.retries--; w.retries < 0 {
			return nil, violation("cannot be made to differ from the rounds before it, or from the terminator")
		}
		if err := d.spend(1); err != nil {
			return nil, err
		}
		// The extremes and the narrow ranges may leave too few values.
		switch try {
		case 1:
			columns = nil
			d = d.plain()
		case 4:
			d = d.unnarrowed()
		}
	}
}

func (w *roundDrawing) admit(round Input, i int) bool {
	if w.kind.looksLikeEnd(round, i == w.rounds.count-1) {
		return false
	}
	for _, seen := range w.seen {
		if _, twice := seen.find(round); twice {
			return false
		}
	}
	for _, seen := range w.seen {
		seen.addLast(i)
	}
	return true
}

// drawRound tries again where an early value leaves a later one no room, as l = n does for r: l+1..n.
// A field that has a column takes its value from there.
func (k *repeatKind) drawRound(d *drawer, rounds *run, i int, columns map[*field][]Value) (Input, error) {
	const tries = 50
	var err error
	for try := 0; try < tries && d.left() > 0; try++ {
		round := rounds.scopeWith(i, make(Input, len(k.each.fields)))
		err = k.drawFields(d, round, columns)
		if err == nil {
			return round.names, nil
		}
		d = d.plain()
	}
	budgetErr := d.spend(1)
	return nil, cmp.Or(err, budgetErr)
}

func (k *repeatKind) drawFields(d *drawer, round *scope, columns map[*field][]Value) error {
	for f := range k.each.present(round.names) {
		if column := columns[f]; column != nil {
			round.names[f.name] = column[round.index]
			continue
		}
		if v, isRecalled := k.recalled(d, f, round); isRecalled {
			round.names[f.name] = v
			continue
		}
		source := d
		if f.number() == nil && commandsOf(f.kind) == nil {
			// With a stream of its own, a list can be left out of a sketch and change nothing else.
			source = d.fork()
			isNeeded := d.sketch == nil || d.sketch[f.name] || k.end != nil || k.keys != nil
			if !isNeeded {
				continue
			}
		}
		v, err := f.kind.draw(source, round)
		if err != nil {
			return within(err, f.name, 0)
		}
		round.names[f.name] = v
	}
	return nil
}
