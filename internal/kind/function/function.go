// Package function is the kind of problem in which a driver calls the submission: one function, several, or a class.
package function

import (
	"context"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
)

// Definition reads a manifest that has function, class or methods.
var Definition = kind.Definition{
	Name: "function",
	Zero: Kind{},
	Keys: slices.Concat([]string{"function", "class", "methods"}, kind.InputKeys, kind.AnswerKeys),
	Read: read,
}

// Kind implements kind.Kind and kind.CaseChecker.
type Kind struct {
	Signature *value.Signature
	referees  map[runner.Role]*kind.Referee
}

// Traits implements kind.Kind.
func (k Kind) Traits() kind.Traits {
	traits := kind.Traits{
		Style:      "function",
		Noun:       "a function-style problem",
		Searchable: true,
		Records:    true,
		HasOutputs: true,
		ShowsInput: true,
		Signature:  k.Signature,
		Referees:   k.referees,
	}
	if k.Signature.IsClass() {
		traits.Style = "class"
	}
	return traits
}

// Run implements kind.Kind.
func (k Kind) Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	return runCalls(ctx, s, c)
}

// CheckInput implements kind.CaseChecker.
func (k Kind) CheckInput(input content.Source) error {
	_, err := readCalls(k.Signature, input)
	return err
}

// CheckOutput implements kind.CaseChecker.
func (k Kind) CheckOutput(input, output content.Source) error {
	calls, err := readCalls(k.Signature, input)
	if err != nil {
		return err
	}
	expected, err := output.ReadAll()
	if err != nil {
		return err
	}
	return k.Signature.CheckOutput(calls, expected)
}

func read(m kind.Manifest) (kind.Kind, error) {
	k := Kind{referees: m.Referees}
	lone, class, methods := m.Root.Get("function"), m.Root.Get("class"), m.Root.Get("methods")
	var err error
	switch hasMethods := class.Present() || methods.Present(); {
	case lone.Present() && hasMethods:
		err = lone.Errorf("function is for one function alone; list it under methods, or remove class and methods")
	case lone.Present():
		err = document.Parsed(&k.Signature, value.ParseSignature)(lone)
	case hasMethods:
		k.Signature, err = readMethods(m.Root, class, methods)
	default:
		return nil, nil //nolint:nilnil // It is of another kind.
	}
	if err == nil && m.Compare.Mode.IsLoose() {
		err = m.Root.Errorf("compare: %s is for what a program prints, and a function returns a value; use tokens", m.Compare.Mode)
	}
	return k, err
}

// readMethods joins class and methods into one signature.
func readMethods(root, class, methods document.Node) (*value.Signature, error) {
	function := &value.Signature{Result: value.Type{Base: value.Void}}
	parse := value.ParseSignature
	if class.Present() {
		parse = value.ParseMethod
		if err := document.Parsed(&function, value.ParseConstructor)(class); err != nil {
			return nil, err
		}
	}
	err := methods.Each(func(n document.Node) error {
		var method *value.Signature
		if err := document.Parsed(&method, parse)(n); err != nil {
			return err
		}
		if slices.ContainsFunc(append(slices.Clone(function.Methods), function), sameName(method)) {
			return n.Errorf("the name %s is taken, and not every language can tell two of one name apart; rename it", method.Name)
		}
		function.Methods = append(function.Methods, method)
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(function.Methods) == 0:
		return nil, root.Errorf("list the methods, like methods: [\"int get(int key)\", \"void put(int key, int value)\"]")
	case !slices.ContainsFunc(function.Methods, (*value.Signature).Answers):
		return nil, methods.Errorf("no method returns anything, so nothing can be checked; add one that tells the object's state")
	}
	return function, nil
}

// sameName finds a name that some language would spell as the method's.
func sameName(method *value.Signature) func(*value.Signature) bool {
	bare := func(s *value.Signature) string { return strings.ReplaceAll(s.Name, "_", "") }
	return func(other *value.Signature) bool { return strings.EqualFold(bare(other), bare(method)) }
}
