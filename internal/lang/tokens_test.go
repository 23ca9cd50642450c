package lang_test

import (
	"strings"
	"testing"

	"gavel/internal/lang"
)

// In each source, the word yes is code, and the word no is in a comment or a string.
var lexed = map[string][]string{
	"c": {
		"#include \"no.h\" // no\n#define A yes(\"no\") /* no */ yes\n",
		"#if 0 // no\nno(\"no\"); don't\n#ifdef A\nno\n#else\nno\n#endif\nno\n#else\nyes\n#endif\nyes",
		"#if 0 || A\nyes\n#endif\n# if (0)\n#define no\n#elif A\nyes\n#endif",
		"#define A \\\n#if 0\nyes\n#if 0\nno\n#el\\\nse\nyes\n#endif\n#if 0\n%:else\nyes\n#endif",
		"#if 0\nno;\n#endif\nint yes = '\"', c = '\\''; yes(\"no\\\"no\", yes / yes);",
		"/* no */ #define A yes \"no\"\n// no \\\nno\nyes \"no\nyes",
		"/* 한글 no */ yes; // no",
	},
	"cpp":    {"auto s = R\"x(no \" no)x\"; yes(1'000'000, yes, 'n');", "class yes { [[yes]] int f(); }; // no"},
	"python": {"'''no\nno'''\nyes('no', \"no\" % yes, '{no}', rb'no') # no", "f'no {yes} no {yes(\"no\"):>3}'\nyes"},
	"go":     {"yes(`no {{no}} \"`, '\"', \"no\") /* no */\nyes // no"},
	"java": {
		"class A { void yes(int a) { yes(\"no\", '\"'); } } // no",
		"import yes.*; // no\nString s = \"\"\"\n no \" no\n\"\"\"; yes(); /** no */",
	},
	"kotlin":     {"val (yes, b) = yes(\"no $yes no ${yes + 1}\") // no\nfun yes() = \"\"\"no \"no\" no\"\"\" + yes"},
	"javascript": {"yes('no', `no ${yes(`no`)} no`, yes / 2 / yes);\nx = /no'/.test(yes) // no"},
	"rust": {
		"/// no\nfn yes<'a>(s: &'a str) { yes!(\"no {}\", r#\"no \" no\"#, '\"', yes); } /* no /* no */ no */ yes",
		"#[derive(yes)]\nstruct A; //! no\n/** no \"no */ yes",
	},
}

func TestCommentsAndStringsAreNotCode(t *testing.T) {
	for id, sources := range lexed {
		for _, source := range sources {
			bare := sourceIn(id, source).Language.Bare(source)
			keepsCode := strings.Count(bare, "yes") == strings.Count(source, "yes")
			if len(bare) != len(source) || !keepsCode || strings.Contains(bare, "no") {
				t.Errorf("%s: %q\nis read as %q", id, source, bare)
			}
		}
	}
}

func TestALanguageWithNoDialectHasOnlyHashLines(t *testing.T) {
	if got := new(lang.Language).Bare("# a\necho 'b' $#\n  # c"); got != "   \necho 'b' $#\n     " {
		t.Errorf("got %q", got)
	}
}

func FuzzTokensKeepTheirPlaces(f *testing.F) {
	for _, sources := range lexed {
		for _, source := range sources {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, l := range lang.BuiltIn() {
			for _, token := range l.Read(source).Tokens() {
				if source[token.Start:token.End()] != token.Text {
					t.Errorf("%s: %q is not at %d", l.ID, token.Text, token.Start)
				}
			}
			lang.Constructs{Forbidden: []string{"a.b"}}.Check(sourceIn(string(l.ID), source))
		}
	})
}
