package compare

import (
	"bytes"
	"fmt"

	"gavel/internal/base/message"
)

// Bytes compares data that is not text, and shows it in hexadecimal. It returns nil if the two are the same.
func Bytes(want, got []byte) *Difference {
	const shown = 16
	if bytes.Equal(want, got) {
		return nil
	}
	same := commonPrefix(want, got)
	excerpt := func(data []byte) string { return fmt.Sprintf("% x", data[same:min(len(data), same+shown)]) }
	return &Difference{
		Message:  message.New("differs_at_byte", same+1),
		Expected: excerpt(want),
		Actual:   excerpt(got),
	}
}
