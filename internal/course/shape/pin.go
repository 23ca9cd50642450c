package shape

import (
	"reflect"
	"slices"
)

// pin meets board[0][0] == 0 by storing the value.
func (s *search) pin(c *condition) {
	if c.pin == nil || c.holds(s.scope.names, s.meter) {
		return
	}
	result, _ := s.meter.evaluate(c, c.pin, s.scope.names)
	parts := items(result)
	if len(parts) == 0 {
		return
	}
	last := len(parts) - 1
	at, found := s.fieldPlace().follow(parts[:last])
	if !found {
		return
	}
	wanted := fromExpr(parts[last])
	old := at.get()
	switch wanted.(type) {
	case int64, float64, string:
	default:
		return
	}
	// In a list whose elements differ, the wanted value changes places with the old one.
	if i := slices.Index(at.list, wanted); i >= 0 {
		if list, ok := s.field.kind.(*listKind); ok && list.distinct {
			at.list[i] = old
		}
	}
	sameType := reflect.TypeOf(old) == reflect.TypeOf(wanted)
	// A grid's digits are numbers and its other cells are text, so a symbol may change its type.
	_, wasText := old.(string)
	isSymbol := s.field.kind.traits().alphabet != nil && (wasText || at.list != nil)
	if sameType || isSymbol {
		at.set(wanted)
	}
}

// follow goes down from a place by members' names and by indices, of which negative ones count from the end.
func (p place) follow(steps []Value) (place, bool) {
	for _, step := range steps {
		if name, isMember := step.(string); isMember {
			names := record(p.get())
			if names[name] == nil {
				return place{}, false
			}
			p = place{names: names, name: name}
			continue
		}
		list := items(p.get())
		i := int(integer(fromExpr(step)))
		if i < -len(list) || i >= len(list) {
			return place{}, false
		}
		p = place{list: list, index: (i + len(list)) % len(list)}
	}
	return p, true
}
