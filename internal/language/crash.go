package language

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ForDebugging is the language with the flags that make a crash report its place, or nil if it needs none.
func (l *Language) ForDebugging() *Language {
	if len(l.Debug.Flags) == 0 {
		return nil
	}
	debug := l.clone()
	debug.Flags = slices.Concat(l.Flags, l.Debug.Flags)
	if debug.Env == nil {
		debug.Env = map[string]string{}
	}
	maps.Copy(debug.Env, l.Debug.Env)
	return debug
}

// A Site is where and why a program crashed.
type Site struct {
	// File is "" if the report names none of the author's files.
	File string
	Line int
	// Code is that line of the source.
	Code string
	// Cause comes from the language's entry, and Report from the program.
	Cause, Report string
}

// FindCrash reads a crash's report from standard error, in which files have their author's names.
func (s Source) FindCrash(stderr string) Site {
	l := s.Language
	report, found := l.crashReport(stderr)
	if !found {
		return Site{}
	}
	site := Site{
		Report: report,
		Cause:  cmp.Or(nameError(l.Debug.Errors, firstLine(report)), l.NameError(stderr)),
	}
	best := -1 // Where the report names the innermost call so far.
	for _, file := range s.Files {
		lines := strings.Split(file.Text, "\n")
		for _, at := range placePattern(file.Name).FindAllStringSubmatchIndex(report, -1) {
			line, _ := strconv.Atoi(report[at[2]:at[3]])
			if line < 1 || line > len(lines) {
				continue // A driver's lines may follow the author's in the same file.
			}
			if best < 0 || l.Debug.isDeeper(at[0], best) {
				best = at[0]
				site.File = file.Name
				site.Line = line
				site.Code = strings.TrimSpace(lines[line-1])
			}
		}
	}
	return site
}

// DeadThread is stderr from the first report of a thread that died, or "" if there is none.
func (l *Language) DeadThread(stderr string) string {
	if l.ThreadCrash == "" || stderr == "" {
		return ""
	}
	at := regexp.MustCompile(l.ThreadCrash).FindStringIndex(stderr)
	if at == nil {
		return ""
	}
	return stderr[at[0]:]
}

// CrashSigns lists the texts that make stderr look like the report of a crash: the runtime's
// own words, and the mentions of lines of the source. It is empty if stderr does not.
func (s Source) CrashSigns(stderr string) []string {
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
	for _, file := range s.Files {
		for _, place := range placePattern(file.Name).FindAllString(stderr, most) {
			signs = append(signs, place[strings.LastIndex(place, path.Base(file.Name)):])
		}
	}
	return signs
}

// crashReport is stderr from the line on which the report of a crash starts.
func (l *Language) crashReport(stderr string) (report string, found bool) {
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
	names := regexp.QuoteMeta(file) + `|` + regexp.QuoteMeta(path.Base(file))
	return regexp.MustCompile(`(?m)(?:^|[\s("'])(?:` + names + `)(?::|", line )(\d+)`)
}

// isDeeper reports whether the call at one offset of a trace is further in than the call at another.
func (d Debug) isDeeper(offset, other int) bool {
	if d.Outermost {
		return offset > other
	}
	return offset <= other
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
