package shape

import (
	"bytes"
	"errors"
	"strings"

	"gavel/internal/course/document"
)

// A terminator ends the rounds of a repeat: a set line, or the end of the file.
type terminator struct {
	isEndOfFile bool
	line        string
	words       []string
}

func readTerminator(into **terminator) document.Reader {
	return document.Parsed(into, func(typed string) (*terminator, error) {
		if strings.Contains(strings.TrimSpace(typed), "\n") {
			return nil, errors.New("until is one line; describe any others after the repeat")
		}
		// Some inputs do end in the word EOF, which is then written in capitals.
		if typed == "eof" {
			return &terminator{isEndOfFile: true}, nil
		}
		words := strings.Fields(typed)
		return &terminator{line: strings.Join(words, " "), words: words}, nil
	})
}

func isAllBlank(data []byte) bool {
	for _, c := range data {
		if !isBlank(c) && c != '\n' {
			return false
		}
	}
	return true
}

// matches reports whether a text's first line is the terminator.
func (t *terminator) matches(data []byte) bool {
	first, _, _ := bytes.Cut(data, []byte{'\n'})
	line := reader{current: first}
	for _, word := range t.words {
		if !line.more() {
			return false
		}
		if token, _ := line.token(); string(token) != word {
			return false
		}
	}
	return !line.more()
}

// take reads the terminator, if it comes next. A nil terminator never does.
func (t *terminator) take(r *reader) (bool, error) {
	switch {
	case t == nil:
		return false, nil
	case t.isEndOfFile:
		return isAllBlank(r.rest), nil
	case t.matches(r.rest):
		r.nextLine()
		r.current = nil
		return true, nil
	case len(r.rest) == 0:
		return false, atLine(violation("lacks the line %q that ends it", t.line), r.line+1)
	}
	return false, nil
}

func (t *terminator) write(out []byte) []byte {
	if t == nil || t.isEndOfFile {
		return out
	}
	return append(append(out, t.line...), '\n')
}

// endsFile reports a field that nothing can follow.
func endsFile(f *field) bool {
	return f.repeat() != nil && f.repeat().end != nil && f.repeat().end.isEndOfFile
}
