package submission

import (
	"bytes"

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
		return "a binary file"
	}
	return ""
}
