package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/kind"
	"gavel/internal/report/result"
)

// dialogueSize is how much of the start of a dialogue a result keeps.
const dialogueSize = 8 << 10

// runAtTerminal types the input a line at a time. The answer is what the submission printed, less its prompts.
func (r *caseRun) runAtTerminal(ctx context.Context) (*runner.Attempt, error) {
	stdin, err := r.Machine.Open(runner.File{Source: content.Bytes(r.given.Stdin)})
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	screen, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	defer screen.Close()
	answer, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	run := r.NewRun([]*os.File{stdin, screen.File, nil})
	run.AtTerminal = true
	a, err := r.runInFolder(ctx, run, answer)
	if err == nil {
		err = r.takeDialogue(a, screen)
	}
	if err != nil {
		return nil, errors.Join(err, answer.Close())
	}
	return a, nil
}

// takeDialogue gives an attempt its transcript and its answer.
func (r *caseRun) takeDialogue(a *runner.Attempt, screen program.Output) error {
	// A run that has failed is only shown, and is often a menu that was printed without end.
	most := int64(math.MaxInt64)
	if a.Verdict != result.Accepted {
		most = runner.ShownSize
	}
	var printed strings.Builder
	if _, err := io.Copy(&printed, io.LimitReader(screen.Reader(), most)); err != nil {
		return err
	}
	d := splitDialogue(string(r.given.Stdin), printed.String(), a.Outcome.Waits)
	a.Detail.Transcript = d.Transcript(dialogueSize)
	if !r.setup.HasTurns() {
		return nil
	}
	var results string
	if wanted := r.wanted; wanted == nil {
		results, a.Others.Turns = d.Record()
	} else {
		results = r.resultsOf(d, *wanted)
	}
	_, err := a.Output.WriteString(results)
	return err
}

// resultsOf reads a dialogue against each of a case's right outputs, since what is left out depends on the output.
// It takes the reading that matches another right output, and otherwise that for the first.
func (r *caseRun) resultsOf(d casedata.Dialogue, wanted casedata.Output) string {
	for _, right := range wanted.Alternatives {
		results := d.Results(casedata.Output{Stdout: right, Turns: wanted.Turns}, r.forms)
		difference, err := compare.Streams(bytes.NewReader(right), strings.NewReader(results), r.Check.Rules)
		if difference == nil && err == nil {
			return results
		}
	}
	return d.Results(wanted, r.forms)
}

// splitDialogue cuts both sides of a run at its waits. printed may be only the start of what was printed.
func splitDialogue(input, printed string, waits []sandbox.Wait) casedata.Dialogue {
	var d casedata.Dialogue
	var start int64
	var echo string
	shown := func(part string) string { return string(casedata.Shown([]byte(strings.TrimPrefix(part, echo)))) }
	for _, wait := range waits {
		if wait.Printed > int64(len(printed)) {
			break
		}
		line := input[wait.Typed:]
		if end := strings.IndexByte(line, '\n'); end >= 0 {
			line = line[:end+1]
		}
		d.Turns = append(d.Turns, casedata.Turn{
			Printed: shown(printed[start:wait.Printed]),
			Typed:   line,
		})
		start = wait.Printed
		echo = ""
		// Node's readline repeats each key, and ends the line as a raw terminal needs it.
		if wait.IsRaw {
			echo = strings.Replace(line, "\n", "\r\n", 1)
		}
	}
	d.Rest = shown(printed[start:])
	return d
}

// WithCase implements kind.CaseReader. A line in the form of any case's result is never a prompt.
func (k Kind) WithCase(input, output content.Source) (kind.Kind, error) {
	if !k.Setup.HasTurns() {
		return k, nil
	}
	in, inErr := casedata.ReadInput(input)
	wanted, outErr := casedata.ReadOutput(output)
	k.Forms = k.Forms.With(in, wanted)
	return k, cmp.Or(inErr, outErr)
}

// markDialogue finds the answer's wrong line in the transcript, whose prompts and input give it another number.
func (r *caseRun) markDialogue(a *runner.Attempt) error {
	var place struct{ Line int }
	namesExpectedLine := a.Message.Has("line_not_found") || a.Message.Has("line_out_of_order")
	_ = json.Unmarshal([]byte(a.Message.Args), &place) // A message need not name a line.
	if a.Verdict != result.WrongAnswer || !r.setup.HasTurns() || place.Line == 0 || namesExpectedLine {
		return nil
	}
	answer, err := io.ReadAll(io.LimitReader(a.Output.Reader(), dialogueSize))
	a.Detail.TranscriptLine = transcriptLine(a.Detail.Transcript, string(answer), place.Line)
	return err
}

// transcriptLine is the number that a line of the answer has in the transcript, or 0.
func transcriptLine(transcript, answer string, line int) int {
	wanted := strings.Split(answer, "\n")
	if line > len(wanted) || strings.TrimSpace(wanted[line-1]) == "" {
		return 0
	}
	wanted = slices.DeleteFunc(wanted[:line], func(s string) bool { return strings.TrimSpace(s) == "" })
	shown := strings.Split(transcript, "\n")
	// Whole lines come first, since what was typed after a prompt may end as a result does.
	for _, matches := range []func(string, string) bool{func(a, b string) bool { return a == b }, strings.HasSuffix} {
		found := 0
		for i, each := range shown {
			if matches(strings.TrimSpace(each), strings.TrimSpace(wanted[found])) {
				found++
			}
			if found == len(wanted) {
				return i + 1
			}
		}
	}
	return 0
}
