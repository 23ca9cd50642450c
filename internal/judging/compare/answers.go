package compare

import (
	"fmt"
	"strings"

	"gavel/internal/course/value"
)

// Answers compares what came of a call with what should have, and returns nil if they match.
// The message goes after the name of the call.
func Answers(method *value.Signature, expected, actual value.Answer, rules Rules) *Difference {
	const thrown = "an exception"
	switch {
	case expected.Threw && actual.Threw:
		return nil
	case expected.Threw:
		return &Difference{Message: "should have thrown an exception", Expected: thrown, Actual: spellAnswer(actual)}
	case actual.Threw:
		return &Difference{Message: "threw an exception", Expected: spellAnswer(expected), Actual: thrown}
	}
	for i, part := range method.Parts() {
		partRules := rules
		if rules.Mode == Unordered && part.Type == (value.Type{Base: value.TreeNode}) {
			partRules.Mode = Tokens // The order of a tree's items is its shape.
		}
		d := Values(expected.Values[i], actual.Values[i], partRules)
		if d == nil {
			continue
		}
		where, differsInside := strings.CutPrefix(d.Message, differsAt)
		d.Message = "returned another value"
		if part.Name != "" {
			d.Message = "left another value in " + part.Name
		}
		if differsInside {
			d.Message = fmt.Sprintf("%s, at %s", d.Message, where)
		}
		d.Expected, d.Actual = excerpts(value.Append(nil, expected.Values[i]), value.Append(nil, actual.Values[i]))
		return d
	}
	return nil
}

func spellAnswer(answer value.Answer) string {
	if len(answer.Values) == 0 {
		return "no exception"
	}
	return string(value.Append(nil, answer.Values[0]))
}
