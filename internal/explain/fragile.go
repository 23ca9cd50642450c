package explain

import (
	"context"
	"fmt"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// mostExaminedCases bounds the cases on which an accepted program is run again.
const mostExaminedCases = 12

// Fragility says how a verdict rests on the build: the program is accepted despite undefined behaviour,
// or is rejected and passes without optimisation. It is "" for any other. store holds the job's cases.
func Fragility(ctx context.Context, e *engine.Engine, store *content.Store, job engine.Job, judged result.Result) (string, error) {
	x := examiner{engine: e, job: job}
	if !x.source().Language.HasUndefinedBehaviour() {
		return "", nil
	}
	judged = judged.Ordinary()
	cases := slices.DeleteFunc(slices.Clone(job.Cases), func(c engine.Case) bool { return c.Further() != "" })
	switch {
	case judged.Verdict == result.Accepted:
		return x.passesByLuck(ctx, store, cases)
	case judged.Verdict.Rejects() && judged.Verdict != result.CompileError:
		return x.passesUnoptimised(ctx, store, cases, judged)
	default:
		return "", nil
	}
}

func (x examiner) passesByLuck(ctx context.Context, store *content.Store, cases []engine.Case) (string, error) {
	builds := x.filledBuilds(ctx, result.Accepted)
	step := max(1, (len(cases)+mostExaminedCases-1)/mostExaminedCases)
	// The last cases tend to be the largest, on which sums overflow and arrays end.
	for i := len(cases) - 1; i >= 0; i -= step {
		on, err := storedExample(store, cases[i])
		if err != nil {
			return "", err
		}
		causes := x.undefinedBehaviour(ctx, builds, on, trialWith(result.Accepted), nil)
		// A sanitizer's frames are larger, so the depth that it allows proves nothing.
		causes = slices.DeleteFunc(causes, func(c result.Cause) bool {
			return c.Kind == result.CauseStackOverflow || c.Kind == result.CauseCrash
		})
		if len(causes) > 0 {
			return fmt.Sprintf("is accepted, but has undefined behaviour on case %s: %s", cases[i].Name, causes[0].Placed()), nil
		}
	}
	return "", ctx.Err()
}

func (x examiner) passesUnoptimised(
	ctx context.Context, store *content.Store, cases []engine.Case, judged result.Result,
) (string, error) {
	first := judged.First(result.Verdict.Rejects)
	// A slip of format is the same in any build, and a close call would pass by chance.
	if first == nil || first.NearMiss != nil || first.NearLimit {
		return "", nil
	}
	job := x.job
	job.Program.Source = x.source().Unoptimised(lang.NoFill)
	built, _ := x.engine.BuildJob(ctx, store, job)
	if built == nil {
		return "", ctx.Err()
	}
	// The case that failed comes first, and nearly always settles it.
	if i := slices.IndexFunc(cases, func(c engine.Case) bool { return c.Name == first.Name }); i > 0 {
		cases[0], cases[i] = cases[i], cases[0]
	}
	for _, c := range cases {
		on, err := storedExample(store, c)
		if err != nil {
			return "", err
		}
		if tryWithin(ctx, built, built.Limits().CPU, on).Verdict != result.Accepted {
			return "", ctx.Err()
		}
	}
	return fmt.Sprintf("gets %s, but passes every case when built without optimisation, "+
		"which is a sign of undefined behaviour", judged.Verdict), nil
}

// Overflows reports whether a sanitizer finds an integer overflow in a program's run on a case. store holds that case.
func Overflows(ctx context.Context, e *engine.Engine, store *content.Store, job engine.Job, c engine.Case) bool {
	x := examiner{engine: e, job: job}
	on, err := storedExample(store, c)
	if err != nil || !x.source().Language.CanSanitize() {
		return false
	}
	built, _ := x.sanitized(ctx, lang.NoFill, 0)
	found := crash.Findings(x.source(), try(ctx, built, on).Stderr)
	return slices.ContainsFunc(found, func(f crash.Finding) bool { return f.Fault == crash.Overflow })
}
