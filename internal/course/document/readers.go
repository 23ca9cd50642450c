package document

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/text"
)

// A Reader takes in one value of a document.
type Reader func(Node) error

// Keep saves the node, to be read later.
func Keep(into *Node) Reader {
	return func(n Node) error {
		*into = n
		return nil
	}
}

// Parsed reads a scalar through parse.
func Parsed[T any](into *T, parse func(string) (T, error)) Reader {
	return func(n Node) error {
		typed, err := n.Text()
		if err != nil {
			return err
		}
		if *into, err = parse(typed); err != nil {
			return n.Errorf("%w", err)
		}
		return nil
	}
}

// Positive is Parsed for an amount that must be above zero.
func Positive[T ~int64](into *T, parse func(string) (T, error)) Reader {
	return Parsed(into, func(s string) (T, error) {
		amount, err := parse(s)
		if err == nil && amount <= 0 {
			err = fmt.Errorf("%s allows nothing; give an amount above zero", s)
		}
		return amount, err
	})
}

// Text reads a scalar as it was typed.
func Text[S ~string](into *S) Reader {
	return Parsed(into, func(s string) (S, error) { return S(s), nil })
}

// List reads a list, or one value as a list of one, with a reader for each item.
func List[T any](into *[]T, item func(*T) Reader) Reader {
	return func(n Node) error {
		*into = nil
		return n.Each(func(each Node) error {
			var value T
			err := item(&value)(each)
			*into = append(*into, value)
			return err
		})
	}
}

// Texts reads a list of scalars.
func Texts[S ~string](into *[]S) Reader { return List(into, Text[S]) }

// Choice reads one of a few words, in any letter case.
func Choice[S ~string](into *S, choices ...S) Reader {
	return Parsed(into, func(s string) (S, error) {
		if choice := S(strings.ToLower(s)); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("%q is not known here; %s", s, text.Suggest(S(s), choices))
	})
}

// Bool reads true or false, also as yes or no.
func Bool(into *bool) Reader {
	return Parsed(into, func(s string) (bool, error) {
		switch strings.ToLower(s) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
		return false, fmt.Errorf("%q is neither true nor false", s)
	})
}

// Int reads a whole number within bounds.
func Int(into *int, least, most int) Reader {
	return Parsed(into, func(s string) (int, error) {
		number, err := strconv.Atoi(strings.ReplaceAll(s, "_", ""))
		if err != nil || number < least || number > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", s, least, most)
		}
		return number, nil
	})
}

// Amount reads a number that is not negative.
func Amount[F ~float64](into *F) Reader {
	return Parsed(into, func(s string) (F, error) {
		number, err := strconv.ParseFloat(s, 64)
		if err != nil || number < 0 || math.IsNaN(number) || math.IsInf(number, 0) {
			return 0, fmt.Errorf("%q is not a number of 0 or more; write it like 10 or 0.5", s)
		}
		return F(number), nil
	})
}
