package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/message"
)

// A Fact is something simple that can be said of an input, such as that a list is sorted.
type Fact struct {
	// Code is that of its message. Its opposite's has "not_" before it, unless that is too hard to read.
	Code string
	// Subject and Object are names of the input, or values. Object may be "".
	Subject, Object string
}

// Words says that the fact holds, or that it does not. That has no code if there are no words for it.
func (f Fact) Words(holds bool) message.Message {
	code := "fact_" + f.Code
	if !holds {
		code = "fact_not_" + f.Code
	}
	if f.Object == "" {
		return message.New(code, f.Subject)
	}
	return message.New(code, f.Subject, f.Object)
}

// facts gathers those that hold.
type facts []Fact

func (all *facts) add(holds bool, code, subject, object string) {
	if holds {
		*all = append(*all, Fact{Code: code, Subject: subject, Object: object})
	}
}

// Facts lists what holds of an input's outermost values, from a fixed vocabulary.
func (s *Shape) Facts(input Input) []Fact {
	const mostNames = 8
	var all facts
	var numbers, lists []string
	for f := range s.block.present(input) {
		switch v := input[f.name].(type) {
		case int64, float64:
			// A function is not given a list's length by name.
			if isSize(f) && s.function != nil {
				continue
			}
			all.addNumber(f, v)
			if !isSize(f) && len(numbers) < mostNames {
				numbers = append(numbers, f.name)
			}
		case string:
			if f.kind.traits().choice != nil {
				all.add(true, "is", f.name, v)
			} else {
				all.addList(f.name, charactersOf(v))
			}
		case []Value:
			all.addList(f.name, v)
			lists = append(lists, f.name)
		}
	}
	var together []Value
	for i, name := range numbers {
		together = append(together, input[name])
		for j, other := range numbers {
			order := compareValues(input[name], input[other])
			all.add(i < j && order == 0, "equals", name, other)
			all.add(order < 0, "less", name, other)
		}
		for _, list := range lists {
			all.addPlace(name, input[name], list, items(input[list]))
		}
	}
	if len(numbers) > 2 {
		all.addRepeats(strings.Join(numbers, ", "), together)
	}
	return all
}

func (all *facts) addNumber(f *field, v Value) {
	sign := signOf(v)
	all.add(sign == 0, "is", f.name, "0")
	all.add(sign < 0, "negative", f.name, "")
	if number := f.number(); number != nil {
		all.add(integer(v)%2 == 0, "even", f.name, "")
		for _, bound := range []formula{number.low, number.high} {
			all.add(sign != 0 && bound.isConstant() && bound.constant == integer(v), "is", f.name, fmt.Sprint(v))
		}
	}
}

func (all *facts) addList(name string, list []Value) {
	all.add(len(list) == 0, "empty", name, "")
	all.add(len(list) == 1, "single", name, "")
	all.add(len(list)%2 == 0, "even_length", name, "")
	all.add(slices.IsSortedFunc(list, compareValues), "sorted", name, "")
	if len(list) > 0 && isNumber(list[0]) {
		all.add(slices.ContainsFunc(list, func(v Value) bool { return signOf(v) == 0 }), "in", "0", name)
		all.add(signOf(slices.MinFunc(list, compareValues)) < 0, "has_negative", name, "")
		all.add(signOf(slices.MaxFunc(list, compareValues)) < 0, "all_negative", name, "")
	}
	all.addRepeats(name, list)
}

func (all *facts) addRepeats(name string, list []Value) {
	if len(list) < 2 {
		return
	}
	isSame := func(a, b Value) bool { return compareValues(a, b) == 0 }
	sorted := slices.SortedFunc(slices.Values(list), compareValues)
	last := len(sorted) - 1
	all.add(isSame(sorted[0], sorted[last]), "all_equal", name, "")
	all.add(isSame(sorted[0], sorted[1]), "smallest_repeats", name, "")
	all.add(isSame(sorted[last], sorted[last-1]), "largest_repeats", name, "")
	all.add(len(slices.CompactFunc(sorted, isSame)) < len(list), "repeats", name, "")
}

// addPlace says where a number lies among those of a list.
func (all *facts) addPlace(name string, v Value, listName string, list []Value) {
	if len(list) == 0 || !isNumber(list[0]) {
		return
	}
	toLargest := compareValues(v, slices.MaxFunc(list, compareValues))
	toSmallest := compareValues(v, slices.MinFunc(list, compareValues))
	all.add(slices.Contains(list, v), "in", name, listName)
	all.add(toLargest > 0, "above", name, listName)
	all.add(toLargest == 0, "is_largest", name, listName)
	all.add(toSmallest < 0, "below", name, listName)
	all.add(toSmallest == 0, "is_smallest", name, listName)
}

func charactersOf(s string) (list []Value) {
	for _, r := range s {
		list = append(list, string(r))
	}
	return list
}

func isNumber(v Value) bool {
	_, isWhole := v.(int64)
	_, isReal := v.(float64)
	return isWhole || isReal
}

// signOf takes a number.
func signOf(v Value) int {
	f, _ := v.(float64)
	return cmp.Compare(f+float64(integer(v)), 0)
}
