package exchange

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/course"
	"gavel/internal/course/latex"
)

// chooseStatement prefers English, and then Markdown. It returns "" if no file is a statement.
func chooseStatement(files []string) string {
	patterns := []string{
		"problem.en.md", "problem.md", "problem.en.tex", "problem.tex", "problem.*.md", "problem.*.tex",
	}
	for _, pattern := range patterns {
		for _, file := range files {
			if matched, _ := path.Match(pattern, path.Base(file)); matched {
				return file
			}
		}
	}
	return ""
}

func (d *draft) readICPCStatement(*icpcProblem) error {
	files := slices.Concat(d.walk("problem_statement"), d.walk("statement"))
	chosen := chooseStatement(files)
	if chosen == "" {
		d.note("the package has no statement in Markdown or LaTeX")
		return nil
	}
	source, err := d.readText(chosen)
	if err != nil {
		return err
	}
	dir := path.Dir(chosen)
	if path.Ext(chosen) == ".tex" {
		d.convertStatement(chosen, dir, source)
		return nil
	}
	for _, file := range d.walk(dir) {
		if isPicture(file) {
			d.files[d.place(course.ProblemsDir, strings.TrimPrefix(file, dir+"/"))] = d.source(file)
		}
	}
	d.setStatement(source)
	return nil
}

// convertStatement takes a statement in LaTeX, whose files lie in dir. Notes call it name.
func (d *draft) convertStatement(name, dir, source string) {
	converted := latex.Convert(source, latex.Surroundings{
		Input:     func(file string) (string, bool) { return d.includedText(dir, file) },
		Picture:   func(file string) (string, bool) { return d.addPicture(dir, file) },
		Constant:  d.constant,
		TimeLimit: strings.TrimSuffix(d.manifest.TimeLimit, "s"),
	})
	d.manifest.Title = cmp.Or(d.manifest.Title, converted.Title)
	d.setStatement(converted.Markdown)
	for _, warning := range converted.Warnings {
		d.note("converting %s from LaTeX: %s", name, warning)
	}
}

func (d *draft) constant(name string) (value string, found bool) {
	written := "{{" + name + "}}"
	value = d.constants.Replace(written)
	return value, value != written
}

// findWithExtension looks for a file in dir, and then at the package's top. It returns "" if there is none.
func (d *draft) findWithExtension(dir, name string, extensions []string, fits func(string) bool) string {
	for _, folder := range []string{dir, "."} {
		for _, extension := range extensions {
			file := path.Join(folder, name+extension)
			if fits(file) && d.exists(file) && !d.isDir(file) {
				return file
			}
		}
	}
	return ""
}

func (d *draft) includedText(dir, name string) (source string, found bool) {
	file := d.findWithExtension(dir, name, []string{".tex", ""}, fs.ValidPath)
	if file == "" {
		return "", false
	}
	source, err := d.readText(file)
	return source, err == nil
}

func (d *draft) readPolygonStatement(p *polygonProblem) {
	language := ""
	for _, name := range p.Names {
		if language == "" || name.Language == "english" {
			language = name.Language
			d.manifest.Title = name.Value
		}
	}
	dir := path.Join("statement-sections", language)
	var tex strings.Builder
	for _, section := range []string{"legend", "input", "output", "interaction", "scoring", "notes"} {
		body, err := d.readText(path.Join(dir, section+".tex"))
		if err != nil || strings.TrimSpace(body) == "" {
			continue
		}
		if section != "legend" {
			fmt.Fprintf(&tex, "\\section*{%s%s}\n", strings.ToUpper(section[:1]), section[1:])
		}
		tex.WriteString(body + "\n\n")
	}
	if tex.Len() > 0 {
		d.convertStatement(dir, dir, tex.String())
		return
	}
	whole := path.Join("statements", language, "problem.tex")
	source, err := d.readText(whole)
	if err != nil {
		d.note("the package has no statement in LaTeX, so the problem has none")
		return
	}
	d.convertStatement(whole, path.Dir(whole), source)
}
