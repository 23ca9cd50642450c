// Package value holds the signatures of function-style problems, and the JSON
// values that go in and out of them.
package value

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/text"
)

// Base is the type of a single value.
type Base string

// The base types. Int has 32 bits and Long 64.
const (
	Int    Base = "int"
	Long   Base = "long"
	Double Base = "double"
	Bool   Base = "bool"
	String Base = "string"
)

// Type is a base type inside Depth levels of arrays.
type Type struct {
	Base  Base
	Depth int
}

// Elem is the type of an array's elements.
func (t Type) Elem() Type { return Type{t.Base, t.Depth - 1} }

func (t Type) String() string { return string(t.Base) + strings.Repeat("[]", t.Depth) }

// Param is one parameter of a function.
type Param struct {
	Name string
	Type Type
}

// Signature describes the function that a submission must define.
type Signature struct {
	Name   string
	Params []Param
	Result Type
}

func (s *Signature) String() string {
	params := make([]string, len(s.Params))
	for i, p := range s.Params {
		params[i] = p.Type.String() + " " + p.Name
	}
	return fmt.Sprintf("%s %s(%s)", s.Result, s.Name, strings.Join(params, ", "))
}

var (
	signaturePattern   = regexp.MustCompile(`^([^()]+)\(([^()]*)\)\s*;?$`)
	declarationPattern = regexp.MustCompile(`^(\w+(?: long)?)\s*((?:\[\s*\]\s*)*)\b([A-Za-z]\w*)$`)
)

// ParseSignature reads a signature such as "long solution(int n, int[][] edges)".
func ParseSignature(s string) (*Signature, error) {
	m := signaturePattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return nil, fmt.Errorf("%q is not a signature; write it like: int solution(int n, int[][] board)", s)
	}
	head, err := parseDeclaration(m[1])
	if err != nil {
		return nil, err
	}
	signature := &Signature{Name: head.Name, Result: head.Type}
	if strings.TrimSpace(m[2]) == "" {
		return signature, nil
	}
	for part := range strings.SplitSeq(m[2], ",") {
		param, err := parseDeclaration(part)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(signature.Params, func(p Param) bool { return p.Name == param.Name }) {
			return nil, fmt.Errorf("two parameters are named %s; rename one", param.Name)
		}
		signature.Params = append(signature.Params, param)
	}
	return signature, nil
}

func parseDeclaration(s string) (Param, error) {
	s = strings.Join(strings.Fields(s), " ")
	m := declarationPattern.FindStringSubmatch(s)
	if m == nil {
		return Param{}, fmt.Errorf("%q is not a type and a name; write it like: int[][] board", s)
	}
	base := Base(strings.NewReplacer("long long", "long", "boolean", "bool").Replace(strings.ToLower(m[1])))
	if bases := []Base{Int, Long, Double, Bool, String}; !slices.Contains(bases, base) {
		return Param{}, fmt.Errorf("unknown type %q; %s", m[1], text.Suggest(base, bases))
	}
	return Param{m[3], Type{base, strings.Count(m[2], "[")}}, nil
}
