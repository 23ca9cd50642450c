package exchange

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
)

// convertArchive converts a package that is written as a txtar archive, and describes the outcome.
func convertArchive(archive string) string {
	pkg := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		pkg[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	c := testenv.Must(course.Open(fstest.MapFS{course.SettingsFile: {}}, "c"))
	d := importer{transfer.NewDraft(c, "p", pkg)}
	format, err := d.convert()
	if err != nil {
		return "error: " + err.Error()
	}
	d.AddCaseFiles()
	manifest := testenv.Must(transfer.EncodeYAML(&d.Manifest).ReadAll())
	lines := slices.Concat([]string{"format: " + format, string(manifest)}, slices.Sorted(maps.Keys(d.Files)), d.Notes)
	return strings.Join(lines, "\n")
}

func TestWhatEachFormatBecomes(t *testing.T) {
	const (
		icpcCase = "-- data/secret/1.in --\n1\n-- data/secret/1.ans --\n1\n"
		testset  = `<testset name="tests"><time-limit>1500</time-limit><memory-limit>268435456</memory-limit>` +
			`<test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern>` +
			`<answer-path-pattern>tests/%02d.a</answer-path-pattern></testset>`
		polygonTest = "-- tests/01 --\n1\n-- tests/01.a --\n1\n"
	)
	for _, test := range []struct {
		name, archive string
		want          []string
	}{
		{"a wrapping folder is entered", "-- w/1.in --\n-- w/1.out --\n", []string{"format: plain", "/p/1.in\n"}},
		{"a lone input is named", "-- 1.in --\n-- 1.out --\n-- 2.in --\n", []string{"no partner, and were left out: 2.in"}},
		{"two files for a case", "-- 1.in --\n-- 1.out --\n-- 1.ans --\n", []string{"error: 1.ans and 1.out are both"}},
		{"no tests", "-- notes.txt --\n-- more.txt --\n", []string{"error: it is no ICPC or Polygon package"}},
		{"ICPC's limits", "-- problem.yaml --\nlimits: {time_limit: 1.5, memory: 64}\n" + icpcCase,
			[]string{"format: ICPC legacy", "time_limit: 1.5s", "memory_limit: 64MB", "/p/secret/1.out"}},
		{"DOMjudge's limit", "-- domjudge-problem.ini --\ntimelimit = '3'\n" + icpcCase, []string{"time_limit: 3s"}},
		{"an unknown version", "-- problem.yaml --\nproblem_format_version: '2040'\n" + icpcCase,
			[]string{"error: its format version is 2040"}},
		{"a missing answer", "-- problem.yaml --\n-- data/secret/1.in --\n", []string{"error: data/secret/1.in has no 1.ans"}},
		{"untidy tests stay as they are", "-- problem.yaml --\n-- data/secret/1.in --\n1  \n-- data/secret/1.ans --\n",
			[]string{"verbatim: true"}},
		{"Polygon's limits", "-- problem.xml --\n<problem><judging>" + testset + "</judging></problem>\n" + polygonTest,
			[]string{"format: Polygon", "time_limit: 1.5s", "memory_limit: 256MB", "/p/01.in"}},
		{"Polygon's named files", `-- problem.xml --
<problem><judging input-file="in.txt">` + testset + "</judging></problem>\n" + polygonTest,
			[]string{"io: {input: in.txt, output: stdout}"}},
		{"a test that nothing makes", "-- problem.xml --\n<problem><judging>" + testset + "</judging></problem>\n",
			[]string{"error: tests/01 is missing, and no command makes it"}},
		{"VPL deducts", "-- vpl_evaluate.cases --\ncase=A b\noutput=1\ngrade reduction=50%\n",
			[]string{"format: VPL", "scoring: deductions", "sample-1-a-b: 50%"}},
		{"VPL's own evaluator", "-- vpl_evaluate.cases --\noutput=1\n-- vpl_evaluate.sh --\ntrue\n",
			[]string{"error: vpl_evaluate.sh", "decides the grade"}},
		{"testcase.ac prefers C++", "-- metadata.yaml --\ntimeLimitMs: 500\n-- correct_a.py --\nprint(1)\n" +
			"-- correct_b.cpp --\nint main() {}\n-- generator_x.py --\nprint(1)\n",
			[]string{"format: testcase.ac", "time_limit: 0.5s", "p/solution.cpp", "p/accepted/correct_a.py", "count: 20"}},
	} {
		got := convertArchive(test.archive)
		for _, want := range test.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: want %q in\n%s", test.name, want, got)
			}
		}
	}
}
