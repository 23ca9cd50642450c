package report

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/message"
	"gavel/internal/base/testenv"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

func sheetOf(verdict result.Verdict, cases ...result.Case) result.Sheet {
	judged := result.Result{Problem: "p", Verdict: verdict, Message: verdict.Words(), MaxScore: 10, Cases: cases}
	return result.Sheet{Graded: &result.Graded{Result: judged}, Input: func(name string) string { return name + "-input" }}
}

func siteIn(language locale.ID) *Site { return testenv.Must(NewSite(&result.Class{}, "", language)) }

func feedbackOn(site *Site, sheet result.Sheet) StudentFiles {
	return testenv.Must(site.Student(result.Record{Results: result.Row{*sheet.Graded}}, []result.Sheet{sheet}))
}

func TestNoPageOrExportHasSecretData(t *testing.T) {
	sites := []*Site{siteIn(locale.English), siteIn("ko")}
	rapid.Check(t, func(t *rapid.T) {
		level := rapid.IntRange(0, len(result.Reveals())-1).Draw(t, "level")
		verdict := rapid.SampledFrom([]result.Verdict{result.WrongAnswer, result.RuntimeError, result.TimeLimit}).Draw(t, "verdict")
		failed := func(name string) result.Case {
			data := name + "-data"
			detail := &result.Detail{Expected: data, Actual: data, Stderr: data, Stdout: data, Test: data, Transcript: data, Call: data}
			return result.Case{Name: name, Verdict: verdict, Detail: detail}
		}
		sheet := sheetOf(verdict, failed("CASE1"), failed("CASE2"))
		sheet.Reveal = result.Reveals()[level]
		isTest, isSecret := rapid.Bool().Draw(t, "unit test"), rapid.Bool().Draw(t, "secret example")
		sheet.Topics = map[string]result.Topic{"CASE1": {About: "ABOUT"}, "CASE2": {Drawn: message.Plain("DRAWN"), IsUnitTest: isTest}}
		sheet.Explanation = &result.Explanation{
			Verdict: verdict, Case: "CASE1",
			Example: result.Example{Input: "FOUND", Expected: "FOUND", Actual: "FOUND", Secret: isSecret},
			Causes: []result.Cause{
				{Kind: result.CauseKnownMistake, Text: message.Text{English: "HINT"}, Evidence: "FOUND"},
				{Kind: result.CauseCondition, Text: message.Text{English: "CONDITION"}},
				{Kind: result.CauseCondition, Text: message.Text(message.New("fails_exactly_when", message.New("fact_answer_is", "ANSWER")))},
			},
		}
		// Each mark has the first level that shows it.
		from := map[string]int{"ABOUT": 0, "HINT": 0, "DRAWN": 1, "CONDITION": 1, "FOUND": 2, "ANSWER": 2, "CASE1": 3, "CASE2": 4, "CASE2-": 4}
		if isTest {
			from["CASE2"] = 1
		}
		if isSecret {
			from["FOUND"], from["ANSWER"] = 3, 3
		}
		files := feedbackOn(sites[rapid.IntRange(0, 1).Draw(t, "language")], sheet)
		for _, shown := range []string{string(files.Feedback), files.FeedbackText, problemTest(sheet).Output} {
			for mark, first := range from {
				if strings.Contains(shown, mark) != (level >= first) {
					t.Fatalf("%s is due from level %d:\n%s", mark, first, shown)
				}
			}
		}
	})
}

func TestWhatToFixFirst(t *testing.T) {
	sample := sheetOf(result.WrongAnswer, result.Case{Name: "sample", Public: true, Verdict: result.WrongAnswer})
	sample.Explanation = &result.Explanation{Verdict: result.WrongAnswer, Example: result.Example{Input: "1"}}
	slow := sheetOf(result.TimeLimit, result.Case{Name: "large", Verdict: result.TimeLimit})
	measured := sheetOf(result.TimeLimit, slow.Cases...)
	curve := result.Curve{Points: []result.Point{{Size: 1, Amount: 1}}, Exponent: new(2.0), Estimate: new(9.0)}
	measured.Explanation = &result.Explanation{Growth: &result.Growth{Limit: 5, Largest: 9, Submission: curve, Reference: curve}}
	syntax := sheetOf(result.CompileError)
	syntax.Detail = &result.Detail{Compiler: "  File \"a.py\", line 1\n    if x\n        ^\nSyntaxError: no colon"}
	syntax.Files = []result.SourceFile{{Name: "a.py", Text: "if x\n"}}
	forgiven := sheetOf(result.WrongAnswer)
	forgiven.Overridden, forgiven.FinalScore = true, new(result.Points(10))
	calls := sheetOf(result.WrongAnswer)
	remark := message.New("remark_expected_got", 0, -1)
	calls.Reveal = result.RevealCounterexample
	calls.Explanation = &result.Explanation{Example: result.Example{Input: "f", Code: "f() // " + remark.English, Remarks: []message.Message{remark}}}
	english := siteIn(locale.English)
	for _, test := range []struct {
		site           *Site
		sheet          result.Sheet
		want, unwanted string
	}{
		{english, sample, "(?s)sample-input.*Next: run", "corners"},
		{english, slow, "too slow on a large input", "corners"},
		{english, measured, "Its growth is", "solver"},
		{english, syntax, "(?s)<pre>.*no colon.*line-1", "corners"},
		{english, forgiven, "^$", "Fix"},
		{siteIn("ko"), calls, `<pre>\nf\(\) // 기대한 결과 0`, "expected"},
	} {
		_, box, _ := strings.Cut(string(feedbackOn(test.site, test.sheet).Feedback), `id="first"`)
		box, _, _ = strings.Cut(box, "</section>")
		if !regexp.MustCompile(test.want).MatchString(box) || strings.Contains(box, test.unwanted) {
			t.Errorf("want %s, and no %s:\n%s", test.want, test.unwanted, box)
		}
	}
}

func TestAnItemThatProposesNoLineHasNoBlock(t *testing.T) {
	if block := result.SettlingBlock([]result.Attention{{Reason: "look"}}); block != nil {
		t.Errorf("got %q", block)
	}
}
