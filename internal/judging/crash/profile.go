package crash

import (
	"regexp"

	"gavel/internal/lang"
)

// A Sample is where a profiled program was at one moment.
type Sample struct {
	// Place is zero if it was in none of the student's lines.
	Place
	// Slow is nil unless it was in one of the language's slow ways to read or print.
	Slow *lang.SlowIO
}

var sampleLine = regexp.MustCompile(`(?m)^gavel-sample\t(.*)\t(.*)$`)

// ReadProfile reads the samples that a Profiled source has printed to stderr.
func ReadProfile(s lang.Source, stderr string) (samples []Sample) {
	known := map[string]Sample{}
	for _, m := range sampleLine.FindAllStringSubmatch(stderr, -1) {
		sample, isKnown := known[m[0]]
		if !isKnown {
			sample.Place = firstPlaceIn(s, m[2])
			// Any other place is a driver's or the staff's. V8 gives none for a call.
			if sample.File != "" || m[2] == "" {
				sample.Slow = s.Language.SlowWay(m[1], sample.Code)
			}
			known[m[0]] = sample
		}
		samples = append(samples, sample)
	}
	return samples
}
