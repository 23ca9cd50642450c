package workflow

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects" // the built-in languages
)

func TestEachToolIsInstalledOrWarnedOf(t *testing.T) {
	entries := "{ruby: {}, lua: {extensions: [.lua], run: 'lua {main}'}}"
	languages := testenv.Must(lang.BuiltIn().With(testenv.Must(document.Parse("gavel.yaml", []byte(entries), unit.MiB))))
	if script := InstallToolchains(languages); !strings.Contains(script, `"$missing ruby"`) || strings.Contains(script, "ghc") {
		t.Errorf("want Ruby and no Haskell in %s", script)
	}
	notes := UnpackagedNotes(slices.Concat(languages, languages, lang.Optional()))
	if len(notes) != 1 || !strings.Contains(notes[0], "languages.lua.tools.lua") {
		t.Errorf("got %q", notes)
	}
}

func TestAptChoosesAmongPackages(t *testing.T) {
	const choice = "libcatch2-dev | catch2 (>= 3)"
	cpp := testenv.Must(lang.BuiltIn().Lookup("cpp")).WithNeeds([]lang.Need{
		{Name: "-lCatch2", Install: choice}, {Name: "-lodd", Install: "a | b'c"},
	})
	script := InstallToolchains(lang.Set{cpp, cpp})
	if !strings.HasSuffix(script, "satisfy -y -qq --no-install-recommends '"+choice+"'") || strings.Count(script, "libcatch2-dev") != 1 {
		t.Errorf("got %s", script)
	}
}

func TestAReleasePinsItself(t *testing.T) {
	const repository = "https://git.example.edu/gavel.git"
	for _, test := range [][3]string{
		{repository, "v1.2.0", repository + "#v1.2.0"},
		{repository, "v0.0.0-20260320000000-0123456789ab", repository},
		{repository + "#main", "v1.2.0", repository + "#main"},
		{"https://example.edu/gavel.tar.gz?inline=false", "v1.2.0", "https://example.edu/gavel.tar.gz?inline=false"},
	} {
		if got := pinned(test[0], test[1]); got != test[2] {
			t.Errorf("%v: got %s", test, got)
		}
	}
}
