package value

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// changedWord stands before a parameter whose argument is compared after the call.
const changedWord = "inout"

var (
	signaturePattern   = regexp.MustCompile(`^([^()]+)\(([^()]*)\)\s*(throws\b[\w ]*)?;?$`)
	constructorPattern = regexp.MustCompile(`^([A-Za-z]\w*)\s*(?:\(([^()]*)\))?\s*;?$`)
	declarationPattern = regexp.MustCompile(`^(.+)\b([A-Za-z]\w*)$`)
)

// ParseSignature reads a plain function's signature, such as "long solution(int n, int[][] edges)".
func ParseSignature(s string) (*Signature, error) {
	function, err := ParseMethod(s)
	if err != nil {
		return nil, err
	}
	// With no object and no result, only its arguments can show what it did.
	if len(function.Parts()) == 0 {
		for i, param := range function.Params {
			function.Params[i].Changed = param.Type.CanChange()
		}
	}
	if !function.Answers() {
		return nil, fmt.Errorf("%s returns nothing and has no array to change, so nothing can be checked; "+
			"give it a result, or make it a method of a class", function.Name)
	}
	return function, nil
}

// ParseMethod reads the signature of a class's method, such as "int pop() throws".
func ParseMethod(s string) (*Signature, error) {
	m := signaturePattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return nil, fmt.Errorf("%q is not a signature; write it like: int solution(int n, int[][] board)", s)
	}
	head, err := parseDeclaration(m[1])
	if err != nil {
		return nil, err
	}
	if len(strings.Fields(m[3])) > 1 {
		return nil, fmt.Errorf("any exception counts, since each language has its own; end %s with throws alone", head.Name)
	}
	params, err := parseParams(m[2])
	if err != nil {
		return nil, err
	}
	method := &Signature{Name: head.Name, Params: params, Result: head.Type, Throws: m[3] != ""}
	return method, method.checkThrown()
}

// ParseConstructor reads a class's name and parameters, such as "Cache(int capacity)".
func ParseConstructor(s string) (*Signature, error) {
	m := constructorPattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return nil, fmt.Errorf("%q is not a class's name and parameters; write it like: Cache(int capacity)", s)
	}
	if Base(m[1]).IsNode() {
		return nil, fmt.Errorf("%s is the name of a type; give the class another", m[1])
	}
	params, err := parseParams(m[2])
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(params, func(p Param) bool { return p.Changed }) {
		return nil, fmt.Errorf("a constructor has no answer to compare; remove %s", changedWord)
	}
	return &Signature{Name: m[1], Params: params, Result: Type{Base: Void}}, nil
}

func parseParams(list string) ([]Param, error) {
	if strings.TrimSpace(list) == "" {
		return nil, nil
	}
	var params []Param
	for _, part := range SplitTypes(list) {
		part, changed := strings.CutPrefix(strings.TrimSpace(part), changedWord+" ")
		param, err := parseDeclaration(part)
		switch {
		case err != nil:
			return nil, err
		case param.Type.IsVoid():
			return nil, fmt.Errorf("the parameter %s cannot be void; give it a type", param.Name)
		case changed && !param.Type.CanChange():
			return nil, fmt.Errorf("a function cannot change %s for its caller, since it is no array, map, list or tree; "+
				"remove %s, and return the new value", param.Name, changedWord)
		case slices.ContainsFunc(params, func(p Param) bool { return p.Name == param.Name }):
			return nil, fmt.Errorf("two parameters are named %s; rename one", param.Name)
		}
		param.Changed = changed
		params = append(params, param)
	}
	return params, nil
}

func parseDeclaration(s string) (Param, error) {
	s = strings.Join(strings.Fields(s), " ")
	t, err := Type{}, errNoType
	m := declarationPattern.FindStringSubmatch(s)
	if m != nil {
		t, err = parseType(m[1])
	}
	if errors.Is(err, errNoType) {
		return Param{}, fmt.Errorf("%q is not a type and a name; write it like: int[][] board", s)
	}
	return Param{Name: m[2], Type: t}, err
}

// checkThrown refuses a method whose answer could be spelt as an exception is.
func (s *Signature) checkThrown() error {
	if parts := s.Parts(); s.Throws && len(parts) == 1 && Check(parts[0].Type, []byte(Thrown)) == nil {
		return fmt.Errorf("%s is an exception in a case, and also a %s; remove throws from %s, or change the type",
			Thrown, parts[0].Type, s.Name)
	}
	return nil
}
