package submission

import (
	"strings"
	"testing"

	"gavel/internal/base/content"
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
