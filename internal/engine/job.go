package engine

import (
	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/program"
	"gavel/internal/result"
)

// Job is all that decides one submission's result. It is plain data with its
// limits resolved, and names test files by their content, so that it can be
// cached, journalled or sent away.
type Job struct {
	Problem string
	// Submission is the name for reports.
	Submission string
	Program    program.Spec
	// Unusable, if set, says why the submission is not a program.
	Unusable string
	Limits   program.Limits
	// Allowance says that Limits are wider than the problem's own.
	Allowance bool
	Check     Check
	Cases     []Case
	Scoring   result.Scoring
	// LeftOut counts the problem's cases that were not chosen.
	LeftOut  int
	FailFast bool
	// Thrifty skips the secret cases that can no longer change the score.
	Thrifty bool
	// Afresh takes no result from the cache.
	Afresh bool
}

// Case is a test case by content.
type Case struct {
	Name          string
	Public        bool
	Input, Output content.Digest
}

// Check says how an answer is judged.
type Check struct {
	Rules               compare.Rules
	Checker, Interactor *Referee
	// Transcript records the start of each interaction.
	Transcript bool
}

// Helper is one of a problem's own programs.
type Helper struct {
	Name    string
	Program program.Spec
	Args    []string
	Limits  program.Limits
}

// Referee is a checker or an interactor.
type Referee struct {
	Helper
	Convention course.Convention
	MaxScore   float64
	SelfCheck  bool
}
