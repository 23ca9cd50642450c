// Package text reads text as people save it, and makes any text safe to show.
package text

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"gavel/internal/base/message"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding names what a course's files are in when they are not Unicode, such as cp949.
// The zero Encoding is that of a course that does not say, and reads only Unicode.
type Encoding string

// windowsNames are names that Windows and Python use, and the web's index of encodings lacks.
var windowsNames = map[string]string{
	"cp949": "euc-kr", "ms949": "euc-kr", "uhc": "euc-kr",
	"cp932": "shift_jis", "cp936": "gbk", "cp950": "big5", "cp874": "windows-874", "latin-1": "latin1",
}

// ParseEncoding reads an encoding's name.
func ParseEncoding(name string) (Encoding, error) {
	e := Encoding(strings.ToLower(strings.TrimSpace(name)))
	if e.lookUp() == nil {
		return "", fmt.Errorf("%q is not an encoding that gavel knows; write it like cp949, windows-1252 or gbk", name)
	}
	return e, nil
}

func (e Encoding) lookUp() encoding.Encoding {
	name := string(e)
	if known, found := windowsNames[name]; found {
		name = known
	}
	found, _ := htmlindex.Get(name)
	return found
}

// NotUnicode is the error for bytes that are not UTF-8, where neither a byte-order mark nor the course says what they are.
type NotUnicode struct{ Line int }

func (e NotUnicode) Error() string { return e.Message().English }

// Message names the line and the remedy.
func (e NotUnicode) Message() message.Message { return message.New("not_unicode", e.Line) }

// needsEncoding reports data that is not UTF-8 and has no byte-order mark. UTF-16 without one shows by its first character.
func needsEncoding(data []byte) bool {
	start := string(data[:min(len(data), 2)])
	return start != "\xFF\xFE" && start != "\xFE\xFF" && (!utf8.Valid(data) || strings.Contains(start, "\x00"))
}

// requireUTF8 gives data as it is, and names the first line that is not UTF-8.
func requireUTF8(data []byte) ([]byte, error) {
	if _, valid, err := transform.Bytes(encoding.UTF8Validator, data); err != nil {
		return data, NotUnicode{Line: 1 + bytes.Count(data[:valid], []byte("\n"))}
	}
	return data, nil
}

func (e Encoding) toUTF8(data []byte) ([]byte, error) {
	chosen := encoding.Nop
	if needsEncoding(data) {
		if chosen = e.lookUp(); chosen == nil {
			_, err := requireUTF8(data)
			return data, cmp.Or[error](err, NotUnicode{Line: 1})
		}
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(chosen.NewDecoder()), data)
	return decoded, err
}

// Decode turns a saved file into UTF-8 with LF line ends and no byte-order mark. Line numbers stay as the author's
// editor shows them. With a NotUnicode come the bytes as they are, for a caller that only looks at their ASCII.
func (e Encoding) Decode(data []byte) ([]byte, error) {
	data, err := e.toUTF8(data)
	if !bytes.Contains(data, []byte("\n")) {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), err
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), err
}

// Decode is for a file that must be Unicode, and whose parser reports one that is not.
func Decode(data []byte) []byte {
	decoded, _ := Encoding("").Decode(data)
	return decoded
}

// Note says that Decode reads data in the course's encoding. It is zero if it does not.
func (e Encoding) Note(data []byte) message.Message {
	if e == "" || !needsEncoding(data) {
		return message.Message{}
	}
	return message.New("encoding_from_course", e)
}

// NameNotUnicode is the error for a file's name that Decode cannot read.
func NameNotUnicode(name string) error {
	return fmt.Errorf("the name %q is not UTF-8; name the code page of the computer that made it in gavel.yaml, "+
		"as in encoding: cp949 or encoding: windows-1252", name)
}
