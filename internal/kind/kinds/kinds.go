// Package kinds lists the kinds of problem, finds a manifest's, and carries one through JSON.
package kinds

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"gavel/internal/course/document"
	"gavel/internal/kind"
	"gavel/internal/kind/command"
	"gavel/internal/kind/function"
	"gavel/internal/kind/interactive"
	"gavel/internal/kind/stdio"
	"gavel/internal/kind/suite"
)

// All lists the kinds. A manifest has the first that reads it, and the last reads any.
var All = []kind.Definition{
	suite.Definition,
	function.Definition,
	interactive.Definition,
	command.Definition,
	stdio.Definition,
}

// Keys lists the keys of a manifest that some kind uses.
func Keys() []string { return collect(func(d kind.Definition) []string { return d.Keys }) }

// DefaultKeys lists those of them that a kind reads from the course's defaults itself.
func DefaultKeys() []string { return collect(func(d kind.Definition) []string { return d.Defaults }) }

func collect(of func(kind.Definition) []string) (keys []string) {
	for _, d := range All {
		keys = append(keys, of(d)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Read finds a manifest's kind. It refuses each key that this kind would not use.
func Read(m kind.Manifest) (kind.Kind, error) {
	for _, d := range All {
		k, err := d.Read(m)
		if err != nil {
			return nil, err
		}
		if k != nil && m.IsExport {
			return k, nil
		}
		if k != nil {
			return k, refuseOthers(m.Root, d, k)
		}
	}
	return nil, m.Root.Errorf("this is no kind of problem that gavel knows")
}

func refuseOthers(root document.Node, d kind.Definition, k kind.Kind) error {
	for _, key := range Keys() {
		n := root.Get(key)
		items, _ := n.Items()
		isEmptyList := n.IsList() && len(items) == 0
		if n.Present() && !isEmptyList && !slices.Contains(d.Keys, key) {
			return n.Errorf("%s does not apply to %s; remove it", key, k.Traits().Noun)
		}
	}
	return nil
}

// Any holds a kind in plain data, and keeps its type through JSON. The zero Any holds none.
type Any struct{ kind.Kind }

type named struct {
	Name  string
	Value json.RawMessage
}

// MarshalJSON implements json.Marshaler.
func (a Any) MarshalJSON() ([]byte, error) {
	i := slices.IndexFunc(All, func(d kind.Definition) bool { return reflect.TypeOf(d.Zero) == reflect.TypeOf(a.Kind) })
	if i < 0 {
		return []byte("null"), nil
	}
	value, err := json.Marshal(a.Kind)
	if err != nil {
		return nil, err
	}
	return json.Marshal(named{Name: All[i].Name, Value: value})
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Any) UnmarshalJSON(data []byte) error {
	var sent *named
	if err := json.Unmarshal(data, &sent); err != nil || sent == nil {
		return err
	}
	i := slices.IndexFunc(All, func(d kind.Definition) bool { return d.Name == sent.Name })
	if i < 0 {
		return fmt.Errorf("this gavel has no kind of problem named %q; upgrade it", sent.Name)
	}
	value := reflect.New(reflect.TypeOf(All[i].Zero))
	if err := json.Unmarshal(sent.Value, value.Interface()); err != nil {
		return err
	}
	a.Kind, _ = reflect.TypeAssert[kind.Kind](value.Elem())
	return nil
}
