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
