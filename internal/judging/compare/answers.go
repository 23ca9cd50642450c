package compare

import (
	"gavel/internal/base/message"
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
		return &Difference{Message: message.New("should_have_thrown"), Expected: thrown, Actual: spellAnswer(actual)}
	case actual.Threw:
		return &Difference{Message: message.New("threw_exception"), Expected: spellAnswer(expected), Actual: thrown}
	}
	for i, part := range method.Parts() {
		partRules := rules
		if rules.Mode == Unordered && part.Type.Is(value.TreeNode) {
			partRules.Mode = Tokens // The order of a tree's items is its shape.
		}
		d := Values(expected.Values[i], actual.Values[i], partRules)
		if d == nil {
			continue
		}
		d.Message = message.New("returned_another_value")
		if part.Name != "" {
			d.Message = message.New("left_another_value", part.Name)
		}
		if d.place != "" {
			d.Message = message.New("value_differs_at", d.Message, d.place)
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
