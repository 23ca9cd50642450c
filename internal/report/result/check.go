package result

import (
	"slices"
	"strings"

	"gavel/internal/base/fault"
)

// Severity says whether a finding fails the command.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Check names what found something.
type Check string

// The checks.
const (
	CheckInput     Check = "input"
	CheckStale     Check = "stale"
	CheckSolver    Check = "solver"
	CheckSolution  Check = "solution"
	CheckDuplicate Check = "duplicate"
	CheckBounds    Check = "bounds"
	CheckTimeLimit Check = "time_limit"
	CheckWeak      Check = "weak"
	CheckLazy      Check = "lazy"
	CheckPractice  Check = "practice"
	CheckVariety   Check = "variety"
)

// Finding is one thing that is wrong or doubtful.
type Finding struct {
	Severity Severity `json:"severity"`
	Check    Check    `json:"check"`
	Case     string   `json:"case,omitempty"`
	File     string   `json:"file"`
	Line     int      `json:"line,omitempty"`
	Message  string   `json:"message"`
}

// CheckReport is what gen or verify did to one problem, and found.
type CheckReport struct {
	Problem string `json:"problem"`
	Cases   int    `json:"cases"`
	// Written and Removed list files, relative to the problem's folder of cases.
	Written   []string         `json:"written,omitempty"`
	Removed   []string         `json:"removed,omitempty"`
	Solutions []SolutionReport `json:"solutions,omitempty"`
	// SuggestedLimit leaves room above the slowest accepted solution.
	SuggestedLimit Millis `json:"suggested_time_limit_ms,omitempty"`
	// Gaps has a row for each language with a solution, and LimitsWritten says that its proposals were stored.
	Gaps          []Gap `json:"gaps,omitempty"`
	LimitsWritten bool  `json:"limits_written,omitempty"`
	// Measures is nil for gen, and for cases that are invalid or stale.
	Measures *Measures `json:"measures,omitempty"`
	// Lazy has the programs that verify has tried, which do none of the work.
	Lazy []LazyScore `json:"lazy,omitempty"`
	// Unchecked says that no solution confirms the expected outputs.
	Unchecked bool `json:"unchecked,omitempty"`
	// Unproven says that nothing shows the cases to be strong, though they are not known to be weak.
	Unproven bool `json:"unproven,omitempty"`
	// Weak says that the measures keep the problem from being sound, even if no check failed.
	Weak     bool      `json:"weak,omitempty"`
	Findings []Finding `json:"findings"`
}

// A LazyScore is what a program that does none of the work would score. Score is nil if it could not be judged.
type LazyScore struct {
	Name  string  `json:"name"`
	Score *Points `json:"score"`
	// Does completes "a program that".
	Does string `json:"-"`
}

// A Gap is where one language's time limit lies between its solutions. All its times are for the course's machine.
type Gap struct {
	Language string `json:"language"`
	// Accepted is the slowest accepted solution, and TooSlow the fastest that must be too slow. Either may be nil.
	Accepted *Timing `json:"accepted"`
	TooSlow  *Timing `json:"too_slow"`
	Limit    Millis  `json:"limit_ms"`
	// Proposed is the language's limit under the suggested one. ProposedAllowance is set if its allowance must change.
	Proposed          Millis `json:"proposed_ms,omitempty"`
	ProposedAllowance string `json:"proposed_allowance,omitempty"`
}

// Timing is a solution's longest run.
type Timing struct {
	Solution string `json:"solution"`
	CPU      Millis `json:"cpu_ms"`
	// Stopped says that the run was cut short, so that the solution needs more.
	Stopped bool `json:"stopped,omitempty"`
}

// SolutionReport is one solution under reference/, judged.
type SolutionReport struct {
	Expected      []Verdict `json:"expected"`
	ExpectedScore *Points   `json:"expected_score,omitempty"`
	OK            bool      `json:"ok"`
	Result        Result    `json:"result"`
}

// Position is where the finding applies.
func (f Finding) Position() fault.Position { return fault.Position{File: f.File, Line: f.Line} }

// Failed reports whether any check failed.
func (r *CheckReport) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == SeverityError })
}

// HasJudgeError reports whether some solution could not be judged.
func (r *CheckReport) HasJudgeError() bool {
	return slices.ContainsFunc(r.Solutions, func(s SolutionReport) bool { return s.Result.HasJudgeError() })
}

// Rejections lists the verdicts that a solution may get when all that is asked is that it fails.
func Rejections() []Verdict {
	return []Verdict{WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError}
}

// SpellVerdicts joins the verdicts that a solution may get.
func SpellVerdicts(verdicts []Verdict) string {
	if slices.Equal(verdicts, Rejections()) {
		return "not AC"
	}
	words := make([]string, len(verdicts))
	for i, v := range verdicts {
		words[i] = string(v)
	}
	return strings.Join(words, "/")
}
