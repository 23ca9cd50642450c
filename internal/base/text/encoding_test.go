package text

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestTidyGoesByTheEncoding(t *testing.T) {
	ascii := strings.Repeat("1 2\n", chunkSize/2)
	unbroken := strings.Repeat("한", chunkSize)
	for name, test := range map[string]struct {
		encoding          Encoding
		saved, want, note string
	}{
		"western":       {encoding: "windows-1252", saved: "Gr\xf6\xdfe", want: "Größe", note: "as windows-1252"},
		"Korean":        {encoding: "cp949", saved: "\xc7\xd1", want: "한", note: "as cp949"},
		"UTF-8":         {encoding: "gbk", saved: "Größe", want: "Größe"},
		"UTF-16":        {encoding: "gbk", saved: "\xff\xfe\xf6\x00", want: "ö"},
		"late GBK":      {encoding: "gbk", saved: ascii + "\xc4\xe3", want: ascii + "你", note: "as gbk"},
		"late UTF-8":    {encoding: "gbk", saved: ascii + "你", want: ascii + "你"},
		"one long line": {encoding: "gbk", saved: unbroken, want: unbroken},
	} {
		var tidy strings.Builder
		err := test.encoding.Tidy(&tidy, strings.NewReader(test.saved), Blanks)
		if got := tidy.String(); err != nil || got != test.want+"\n" {
			t.Errorf("%s: ends in %q, %v", name, got[max(0, len(got)-20):], err)
		}
		note := test.encoding.Note([]byte(test.saved)).English
		if !strings.Contains(note, test.note) || (note == "") != (test.note == "") {
			t.Errorf("%s: got the note %q", name, note)
		}
	}
}

func TestLocalEncoding(t *testing.T) {
	for _, test := range []struct {
		env  map[string]string
		want Encoding
	}{
		{want: "windows-1252"},
		{env: map[string]string{"LANG": "ko_KR.UTF-8"}, want: "cp949"},
		{env: map[string]string{"LANG": "kok_IN"}, want: "windows-1252"},
		{env: map[string]string{"LANG": "ko_KR", "LC_CTYPE": "zh_CN.GBK"}, want: "gbk"},
		{env: map[string]string{"LC_CTYPE": "zh_CN", "LC_ALL": "zh_TW.UTF-8"}, want: "cp950"},
	} {
		if got := LocalEncoding(func(name string) string { return test.env[name] }); got != test.want {
			t.Errorf("%v: got %s, want %s", test.env, got, test.want)
		}
	}
	for _, page := range codePages {
		if _, err := ParseEncoding(string(page.encoding)); err != nil {
			t.Error(err)
		}
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	ascii := strings.Repeat("1 2\n", chunkSize)
	for saved, line := range map[string]int{"a\nGr\xf6\xdfe": 2, "\xc7\xd1": 1, "1\x00\n\x00": 1, ascii + "\n\xe9": chunkSize + 2} {
		if err := Encoding("").Tidy(io.Discard, strings.NewReader(saved), Blanks); !errors.Is(err, NotUnicode{Line: line}) {
			t.Errorf("%.20q: got %v, want line %d", saved, err, line)
		}
	}
}

func TestTidyStreamsUTF8(t *testing.T) {
	for padding := range 3 {
		want := strings.Repeat("a", padding) + strings.Repeat("한글\n", chunkSize)
		saved := strings.NewReader("\uFEFF" + strings.ReplaceAll(want, "\n", " \r\n"))
		tidy := &readAhead{source: saved, left: saved.Len()}
		if err := Encoding("cp949").Tidy(tidy, saved, Blanks); err != nil || tidy.String() != want || tidy.most > chunkSize {
			t.Errorf("got %d of %d bytes, %d at once, %v", tidy.Len(), len(want), tidy.most, err)
		}
	}
	mixed := strings.Repeat("한\n", chunkSize) + "\xc7\xd1\n" + strings.Repeat("a", chunkSize)
	if err := Encoding("cp949").Tidy(io.Discard, strings.NewReader(mixed), Blanks); !errors.Is(err, NotUnicode{Line: chunkSize + 1}) {
		t.Errorf("a file in two encodings: got %v", err)
	}
}

// A readAhead notes the most that was read from a source between two writes.
type readAhead struct {
	strings.Builder
	source     *strings.Reader
	left, most int
}

func (r *readAhead) Write(data []byte) (int, error) {
	r.most, r.left = max(r.most, r.left-r.source.Len()), r.source.Len()
	return r.Builder.Write(data)
}
