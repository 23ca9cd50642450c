package shape

// eachLeaf visits every number, symbol and string that can change by itself.
func (b block) eachLeaf(s *scope, visit func(at place, of scalar, in *scope)) {
	var descend partVisitor
	descend = func(at place, of kind, in *scope) {
		switch of := of.(type) {
		case container:
			of.eachPart(at.get(), in, descend)
		case scalar:
			if commandsOf(of) == nil {
				visit(at, of, in)
			}
		}
	}
	b.eachField(s, descend)
}

func (b block) eachField(s *scope, visit partVisitor) {
	for f := range b.present(s.names) {
		visit(place{names: s.names, name: f.name}, f.kind, s)
	}
}

// simplify moves each value towards zero, or towards its alphabet's first symbol.
func (k *shrinker) simplify() bool {
	if k.ctx.Err() != nil {
		return false
	}
	var options [][]Value
	k.shape.block.eachLeaf(k.shape.newScope(k.best, nil), func(at place, of scalar, in *scope) {
		options = append(options, of.simpler(at.get(), in))
	})
	shrunk := false
	for leaf, values := range options {
		for _, v := range values {
			if k.tryLeaf(leaf, v) {
				shrunk = true
				break
			}
		}
	}
	return shrunk
}

// tryLeaf tries another value for one leaf, counted in the order of eachLeaf.
func (k *shrinker) tryLeaf(leaf int, v Value) bool {
	return k.try(func(top *scope) {
		i := 0
		k.shape.block.eachLeaf(top, func(at place, _ scalar, _ *scope) {
			if i == leaf {
				at.set(v)
			}
			i++
		})
	})
}
