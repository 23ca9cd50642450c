package shape

import (
	"slices"
)

func (k *listKind) draw(d *drawer, s *scope) (Value, error) {
	lengths, err := d.intervalIn(&k.length, s, roleSize)
	if err != nil {
		return nil, err
	}
	count := d.pick(lengths)
	if err := d.spend(count); err != nil {
		return nil, err
	}
	var list []Value
	if k.distinct {
		list, err = k.drawDistinct(d, s, int(count))
	} else {
		list, err = drawMany(k.of, d, s, int(count))
	}
	if err != nil {
		return nil, err
	}
	if k.distinct && d.has(Equal) {
		d = d.without(Equal)
	}
	arrange(d, list, compareValues)
	k.sort(list)
	return list, nil
}

func (k *listKind) sort(list []Value) {
	if k.sorted != unsorted {
		slices.SortFunc(list, k.compare)
	}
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

// drawDistinctInts shuffles the whole range, but keeps only the places that the shuffle touches.
func drawDistinctInts(of *intKind, d *drawer, s *scope, count int) ([]Value, error) {
	r, err := of.resolve(s)
	if err != nil {
		return nil, err
	}
	choices, err := d.distinctInterval(r, roleValue, uint64(count))
	if err != nil {
		return nil, err
	}
	moved := map[uint64]uint64{}
	at := func(i uint64) uint64 {
		if v, ok := moved[i]; ok {
			return v
		}
		return i
	}
	list := make([]Value, 0, count)
	for i := range uint64(count) {
		j := i + d.random.upTo(choices.width()-i)
		list = append(list, choices.least+int64(at(j)))
		moved[j] = at(i)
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
