package grade

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/lang"
)

// handedIn is who handed in what, and when.
type handedIn struct {
	*intake.Outcome
	warnings []string
}

func takeIn(ctx context.Context, s setup) (handedIn, error) {
	earlier, err := s.folder.readMemory()
	if err != nil {
		return handedIn{}, err
	}
	s.keepNumbers(earlier.Students)
	setting, err := intakeSetting(s)
	if err != nil {
		return handedIn{}, err
	}
	downloads, err := unpack(ctx, s)
	if err != nil {
		return handedIn{}, err
	}
	outcome, err := intake.Sort(setting, downloads, earlier)
	if err != nil {
		return handedIn{}, err
	}
	if len(downloads) == 0 && len(outcome.Files) == 0 {
		return handedIn{}, errors.New("name the folder or archive to grade")
	}
	if err := s.folder.checkCopies(outcome.Memory, downloads); err != nil {
		return handedIn{}, err
	}
	unmatched, err := addTimes(s, setting, outcome)
	if err != nil {
		return handedIn{}, err
	}
	addExcerpts(outcome, s.course.Encoding)
	in := handedIn{Outcome: outcome, warnings: slices.Concat(s.roster.warnings, outcome.Warnings)}
	for _, f := range s.fetched {
		in.warnings = append(in.warnings, f.warnings...)
	}
	if unmatched != nil {
		in.warnings = append(in.warnings, "These rows of times are not used: "+text.List(unmatched))
	}
	if err := s.assignment.checkStudents(outcome.Students); err != nil {
		return handedIn{}, err
	}
	err = s.assignment.checkSomeTime(outcome.Students, unmatched)
	if err != nil && s.options.DryRun {
		// A dry run is how to find out whose work that is.
		in.warnings = append(in.warnings, "Grading would stop: "+err.Error())
		return in, nil
	}
	return in, err
}

func intakeSetting(s setup) (intake.Setting, error) {
	all, err := s.course.ProblemIDs()
	if err != nil {
		return intake.Setting{}, err
	}
	graded := idsOf(s.problems)
	setting := intake.Setting{
		OtherProblems: slices.DeleteFunc(all, func(id string) bool { return slices.Contains(graded, id) }),
		Languages:     s.course.Languages,
		Encoding:      s.course.Encoding,
		Roster:        s.roster.list,
		Rules:         s.assignment.Rules,
		Keep: func(hash string, files []lang.File) error {
			if s.options.DryRun {
				return nil
			}
			return fault.Machine(s.folder.storeWork(hash, files))
		},
	}
	for _, p := range s.problems {
		setting.Problems = append(setting.Problems, intakeProblem(p.Problem))
	}
	return setting, nil
}

func unpack(ctx context.Context, s setup) (downloads []*intake.Download, err error) {
	temp, err := s.engine.TempDir()
	if err != nil {
		return nil, err
	}
	options := classroom.UnpackOptions{
		Temp:     temp,
		Limits:   s.course.Limits,
		Encoding: s.course.Encoding,
		IsStaffs: staffsOwn(s.assignment),
	}
	for _, f := range s.fetched {
		files, err := classroom.UnpackFetched(ctx, f.snapshot, f.store.Path, options)
		if err != nil {
			return nil, err
		}
		downloads = append(downloads, intake.NewFetched(f.asDownload(), f.snapshot, files))
	}
	for _, source := range s.assignment.Sources {
		files, err := classroom.Unpack(ctx, source.Path, options)
		if err != nil {
			return nil, err
		}
		source.Path = filepath.Clean(source.Path)
		download := intake.NewDownload(source, files)
		download.Graded = s.assignment.GivenFor[source.Path]
		downloads = append(downloads, download)
	}
	return downloads, nil
}

// staffsOwn recognises the assignment's own files, and any of gavel's output folders.
func staffsOwn(a *Assignment) func(path string, entry fs.DirEntry) bool {
	own := map[string]bool{}
	for _, path := range append([]string{a.file, a.Roster, a.Times}, a.Sheets...) {
		if full, err := filepath.Abs(path); path != "" && err == nil {
			own[full] = true
		}
	}
	here, _ := os.Getwd()
	return func(path string, entry fs.DirEntry) bool {
		if entry.IsDir() {
			_, err := os.Stat(filepath.Join(path, stateDir, workDir))
			return err == nil
		}
		return own[path] || own[filepath.Join(here, path)]
	}
}

// only is the part of a class that concerns some students. keep is asked of "" for what concerns none.
func (in handedIn) only(keep func(student string) bool) handedIn {
	part := new(*in.Outcome)
	part.Students, part.Attention, part.Files = intake.Students{}, nil, nil
	for id, student := range in.Students {
		if keep(id) {
			part.Students[id] = student
		}
	}
	for _, item := range in.Attention {
		if keep(item.Student) {
			part.Attention = append(part.Attention, item)
		}
	}
	for _, file := range in.Files {
		if keep(file.Student) {
			part.Files = append(part.Files, file)
		}
	}
	if !keep("") {
		return handedIn{Outcome: part}
	}
	return handedIn{Outcome: part, warnings: in.warnings}
}
