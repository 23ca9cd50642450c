package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"gavel/internal/base/message"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/korean"
)

// Encoding names what a course's files are in when they are not Unicode, such as cp949.
// The zero Encoding is that of a course that does not say: each file is taken for CP949 or Windows-1252 by its bytes.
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

// choose is the encoding to read data in, or nil to leave it as it is.
func (e Encoding) choose(data []byte) encoding.Encoding {
	if e == "" {
		return detect(data)
	}
	if utf16 := detectUTF16(data); utf16 != nil {
		return utf16
	}
	if utf8.Valid(data) {
		return nil
	}
	return e.lookUp()
}

// Decode turns a saved file into UTF-8 with LF line ends and no byte-order mark.
func (e Encoding) Decode(data []byte) []byte { return decode(data, e.choose(data)) }

// Note says how Decode reads data, and how to change that. It is zero for Unicode.
func (e Encoding) Note(data []byte) message.Message {
	if detectUTF16(data) != nil {
		return message.Message{}
	}
	return e.noteOn(e.choose(data))
}

// NoteOnStream is Note for a file that Tidy reads, which may be too large to hold.
func (e Encoding) NoteOnStream(src io.Reader) (string, error) {
	in := bufio.NewReaderSize(src, sniffSize)
	head, err := in.Peek(sniffSize)
	if errors.Is(err, io.EOF) {
		return e.Note(head).English, nil
	}
	if err != nil || detectUTF16(head) != nil {
		return "", err
	}
	chosen, err := e.chooseForStream(in, func([]byte) error { return nil })
	return e.noteOn(chosen).English, err
}

func (e Encoding) noteOn(chosen encoding.Encoding) message.Message {
	switch {
	case chosen == nil:
		return message.Message{}
	case e != "":
		return message.New("encoding_from_course", e)
	case chosen == korean.EUCKR:
		return message.New("encoding_guessed", "cp949")
	default:
		return message.New("encoding_guessed", "windows-1252")
	}
}
