package explain

import (
	"context"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/course/shape"
	"gavel/internal/judging/engine"
)

// ProbeOf makes a probe of an input that meets the description.
func (o *Oracle) ProbeOf(input shape.Input) *Probe { return o.probeOf(input) }

// Answers reports whether the validators accept a probe, and the reference solver answers it within its limits.
func (o *Oracle) Answers(ctx context.Context, p *Probe) (bool, error) {
	a, err := o.answerTo(ctx, p)
	return a != nil, err
}

// TimeLimit is the CPU time that the suspect has for a case on this machine.
func (s *Suspect) TimeLimit() time.Duration { return s.built.Limits().CPU }

// Judge runs the suspect on a probe as on a case. The verdict is SKIP if the probe is not valid.
func (s *Suspect) Judge(ctx context.Context, p *Probe) (engine.Trial, error) {
	return s.run(ctx, s.built, p)
}

// TimesPastLimit reports whether Time lets a run go on to twice its limit. It cannot where the
// program needs the expected answer or an interactor to run at all.
func (s *Suspect) TimesPastLimit() bool {
	spec := s.job.Program
	needsLengths := spec.Function != nil && spec.Source.Language.NeedsLengths(spec.Function)
	return !needsLengths && s.job.Kind.Traits().Records
}

// Time runs the suspect only to see how long it takes.
// Where it can, it spares the validators, the reference solver and the checker.
func (s *Suspect) Time(ctx context.Context, p *Probe) (engine.Trial, error) {
	if !s.TimesPastLimit() {
		return s.Judge(ctx, p)
	}
	return s.built.Answer(ctx, content.Bytes(p.Input), func(content.Source) error { return nil })
}
