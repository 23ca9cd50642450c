package grade

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/language"
	"gavel/internal/text"
)

// keep reads a student's files for a problem, and stores them as plain text under their hash.
func (g *grading) keep(id string, p *part, w *work, headers []classroom.Upload, canvas bool) error {
	first := w.uploads[0]
	w.Upload, w.Late, w.OnTime = first.Path, first.Late, canvas && !first.Late
	if first.Time != "" {
		at, err := classroom.ParseTime(first.Time, cmp.Or(g.zone, time.UTC))
		if err != nil {
			return fault.In(first.Path).Errorf("%w", err)
		}
		w.Submitted = &at
	}
	staging, err := os.MkdirTemp(g.temp, "")
	if err != nil {
		return fault.Machine(err)
	}
	defer os.RemoveAll(staging)
	uploads := slices.Concat(w.uploads, headers)
	names := plainNames(uploads, canvas)
	for i, u := range uploads[:min(len(uploads), g.course.Limits.SourceFiles+1)] {
		if err := copyStart(u.Disk, filepath.Join(staging, names[i]), int64(g.course.Limits.SourceSize)+1); fault.IsMachine(err) {
			return err
		} else if err != nil {
			w.Doubt = "its files cannot be put in one folder"
		}
	}
	source, err := p.problem.Loader(nil).Load(os.DirFS(staging), ".")
	var arranged *language.Unit
	if err == nil {
		arranged, err = language.Arrange(source, p.problem.Function)
	}
	if err != nil {
		w.Doubt = strings.ReplaceAll(err.Error(), staging, "")
	}
	switch pick := settleLine("file", first.Path, "problem", p.problem.ID); {
	case w.Doubt != "" && len(w.uploads) > 1:
		g.attend(id, first.Path, w.Doubt, "files", pick)
	case w.Doubt != "":
		g.attend(id, first.Path, w.Doubt, "overrides", settleLine("student", id, "problem", p.problem.ID, "score", "0", "reason", reasonWord))
	case len(arranged.Rivals) > 0:
		entry := arranged.Names[arranged.Layout.Entry]
		g.attend(id, first.Path, fmt.Sprintf("%s was taken for the program, and not %s", entry, text.List(arranged.Rivals)),
			"files", settleLine("file", uploads[max(0, slices.Index(names, entry))].Path, "problem", p.problem.ID))
	}
	if w.Doubt != "" {
		return nil
	}
	w.Hash = string(content.Key(source.Files))
	return fault.Machine(g.store(w.Hash, source.Files))
}

// plainNames drops the folders that all the files share, and Canvas's numbers.
func plainNames(uploads []classroom.Upload, canvas bool) []string {
	shared := path.Dir(uploads[0].Name) + "/"
	for _, u := range uploads {
		for shared != "./" && !strings.HasPrefix(u.Name, shared) {
			shared = path.Dir(path.Dir(shared)) + "/"
		}
	}
	names := make([]string, len(uploads))
	for i, u := range uploads {
		if names[i] = strings.TrimPrefix(u.Name, shared); canvas && !strings.Contains(u.Name, "/") {
			names[i] = resent.ReplaceAllString(names[i], "$1")
		}
	}
	return names
}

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
