package lang_test

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/lang"
)

func withLanguages(entries string) (lang.Set, error) {
	return lang.BuiltIn().With(testenv.Must(document.Parse("gavel.yaml", []byte(entries), unit.MiB)))
}

func TestACourseHasAnOptionalLanguageOnceItNamesIt(t *testing.T) {
	for _, l := range lang.Optional() {
		file := "a" + strings.ToUpper(l.Extensions[0])
		if _, err := lang.BuiltIn().Lookup(string(l.ID)); lang.BuiltIn().ForFile(file) != nil || !strings.Contains(err.Error(), l.HowToAdd()) {
			t.Errorf("a course that does not name %s: %v", l.ID, err)
		}
		got := testenv.Must(withLanguages(string(l.ID) + ": {min_version: 3}")).ForFile(file)
		if got == nil || !slices.Equal(got.Run, l.Run) || got.MinVersion != "3" || l.MinVersion != "" {
			t.Errorf("a course that names %s has %+v", l.ID, got)
		}
	}
}

func TestACoursesOwnEntryTakesNothingFromAnOptionalLanguage(t *testing.T) {
	own := testenv.Must(withLanguages("haskell: {extensions: [.hs], run: 'runghc {main}'}")).ForFile("a.hs")
	if len(own.Compile) > 0 || len(own.Tools) != 1 || own.Overhead != 0 || own.AllowanceOf != "" || own.Files != nil {
		t.Errorf("got %+v", own)
	}
}

func TestALanguagesFilesStayInTheirFolder(t *testing.T) {
	if _, err := withLanguages("ruby: {files: {../src/main.rb: x}}"); err == nil || !strings.Contains(err.Error(), "{lib}") {
		t.Errorf("got %v", err)
	}
}
