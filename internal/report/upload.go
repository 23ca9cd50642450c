package report

import "gavel/internal/result"

// uploadSteps tells how to get the grades into the LMS.
func (t *Terminal) uploadSteps(g *result.Grading) {
	if g.Gradebook != "" {
		t.prose(plain, "Upload %s/%s to the LMS", g.Out, g.Gradebook)
	}
}
