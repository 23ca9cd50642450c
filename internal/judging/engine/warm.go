package engine

import (
	"context"
	"errors"

	"gavel/internal/base/content"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// Starting Python, Node or a JVM costs more than most cases do. So a job's first case runs in the ordinary way,
// and twice on a runtime that stays started. If all three answers are the same, the other cases take turns on that
// runtime. It can only pass a case: any other then runs in the ordinary way.

// fewestWarmCases is how many cases repay starting a runtime.
const fewestWarmCases = 8

// A warmLane is one job's use of a started runtime. Its cases come one at a time.
type warmLane struct {
	built *BuiltJob
	isOff bool
	// runtime is nil until the first case has run.
	runtime *program.Runtime
	// first is that case while its audit is due, and firstAnswer its answer.
	first       *Case
	firstAnswer content.Digest
	// passed and rejected hold the places of the cases that the runtime has answered.
	passed, rejected []int
}

// newWarmLane makes a lane for some cases that have yet to run. The caller closes it.
func (b *BuiltJob) newWarmLane(cases int) *warmLane {
	server := b.job.Program.Source.Language.WarmServer()
	traits := b.job.Kind.Traits()
	canMeasure := b.engine.Level() != sandbox.None
	isOn := server != nil && !server.OnlySearches && traits.Records && canMeasure && cases >= fewestWarmCases
	return &warmLane{built: b, isOff: !isOn || b.engine.isCold || b.job.TimingOnly || b.job.Program.Source.NeedsOwnProcess()}
}

func (l *warmLane) takes(c Case) bool { return !l.isOff && c.Further() == "" && !c.Packed }

func (l *warmLane) close() {
	l.isOff = true
	if l.runtime != nil {
		l.runtime.Close()
	}
}

// judgeFirst judges a case in the ordinary way, and learns from it what the runtime must answer.
func (l *warmLane) judgeFirst(ctx context.Context, c Case, options caseOptions) result.Case {
	b := l.built
	var ordinary program.Outcome
	options.observe = func(a *runner.Attempt) { ordinary, l.firstAnswer = a.Outcome, exactAnswer(a) }
	verdict := b.judgeFairly(ctx, c, options)
	if l.firstAnswer != "" {
		l.first, l.runtime = &c, b.engine.machine.NewRuntime(b.submission, b.job.Limits, ordinary)
	}
	l.isOff = l.runtime == nil
	return verdict
}

// exactAnswer is "" for a run that has failed.
func exactAnswer(a *runner.Attempt) content.Digest {
	digest, err := a.WholeAnswer().Digest()
	if err != nil || a.Verdict != result.Accepted {
		return ""
	}
	return digest
}

// pass has the runtime judge a case. The caller holds a slot.
func (l *warmLane) pass(ctx context.Context, place int, c Case) (verdict result.Case, passed bool) {
	warm := *l.built
	warm.mode.Runtime = l.runtime
	if l.first != nil && !l.audit(ctx, &warm) {
		l.close()
		return verdict, false
	}
	verdict, err := warm.runAndCheck(ctx, c, nil)
	if !l.runtime.IsWorthAsking() || err != nil && !errors.Is(err, program.ErrNotWarm) {
		l.close()
	}
	switch {
	case err != nil:
		return verdict, false
	case verdict.Verdict != result.Accepted:
		l.rejected = append(l.rejected, place)
		return verdict, false
	}
	l.passed = append(l.passed, place)
	return warm.finishCase(verdict), true
}

// audit runs the first case twice, since only a second run meets what an earlier one has left.
func (l *warmLane) audit(ctx context.Context, warm *BuiltJob) bool {
	c := warm.runnerCase(*l.first)
	l.first = nil
	for range 2 {
		a, err := warm.job.Kind.Run(ctx, warm.session(), c)
		if err != nil {
			return false
		}
		answer := exactAnswer(a)
		if a.Close(); answer != l.firstAnswer {
			return false
		}
	}
	return true
}

// differs reports whether a case that failed on the runtime has passed in the ordinary way.
// The program then depends on how it is run, and the runtime's passes prove nothing.
func (l *warmLane) differs(verdicts []result.Case) bool {
	for _, place := range l.rejected {
		if verdicts[place].Verdict == result.Accepted {
			return true
		}
	}
	return false
}
