package crash

import (
	"regexp"
	"strings"

	"gavel/internal/lang"
)

// A Warning is a compiler's doubt about a line of the student's.
type Warning struct {
	Place
	Text string
	// Variable, if set, may be used before it has a value. Certain says that the compiler is sure of that.
	Variable string
	Certain  bool
	// Declared is that variable's line, if the compiler names it.
	Declared Place
}

var (
	warningAsError = regexp.MustCompile(`(?m)^(.*:\d+):\d+: error: (.*) \[-W.*\]$`)
	unsetWords     = regexp.MustCompile(`^(?:variable )?[‘'](\w+)[’'] (is|may be) (?:used )?uninitiali[sz]ed`)
	declaredNote   = regexp.MustCompile(`(?m)^(.*:\d+):\d+: note: [‘'](\w+)[’'] (?:was )?declared here`)
	formatWords    = regexp.MustCompile(`^format .*(expects argument of|specifies) type`)
)

// ReadWarnings picks what a compiler says of unset variables, and of conversions that do not suit their arguments.
func ReadWarnings(s lang.Source, output string) (warnings []Warning) {
	for _, at := range warningAsError.FindAllStringSubmatchIndex(output, -1) {
		w := Warning{Place: firstPlaceIn(s, output[at[2]:at[3]]), Text: output[at[4]:at[5]]}
		if unset := unsetWords.FindStringSubmatch(w.Text); unset != nil {
			w.Variable = unset[1]
			w.Certain = unset[2] == "is" && !strings.Contains(w.Text, "whenever")
			if note := declaredNote.FindStringSubmatch(output[at[1]:]); note != nil && note[2] == w.Variable {
				w.Declared = firstPlaceIn(s, note[1])
			}
		}
		if w.File != "" && (w.Variable != "" || formatWords.MatchString(w.Text)) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}
