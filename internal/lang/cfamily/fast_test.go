package cfamily_test

import (
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
)

func TestAHeaderIsPrecompiledOnlyWhereItComesFirst(t *testing.T) {
	const all = "#include <bits/stdc++.h>\n"
	cpp := testenv.Must(lang.BuiltIn().Lookup("cpp"))
	for text, want := range map[string]bool{
		all: true, "// a\n/* b\n * c */\n\n # include<bits/stdc++.h>\n#define int long long\n": true,
		"#include <vector>\n": false, "#define _GLIBCXX_DEBUG\n" + all: false, "#pragma GCC optimize(\"O3\")\n" + all: false,
		"// \\\n" + all: false, "/*\n" + all + "*/": false, "/* */ int y1; /* */\n" + all: false, all + all: false, "#if 0\n" + all + "#endif\n": false,
	} {
		u := testenv.Must(lang.Arrange(lang.Source{Language: cpp, Files: []lang.File{{Name: "a.cpp", Text: text}}}, nil))
		if got := u.CompilerCache(cpp, &lang.Toolchain{Version: "g++ 12"}) != nil; got != want {
			t.Errorf("%q: %v", text, got)
		}
		own := cpp.Clone()
		own.Flags = lang.Command{"-include", "prelude.h"}
		if u.CompilerCache(cpp, &lang.Toolchain{Version: "clang 14"}) != nil || u.CompilerCache(own, &lang.Toolchain{}) != nil {
			t.Errorf("%q: with Clang, or with another header first", text)
		}
	}
}
