package shape

import "slices"

// Rounds splits an input that is nothing but a repeat, with its count, into one input for each round.
// It returns nil for any other input, and for a list of commands or calls.
// areTests says that the rounds have sizes of their own, as separate tests do.
func (s *Shape) Rounds(input Input) (alone []Input, areTests bool) {
	last := s.block.fields[len(s.block.fields)-1]
	repeat := last.repeat()
	if repeat == nil || s.calls != nil || repeat.binary != nil {
		return nil, false
	}
	isCommand := func(f *field) bool { return f.onlyWith != nil || hasCommands(f) }
	if slices.ContainsFunc(repeat.each.fields, isCommand) {
		return nil, false
	}
	for _, round := range items(input[last.name]) {
		one := Input{last.name: []Value{round}}
		for _, f := range s.block.fields[:len(s.block.fields)-1] {
			if f.name != repeat.counter() {
				return nil, false
			}
			one[f.name] = int64(1)
		}
		if s.Check(one) != nil {
			return nil, false
		}
		alone = append(alone, one)
	}
	return alone, repeat.holdsTests
}
