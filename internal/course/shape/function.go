package shape

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gavel/internal/course/value"
)

// For a function, each parameter's value is JSON of its type. A grid is an array
// of arrays or of strings, and a round of a repeat is its one value or an array
// of its values. Names that are not parameters are sizes, which reading infers.

func fieldNamed(fields []*field, name string) *field {
	if i := slices.IndexFunc(fields, func(f *field) bool { return f.name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

// fitParams checks some fields against a signature. They may also hold the size of calls, which may be nil.
func fitParams(function *value.Signature, fields []*field, calls *field) error {
	var used []string
	use := func(size formula, _ int) {
		if len(size.names) == 1 {
			used = append(used, size.names[0])
		}
	}
	for _, param := range function.Params {
		f := fieldNamed(fields, param.Name)
		if f == nil {
			return fmt.Errorf("the parameter %s is not described; add an entry for it", param.Name)
		}
		if err := fits(f.kind, param.Type); err != nil {
			return fmt.Errorf("%s cannot be passed as %s: %w", f.name, param.Type, err)
		}
		used = append(used, f.name)
		f.kind.measure(nil, use)
	}
	if calls != nil {
		calls.kind.measure(nil, use)
	}
	for _, f := range fields {
		if !slices.Contains(used, f.name) {
			return fmt.Errorf("%s is neither a parameter of %s nor the size of one; remove it",
				f.name, cmp.Or(function.Name, "a class"))
		}
	}
	return nil
}

var errOtherType = errors.New("change the type or the description")

func fits(k kind, t value.Type) error {
	if _, isRepeat := k.(*repeatKind); !isRepeat && t.Is(value.TreeNode) {
		return errors.New("describe it like {binary_tree: 0..100, of: {int: 1..9}}")
	}
	err := k.fits(t)
	if example := exampleFor(t); example != "" && errors.Is(err, errOtherType) {
		return fmt.Errorf("describe %s with its own types, like %s", t, example)
	}
	return err
}

// exampleFor is a description of the kind that a type needs, or "" if several kinds may fit it.
func exampleFor(t value.Type) string {
	switch {
	case t.Is(value.Char):
		return "{string: 1}, with characters of ASCII"
	case t.Is(value.Map):
		return "{map: 0..9, keys: {string: 1..3}, values: {int: 0..9}}"
	case t.Is(value.Tuple):
		return "{tuple: [{string: 1..3}, {int: 0..9}]}"
	case t.Is(value.Maybe):
		return "{maybe: {int: 0..9}}"
	}
	return ""
}

// fitsOneOf is fits for a scalar that any of some base types can hold.
func fitsOneOf(t value.Type, bases ...value.Base) error {
	if t.Depth != 0 || !slices.Contains(bases, t.Base) {
		return errOtherType
	}
	return nil
}

func fitsElement(k kind, t value.Type, depth int) error {
	t.Depth -= depth
	if t.Depth < 0 {
		return errOtherType
	}
	return fits(k, t)
}

// firstItem is nil for an empty list.
func firstItem(v Value) Value {
	if len(items(v)) == 0 {
		return nil
	}
	return items(v)[0]
}
