package verify

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func problemWith(manifest string) *course.Problem {
	files := fstest.MapFS{"problems/p/problem.yaml": {Data: []byte("time_limit: 2s\nmemory_limit: 64MB\n" + manifest)}}
	return testenv.Must(testenv.Must(course.Open(files, "")).Problem("p"))
}

// timed takes words such as "cpp=300ms", with > in place of = for a run that was stopped.
func timed(words string) (all []timing) {
	for word := range strings.FieldsSeq(words) {
		id, spelt, _ := strings.Cut(strings.Replace(word, ">", "=", 1), "=")
		all = append(all, timing{
			name:     word,
			language: testenv.Must(lang.BuiltIn().Lookup(id)),
			time:     testenv.Must(time.ParseDuration(spelt)),
			stopped:  strings.Contains(word, ">"),
		})
	}
	return all
}

func TestProposals(t *testing.T) {
	const usual = "allowances: {python: {time: x3+2s}}"
	tests := []struct {
		name     string
		manifest string
		accepted string
		tooSlow  string
		// want is "" for no proposal.
		want string
	}{
		{name: "a second at least", accepted: "cpp=10ms", want: "time_limit: 1s"},
		{name: "room for the slowest", accepted: "cpp=100ms go=700ms", tooSlow: "cpp>4s", want: "time_limit: 2s"},
		{name: "below a too-slow solution", accepted: "cpp=50ms", tooSlow: "cpp=900ms", want: "time_limit: 450ms"},
		{name: "no limit parts them", accepted: "cpp=500ms", tooSlow: "cpp=1200ms"},
		{name: "no advice from a stopped run", accepted: "cpp=10ms python>25s"},
		{name: "a slow language needs an allowance", accepted: "cpp=100ms python=3s", want: "time_limit: 1s, x7.5 for python"},
		{name: "its allowance will do", manifest: usual, accepted: "cpp=100ms python=1s", want: "time_limit: 1s"},
		{
			name: "its allowance lets a too-slow solution through", manifest: usual,
			accepted: "cpp=100ms python=500ms", tooSlow: "python=6s", want: "time_limit: 1s, x1.5 for python",
		},
		{name: "PyPy shares a new allowance", accepted: "cpp=100ms python=3s pypy=1s", want: "time_limit: 1s, x7.5 for python"},
		{name: "only a slow language", manifest: usual, accepted: "python=4s", want: "time_limit: 2.5s"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			made := propose(problemWith(test.manifest), timings{accepted: timed(test.accepted), tooSlow: timed(test.tooSlow)})
			if got := made.String(); made.limit > 0 && got != test.want || made.limit == 0 && test.want != "" {
				t.Errorf("got %s, want %q", got, test.want)
			}
		})
	}
}

func TestLanguagesWithNothingToGoBy(t *testing.T) {
	tests := []struct {
		manifest string
		accepted string
		want     string
	}{
		{accepted: "cpp=1s", want: "python, pypy, java, kotlin, javascript,"},
		{manifest: "allowances: {python: {time: x3}}", accepted: "java=1s", want: "use javascript,"},
		{manifest: "languages: [c, cpp]", accepted: "cpp=1s"},
		{accepted: "python=1s"},
	}
	for _, test := range tests {
		got := strings.Join(unprovidedLanguages(problemWith(test.manifest), timings{accepted: timed(test.accepted)}), "")
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("with %q and %s: got %q", test.manifest, test.accepted, got)
		}
	}
}

func TestAWrittenProposalIsWhatTheManifestThenMeans(t *testing.T) {
	tests := []struct {
		name       string
		allowances string
		language   string
		memory     unit.Bytes
	}{
		{name: "no allowance yet", allowances: "{c: {time: x1}}", language: "python", memory: 64 << 20},
		{name: "under an alias", allowances: "{py: {time: x1, memory: x4}}", language: "python", memory: 256 << 20},
		{name: "PyPy keeps Python's memory", allowances: "{python: {memory: x8}}", language: "pypy", memory: 512 << 20},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := testenv.Write(t, t.TempDir(), map[string]string{
				"problems/p/problem.yaml": "time_limit: 5s\nmemory_limit: 64MB\nallowances: " + test.allowances + "\n",
			})
			open := func() *course.Problem { return testenv.Must(testenv.Must(course.OpenDir(dir)).Problem("p")) }
			report := &result.CheckReport{
				SuggestedLimit: 1000,
				Gaps:           []result.Gap{{Language: test.language, ProposedAllowance: "x2"}},
			}
			if err := WriteLimits(open(), report); err != nil {
				t.Fatal(err)
			}
			limit, memory := open().LimitsFor(testenv.Must(lang.BuiltIn().Lookup(test.language)), false)
			if limit != 2*time.Second || memory != test.memory {
				t.Errorf("it has %v and %v", limit, memory)
			}
		})
	}
}

func TestALimitThatFitsIsNotRewritten(t *testing.T) {
	report := &result.CheckReport{SuggestedLimit: 2000}
	// This course is in memory, so a write would fail.
	if err := WriteLimits(problemWith(""), report); err != nil || report.LimitsWritten {
		t.Errorf("written: %v, %v", report.LimitsWritten, err)
	}
}
