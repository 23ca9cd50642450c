// Package result holds verdicts, results and scoring: data and pure functions.
// Its JSON form is the one that `--format json` prints.
package result

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/judging/speed"
)

// Verdict is the judgement of a case or a submission.
type Verdict string

// The verdicts.
const (
	Accepted     Verdict = "AC"
	WrongAnswer  Verdict = "WA"
	TimeLimit    Verdict = "TLE"
	MemoryLimit  Verdict = "MLE"
	OutputLimit  Verdict = "OLE"
	RuntimeError Verdict = "RE"
	CompileError Verdict = "CE"
	// JudgeError is a failure on the judge's side. It is never a score of zero.
	JudgeError Verdict = "JE"
	Skipped    Verdict = "SKIP"
)

// Words spells the verdict out.
func (v Verdict) Words() message.Message {
	return message.New(map[Verdict]string{
		Accepted: "accepted", WrongAnswer: "wrong_answer", TimeLimit: "time_limit_exceeded",
		MemoryLimit: "memory_limit_exceeded", OutputLimit: "output_limit_exceeded", RuntimeError: "runtime_error",
		CompileError: "compile_error", JudgeError: "judge_error", Skipped: "not_run",
	}[v])
}

// Rejects reports a verdict that holds the submission to be wrong.
func (v Verdict) Rejects() bool { return v != Accepted && v != JudgeError && v != Skipped }

// Status says whether a result is a grade.
type Status string

// The statuses.
const (
	Judged    Status = "judged"
	NotJudged Status = "not_judged"
)

// Millis is a time in milliseconds.
type Millis int64

// InMillis rounds a duration to milliseconds.
func InMillis(d time.Duration) Millis { return Millis(d.Round(time.Millisecond).Milliseconds()) }

// Duration converts back.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// KiB is an amount of memory in kibibytes.
type KiB int64

// InKiB rounds a size up to kibibytes.
func InKiB(b unit.Bytes) KiB { return KiB((b + unit.KiB - 1) / unit.KiB) }

// Bytes converts back.
func (k KiB) Bytes() unit.Bytes { return unit.Bytes(k) * unit.KiB }

// Points is a score.
type Points float64

// Result is the judgement of one submission to one problem.
type Result struct {
	Problem    string `json:"problem"`
	Submission string `json:"submission"`
	Language   string `json:"language"`
	Toolchain  string `json:"toolchain,omitempty"`
	Sandbox    string `json:"sandbox"`
	// Worker names the worker or shard that judged, and SettledOn the machine that judged again near a limit.
	Worker    string  `json:"worker,omitempty"`
	SettledOn string  `json:"settled_on,omitempty"`
	Status    Status  `json:"status"`
	Verdict   Verdict `json:"verdict"`
	// Score is nil for JE, and when the cases that ran do not settle it.
	Score    *Points `json:"score"`
	MaxScore Points  `json:"max_score"`
	// CPU and Memory are the most that any case used, and nil when nothing ran.
	CPU    *Millis `json:"cpu_ms"`
	Memory *KiB    `json:"memory_kib"`
	// Message holds nothing of a case's content or the program's output.
	message.Message
	// FilesNote is the part of Message that says which of the student's files were left out or replaced.
	FilesNote message.Message `json:"files_note,omitzero"`
	// NearLimit marks a verdict that another machine might not repeat.
	NearLimit bool `json:"near_limit,omitempty"`
	// CloseCall says that the score might be higher but for a TLE that is in doubt.
	CloseCall bool `json:"close_call,omitempty"`
	// Unfinished is set if the judging was stopped before the score was certain. The verdict is then JE.
	Unfinished *Unfinished `json:"-"`
	// LeftOut counts the problem's cases that the caller did not choose.
	LeftOut int           `json:"left_out,omitempty"`
	Limits  *Limits       `json:"limits,omitempty"`
	Detail  *Detail       `json:"detail,omitempty"`
	Groups  []GroupResult `json:"groups,omitempty"`
	Cases   []Case        `json:"cases"`
	// Constructs has no effect on the score.
	Constructs Constructs `json:"constructs,omitzero"`
	// Practice is set in a student's repository that has practice cases.
	Practice *Practice `json:"practice,omitempty"`
}

// Practice is how a submission did on the practice cases.
type Practice struct {
	Cases int `json:"cases"`
	// Explanation has the smallest that it fails, if there is one.
	Explanation *Explanation `json:"explanation"`
}

// Limits are those that applied to each case.
type Limits struct {
	CPU Millis `json:"cpu_ms"`
	// For a course that states its machine's speed, CPU is StatedCPU times SpeedFactor.
	StatedCPU   Millis       `json:"stated_cpu_ms,omitempty"`
	SpeedFactor speed.Factor `json:"speed_factor,omitempty"`
	// Memory includes Overhead, the room that is added for the language's runtime.
	Memory   KiB `json:"memory_kib"`
	Overhead KiB `json:"overhead_kib,omitempty"`
	// Allowance says that the problem gave the language more than its stated limits.
	Allowance bool `json:"allowance,omitempty"`
}

// Stated is the time limit as the manifest has it, with any allowance.
func (l Limits) Stated() Millis { return cmp.Or(l.StatedCPU, l.CPU) }

// Case is the judgement of one test case.
type Case struct {
	Name    string  `json:"name"`
	Public  bool    `json:"public"`
	Verdict Verdict `json:"verdict"`
	// Further is set on a case that checks more than an answer.
	Further FurtherCheck `json:"check,omitempty"`
	// The measurements are nil if the program did not run.
	CPU    *Millis `json:"cpu_ms"`
	Wall   *Millis `json:"wall_ms"`
	Memory *KiB    `json:"memory_kib"`
	// Message holds nothing of the case's content or the program's output.
	message.Message
	// Credit is the share, below 1, that a checker or a near miss gave a rejected answer.
	Credit float64 `json:"credit,omitempty"`
	// NearMiss names the slips, such as spacing, but for which a wrong answer would be right.
	NearMiss  []string `json:"near_miss,omitempty"`
	NearLimit bool     `json:"near_limit,omitempty"`
	// SpeedFactor is what the time limit was multiplied by for this run.
	SpeedFactor speed.Factor `json:"speed_factor,omitempty"`
	// AnswerHash names a wrong answer by its words, so that programs which agree on it can be found.
	AnswerHash string `json:"answer_hash,omitempty"`
	// Cached says that the case did not run now: this is an earlier run's result.
	Cached bool    `json:"cached,omitempty"`
	Detail *Detail `json:"detail,omitempty"`
}

// IsCloseCall reports a TLE that another run might not repeat.
func (c Case) IsCloseCall() bool { return c.Verdict == TimeLimit && c.NearLimit }

// Detail is what a student's report may have to leave out.
type Detail struct {
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	// Stderr is the end of standard error.
	Stderr string `json:"stderr"`
	// Stdout is the end of what a function printed.
	Stdout string `json:"stdout,omitempty"`
	// Compiler is the compiler's message.
	Compiler string `json:"compiler,omitempty"`
	// WholeCompiler is its message with a suite's secret tests, where Compiler is that without them.
	WholeCompiler string `json:"whole_compiler,omitempty"`
	// Test is a framework's account of why a unit test failed.
	Test string `json:"test,omitempty"`
	// SawSecrets says that secret tests were in the run's reach. A sample's detail is then kept from students.
	SawSecrets bool `json:"saw_secrets,omitempty"`
	// Checker is the message of a checker or interactor.
	Checker string `json:"checker,omitempty"`
	// Transcript is the start of an interaction, or of a dialogue at a terminal.
	Transcript string `json:"transcript,omitempty"`
	// TranscriptLine, counted from 1, is the dialogue's line that differs, or 0.
	TranscriptLine int `json:"transcript_line,omitempty"`
	// Command is the run as a student could type it, for a case that is more than standard input and output.
	Command string `json:"command,omitempty"`
	// Call is the call that failed, with its arguments. CallNumber counts a case's calls from 1.
	Call       string `json:"call,omitempty"`
	CallNumber int    `json:"call_number,omitempty"`
	// Differences, where there are any, say more than Expected and Actual do, and reports show them instead.
	Differences []Difference `json:"differences,omitempty"`
	// Context, if set, has the lines around Expected and Actual.
	Context *Difference `json:"context,omitempty"`
	// MemoryErrors are what a memory check found, and Linter is what a linter printed.
	MemoryErrors []MemoryError `json:"memory_errors,omitempty"`
	Linter       string        `json:"linter,omitempty"`
}

// MarkedTranscript has an arrow at the line that differs.
func (d *Detail) MarkedTranscript() string {
	lines := strings.Split(d.Transcript, "\n")
	if 0 < d.TranscriptLine && d.TranscriptLine <= len(lines) {
		lines[d.TranscriptLine-1] += "   ◀"
	}
	return strings.Join(lines, "\n")
}

// Difference is how one thing that was checked differs.
type Difference struct {
	// What names the thing, and says where. It is zero for the answer, if nothing else differs.
	message.What
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// AllDifferences lists what a report shows of the expected and the actual output.
func (d *Detail) AllDifferences() []Difference {
	if len(d.Differences) == 0 && (d.Expected != "" || d.Actual != "") {
		return []Difference{{Expected: d.Expected, Actual: d.Actual}}
	}
	return d.Differences
}

// DifferencesInContext is AllDifferences for a report that has room, and can mark what differs.
func (d *Detail) DifferencesInContext() []Difference {
	if d.Context != nil && len(d.Differences) == 0 {
		return []Difference{*d.Context}
	}
	return d.AllDifferences()
}

// MakeValid lets the detail come back unchanged from the cache, a journal or a worker. It may be nil.
func (d *Detail) MakeValid() {
	if d == nil {
		return
	}
	texts := []*string{
		&d.Expected, &d.Actual, &d.Stderr, &d.Stdout, &d.Compiler, &d.Checker, &d.Transcript, &d.Command, &d.Call, &d.Test,
	}
	for i := range d.Differences {
		each := &d.Differences[i]
		texts = append(texts, &each.What.English, &each.Expected, &each.Actual)
	}
	for _, s := range texts {
		*s = text.Valid(*s)
	}
}

// First finds the first case whose verdict satisfies is, or nil.
func (r *Result) First(is func(Verdict) bool) *Case {
	if i := slices.IndexFunc(r.Cases, func(c Case) bool { return is(c.Verdict) }); i >= 0 {
		return &r.Cases[i]
	}
	return nil
}

// Is makes the test for one verdict, for First and Count.
func Is(want Verdict) func(Verdict) bool { return func(v Verdict) bool { return v == want } }

// Count counts the cases whose verdict satisfies is.
func (r *Result) Count(is func(Verdict) bool) (n int) {
	for _, c := range r.Cases {
		if is(c.Verdict) {
			n++
		}
	}
	return n
}

// CachedCases counts the cases whose results are an earlier run's.
func (r *Result) CachedCases() (n int) {
	for _, c := range r.Cases {
		if c.Cached {
			n++
		}
	}
	return n
}

// HasJudgeError reports a JE anywhere, even one that could not change the score.
func (r *Result) HasJudgeError() bool {
	return r.Verdict == JudgeError || r.First(Is(JudgeError)) != nil
}

// Reject ends a result as CE.
func (r *Result) Reject(why message.Message, compiler string) {
	r.Status, r.Verdict, r.Score, r.Message = Judged, CompileError, new(Points(0)), why
	if compiler != "" {
		r.Detail = &Detail{Compiler: text.Valid(compiler)}
	}
}

// Abandon ends a result as JE.
func (r *Result) Abandon(why message.Message) {
	r.Status, r.Verdict, r.Score, r.Message = NotJudged, JudgeError, nil, why
}
