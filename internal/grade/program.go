package grade

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/intake"
	"gavel/internal/language"
)

// storeProgram reads a student's files as a program, and stores that as plain text under its hash.
func storeProgram(f folder, p *problem, files []intake.ProgramFile, temp string) (intake.Program, error) {
	staging, err := os.MkdirTemp(temp, "")
	if err != nil {
		return intake.Program{}, fault.Machine(err)
	}
	defer os.RemoveAll(staging)
	// One file and one byte more than the limits allow are enough for the loader to refuse them.
	limits := p.Course.Limits
	for _, file := range files[:min(len(files), limits.SourceFiles+1)] {
		err := copyStart(file.Disk, filepath.Join(staging, file.Name), int64(limits.SourceSize)+1)
		if fault.IsMachine(err) {
			return intake.Program{}, err
		}
		if err != nil {
			return intake.Program{Doubt: "its files cannot be put in one folder"}, nil
		}
	}
	source, arranged, doubt := loadProgram(p, staging)
	if doubt != nil {
		return intake.Program{Doubt: strings.ReplaceAll(doubt.Error(), staging, "")}, nil
	}
	program := intake.Program{
		Hash:   string(content.Key(source.Files)),
		Entry:  arranged.Names[arranged.Layout.Entry],
		Rivals: arranged.Rivals,
	}
	return program, fault.Machine(f.storeWork(program.Hash, source.Files))
}

func loadProgram(p *problem, dir string) (language.Source, *language.Unit, error) {
	source, err := p.Loader(nil).Load(os.DirFS(dir), ".")
	if err != nil {
		return source, nil, err
	}
	arranged, err := language.Arrange(source, p.Function)
	return source, arranged, err
}

// copyStart fails if to exists. Only a failure to write is the machine's.
func copyStart(from, to string, most int64) error {
	in, err := os.OpenFile(from, os.O_RDONLY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.LimitReader(in, most))
	return fault.Machine(errors.Join(err, out.Close()))
}
