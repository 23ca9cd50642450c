package gradescope

import (
	"fmt"
	"slices"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// What Gradescope gives an autograder, unless its settings say otherwise.
const (
	DefaultTimeout = 10 * time.Minute
	defaultMemory  = 768 * unit.MiB
	// It gives half a CPU.
	slowdown = 2
)

// limitLanguages gives copies of the problems that allow only the named languages. With none named, it changes nothing.
func limitLanguages(problems []*course.Problem, names []string) ([]*course.Problem, error) {
	if names == nil {
		return problems, nil
	}
	var wanted []lang.ID
	for _, name := range names {
		l, err := problems[0].Course.Languages.Lookup(name)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, l.ID)
	}
	isUnwanted := func(l *lang.Language) bool { return !slices.Contains(wanted, l.ID) }
	var limited []*course.Problem
	for _, p := range problems {
		own := *p
		own.Languages = slices.DeleteFunc(p.Usable(), isUnwanted)
		if len(own.Languages) == 0 {
			return nil, fmt.Errorf("%s allows only %s; name one of those in --language", p.ID,
				text.List(p.Usable().IDs()))
		}
		limited = append(limited, &own)
	}
	return limited, nil
}

// memoryNotes warns if a program within its limit could use up the autograder's memory.
func memoryNotes(p *course.Problem) []string {
	const gavelItself = 128 * unit.MiB
	var most unit.Bytes
	var tooLarge []lang.ID
	for _, l := range p.Usable() {
		_, limit := p.LimitsFor(l, false)
		if needed := limit + l.Overhead + gavelItself; needed > defaultMemory {
			most = max(most, needed)
			tooLarge = append(tooLarge, l.ID)
		}
	}
	if tooLarge == nil {
		return nil
	}
	return []string{fmt.Sprintf("in %s, judging may need %d MB, and Gradescope gives 768 MB by default; "+
		"raise that in the autograder's settings", text.List(tooLarge), most/unit.MiB)}
}

// commonNotes warns of what concerns all the problems together. Each summary counts its problem's cases.
func commonNotes(
	problems []*course.Problem, summaries []*result.ExchangeSummary, timeout time.Duration,
) transfer.Notes {
	var warnings transfer.Notes
	var longest time.Duration
	for i, p := range problems {
		var limit time.Duration
		for _, l := range p.Usable() {
			own, _ := p.LimitsFor(l, false)
			limit = max(limit, own)
		}
		longest += slowdown * limit * time.Duration(summaries[i].Cases*max(1, p.Traits.Passes))
		if len(p.Languages) == len(p.Course.Languages) {
			warnings.Note("the image gets every language, which is slow to build; name fewer, like --language c,python")
		}
	}
	if longest > timeout {
		warnings.Note("with Gradescope's default half CPU, a slow submission may need %d minutes, and gets %d; "+
			"it keeps only what it has earned by then. Raise the time-out in the autograder's settings, "+
			"and in --timeout",
			(longest+time.Minute-1)/time.Minute, timeout/time.Minute)
	}
	return warnings
}
