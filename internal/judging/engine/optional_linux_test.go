package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// eachOptionalLanguage gives a test the folder of the language's programs in optional.txtar.
// CI has the small toolchains, and scripts/test-toolchains asks for the others.
func eachOptionalLanguage(t *testing.T, test func(t *testing.T, id lang.ID, dir string)) {
	all := files{}
	for _, file := range testenv.Must(txtar.ParseFile("testdata/optional.txtar")).Files {
		all[file.Name] = string(file.Data)
	}
	dir := testenv.Write(t, privateDir(t), all)
	for _, id := range lang.Optional().IDs() {
		t.Run(string(id), func(t *testing.T) {
			t.Parallel()
			testenv.OnlyInCI(t)
			if !slices.Contains([]lang.ID{"ocaml", "ruby", "typescript"}, id) && os.Getenv("GAVEL_TEST_TOOLCHAIN") == "" {
				t.Skip("scripts/test-toolchains tests this language")
			}
			test(t, id, filepath.Join(dir, string(id)))
		})
	}
}

func onlyFile(dir, stem string) string {
	return testenv.Must(filepath.Glob(filepath.Join(dir, stem+".*")))[0]
}

func TestOptionalLanguagesSolveABundledProblem(t *testing.T) {
	t.Parallel()
	eachOptionalLanguage(t, func(t *testing.T, id lang.ID, dir string) {
		p := testenv.Must(testenv.Must(course.OpenDir("../../..")).Problem("2206"))
		p.TimeLimit *= 4
		b := newBench(t, usualLevel(), p)
		b.selection.Cases = []string{"s*-1", "vast/snake"}
		expect(t, b.judgePath(onlyFile(dir, "2206"), b.needs(id)), result.Accepted)
	})
}

func TestOptionalLanguagesGetEachVerdict(t *testing.T) {
	t.Parallel()
	eachOptionalLanguage(t, func(t *testing.T, id lang.ID, dir string) {
		// Each case is a name, any exit status, an input and an output.
		problem := func(manifest string, cases ...[4]string) *course.Problem {
			all := files{"gavel.yaml": "languages: {" + string(id) + ": {}}"}
			for _, c := range cases {
				_, mode, _ := strings.Cut(c[0], "-")
				all["testcases/p/"+c[0]+".yaml"] = "args: [" + mode + "]"
				if c[1] != "" {
					all["testcases/p/"+c[0]+".exit"] = c[1]
				}
				all["testcases/p/"+c[0]+".in"], all["testcases/p/"+c[0]+".out"] = c[2], c[3]
			}
			return newCourse(t, "memory_limit: 64MB\nscoring: cases\n"+manifest, all)
		}
		commands := problem("time_limit: 20s\ncheck: [stdout, exit]",
			[4]string{"AC-echo", "", "세상\n", "안녕 세상\n"}, [4]string{"WA-echo", "", "a\n", "b\n"},
			[4]string{"AC-refuse", "1"}, [4]string{"RE-crash", "1"},
			[4]string{"AC-churn", "", "", "30\n"}, [4]string{"AC-deep", "", "", "100000\n"}, [4]string{"MLE-hoard"})
		dialogue := problem("time_limit: 20s\nprompts: ignore", [4]string{"AC-talk", "", "3\n5\n", "6\n10\n"})
		modes := filepath.Join(dir, "modes")
		var b *bench
		for _, level := range levels() {
			b = newBench(t, level, commands)
			r := b.judgePath(modes, b.needs(id))
			if len(r.Cases) != 7 {
				t.Fatal(describe(r))
			}
			expectByName(t, r)
			if crash := r.First(result.Is(result.RuntimeError)); crash != nil && crash.Message.Has("exit_status") {
				t.Errorf("the crash is not named: %s", describe(r))
			}
		}
		broken := onlyFile(dir, "broken")
		r := b.judgePath(broken, b.needs(id))
		expect(t, r, result.CompileError)
		if !lang.Matches(filepath.Base(broken)+`(:|\(|", line )2\b`, describe(r)) {
			t.Errorf("want the student's file and line in %s", describe(r))
		}
		b.problem = dialogue
		expect(t, b.judgePath(modes, b.needs(id)), result.Accepted)
		b.problem = problem("time_limit: 20s\nprompts: ignore", [4]string{"WA-talk", "", "3\n5\n", "6\n11\n"})
		expect(t, b.judgePath(modes, b.needs(id)), result.WrongAnswer, "Number: 3\n6\nNumber: 5\n10\n")
		b.problem = problem("time_limit: 1s", [4]string{"TLE-spin"})
		expect(t, b.judgePath(modes, b.needs(id)), result.TimeLimit)
	})
}
