package report

import (
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// nextStep says what to do about a rejection. It is zero for any other verdict.
func nextStep(view result.View) message.Message {
	if !view.Verdict.Rejects() {
		return message.Message{}
	}
	var failed result.Case
	if i := slices.IndexFunc(view.Cases, func(c result.ViewedCase) bool { return c.Verdict == view.Verdict }); i >= 0 {
		failed = view.Cases[i].Case
	}
	isOpen := func(c result.ViewedCase) bool { return c.Verdict.Rejects() && !c.Withheld }
	switch e := view.Explanation; {
	case view.Verdict == result.CompileError:
		return message.New("next_compile")
	case failed.IsFurther():
		return message.New("next_check")
	case view.Verdict == result.TimeLimit:
		return speedAdvice(failed.Public, e)
	case view.Verdict == result.MemoryLimit:
		return message.New("next_memory")
	case view.Verdict == result.OutputLimit:
		return message.New("next_output")
	case e != nil && e.Input != "", slices.ContainsFunc(view.Cases, isOpen):
		return message.New("next_trace")
	default:
		return message.New("next_corners")
	}
}

// speedAdvice is the next step after a TLE. A sample is mostly too small for speed to matter. e may be nil.
func speedAdvice(isSample bool, e *result.Explanation) message.Message {
	if isSample || e != nil && e.Endless {
		return message.New("next_endless")
	}
	return message.New("next_speed")
}

// adviseOnSpeed prints the next step after a TLE.
func (t *Terminal) adviseOnSpeed(r *result.Result) {
	if r.Verdict != result.TimeLimit {
		return
	}
	var e *result.Explanation
	if r.Practice != nil {
		e = r.Practice.Explanation
	}
	failed := decidingCase(r)
	t.prose(plain, "%s", speedAdvice(failed != nil && failed.Public, e))
}
