package transfer

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/lang"
)

func TestACommandLineSplitsAsItWasJoined(t *testing.T) {
	for _, words := range [][]string{{"gen", "1"}, {"gen", ""}, {"a b", `it's`, `"`, `\`, "#x"}} {
		if got, err := lang.SplitCommand(CommandLine(words...)); err != nil || !slices.Equal(got, words) {
			t.Errorf("%q became %q: %v", words, got, err)
		}
	}
}

func TestHowLeftoversAreNamed(t *testing.T) {
	for files, want := range map[string]string{
		"d/used":                           "",
		"d/used d/x.txt":                   "d/x.txt",
		"d/used e/x e/f/y":                 "e/",
		"d/used d/1.a d/2.a d/3.a d/4.a":   "4 files like d/*.a",
		"d/used noted.txt .DS_Store x.pdf": "x.pdf",
	} {
		pkg := fstest.MapFS{}
		for name := range strings.FieldsSeq(files) {
			pkg[name] = &fstest.MapFile{}
		}
		d := NewDraft(nil, "p", pkg)
		d.Used["d/used"] = true
		d.Note("noted.txt was left out")
		if left, _ := d.leftoversIn("."); strings.Join(left, ", ") != want {
			t.Errorf("%s: got %q", files, left)
		}
	}
}
