package grade

import (
	"context"
	"errors"
	"slices"

	"gavel/internal/classroom"
	"gavel/internal/intake"
)

// takeIn finds out who handed in what, and when.
func takeIn(ctx context.Context, s setup) (*intake.Outcome, error) {
	temp, err := s.engine.TempDir()
	if err != nil {
		return nil, err
	}
	earlier, err := s.folder.earlierStudents()
	if err != nil {
		return nil, err
	}
	setting, err := intakeSetting(s, temp)
	if err != nil {
		return nil, err
	}
	var downloads []intake.Download
	for _, source := range s.assignment.Sources {
		files, clutter, err := classroom.Unpack(ctx, source.Path, temp, s.course.Limits)
		if err != nil {
			return nil, err
		}
		downloads = append(downloads, intake.Download{Source: source, Files: files, Clutter: clutter})
	}
	handedIn, err := intake.Sort(setting, downloads, earlier)
	if err != nil {
		return nil, err
	}
	if len(handedIn.Students) == 0 {
		return nil, errors.New("name the folder or archive to grade")
	}
	if err := addRosterAndTimes(handedIn.Students, s.roster, s.assignment); err != nil {
		return nil, err
	}
	return handedIn, s.assignment.checkStudents(handedIn.Students)
}

func intakeSetting(s setup, temp string) (intake.Setting, error) {
	all, err := s.course.ProblemIDs()
	if err != nil {
		return intake.Setting{}, err
	}
	graded := idsOf(s.problems)
	setting := intake.Setting{
		OtherProblems: slices.DeleteFunc(all, func(id string) bool { return slices.Contains(graded, id) }),
		Languages:     s.course.Languages,
		Roster:        s.roster.list,
		Rules:         s.assignment.Rules,
		ReadProgram: func(id string, files []intake.ProgramFile) (intake.Program, error) {
			return storeProgram(s.folder, findProblem(s.problems, id), files, temp)
		},
	}
	for _, p := range s.problems {
		setting.Problems = append(setting.Problems, intake.Problem{ID: p.ID, Files: p.Files})
	}
	return setting, nil
}
