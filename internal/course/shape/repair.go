package shape

// repair makes an input whole again after parts of it were cut or changed, as far as that needs no choice.
// The result may still be invalid.
func (b block) repair(s *scope) {
	for f := range b.present(s.names) {
		if repeat, ok := f.kind.(*repeatKind); ok && repeat.order != nil {
			repeat.dropForbidden(place{names: s.names, name: f.name}, s)
		}
	}
	for f := range b.present(s.names) {
		repairValue(place{names: s.names, name: f.name}, f.kind, s)
	}
}

func repairValue(at place, of kind, s *scope) {
	switch of := of.(type) {
	case *intKind:
		// A smaller size may leave numbers outside their bounds.
		if r, err := of.resolve(s); err == nil && (!of.isSize || s.run != nil && s.run.varies(of.span)) {
			if n := integer(at.get()); r.clamp(n) != n {
				at.set(r.clamp(n))
			}
		}
	case *stringKind:
		if word, _ := at.get().(string); of.form != nil {
			at.set(of.form.mend(word))
		}
		shorten(at, of.length, s)
	case *listKind:
		shorten(at, of.length, s)
		repairParts(at, of, s)
	case *tableKind:
		repairParts(at, of, s)
		of.conform(at.get())
	case *graphKind:
		repairParts(at, of, s)
	case *repeatKind:
		for _, round := range of.over(items(at.get()), s).scopes() {
			of.each.repair(round)
		}
	}
}

func repairParts(at place, of kind, s *scope) {
	eachPart(at.get(), of, s, repairValue)
}

// shorten cuts the end off a list or a string that is longer than its set length, as a row is after it has moved up.
func shorten(at place, length limits, s *scope) {
	if !length.single() {
		return
	}
	have := lengthOf(at.get())
	if want, err := length.low.count(s); err == nil && want < have {
		at.set(cut{from: want, to: have}.apply(at.get()))
	}
}

// dropForbidden removes the commands that the guarantee does not allow where they stand, and lowers their number.
func (k *repeatKind) dropForbidden(at place, s *scope) {
	rounds := k.order.keepAllowed(&k.sequence, items(at.get()), s)
	at.set(rounds)
	s.assign(k.counter(), int64(len(rounds)))
}

// assign changes a name in whichever scope has it.
func (s *scope) assign(name string, v Value) {
	for owner := s; owner != nil; owner = owner.parent {
		if _, declared := owner.names[name]; declared {
			owner.names[name] = v
		}
	}
}
