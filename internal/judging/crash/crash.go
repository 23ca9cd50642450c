// Package crash finds the student's line in what a runtime, a sanitizer, a compiler or a profiler reports.
package crash

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/lang"
)

// A Site is where and why a program crashed.
type Site struct {
	// Place is zero if the report names none of the author's files.
	Place
	// Cause comes from the language's entry, and Report from the program.
	Cause  message.Message
	Report string
}

// Find reads a crash's report from standard error, in which files have their author's names.
func Find(s lang.Source, stderr string) Site {
	l := s.Language
	report, found := crashReport(l, stderr)
	if !found {
		return findInTestReport(s, stderr)
	}
	site := Site{Report: report, Cause: cmp.Or(lang.LastErrorIn(l.Debug.Errors, lang.FirstLine(report)), l.NameError(stderr))}
	if calls := innermostFirst(l, placesIn(s.ByCell().Files, report)); calls != nil {
		site.Place = calls[0]
	}
	return site
}

// testTrace matches a frame in a unit test's report, as pytest and JUnit write it.
var testTrace = regexp.MustCompile(`(?m)^\S.*:\d+: in \S+$|^\s+at .*:\d+\)$`)

// findInTestReport reads a trace that lacks the runtime's heading, since a test framework caught the error.
func findInTestReport(s lang.Source, report string) Site {
	calls := innermostFirst(s.Language, placesIn(s.ByCell().OwnFiles(), report))
	if calls == nil || !testTrace.MatchString(report) {
		return Site{}
	}
	return Site{Place: calls[0], Cause: s.Language.NameError(report), Report: report}
}

// innermostFirst orders the calls of a trace.
func innermostFirst(l *lang.Language, calls []Place) []Place {
	if l.Debug.Outermost {
		slices.Reverse(calls)
	}
	return calls
}

// Signs lists the texts that make stderr look like the report of a crash: the runtime's
// own words, and the mentions of lines of the source. It is empty if stderr does not.
func Signs(s lang.Source, stderr string) []string {
	const most = 20
	var signs []string
	for _, pattern := range []string{s.Language.Crash, s.Language.ThreadCrash} {
		if pattern != "" {
			signs = append(signs, regexp.MustCompile(pattern).FindAllString(stderr, most)...)
		}
	}
	if len(signs) == 0 {
		return nil
	}
	for _, file := range s.ByCell().Files {
		for _, place := range placePattern(file.Name).FindAllString(stderr, most) {
			signs = append(signs, place[strings.LastIndex(place, path.Base(file.Name)):])
		}
	}
	return signs
}

// crashReport is stderr from the line on which the report of a crash starts.
func crashReport(l *lang.Language, stderr string) (report string, found bool) {
	pattern := cmp.Or(l.Debug.Report, l.Crash)
	if pattern == "" {
		return "", false
	}
	starts := regexp.MustCompile(pattern).FindAllStringIndex(stderr, -1)
	if starts == nil {
		return "", false
	}
	start := starts[0][0]
	if l.Debug.Outermost {
		start = starts[len(starts)-1][0]
	}
	lineStart := strings.LastIndex(stderr[:start], "\n") + 1
	return stderr[lineStart:], true
}

// placePattern matches a mention of a line of a file, and captures the line's number.
// Compilers and runtimes write a.c:3, and Python "a.py", line 3. The JVM leaves folders out.
func placePattern(file string) *regexp.Regexp {
	names := regexp.QuoteMeta(file)
	if !lang.IsNotebook(file) {
		names += `|` + regexp.QuoteMeta(path.Base(file))
	}
	return regexp.MustCompile(`(?m)(?:^|[\s("'])(?:` + names + `)(?::|", line )(\d+)`)
}
