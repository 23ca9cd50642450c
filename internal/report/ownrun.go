package report

import (
	"cmp"
	"io"

	"gavel/internal/report/result"
)

// OwnRuns prints what each submission did on an input that a person chose.
func (t *Terminal) OwnRuns(runs []result.OwnRun, notes []string) {
	for i, run := range runs {
		if i > 0 {
			t.line("")
		}
		t.ownRun(run)
	}
	for _, note := range notes {
		t.prose(yellow, "%s", note)
	}
}

func (t *Terminal) ownRun(run result.OwnRun) {
	const mostLines = 200
	if run.Verdict == result.CompileError {
		t.prose(red, "%s: CE: %s", run.Submission, run.Message)
		if run.Detail != nil {
			t.quote(firstLines(run.Detail.Compiler, 40))
		}
		return
	}
	if isBlank(run.Output) {
		t.prose(bold, "%s gave no output.", run.Submission)
	} else {
		t.prose(bold, "%s gave:", run.Submission)
		t.quote(firstLines(run.Output, mostLines))
	}
	if run.Verdict == result.WrongAnswer && !isBlank(run.Expected) {
		t.prose(bold, "The reference solver gave:")
		t.quote(firstLines(run.Expected, mostLines))
	}
	t.detail(run.Detail)
	used := timeCell(run.CPU).text + " and " + memoryCell(run.Memory).text
	if run.Verdict == "" {
		t.prose(plain, "It ended normally, in %s. There is no answer to compare it with.", used)
		return
	}
	t.prose(verdictStyle(run.Verdict), "%s: %s, in %s", run.Verdict, cmp.Or(run.Message.English, "right on this input"), used)
}

// OwnRunsJSON writes the results of run --input.
func OwnRunsJSON(w io.Writer, course, problem string, runs []result.OwnRun, notes []string) error {
	return writeJSON(w, struct {
		header
		Problem string          `json:"problem"`
		Runs    []result.OwnRun `json:"runs"`
		Notes   []string        `json:"notes,omitempty"`
	}{header: newHeader(course), Problem: problem, Runs: runs, Notes: notes})
}
