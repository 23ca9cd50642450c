package crash

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/lang"
)

// A Fault is a kind of thing that a sanitizer or a runtime reports.
type Fault int

// The faults.
const (
	OtherFault Fault = iota
	Overflow
	Unset
	OutOfBounds
	StackOverflow
)

// A Finding is one report of a sanitizer or a runtime.
type Finding struct {
	Place
	Fault Fault
	// Words come from gavel's tables, and Report is the line that the program printed.
	Words  message.Message
	Report string
}

// faultSigns sort a report by the line that names its error. Without a code, the language's own words are used.
var faultSigns = []struct {
	pattern *regexp.Regexp
	fault   Fault
	code    string
}{
	{
		pattern: regexp.MustCompile(`signed integer overflow|(negation|division) of .* cannot be represented|` +
			`^attempt to \w+ with overflow`),
		fault: Overflow,
		code:  "overflow",
	},
	{
		pattern: regexp.MustCompile(`shift exponent \d+ is too large|^attempt to shift \w+ with overflow`),
		fault:   Overflow,
		code:    "shift_too_large",
	},
	{
		pattern: regexp.MustCompile(`AddressSanitizer: stack-overflow|java\.lang\.StackOverflowError|` +
			`^RangeError: Maximum call stack|^fatal error: stack overflow`),
		fault: StackOverflow,
		code:  "stack_overflow",
	},
	{pattern: regexp.MustCompile(`^RecursionError`), fault: StackOverflow},
	{pattern: regexp.MustCompile(`^UnboundLocalError|^ReferenceError: Cannot access .* before init`), fault: Unset},
	{
		pattern: regexp.MustCompile(`-buffer-(over|under)flow|out of bounds for type|__n < this->size|__pos <= size|` +
			`^IndexError|IndexOutOfBoundsException|(index|slice bounds) out of range|^index out of bounds`),
		fault: OutOfBounds,
	},
}

// sanitizerReports cuts stderr at the start of each report. The last one is the crash's, if there was a crash.
func sanitizerReports(l *lang.Language, stderr string) (reports []string) {
	for {
		report, found := crashReport(l, stderr)
		if !found {
			return reports
		}
		if survivable := l.Traits().Survivable; survivable == nil || !survivable.MatchString(report) {
			return append(reports, report)
		}
		first, rest, _ := strings.Cut(report, "\n")
		next, _ := crashReport(l, rest)
		reports = append(reports, first+"\n"+strings.TrimSuffix(rest, next))
		stderr = rest
	}
}

// FatalReport is stderr without the sanitizer's reports that the program survived.
func FatalReport(l *lang.Language, stderr string) string {
	reports := sanitizerReports(l, stderr)
	survivable := l.Traits().Survivable
	if survivable == nil {
		return stderr
	}
	return strings.Join(slices.DeleteFunc(reports, survivable.MatchString), "")
}

// Findings reads the reports in stderr that are about a line of the student's.
func Findings(s lang.Source, stderr string) (findings []Finding) {
	l := s.Language
	for _, report := range sanitizerReports(l, stderr) {
		f := nameFinding(l, report, stderr)
		if l.HasUndefinedBehaviour() {
			// The later stacks say where the memory came from.
			report, _, _ = strings.Cut(report, "\n\n")
		}
		places := innermostFirst(l, placesIn(s.ByCell().OwnFiles(), report))
		if places == nil || f.Words.English == "" {
			continue
		}
		f.Place = places[0]
		if f.Fault == StackOverflow {
			f.Place = commonest(places)
		}
		findings = append(findings, f)
	}
	return findings
}

// nameFinding is a report's finding, as yet without its place.
func nameFinding(l *lang.Language, report, stderr string) Finding {
	f := Finding{Report: errorLine(l, report, stderr)}
	f.Words = cmp.Or(lang.LastErrorIn(l.Debug.Errors, f.Report), l.NameError(f.Report))
	for _, sign := range faultSigns {
		if sign.pattern.MatchString(f.Report) {
			f.Fault = sign.fault
			f.Words = cmp.Or(message.New(sign.code), f.Words)
			break
		}
	}
	return f
}

func errorLine(l *lang.Language, report, stderr string) string {
	if pattern := l.Traits().ErrorLine; pattern != nil {
		if all := pattern.FindAllStringSubmatch(stderr, -1); all != nil {
			return all[len(all)-1][1]
		}
	}
	return lang.FirstLine(report)
}

// commonest is the place that comes most often, and of several the first.
func commonest(places []Place) (best Place) {
	counts := map[Place]int{}
	for _, p := range places {
		counts[p]++
	}
	for _, p := range places {
		if counts[p] > counts[best] {
			best = p
		}
	}
	return best
}
