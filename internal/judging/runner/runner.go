// Package runner is what every kind of problem makes its runs from: a session for one submission, the verdict that a
// way of ending calls for, and the comparisons and referees that judge an answer. It schedules and stores nothing.
package runner

import (
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// A Machine is what all sessions of one engine share. It is safe for concurrent use.
type Machine struct {
	*program.Builder
	inputs sharedInputs
	// selfChecks remembers whether each checker accepts each expected output.
	selfChecks program.Memo[struct{}]
}

// Open gives a run a file with some data. The caller closes it.
func (m *Machine) Open(data File) (*os.File, error) { return m.inputs.open(data) }

// Close frees what the machine holds. Nothing may be running.
func (m *Machine) Close() {
	m.Builder.Close()
	m.inputs.close()
}

// A Session is one built submission, with all that decides how it is run and judged.
type Session struct {
	Machine    *Machine
	Spec       program.Spec
	Submission *program.Program
	Limits     program.Limits
	Check      Check
	// Referees holds the builds of the check's referees.
	Referees map[Role]*program.Program
	Mode
}

// Mode says what a run is for, where that is not a verdict on a case.
type Mode struct {
	// StopAt is the CPU time at which the submission is stopped, or 0 for just past its limit.
	StopAt time.Duration
	// Searching says that the time limit is a search's, and that nobody reads why an answer is wrong.
	Searching bool
	// Quick allows the fast path, and ReusesForks lets that make many runs in one process.
	Quick, ReusesForks bool
	// Runtime, if not nil, is the only way to run the submission.
	Runtime *program.Runtime
}

// Check says how an answer is judged. It is plain data.
type Check struct {
	Rules compare.Rules
	// NearMissCredit is the share of a case's points that each slip leaves. Of several slips, the least counts.
	NearMissCredit map[compare.Slip]float64 `json:",omitempty"`
	Referees       map[Role]*Referee        `json:",omitempty"`
	// Transcript records the start of each interaction, and keeps that of an accepted dialogue.
	Transcript bool
}

// AllReferees yields the referees in a fixed order.
func (c Check) AllReferees() iter.Seq2[Role, *Referee] {
	return func(yield func(Role, *Referee) bool) {
		for _, role := range slices.Sorted(maps.Keys(c.Referees)) {
			if !yield(role, c.Referees[role]) {
				return
			}
		}
	}
}

// NewRun is a run of the submission with some files as its descriptors.
func (s *Session) NewRun(files []*os.File) program.Run {
	return program.Run{
		Files: files, Limits: s.Limits, StopAt: s.StopAt,
		MayBeWarm: s.Quick, MayReuseFork: s.ReusesForks, Runtime: s.Runtime,
	}
}

// NewAttempt gives a run of the submission the verdict that its way of ending calls for.
func (s *Session) NewAttempt(outcome program.Outcome) *Attempt {
	source := s.Spec.Source
	verdict := Classify(outcome, s.Limits, source.Language)
	if verdict.Verdict == result.RuntimeError && outcome.ExitCode != 0 && outcome.Signal == 0 {
		verdict.Message = verdict.Message.And(source.ExitHint(outcome.Stderr))
	}
	return &Attempt{Case: verdict, Outcome: outcome}
}

// Case is a test case's files, as a kind reads them.
type Case struct {
	Input File
	// Expected has no source when the run is to make the expected output.
	Expected File
	// IsPacked says that either file holds more than a stream.
	IsPacked bool
	// Worth is the case's points, where a referee scores in those.
	Worth float64
	// PrepareReferee, if not nil, may change each run of a referee before it starts.
	PrepareReferee func(*program.Run)
}

// Prepare readies a referee's run on the case.
func (c Case) Prepare(run *program.Run) {
	if c.PrepareReferee != nil {
		c.PrepareReferee(run)
	}
}

// A File is data, and its digest if it has one. Runs share one copy of data with a digest.
type File struct {
	Source content.Source
	Digest content.Digest
	// store, if not nil, holds the data, and opens it faster than Source does.
	store *content.Store
}

// Stored is a file of a store.
func Stored(store *content.Store, digest content.Digest) File {
	return File{Source: store.Source(digest), Digest: digest, store: store}
}

// Held is a file in memory.
func Held(data []byte) File {
	digest, _ := content.Bytes(data).Digest() // Bytes in memory can always be read.
	return File{Source: content.Bytes(data), Digest: digest}
}

func (f File) open() io.ReadCloser {
	if f.store == nil {
		return f.Source.Open()
	}
	return f.store.Open(f.Digest)
}
