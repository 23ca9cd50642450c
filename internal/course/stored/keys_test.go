package stored

import (
	"strings"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

// These digests are what the releases wrote. If one changes, somebody's course is stale.
func TestKeysNeverChange(t *testing.T) {
	files := []lang.File{{Name: "a.py", Text: "x", Language: "pypy", Note: "n"}, {Name: "d", IsData: true, Data: []byte{1}, Supplied: true}}
	staffs := map[lang.ID][]lang.File{"c": files}
	setup := casedata.Setup{Check: casedata.Aspects(), InputFile: "i", InputAsArgs: true, OutputFile: "o", Prompts: true, IgnoresExit: true}
	building := lang.Building{
		Entry:   map[lang.ID]string{"c": "m.c"},
		Flags:   map[lang.ID]lang.Command{"c": {"-O2"}},
		Habits:  "visual-studio",
		Project: &lang.Project{Build: []lang.Command{{"make"}}, Run: lang.Command{"./m"}},
		Needs:   []lang.Need{{Name: "n", Within: "w", Install: "i", IsGuess: true}},
		Jars:    files,
	}
	class := testenv.Must(value.ParseConstructor("Stack(int[] first)"))
	class.Methods = []*value.Signature{{Name: "pop", Throws: true, Params: []value.Param{{Name: "a", Changed: true}}}}
	in := casedata.Input{Args: []string{"-n"}, Stdin: []byte("1"), Files: []casedata.File{{Name: "f", Data: []byte("2")}}}
	groups := []Group{{IsNarrowed: true, Bounds: "b", Require: "r", Methods: []string{"pop"}}, {}}
	for want, got := range map[string]content.Digest{
		"75c628cc6eb0": FilesKey(files),
		"7a950ca56395": content.Key(NewSolverKey(files, casedata.Setup{}, lang.Building{}, nil, Recording{}).olderKeys[0], "in"),
		"1687c4a2a80a": content.Key(NewSolverKey(files, casedata.Setup{}, lang.Building{}, staffs, Recording{}).olderKeys[0], "in"),
		"c8281d351032": NewSolverKey(files, setup, building, staffs, Recording{Tidiness: "blanks", Processes: true}).Output("in"),
		"1647c900c7d0": content.Key(NewSolverKey(files, setup, building, staffs, Recording{}).olderKeys[0], "in"),
		"0e9dedf2515f": Shape{Input: "i", Require: "r"}.key(1),
		"b26940d5eaf7": Shape{Input: "i", Function: class, Groups: groups}.key(2),
		"320a865774bd": GivenKey(in),
		"2bc0b87e1bdb": InputKey("s", &in),
		"1018947f4f01": GeneratorKey(files, []string{"7"}),
		"bfe76442c91b": TestKey("id", "file"),
	} {
		if !strings.HasPrefix(string(got), want) {
			t.Errorf("got %.12s, want %s", got, want)
		}
	}
}
