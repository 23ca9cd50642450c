package grade

import (
	"maps"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// Assignment is all that decides a class's grades, besides the course. Flags and an assignment file fill it.
type Assignment struct {
	// Name heads the reports. It may be "".
	Name     string
	Problems []Part
	Sources  []intake.Source
	// Servers are the sources that gavel fetches itself.
	Servers []serverSource
	// Branches has the one to grade, for each student or group whose work is not on the repository's default.
	Branches map[string]string
	// TrustsCommitDates lets those count where there is no record of pushes.
	TrustsCommitDates bool
	// GivenFor has, by a source's path, the problems that it was given for, where that is not all of them.
	GivenFor map[string][]string
	// Roster and Times are paths.
	Roster string
	Times  string
	// Column names the gradebook's column.
	Column string
	Reveal result.Reveal
	// WorksheetZone, if set, is that of the times in Moodle's worksheet.
	WorksheetZone *time.Location
	// Replace lists the grades that people set in Moodle, and that gavel's are to replace.
	Replace []classroom.Replacement

	Rules  intake.Rules
	Policy ruling.Policy
	// Voids lists the cases that do not count.
	Voids     ruling.Decisions
	Forbidden []string
	// Required lists those that each program must have.
	Required []string
	// Allowed lists the uses of forbidden names that a person has let pass.
	Allowed ruling.Decisions
	// Confirmed lists the cases whose expected output is right, whatever the class says.
	Confirmed ruling.Decisions
	// Reviewed lists the work that a person has looked at, since it is another's too or only prints the samples.
	Reviewed ruling.Decisions
	// HandedIn says when some work came, and Dropped which students have left the class.
	HandedIn ruling.Decisions
	Dropped  ruling.Decisions

	// Rubric lists what people mark, and Sheets the paths of their marks.
	Rubric    []rubricEntry
	Sheets    []string
	Standings []standingEntry
	// Acceptances lists the losses in the sheets that a person has accepted.
	Acceptances []ruling.Acceptance

	// file is the assignment file, if there is one, and digest names its content.
	file   string
	digest content.Digest
}

// Part is one problem of an assignment. Points is nil for the manifest's own.
type Part struct {
	ID     string
	Points *result.Points
}

// Paths lists the files and folders that no submission may read.
func (a *Assignment) Paths() []string {
	paths := slices.Concat([]string{a.Roster, a.Times}, a.Sheets, a.Policy.Late.Earlier)
	for _, source := range a.Sources {
		paths = append(paths, source.Path)
	}
	return paths
}

// checkProblems finds a source or a line that names a problem which is not among those being graded.
func (a *Assignment) checkProblems(graded []string) error {
	isUnknown := func(id string) bool { return id != "" && !slices.Contains(graded, id) }
	sources := slices.Clone(a.Sources)
	for _, server := range a.Servers {
		sources = append(sources, server.asDownload())
	}
	for _, source := range sources {
		if isUnknown(source.Problem) {
			return fault.In(source.Path).Errorf("it is for %q, which is not being graded; %s",
				source.Problem, text.Suggest(source.Problem, graded))
		}
	}
	lines := slices.Concat(a.Policy.Overrides, a.Voids, a.Allowed, a.Confirmed, a.Reviewed, a.HandedIn)
	for _, rule := range a.Rules.Files {
		lines = append(lines, ruling.Decision{Problem: rule.Problem, At: rule.At})
	}
	for _, item := range a.Rubric {
		lines = append(lines, ruling.Decision{Problem: item.Problem, At: item.at})
	}
	for _, line := range lines {
		if isUnknown(line.Problem) {
			return line.At.Errorf("%q is not being graded; %s", line.Problem, text.Suggest(line.Problem, graded))
		}
	}
	return nil
}

// checkStudents finds, before anything is judged, a line that names an unknown student.
func (a *Assignment) checkStudents(students intake.Students) error {
	lines := slices.Concat(a.Policy.Overrides, a.Allowed, a.Reviewed, a.HandedIn)
	extensions := a.Policy.Late.Extensions
	for _, id := range slices.Sorted(maps.Keys(extensions)) {
		lines = append(lines, ruling.Decision{Student: id, At: extensions[id].At})
	}
	for _, standing := range a.Standings {
		lines = append(lines, ruling.Decision{Student: standing.Student, At: standing.at})
	}
	for _, line := range lines {
		if _, hasLeft := a.Dropped.For(line.Student, ""); students[line.Student] == nil && !hasLeft {
			suggestion := text.Suggest(line.Student, students.IDs())
			return line.At.Errorf("there is no student %q; %s", line.Student, suggestion)
		}
	}
	return nil
}
