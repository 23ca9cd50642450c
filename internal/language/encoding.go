package language

import (
	"fmt"
	"strings"

	"gavel/internal/base/text"
)

// Decode turns the file called name into UTF-8. The note says how, if the file was not Unicode.
func (l Loader) Decode(name string, data []byte) (decoded []byte, note string) {
	if language := l.languageOf(name); language != nil && language.Dialect == Python {
		if declared := declaredEncoding(data); declared != "" && declared.Note(data) != "" {
			note = fmt.Sprintf("it is not Unicode, and was read as %s, as its own coding line says", declared)
			return declared.Decode(data), note
		}
	}
	return l.Encoding.Decode(data), l.Encoding.Note(data)
}

// declaredEncoding is what a Python file's coding line names (PEP 263), or "" if that is no help.
func declaredEncoding(data []byte) text.Encoding {
	match := codingLine.FindSubmatch(data)
	if match == nil {
		return ""
	}
	name := strings.ToLower(string(match[0][len(match[1]):]))
	// People paste these into files of any encoding, and in a file that is not Unicode they cannot be true.
	if strings.HasPrefix(name, "utf") || strings.HasSuffix(name, "ascii") {
		return ""
	}
	// Python takes - and _ alike.
	for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-")} {
		if encoding, err := text.ParseEncoding(spelling); err == nil {
			return encoding
		}
	}
	return ""
}

// Saved is the file's text for use outside gavel, where Python would believe a coding line that no longer holds.
func (f File) Saved() []byte {
	switch {
	case f.IsData:
		return f.Data
	case IsNotebook(f.Name):
		return asNotebook(f.Text)
	case extension(f.Name) == ".py":
		return []byte(declareUTF8(f.Text))
	default:
		return []byte(f.Text)
	}
}

func declareUTF8(python string) string { return codingLine.ReplaceAllString(python, "${1}utf-8") }
