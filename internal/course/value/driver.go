package value

// ForDriver spells a value as drivers build it, of arrays and scalars alone. A map is an array of pairs, and a value
// that may be absent an array of one or none. A tree needs no recursion: it is each node's value, and then its
// place. The children of node i have the places 2i+1 and 2i+2, and the root has 0.
func ForDriver(t Type, v Value) Value {
	if t.Base != TreeNode && !t.Base.IsCompound() {
		return v
	}
	spelt := []Value{}
	if t.Is(Maybe) {
		if v != nil {
			spelt = append(spelt, ForDriver(t.Of[0], v))
		}
		return spelt
	}
	for place, item := range Items(v) {
		switch {
		case t.Depth > 0:
			spelt = append(spelt, ForDriver(t.Elem(), item))
		case t.Base == Map:
			spelt = append(spelt, ForDriver(t.Entry(), item))
		case t.Base == Tuple:
			spelt = append(spelt, ForDriver(t.Of[place], item))
		case item != nil:
			spelt = append(spelt, item, int64(place))
		}
	}
	return spelt
}
