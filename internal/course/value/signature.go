// Package value holds the signatures of functions and classes, and the JSON
// values that go in and out of them.
package value

import (
	"fmt"
	"slices"
	"strings"
)

// Param is one parameter of a function.
type Param struct {
	Name string
	Type Type
	// Changed says that the argument is compared after the call, as a result is.
	Changed bool `json:",omitempty"`
}

// Signature describes what a submission must define. Without Methods that is one function.
// With them it is a class and its constructor or, if it has no Name, several plain functions.
type Signature struct {
	Name   string
	Params []Param
	Result Type
	// Throws says that an exception is an answer, and no crash.
	Throws  bool         `json:",omitempty"`
	Methods []*Signature `json:",omitempty"`
	// Absent marks a method that one submission lacks, and that its driver must leave out.
	Absent bool `json:",omitempty"`
}

// HasMethods reports a class or several functions. s may be nil.
func (s *Signature) HasMethods() bool { return s != nil && len(s.Methods) > 0 }

// IsClass reports whether s is a constructor. s may be nil.
func (s *Signature) IsClass() bool { return s.HasMethods() && s.Name != "" }

// Callable lists the methods, or else the one function.
func (s *Signature) Callable() []*Signature {
	if s.HasMethods() {
		return s.Methods
	}
	return []*Signature{s}
}

// MethodNames lists the names of what Callable does.
func (s *Signature) MethodNames() []string {
	var names []string
	for _, method := range s.Callable() {
		names = append(names, method.Name)
	}
	return names
}

// Method finds a method by its name, or returns nil.
func (s *Signature) Method(name string) *Signature {
	for _, method := range s.Methods {
		if method.Name == name {
			return method
		}
	}
	return nil
}

// IsPlain reports a lone function that takes no nodes, changes no argument and only returns a value. It is declared
// as on Programmers, and its reports speak of a result and not of a call. s may be nil.
func (s *Signature) IsPlain() bool {
	if s == nil || s.HasMethods() || s.Throws {
		return false
	}
	isChanged := func(p Param) bool { return p.Changed }
	isNode := func(t Type) bool { return t.Base.IsNode() }
	return !slices.ContainsFunc(s.Params, isChanged) && !slices.ContainsFunc(s.Types(), isNode)
}

// Types lists the type of every parameter and result, those of the methods too.
func (s *Signature) Types() []Type {
	types := []Type{s.Result}
	for _, param := range s.Params {
		types = append(types, param.Type)
	}
	for _, method := range s.Methods {
		types = append(types, method.Types()...)
	}
	return types
}

// Within is Types with every type inside those.
func (s *Signature) Within() (all []Type) {
	for _, t := range s.Types() {
		all = append(all, t.Within()...)
	}
	return all
}

// Uses reports whether a base type is anywhere in the signature.
func (s *Signature) Uses(base Base) bool {
	return slices.ContainsFunc(s.Types(), func(t Type) bool { return t.Holds(base) })
}

// UsesCompounds reports whether the signature has a map, a tuple or a value that may be absent.
func (s *Signature) UsesCompounds() bool {
	return slices.ContainsFunc(s.Types(), func(t Type) bool { return t.Base.IsCompound() })
}

// Without is s with some methods, given by their places, marked as absent.
func (s *Signature) Without(places []int) *Signature {
	rest := *s
	rest.Methods = slices.Clone(s.Methods)
	for _, i := range places {
		method := *s.Methods[i]
		method.Absent = true
		rest.Methods[i] = &method
	}
	return &rest
}

func (s *Signature) String() string {
	if !s.HasMethods() {
		return s.Result.String() + " " + s.head()
	}
	var parts []string
	if s.IsClass() {
		parts = append(parts, s.head())
	}
	for _, method := range s.Methods {
		parts = append(parts, method.String())
	}
	return strings.Join(parts, "; ")
}

// head is the signature without its result.
func (s *Signature) head() string {
	params := make([]string, len(s.Params))
	for i, p := range s.Params {
		params[i] = p.Type.String() + " " + p.Name
		if p.Changed {
			params[i] = changedWord + " " + params[i]
		}
	}
	head := fmt.Sprintf("%s(%s)", s.Name, strings.Join(params, ", "))
	if s.Throws {
		head += " throws"
	}
	return head
}
