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
func (s Source) FindCrash(stderr string) (site Site) {
	l := s.Language
	pattern := cmp.Or(l.Debug.Report, l.Crash)
	starts := regexp.MustCompile(pattern).FindAllStringIndex(stderr, -1)
	if pattern == "" || starts == nil {
		return site
	}
	start := starts[0][0]
	if l.Debug.Outermost {
		start = starts[len(starts)-1][0]
	}
	site.Report = stderr[strings.LastIndex(stderr[:start], "\n")+1:]
	site.Cause = cmp.Or(nameError(l.Debug.Errors, firstLine(site.Report)), l.NameError(stderr))
	best := -1
	for _, file := range s.Files {
		// Compilers and runtimes write a.c:3, and Python "a.py", line 3. The JVM leaves folders out.
		place := regexp.MustCompile(`(?m)(?:^|[\s("'])(?:` + regexp.QuoteMeta(file.Name) + `|` + regexp.QuoteMeta(path.Base(file.Name)) + `)(?::|", line )(\d+)`)
		lines := strings.Split(file.Text, "\n")
		for _, at := range place.FindAllStringSubmatchIndex(site.Report, -1) {
			line, _ := strconv.Atoi(site.Report[at[2]:at[3]])
			// A driver's lines may follow the author's in the same file.
			if line >= 1 && line <= len(lines) && (best < 0 || at[0] > best == l.Debug.Outermost) {
				best, site.File, site.Line, site.Code = at[0], file.Name, line, strings.TrimSpace(lines[line-1])
			}
		}
	}
	return site
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
