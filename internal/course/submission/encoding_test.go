package submission

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/lang"
)

func TestPythonDeclaresItsEncoding(t *testing.T) {
	loader := Loader{Known: lang.BuiltIn(), Encoding: "windows-1252"}
	for _, test := range []struct{ name, saved, want string }{
		{name: "a.py", saved: "# coding: gbk\n\xc4\xe3", want: "你"},
		{name: "a.py", saved: "#!/bin/python\r\n# -*- coding: EUC_KR -*-\r\n\xc7\xd1", want: "한"},
		{name: "a.py", saved: "# coding: gbk\n你", want: "\n你"},
		{name: "a.py", saved: "# coding: utf-8\n\xc4\xe3", want: "Äã"},
		{name: "a.py", saved: "\n\n# coding: gbk\n\xc4\xe3", want: "Äã"},
		{name: "a.c", saved: "# coding: gbk\n\xc4\xe3", want: "Äã"},
	} {
		if got, _, _ := loader.Decode(test.name, []byte(test.saved)); !strings.HasSuffix(string(got), test.want) {
			t.Errorf("%s, %q: got %q", test.name, test.saved, got)
		}
	}
}

func TestNoteIsNoPartOfTheHash(t *testing.T) {
	if content.Key(lang.File{Note: "read as gbk"}) != content.Key(lang.File{}) {
		t.Error("the note changed the hash")
	}
}

func TestUTF16WithoutAMarkIsUndecided(t *testing.T) {
	for saved, isUTF16 := range map[string]bool{"x\x00=\x001\x00\n\x00": true, "\x00x\x00=\x001": true, "x\x00\x00\x00\x01\x02": false} {
		for _, encoding := range []text.Encoding{"", "cp949"} {
			loader := Loader{Known: lang.BuiltIn(), MaxSize: 100, Encoding: encoding}
			_, err := loader.Load(fstest.MapFS{"a.py": {Data: []byte(saved)}}, "a.py")
			unusable, is := errors.AsType[*lang.Unusable](err)
			if !is || unusable.IsUndecided != isUTF16 || strings.Contains(err.Error(), "a.py: it seems to be UTF-16") != isUTF16 {
				t.Errorf("%q in %q: got %v", saved, encoding, err)
			}
		}
	}
}
