package shape

import "slices"

func (k *listKind) draw(d *drawer, s *scope) (Value, error) {
	r, err := k.length.resolve(s)
	if err != nil {
		return nil, err
	}
	if most, known := k.capacity(s); known {
		r.most = max(r.least, min(r.most, most))
	}
	lengths, err := d.interval(r, roleSize)
	if err != nil {
		return nil, err
	}
	count := d.pick(lengths)
	if err := d.spend(count); err != nil {
		return nil, err
	}
	list, err := k.drawElements(d, s, int(count))
	if err != nil {
		return nil, err
	}
	k.sort(list)
	return list, nil
}

func (k *listKind) drawElements(d *drawer, s *scope, count int) ([]Value, error) {
	switch {
	case k.parents != nil:
		return k.parents.draw(d, count), nil
	case k.keys != nil:
		return k.drawEntries(d, s, count)
	case k.isPositional:
		return k.drawInTurn(d, s, count)
	case k.distinct:
		list, err := k.drawDistinct(d, s, count)
		arrangeDistinct(d, list)
		return list, err
	}
	return drawArranged(k.of, d, s, count)
}

// capacity is the most elements that the list can have, if they are whole numbers that must differ.
func (k *listKind) capacity(s *scope) (most int64, known bool) {
	if k.keys != nil {
		return k.keys.capacity(s)
	}
	number, isNumber := k.of.(*intKind)
	if !k.distinct || !isNumber || k.isPositional {
		return 0, false
	}
	r, err := number.resolve(s)
	if err != nil {
		return 0, false
	}
	if r.least > r.most {
		return 0, true
	}
	return combinations([]interval{{least: r.least, most: r.most}}), true
}

func (k *listKind) sort(list []Value) {
	if k.sorted != unsorted {
		slices.SortFunc(list, k.compare)
	}
}

// drawArranged draws elements that may repeat, in the order that the extremes ask for.
func drawArranged(of kind, d *drawer, s *scope, count int) ([]Value, error) {
	if number, ok := of.(*intKind); ok && d.has(Collisions) {
		choices, err := number.interval(d, s)
		table := hashTable(d.variantOf(int(hashTableCount)))
		if list := collidingNumbers(table, choices, count); list != nil && err == nil {
			return list, nil
		}
	}
	list, err := drawMany(of, d, s, count)
	if err != nil {
		return nil, err
	}
	arrange(d, list, compareValues)
	if i, changes := d.flaw(count); changes {
		list[i] = drawAnother(of, d, s, list[i])
	}
	return list, nil
}

// drawAnother draws a value that differs from old, if it soon finds one.
func drawAnother(of kind, d *drawer, s *scope, old Value) Value {
	const tries = 20
	for range tries {
		if v, err := of.draw(d.plain(), s); err == nil && compareValues(v, old) != 0 {
			return v
		}
	}
	return old
}

func drawMany(of kind, d *drawer, s *scope, count int) ([]Value, error) {
	list := make([]Value, count)
	if count == 0 {
		return list, nil
	}
	if single, ok := of.(scalar); ok {
		sample, err := single.sampler(d, s)
		if err != nil {
			return nil, err
		}
		for i := range list {
			list[i] = sample()
		}
		return list, nil
	}
	for i := range list {
		item, err := of.draw(d, s)
		if err != nil {
			return nil, err
		}
		list[i] = item
	}
	return list, nil
}

// drawInTurn draws elements whose bounds depend on their positions, or on the element before.
func (k *listKind) drawInTurn(d *drawer, s *scope, count int) ([]Value, error) {
	elements := k.over(make([]Value, count), s)
	for i, at := range elements.scopes() {
		v, err := k.of.draw(d, at)
		if err != nil {
			return nil, within(err, index(i), 0)
		}
		elements.list[i] = v
	}
	return elements.list, nil
}

func drawDistinctInts(of *intKind, d *drawer, s *scope, count int) ([]Value, error) {
	r, err := of.resolve(s)
	if err != nil {
		return nil, err
	}
	choices, err := d.distinctInterval(r, roleValue, uint64(count))
	if err != nil {
		return nil, err
	}
	list := make([]Value, count)
	for i, pick := range d.random.distinct(choices.width(), count) {
		list[i] = choices.least + int64(pick)
	}
	return list, nil
}

func (k *listKind) drawDistinct(d *drawer, s *scope, count int) ([]Value, error) {
	if number, ok := k.of.(*intKind); ok && count > 0 {
		return drawDistinctInts(number, d, s, count)
	}
	list := make([]Value, 0, count)
	seen := map[Value]bool{}
	for tries := 0; len(list) < count; tries++ {
		if tries == 2*count+10 {
			d = d.plain() // The extremes leave too few values.
		}
		if tries == 4*count+20 {
			d = d.unnarrowed()
		}
		if tries > 30*count+100 {
			return nil, violation("cannot have %d elements that all differ", count)
		}
		item, err := k.of.draw(d, s)
		if err != nil {
			return nil, err
		}
		if !seen[identity(item)] {
			seen[identity(item)] = true
			list = append(list, item)
		}
	}
	return list, nil
}
