package text

import (
	"strings"
	"testing"
)

func TestTidyGoesByTheEncoding(t *testing.T) {
	ascii := strings.Repeat("1 2\n", sniffSize/2)
	unbroken := strings.Repeat("한", sniffSize)
	for name, test := range map[string]struct {
		encoding          Encoding
		saved, want, note string
	}{
		"western":       {encoding: "windows-1252", saved: "Gr\xf6\xdfe", want: "Größe", note: "as windows-1252"},
		"guessed":       {saved: "\xc7\xd1", want: "한", note: "as cp949; if that is wrong, set encoding:"},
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
		note, err := test.encoding.NoteOnStream(strings.NewReader(test.saved))
		if err != nil || !strings.Contains(note, test.note) || (note == "") != (test.note == "") {
			t.Errorf("%s: got the note %q, %v", name, note, err)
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
