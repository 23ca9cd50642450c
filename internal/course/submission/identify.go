package submission

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"gavel/internal/lang"
)

// signatures are the first bytes of files that students hand in by mistake.
var signatures = []struct{ magic, kind string }{
	{"\xCA\xFE\xBA\xBE", "a compiled Java class"},
	{"\x7FELF", "a compiled Linux executable"},
	{"\xCF\xFA\xED\xFE", "a compiled macOS executable"},
	{"MZ\x90\x00", "a compiled Windows executable"},
	{"MZx\x00", "a compiled Windows executable"},
	{"%PDF-", "a PDF document"},
	{"{\\rtf", "a rich text (RTF) document"},
	{"\xD0\xCF\x11\xE0", "a Word or Hangul (HWP) document"},
	{"\x89PNG", "a PNG picture"},
	{"\xFF\xD8\xFF", "a JPEG picture"},
	{"PK\x03\x04", "a zip archive or an office document"},
	{"7z\xBC\xAF", "a 7z archive"},
	{"Rar!\x1A", "a RAR archive"},
	{"\x1F\x8B", "a gzip archive"},
	{"L\x00\x00\x00\x01\x14\x02\x00", "a Windows shortcut"},
	{"version https://git-lfs", "a Git LFS pointer"},
}

const binaryFile = "a binary file"

// identify says what a file is, if it is not source code.
func identify(name string, raw, decoded []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(raw, []byte(s.magic)) {
			return s.kind
		}
	}
	switch {
	case lang.Extension(name) == ".pyc":
		return "compiled Python"
	case bytes.HasPrefix(decoded, []byte("{")) && bytes.Contains(decoded, []byte(`"nbformat"`)):
		return "a Jupyter notebook"
	case bytes.Count(decoded, []byte{0}) > 1:
		return binaryFile
	}
	return ""
}

// seemsUTF16 tells source code in UTF-16 from a binary file: it has no character 0, and much of it is ASCII.
func seemsUTF16(data []byte) bool {
	ascii := 0
	for pair := range slices.Chunk(data[:len(data)&^1], 2) {
		low, high := min(pair[0], pair[1]), max(pair[0], pair[1])
		if high == 0 {
			return false
		}
		if low == 0 && high < utf8.RuneSelf && (unicode.IsPrint(rune(high)) || unicode.IsSpace(rune(high))) {
			ascii++
		}
	}
	return ascii > len(data)/8
}
