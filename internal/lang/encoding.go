package lang

import (
	"strings"

	"gavel/internal/base/text"
)

// DeclaredEncoding is what a Python file's coding line names (PEP 263), or "" if that is no help.
func DeclaredEncoding(data []byte) text.Encoding {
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

func declareUTF8(python string) string { return codingLine.ReplaceAllString(python, "${1}utf-8") }
