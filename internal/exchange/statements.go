package exchange

import (
	"cmp"
	"fmt"
	"gavel/internal/course"
	"path"
	"slices"
	"strings"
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
	for _, file := range files {
		if isPicture(file) {
			d.files[d.place(course.ProblemsDir, strings.SplitN(file, "/", 2)[1])] = d.source(file)
		} else if file != chosen {
			d.note("%s was left out; a problem has one statement, in Markdown", file)
		}
	}
	if chosen == "" {
		return nil
	}
	statement, err := d.readText(chosen)
	if err != nil {
		return err
	}
	if path.Ext(chosen) == ".tex" {
		title, converted := fromTeX(statement)
		d.manifest.Title = cmp.Or(d.manifest.Title, title)
		statement = converted
		d.note("%s was roughly converted from LaTeX; read statement.md over", chosen)
	}
	d.setStatement(statement)
	return nil
}

func isPicture(file string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg", ".gif"}, strings.ToLower(path.Ext(file)))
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
	if tex.Len() == 0 {
		d.note("the package has no statement-sections, so the problem has no statement")
		return
	}
	for _, file := range d.list(dir) {
		if isPicture(file) {
			d.files[d.place(course.ProblemsDir, path.Base(file))] = d.source(file)
		}
	}
	_, statement := fromTeX(tex.String())
	d.setStatement(statement)
	d.note("%s was roughly converted from LaTeX; read statement.md over", dir)
}
