package command

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/report/result"
)

// leftFiles is what is read of a working folder after a run.
type leftFiles struct {
	files []casedata.File
	// answer is the problem's output file, and nil if the run left none.
	answer   *casedata.File
	tooLarge bool
}

// read takes the files that a case wants, or all if the run is to say which those are.
func (l *leftFiles) read(folder program.Folder, r *caseRun) error {
	setup, wanted := r.setup, r.wanted
	var names []string
	switch {
	case !setup.Checks(casedata.Files):
	case wanted == nil:
		names = slices.DeleteFunc(folder.Names(), func(name string) bool {
			return name == setup.InputFile || name == setup.OutputFile
		})
	default:
		for _, f := range wanted.Files {
			names = append(names, f.Name)
		}
	}
	room := r.Limits.Output
	take := func(name string) (*casedata.File, error) {
		data, err := folder.Read(name, room)
		l.tooLarge = l.tooLarge || errors.Is(err, program.ErrTooLarge)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, program.ErrTooLarge) {
			return nil, nil //nolint:nilnil // The check says that it is missing.
		}
		room -= unit.Bytes(len(data))
		return &casedata.File{Name: name, Data: data}, err
	}
	for _, name := range names {
		file, err := take(name)
		if err != nil {
			return err
		}
		if file != nil {
			l.files = append(l.files, *file)
		}
	}
	var err error
	if setup.OutputFile != "" {
		l.answer, err = take(setup.OutputFile)
	}
	return err
}

// apply makes the output file the attempt's answer, and rejects an attempt whose files cannot be checked.
func (l *leftFiles) apply(a *runner.Attempt, r *caseRun) error {
	if a.Verdict == result.Accepted && l.tooLarge {
		a.Verdict = result.OutputLimit
		a.Message = message.New("over_file_output", r.Limits.Output)
	}
	name := r.setup.OutputFile
	if name == "" {
		return nil
	}
	a.Detail.Stdout = a.Output.Head(runner.TailSize)
	if a.Verdict == result.Accepted && l.answer == nil {
		a.Verdict = result.WrongAnswer
		a.Message = message.New("output_file_missing", name)
		if a.Detail.Stdout != "" {
			a.Message = a.Message.And(message.New("printing_ignored"))
		}
	}
	if err := a.Output.Truncate(0); err != nil {
		return err
	}
	_, err := a.Output.Write(cmp.Or(l.answer, &casedata.File{}).Data)
	return err
}
