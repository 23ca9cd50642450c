package transfer

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"gavel/internal/course/latex"
)

// ConvertStatement takes a statement in LaTeX, whose files lie in dir. Notes call it name.
func (d *Draft) ConvertStatement(name, dir, source string) {
	converted := latex.Convert(source, latex.Surroundings{
		Input:     func(file string) (string, bool) { return d.includedText(dir, file) },
		Picture:   func(file string) (string, bool) { return d.addPicture(dir, file) },
		Constant:  d.constant,
		TimeLimit: strings.TrimSuffix(d.Manifest.TimeLimit, "s"),
	})
	d.Manifest.Title = cmp.Or(d.Manifest.Title, converted.Title)
	d.SetStatement(converted.Markdown)
	for _, warning := range converted.Warnings {
		d.Note("converting %s from LaTeX: %s", name, warning)
	}
}

func (d *Draft) constant(name string) (value string, found bool) {
	written := "{{" + name + "}}"
	value = d.Constants.Replace(written)
	return value, value != written
}

// findWithExtension looks for a file in dir, and then at the package's top. It returns "" if there is none.
func (d *Draft) findWithExtension(dir, name string, extensions []string, fits func(string) bool) string {
	for _, folder := range []string{dir, "."} {
		for _, extension := range extensions {
			file := path.Join(folder, name+extension)
			if fits(file) && d.Exists(file) && !d.IsDir(file) {
				return file
			}
		}
	}
	return ""
}

func (d *Draft) includedText(dir, name string) (source string, found bool) {
	file := d.findWithExtension(dir, name, []string{".tex", ""}, fs.ValidPath)
	if file == "" {
		return "", false
	}
	source, err := d.ReadText(file)
	return source, err == nil
}
