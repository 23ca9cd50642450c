package shape

import "gavel/internal/course/document"

// Method is a manifest's `draw:`. What a released method draws never changes, so a better way gets a new number.
type Method int

// The methods.
const (
	// FirstMethod is that of a manifest without `draw:`.
	FirstMethod Method = 1
	// SecondMethod has stronger default cases, and holds a problem's cases to a higher standard.
	SecondMethod Method = 2
)

// ReadMethod reads `draw:`.
func ReadMethod(into *Method) document.Reader {
	return func(n document.Node) error {
		var number int
		err := document.Int(&number, int(FirstMethod), int(SecondMethod))(n)
		*into = Method(number)
		return err
	}
}
