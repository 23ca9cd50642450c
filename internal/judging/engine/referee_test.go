package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/report/result"
)

func TestCheckers(t *testing.T) {
	t.Parallel()
	// Each checker does what the output tells it to.
	const icpc, testlib = "import sys\nexec(sys.stdin.read())", "import sys\nexec(open(sys.argv[2]).read())"
	type row struct {
		says  string
		want  result.Verdict
		score result.Points
		word  string
	}
	for _, test := range []struct {
		manifest, checker, accept string
		rows                      []row
	}{
		{"check.py extra", icpc, "sys.exit(42)", []row{
			{"assert sys.argv[4] == 'extra' and open(sys.argv[1]).read() == 'in\\n'; sys.exit(42)", result.Accepted, 100, ""},
			{"open(sys.argv[3] + 'judgemessage.txt', 'w').write('too short'); sys.exit(43)", result.WrongAnswer, 0, "Checker:too short"},
			{"open(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.25'); sys.exit(42)", result.WrongAnswer, 25, "partly right"},
			{"open(sys.argv[3] + 'score.txt', 'w').write('nan'); sys.exit(42)", result.JudgeError, 0, "not a number"},
			{"pass", result.JudgeError, 0, "exited with 0"},
			{"1/0", result.JudgeError, 0, "ZeroDivisionError"},
			{"import time; time.sleep(25)", result.JudgeError, 0, "asleep"},
		}},
		{"{run: check.py, convention: testlib, max_score: 10}", testlib, "pass", []row{
			{"pass", result.Accepted, 100, ""},
			{"sys.exit('wrong answer 1st')", result.WrongAnswer, 0, "wrong answer 1st"},
			{"sys.exit(2)", result.WrongAnswer, 0, ""},
			{"sys.exit(3)", result.JudgeError, 0, "at fault"},
			{"print('points 7.5 nearly', file=sys.stderr); sys.exit(7)", result.WrongAnswer, 75, "nearly"},
			{"1/0", result.JudgeError, 0, "ZeroDivisionError"},
		}},
		{"check.py", icpc, "sys.exit(43)", []row{{"sys.exit(42)", result.JudgeError, 0, "rejects the expected output"}}},
		{"{run: check.py, self_check: false}", icpc, "sys.exit(43)", []row{{"sys.exit(42)", result.Accepted, 100, ""}}},
		{"check.py", "def (", "", []row{{"", result.JudgeError, 0, "check.py"}}},
	} {
		p := newCourse(t, "time_limit: 1s\nmemory_limit: 64MB\nchecker: "+test.manifest,
			files{"problems/p/check.py": test.checker, "gavel.yaml": "limits: {helper_time: 2s}"}, "1", "in", test.accept)
		b := newBench(t, usualLevel(), p)
		for _, row := range test.rows {
			r := b.judge("python", fmt.Sprintf("print(%q)", row.says))
			expect(t, r, row.want, row.word)
			if (r.Score == nil) != (row.want == result.JudgeError) || r.Score != nil && *r.Score != row.score {
				t.Errorf("%s: score %v, want %v", row.says, r.Score, row.score)
			}
		}
	}
}

// The interactor sends the first word of its input to the submission, and follows the second itself.
var (
	interactor = cHeaders + `int main(int argc, char** argv) {
	char theirs[20], ours[20], word[20];
	if (argc != 4 || fscanf(fopen(argv[1], "r"), "%19s %19s", theirs, ours) != 2) return 1;
	printf("%s\n", theirs); fflush(stdout);
	if (!strcmp(ours, "crash")) abort();
	if (!strcmp(ours, "deaf")) sleep(25);
	if (!strcmp(ours, "quit")) return 43;
	if (!strcmp(ours, "flood")) for (int i = 0; i < 100000; i++) puts("more");
	if (fflush(stdout) || scanf("%19s", word) != 1 || strcmp(word, "right")) return 43;
	puts("bye");
	return 42;
}`
	interactive = cMain(`char how[20], word[20];
	if (scanf("%19s", how) != 1) return 1;
	if (!strcmp(how, "crash")) abort();
	if (!strcmp(how, "leave")) return 0;
	puts(strncmp(how, "wrong", 5) ? "right" : "wrong");
	if (strcmp(how, "noflush")) fflush(stdout);
	if (strstr(how, "+crash")) abort();
	if (strstr(how, "+leave")) return 0;
	if (strstr(how, "+chatter")) for (int i = 0; i < 100000; i++) puts("more");
	while (!strcmp(how, "right+spin") && clock() < 20 * CLOCKS_PER_SEC) {}
	if (strcmp(how, "noflush")) fflush(stdout);
	if (scanf("%19s", word) != 1) abort();`)
)

// endings maps each way in which an interaction can end to its verdict.
var endings = map[string]result.Verdict{
	"right listen": result.Accepted, "right+leave listen": result.Accepted, "right+chatter listen": result.Accepted, "right+leave flood": result.Accepted,
	"wrong listen": result.WrongAnswer, "wrong+crash listen": result.WrongAnswer, "wrong+chatter listen": result.WrongAnswer,
	"leave listen": result.WrongAnswer, "right quit": result.WrongAnswer,
	"crash listen": result.RuntimeError, "crash flood": result.RuntimeError, "right+crash listen": result.RuntimeError,
	"noflush listen": result.TimeLimit, "right+spin listen": result.TimeLimit,
	"right crash": result.JudgeError, "right deaf": result.JudgeError,
}

func judgeEndings(t testing.TB, jobs, rounds int) result.Result {
	casesByLimit := map[string][]string{}
	for ending, want := range endings {
		// A busy machine could keep any submission waiting past a short limit, so only those that need one get it.
		limit := "10s"
		if want == result.TimeLimit || ending == "right deaf" {
			limit = "200ms"
		}
		for round := range rounds {
			name := fmt.Sprintf("%s-%s-%d", want, strings.ReplaceAll(ending, " ", "-"), round)
			casesByLimit[limit] = append(casesByLimit[limit], name, ending, "")
		}
	}
	var all result.Result
	for limit, cases := range casesByLimit {
		manifest := "time_limit: " + limit + "\nmemory_limit: 64MB\ninteractor: talk.c"
		p := newCourse(t, manifest, files{"problems/p/talk.c": interactor}, cases...)
		r := newBenchWith(t, engineOptions(jobs), p).judge("c", interactive)
		expectByName(t, r)
		all.Cases = append(all.Cases, r.Cases...)
	}
	return all
}

func TestEachWayThatAnInteractionEnds(t *testing.T) {
	t.Parallel()
	if described := describe(judgeEndings(t, 4, sized(1, 3))); !strings.Contains(described, "flush the output") {
		t.Errorf("no hint in %s", described)
	}
}

func TestTranscript(t *testing.T) {
	t.Parallel()
	p := newCourse(t, "time_limit: 10s\nmemory_limit: 64MB\ninteractor: talk.c", files{"problems/p/talk.c": interactor}, "1", "right listen", "")
	b := newBench(t, usualLevel(), p)
	b.selection.Transcript = true
	expect(t, b.judge("c", interactive), result.Accepted, "Transcript:< right\n> right\n< bye\n")
}
