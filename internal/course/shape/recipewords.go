package shape

import "gavel/internal/base/message"

// Words says what a recipe draws, such as "the largest input, with all values equal". It is zero for the zero Recipe.
func (r Recipe) Words() message.Message {
	const smallWidth = 30
	var input, features message.Message
	switch {
	case r.Shape == nil:
		return input
	case r.has(Smallest):
		input = message.New("drawn_smallest")
	case r.has(Largest):
		input = message.New("drawn_largest")
	case r.SizeWidth == 0:
		input = message.New("drawn_random")
	case r.SizeWidth <= smallWidth:
		input = message.New("drawn_small")
	default:
		input = message.New("drawn_medium")
	}
	for _, extreme := range r.Extremes {
		switch feature := message.New("drawn_" + string(extreme)); {
		case extreme == Smallest, extreme == Largest, extreme == Single && !r.Shape.features().severalTests:
		case features.English == "":
			features = feature
		default:
			features = message.New("list_and", features, feature)
		}
	}
	if features.English == "" {
		return input
	}
	return message.New("drawn_with", input, features)
}
