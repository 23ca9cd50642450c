package result

import "gavel/internal/base/message"

// Unfinished is how far a judging had come when it was stopped.
type Unfinished struct {
	Judged int
	Passed int
	// Share is the part of the points that is earned, however the other cases end.
	Share float64
}

// Suspend ends a settled result, some of whose cases were never started. It has no score unless those cannot matter.
func (r *Result) Suspend(s Scoring) {
	if r.Score != nil && r.Verdict.Rejects() {
		return
	}
	cases := make(map[string]*Case, len(r.Cases))
	for i := range r.Cases {
		cases[r.Cases[i].Name] = &r.Cases[i]
	}
	r.Unfinished = &Unfinished{
		Judged: len(r.Cases) - r.Count(Is(Skipped)) - r.Count(Is(JudgeError)),
		Passed: r.Count(Is(Accepted)),
	}
	if least, _, _ := s.earn(cases, hope{}); least > 0 {
		r.Unfinished.Share = float64(least / s.Max())
	}
	r.Abandon(message.Plain("the judging was stopped before its end"))
}
