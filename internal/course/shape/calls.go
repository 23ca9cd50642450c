package shape

import (
	"errors"
	"fmt"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/value"
)

// For a class or several functions, a command's words are the methods, and each word's values are its arguments.
// The command stands in a repeat, or alone for a case of one call. What stands before it is the constructor's.

// A callList says where a description has its calls.
type callList struct {
	command *field
	// rounds is nil if each case has one call.
	rounds *field
	// arguments holds the fields of each method, by its name.
	arguments map[string][]*field
	// outer holds the constructor's arguments, and the sizes.
	outer []*field
}

var errNoCalls = errors.New("say which methods are called, with one entry like " +
	"calls: {repeat: 1..1000, each: [{call: {one_of: {push: {x: {int: 1..9}}, pop: {}}}}]}")

// fitMethods finds the calls, and checks them against the methods.
func (s *Shape) fitMethods() error {
	calls, err := findCalls(s.block)
	if err != nil {
		return err
	}
	s.calls = calls
	words := calls.command.kind.traits().alphabet.symbols
	for _, word := range words {
		if s.function.Method(word) == nil {
			return fmt.Errorf("%s is not among the methods; %s", word, text.Suggest(word, s.function.MethodNames()))
		}
	}
	for _, method := range s.function.Methods {
		if !slices.Contains(words, method.Name) {
			return fmt.Errorf("%s is never called; add it under one_of", method.Name)
		}
		if err := fitParams(method, calls.arguments[method.Name], nil); err != nil {
			return fmt.Errorf("under %s: %w", method.Name, err)
		}
	}
	commandsOf(calls.command.kind).filler = max(0, slices.IndexFunc(words, s.takesAndKeeps))
	return fitParams(s.function, calls.outer, calls.rounds)
}

// takesAndKeeps reports a method that looks like one that fills an object: it has parameters, and no result.
func (s *Shape) takesAndKeeps(name string) bool {
	method := s.function.Method(name)
	return len(method.Params) > 0 && method.Result.IsVoid()
}

func findCalls(top block) (*callList, error) {
	calls := &callList{arguments: map[string][]*field{}}
	holder := top
	holdsCalls := func(f *field) bool { return f.onlyWith == nil && hasCommands(f) }
	if i := slices.IndexFunc(top.fields, holdsCalls); i >= 0 {
		calls.rounds = top.fields[i]
		holder = calls.rounds.repeat().each
	}
	for _, f := range holder.fields {
		switch {
		case calls.command == nil && commandsOf(f.kind) != nil:
			calls.command = f
		case f.onlyWith != nil && f.onlyWith.command == calls.command:
			word := stringOf(f.onlyWith.word)
			calls.arguments[word] = append(calls.arguments[word], f)
		case calls.rounds != nil:
			return nil, fmt.Errorf("a round of %s is one call, so %s must be an argument; move it under its method",
				calls.rounds.name, f.name)
		}
	}
	if calls.command == nil {
		return nil, errNoCalls
	}
	for _, f := range top.fields {
		if f != calls.rounds && f != calls.command && f.onlyWith == nil {
			calls.outer = append(calls.outer, f)
		}
	}
	return calls, nil
}

// countPath is the path of the range that says how many calls there are. c may be nil.
func (c *callList) countPath() string {
	switch {
	case c == nil || c.rounds == nil:
		return ""
	case c.rounds.repeat().counter() != "":
		return c.rounds.repeat().counter()
	}
	return c.rounds.path
}

// OnlyMethods returns the description with calls of no other methods than these.
func (s *Shape) OnlyMethods(names []string) *Shape {
	narrow := s.clone()
	for _, name := range s.function.MethodNames() {
		if !slices.Contains(names, name) {
			narrow.barred = append(slices.Clone(narrow.barred), name)
		}
	}
	return narrow
}

// bars reports a word that names a method which may not be called.
func (s *Shape) bars(word Value) bool { return slices.Contains(s.barred, stringOf(word)) }

func (s *Shape) readCalls(data []byte, top *scope) error {
	calls, err := s.function.ParseCalls(data)
	if mistake, ok := errors.AsType[*value.LineError](err); ok {
		return &Violation{Line: mistake.Line, Cause: mistake.Cause.Error()}
	}
	first := calls[0].Line
	if s.function.IsClass() {
		if _, err := bind(s.calls.outer, calls[0], top.names); err != nil {
			return onLine(err, first)
		}
		calls = calls[1:]
	}
	if s.calls.rounds != nil {
		return s.calls.readRounds(calls, first, top)
	}
	if len(calls) != 1 {
		return onLine(violation("the description has one call, not %d; put one_of in a repeat for more", len(calls)),
			first)
	}
	if err := s.calls.bind(calls[0], top.names); err != nil {
		return onLine(err, calls[0].Line)
	}
	return onLine(s.block.check(top), calls[0].Line)
}

func (c *callList) bind(call value.Call, names Input) error {
	names[c.command.name] = call.Method.Name
	_, err := bind(c.arguments[call.Method.Name], call, names)
	return err
}

func (c *callList) readRounds(calls []value.Call, firstLine int, top *scope) error {
	rounds := make([]Value, len(calls))
	for i, call := range calls {
		round := make(Input, 1+len(call.Args))
		if err := c.bind(call, round); err != nil {
			return onLine(err, call.Line)
		}
		rounds[i] = round
	}
	top.names[c.rounds.name] = rounds
	inferSizes(c.rounds, c.outer, top.names)
	if err := (block{fields: c.outer}).check(top); err != nil {
		return onLine(err, firstLine)
	}
	err := c.rounds.kind.check(rounds, top)
	if err == nil {
		return nil
	}
	for i, round := range c.rounds.repeat().over(rounds, top).scopes() {
		if own := c.rounds.repeat().each.check(round); own != nil {
			return onLine(own, calls[i].Line)
		}
	}
	return onLine(within(err, c.rounds.name, 0), firstLine)
}

// onLine gives a violation its line. A call is one line, however many rows its arguments have.
func onLine(err error, line int) error {
	if v, ok := errors.AsType[*Violation](err); ok {
		v.Line = line
	}
	return err
}

func (s *Shape) writeCalls(input Input) []byte {
	var out []byte
	if s.function.IsClass() {
		out = append(callOf(s.function, s.calls.outer, input).Append(out), '\n')
	}
	rounds := []Value{input}
	if s.calls.rounds != nil {
		rounds = items(input[s.calls.rounds.name])
	}
	for _, round := range rounds {
		name := stringOf(record(round)[s.calls.command.name])
		call := callOf(s.function.Method(name), s.calls.arguments[name], record(round))
		out = append(call.Append(out), '\n')
	}
	return out
}
