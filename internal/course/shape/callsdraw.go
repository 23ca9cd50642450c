package shape

import "reflect"

// addCallSequences adds the cases on which an object's state goes wrong: many calls over few values, so that a
// key comes again and a small capacity is passed, and an object that is filled and then emptied.
func (b *batches) addCallSequences() {
	if b.shape.calls.countPath() == "" || !b.shape.function.IsClass() {
		return
	}
	const all = maxValues
	b.add("short", 6, Recipe{calls: 15, SizeWidth: 2, ValueWidth: 3})
	b.add("busy", 4, Recipe{calls: 150, SizeWidth: 3, ValueWidth: 8})
	b.add("filled", 2, Recipe{calls: 600, SizeWidth: 4, ValueWidth: 60}, Phased)
	b.add("drained", 2, Recipe{calls: 600, SizeWidth: 4, recall: 50, drains: true}, Phased)
	b.add("recalled", 2, Recipe{calls: 1000, SizeWidth: 20, recall: 50})
	b.add("longest-busy", 1, Recipe{calls: all, SizeWidth: 4, ValueWidth: 200})
	b.add("longest-recalled", 1, Recipe{calls: all, recall: 50}, Scattered)
	b.add("longest-drained", 1, Recipe{calls: all, SizeWidth: 4, recall: 20, drains: true}, Phased)
}

// recalled is, now and then, an argument of an earlier call that also suits a field of this one.
// Keys that are drawn afresh from a wide range would never be found again.
func (k *repeatKind) recalled(d *drawer, f *field, round *scope) (Value, bool) {
	_, isScalar := f.kind.(scalar)
	if d.recall == 0 || round.index == 0 || f.onlyWith == nil || !isScalar || isSize(f) {
		return nil, false
	}
	if d.random.below(100) >= d.recall {
		return nil, false
	}
	earlier := record(round.run.list[d.random.below(round.index)])
	var found Value
	for other := range k.each.present(earlier) {
		v := earlier[other.name]
		isAlike := other.onlyWith != nil && reflect.TypeOf(other.kind) == reflect.TypeOf(f.kind)
		if isAlike && v != nil && (found == nil || other.name == f.name) && f.kind.check(v, round) == nil {
			found = v
		}
	}
	return found, found != nil
}
