package shape

// repair makes an input whole again after parts of it were cut or changed, as far as that needs no choice.
// The result may still be invalid.
func (b block) repair(s *scope) {
	for f := range b.present(s.names) {
		if repeat := f.repeat(); repeat != nil && repeat.order != nil {
			repeat.dropForbidden(place{names: s.names, name: f.name}, s)
		}
	}
	b.eachField(s, repairPart)
}

func repairPart(at place, of kind, s *scope) { of.repair(at, s) }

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
