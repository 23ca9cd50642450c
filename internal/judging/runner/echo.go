package runner

import (
	"bytes"
	"slices"

	"gavel/internal/base/content"
)

// unreadAnswerError is a failure of the judge's own, for which the referee is not to blame.
type unreadAnswerError struct{ error }

func (e unreadAnswerError) Unwrap() error { return e.error }

// holdsAll reports whether a submission's answer holds each of some texts, so that a referee may
// only have echoed them. White space and case do not count, since an echo often changes those.
func holdsAll(answer content.Source, texts []string) (bool, error) {
	var search echoSearch
	for _, text := range texts {
		squeezed := appendSqueezed(nil, []byte(text))
		search.missing = append(search.missing, squeezed)
		search.longest = max(search.longest, len(squeezed))
	}
	if err := answer(&search); err != nil {
		return false, unreadAnswerError{err}
	}
	return len(search.missing) == 0, nil
}

// An echoSearch looks for texts in all that is written to it, and keeps little of that.
type echoSearch struct {
	missing [][]byte
	longest int
	window  []byte
}

func (s *echoSearch) Write(data []byte) (int, error) {
	s.window = appendSqueezed(s.window, data)
	s.missing = slices.DeleteFunc(s.missing, func(text []byte) bool { return bytes.Contains(s.window, text) })
	s.window = slices.Delete(s.window, 0, max(0, len(s.window)-s.longest))
	return len(data), nil
}

func appendSqueezed(out, data []byte) []byte {
	for _, b := range data {
		switch {
		case 'A' <= b && b <= 'Z':
			out = append(out, b+'a'-'A')
		case b > ' ':
			out = append(out, b)
		}
	}
	return out
}
