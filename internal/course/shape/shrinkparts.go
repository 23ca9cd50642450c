package shape

// innerLengths lists the lists and strings of varying length that are elements of other values.
func (b block) innerLengths(s *scope) (places []place) {
	var descend partVisitor
	descend = func(at place, of kind, in *scope) {
		if length := of.traits().length; length != nil && !length.single() && at.list != nil {
			places = append(places, at)
		}
		if whole, ok := of.(container); ok {
			whole.eachPart(at.get(), in, descend)
		}
	}
	b.eachField(s, descend)
	return places
}

// shortenParts shortens the values inside a function's maps and tuples, and drops those that may be absent.
func (k *shrinker) shortenParts() bool {
	if function := k.shape.function; function == nil || !function.UsesCompounds() {
		return false
	}
	inBest := func() []place { return k.shape.block.innerLengths(k.shape.newScope(k.best, nil)) }
	shrunk := false
	// A cut moves only the places after its own.
	for i, places := 0, inBest(); i < len(places) && k.ctx.Err() == nil; i++ {
		if k.removeRuns(func() int { return lengthOf(inBest()[i].get()) }, func(top *scope, from, to int) {
			at := k.shape.block.innerLengths(top)[i]
			at.set(cut{from: from, to: to}.apply(at.get()))
		}) {
			shrunk, places = true, inBest()
		}
	}
	return shrunk
}
