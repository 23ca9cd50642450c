package grade

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing/fstest"

	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/course"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/lang"
)

// ReadSubmission reads one file, folder or archive as a grading would read a student's upload. Where that would ask a
// person, it takes the files as one program. chosen, if not nil, is their language.
func ReadSubmission(ctx context.Context, p *course.Problem, name string, chosen *lang.Language) (lang.Source, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return lang.Source{}, err
	}
	loader := p.Loader(chosen)
	info, err := os.Stat(full)
	if err != nil || !info.IsDir() && !classroom.IsArchive(name) {
		return loader.Load(os.DirFS(filepath.Dir(full)), filepath.Base(full))
	}
	temp, err := os.MkdirTemp("", "gavel-unpack-")
	if err != nil {
		return lang.Source{}, fault.Machine(err)
	}
	defer os.RemoveAll(temp)
	options := classroom.UnpackOptions{Temp: temp, Limits: p.Course.Limits, Encoding: p.Course.Encoding}
	files, err := classroom.UnpackOwn(ctx, full, options)
	if err == nil && chosen == nil {
		if source, err := sortedProgram(p, files); err != nil || source.Language != nil {
			return source, err
		}
	}
	switch {
	case info.IsDir():
		return loader.Load(os.DirFS(filepath.Dir(full)), filepath.Base(full))
	case err != nil:
		return lang.Source{}, err
	case len(files) == 1 && files[0].Trouble != "":
		return lang.Source{}, &lang.Unusable{Reason: message.Plain(files[0].Trouble)}
	}
	folder, root, err := asFolder(files)
	if err != nil {
		return lang.Source{}, err
	}
	return loader.Load(folder, root)
}

// sortedProgram is the zero source if a grading would find no program in one student's files.
func sortedProgram(p *course.Problem, files []classroom.File) (lang.Source, error) {
	ids, err := p.Course.ProblemIDs()
	if err != nil {
		return lang.Source{}, err
	}
	parts := map[string][]lang.File{}
	setting := intake.Setting{
		Problems:      []intake.Problem{intakeProblem(p)},
		OtherProblems: slices.DeleteFunc(ids, func(id string) bool { return id == p.ID }),
		Languages:     p.Course.Languages,
		Encoding:      p.Course.Encoding,
		Keep: func(hash string, files []lang.File) error {
			parts[hash] = files
			return nil
		},
	}
	const student = "student"
	download := intake.NewDownload(intake.Source{Path: ".", Student: student}, files)
	outcome, err := intake.Sort(setting, []*intake.Download{download}, intake.Memory{})
	if err != nil {
		return lang.Source{}, err
	}
	work := outcome.Students.Work(student, p.ID)
	if work == nil {
		return lang.Source{}, nil
	}
	program := work.Files(parts)
	language := slices.Concat(p.Languages, p.Course.Languages).LanguageOf(program)
	return lang.Source{Language: language, Files: program, LeftOut: work.LeftOut}, nil
}

func intakeProblem(p *course.Problem) intake.Problem {
	return intake.Problem{ID: p.ID, Files: p.Files, Loader: p.Loader(nil), Function: p.Traits.Signature}
}

// asFolder holds an archive's files. root is the innermost folder that wraps them all.
func asFolder(files []classroom.File) (folder fstest.MapFS, root string, err error) {
	folder = fstest.MapFS{}
	for _, file := range files {
		if file.Data == nil {
			continue
		}
		folder[file.Path] = &fstest.MapFile{}
		if folder[file.Path].Data, err = file.Data.ReadAll(); err != nil {
			return nil, "", err
		}
	}
	for root = "."; ; {
		entries, err := fs.ReadDir(folder, root)
		if err != nil || len(entries) != 1 || !entries[0].IsDir() {
			return folder, root, err
		}
		root = path.Join(root, entries[0].Name())
	}
}
