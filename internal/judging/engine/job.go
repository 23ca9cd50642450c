package engine

import (
	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/speed"
	"gavel/internal/kind/kinds"
	"gavel/internal/lang"
	"gavel/internal/report/result"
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
	Unusable *lang.Unusable `json:",omitempty"`
	// FilesNote says which of its files were left out or replaced. It is added to the reason for a rejection.
	FilesNote message.Message `json:",omitzero"`
	Limits    program.Limits
	// Allowance says that Limits are wider than the problem's own.
	Allowance bool
	// MachineSpeed, if set, is the speed of the machine that Limits are for. A slower one widens the time limit.
	// Only this speed is part of a result's key, so results stay valid while the measured one wobbles.
	MachineSpeed speed.Speed
	// TimingOnly says that the job is run to be timed, and so a close call is not run again.
	TimingOnly bool
	Kind       kinds.Any
	Check      runner.Check
	Cases      []Case
	Scoring    result.Scoring
	// LeftOut counts the problem's cases that were not chosen.
	LeftOut int
	Skip    result.Skip
	// Constructs says what the source must and must not use.
	Constructs lang.Constructs `json:",omitzero"`
}

// forKey blanks what cannot change the result of a case that runs. Every other
// field, and so every new one, is part of the key under which that result is stored.
func (j Job) forKey() Job {
	j.Problem = ""
	j.Submission = ""
	j.FilesNote = message.Message{}
	j.Allowance = false
	j.Cases = nil
	j.Scoring = result.Scoring{}
	j.LeftOut = 0
	j.Skip = result.SkipNone
	j.Constructs = lang.Constructs{}
	return j
}

// Case is a test case by content.
type Case struct {
	Name   string
	Public bool
	Input  content.Digest
	Output content.Digest
	// Packed says that the input or the expected output is more than a stream.
	Packed bool `json:",omitempty"`
	// Worth is its points, where a referee scores in those.
	Worth float64 `json:",omitempty"`
	// Memcheck has the case run again under valgrind. A case with Lint has no files, and runs only the linter.
	Memcheck *Memcheck    `json:",omitempty"`
	Lint     *lang.Linter `json:",omitempty"`
}

// forKey is to a case what Job.forKey is to a job.
func (c Case) forKey() Case {
	c.Name = ""
	c.Public = false
	return c
}
