// Package author does an instructor's work on a course: it starts courses and
// problems, generates test cases, and proves problems sound.
package author

import (
	"fmt"
	"slices"

	"gavel/internal/fault"
	"gavel/internal/result"
)

// Severity says whether a finding fails the command.
type Severity string

// The severities.
const (
	Failure Severity = "error"
	Warning Severity = "warning"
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

// Report is what gen or verify did to one problem, and found.
type Report struct {
	Problem string `json:"problem"`
	Cases   int    `json:"cases"`
	// Written and Removed list files, relative to the problem's folder of cases.
	Written   []string         `json:"written,omitempty"`
	Removed   []string         `json:"removed,omitempty"`
	Solutions []SolutionReport `json:"solutions,omitempty"`
	// SuggestedLimit leaves room above the slowest accepted solution.
	SuggestedLimit result.Millis `json:"suggested_time_limit_ms,omitempty"`
	Findings       []Finding     `json:"findings"`
}

// SolutionReport is one solution under reference/, judged.
type SolutionReport struct {
	Expected      []result.Verdict `json:"expected"`
	ExpectedScore *result.Points   `json:"expected_score,omitempty"`
	OK            bool             `json:"ok"`
	Result        result.Result    `json:"result"`
}

func newFinding(severity Severity, check Check, at fault.Position, caseName, format string, args ...any) Finding {
	return Finding{severity, check, caseName, at.File, at.Line, fmt.Sprintf(format, args...)}
}

// Position is where the finding applies.
func (f Finding) Position() fault.Position { return fault.Position{File: f.File, Line: f.Line} }

// Failed reports whether any check failed.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Failure })
}

// HasJudgeError reports whether some solution could not be judged.
func (r *Report) HasJudgeError() bool {
	return slices.ContainsFunc(r.Solutions, func(s SolutionReport) bool { return s.Result.HasJudgeError() })
}
