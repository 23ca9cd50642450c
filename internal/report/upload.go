package report

import (
	"cmp"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// An uploadGuide has one system's steps, in which OUT stands for the reports' folder.
type uploadGuide struct {
	name string
	// export is the roster that gavel can fill in.
	export   string
	grades   []string
	feedback string
}

const (
	exportAgain = "If this assignment's grades have changed there since the export, export it again and grade again."
	attachPages = "Attach each student's page from OUT/feedback/ by hand."
)

var uploadGuides = map[string]uploadGuide{
	"canvas": {
		name:     "Canvas",
		export:   "the export of the gradebook",
		grades:   []string{exportAgain, "In Grades, choose Import, give OUT/canvas.csv, and save the changes."},
		feedback: "On the assignment's page, choose Re-Upload Submissions, and give OUT/feedback.zip.",
	},
	"moodle": {
		name:   "Moodle",
		export: "the assignment's grading worksheet",
		grades: []string{
			"If anyone has graded in Moodle since you downloaded the worksheet, download it again and grade again. " +
				"gavel keeps only the grades that it sees there.",
			`In View all submissions, with Moodle in the worksheet's language, choose "Upload grading worksheet". ` +
				"Give OUT/moodle.csv, leave the other fields as they are, and confirm.",
		},
		feedback: `In View all submissions, choose "Upload multiple feedback files in a zip". ` +
			"Give OUT/feedback.zip, and confirm.",
	},
	"blackboard": {
		name:   "Blackboard",
		export: "the download of the Grade Center",
		grades: []string{
			exportAgain,
			"In the Full Grade Center, choose Work Offline and Upload; in Ultra, choose Upload Gradebook. " +
				"Give OUT/blackboard.csv, and confirm its one column.",
		},
		feedback: attachPages,
	},
	"brightspace": {
		name:   "Brightspace",
		export: "the export of the grades",
		grades: []string{
			exportAgain,
			"In Grades, choose Enter Grades and Import. Give OUT/brightspace.csv, create no new item, and confirm.",
		},
		feedback: attachPages,
	},
}

// uploadSteps tells how to get the grades and the feedback into the LMS.
func (t *Terminal) uploadSteps(g *result.Grading) {
	lms := cmp.Or(strings.TrimSuffix(g.Gradebook, ".csv"), g.LMS)
	guide, isKnown := uploadGuides[lms]
	if !isKnown {
		return
	}
	t.prose(bold, "To upload to %s", guide.name)
	for i, step := range guide.steps(g.Gradebook != "", g.LMS == lms) {
		t.prose(plain, "%d. %s", i+1, strings.ReplaceAll(step, "OUT", text.SafeLine(g.Out)))
	}
}

// steps attach the feedback by hand unless the work came through this system, whose names the bulk upload needs.
func (g uploadGuide) steps(hasGradebook, hasDownload bool) (steps []string) {
	if hasGradebook {
		steps = append(steps, g.grades...)
	} else {
		steps = append(steps, "For a file of grades to upload, grade again with "+g.export+" as the roster.")
	}
	if hasDownload {
		return append(steps, g.feedback)
	}
	return append(steps, attachPages)
}
