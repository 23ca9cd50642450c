// Package text reads text as people save it, and makes any text safe to show.
package text

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
)

const bom = "\uFEFF"

// Decode turns a saved file into UTF-8 with LF line ends and no byte-order
// mark. Line numbers stay as the author's editor shows them.
func Decode(data []byte) []byte { return decode(data, detect(data)) }

// decode takes nil for data that is UTF-8 already.
func decode(data []byte, enc encoding.Encoding) []byte {
	if enc != nil {
		if decoded, err := enc.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	data = bytes.TrimPrefix(data, []byte(bom))
	if !bytes.Contains(data, []byte("\r")) {
		return data
	}
	if !bytes.Contains(data, []byte("\n")) {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// detect names the encoding of data, or returns nil to leave it as it is.
func detect(data []byte) encoding.Encoding {
	if enc := detectUTF16(data); enc != nil {
		return enc
	}
	if utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	// x/text's EUC-KR is the WHATWG encoding of that name, which is CP949.
	if decoded, err := korean.EUCKR.NewDecoder().Bytes(data); err == nil && plausibleKorean(decoded) {
		return korean.EUCKR
	}
	if mostlyUTF8(data) {
		return nil
	}
	return charmap.Windows1252
}

// plausibleKorean tells CP949 from Western text such as "Müller", where an
// accent and the letter after it happen to form one of CP949's rare syllables.
func plausibleKorean(decoded []byte) bool {
	if bytes.ContainsRune(decoded, utf8.RuneError) {
		return false
	}
	encoded, err := korean.EUCKR.NewEncoder().Bytes(decoded)
	if err != nil {
		return false
	}
	common, rare := 0, 0
	for i := 0; i+1 < len(encoded); i++ {
		if encoded[i] < utf8.RuneSelf {
			continue
		}
		i++
		if encoded[i] < utf8.RuneSelf {
			rare++
		} else {
			common++
		}
	}
	return common >= rare
}

// mostlyUTF8 recognises UTF-8 with a few damaged bytes.
func mostlyUTF8(data []byte) bool {
	good, bad := 0, 0
	for _, r := range string(data) {
		if r == utf8.RuneError {
			bad++
		} else if r >= utf8.RuneSelf {
			good++
		}
	}
	return good > bad
}

// detectUTF16 goes by the byte-order mark, or by the zero halves of ASCII letters.
func detectUTF16(data []byte) encoding.Encoding {
	head := data[:min(len(data), 512)&^1]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	ascii := func(half int) bool { return zeros[half] > len(head)/4 && zeros[1-half] <= len(head)/32 }
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), ascii(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), ascii(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
