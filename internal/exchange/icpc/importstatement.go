package icpc

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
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

func (d reader) readStatement(*problem) error {
	files := slices.Concat(d.Walk("problem_statement"), d.Walk("statement"))
	chosen := chooseStatement(files)
	if chosen == "" {
		d.Note("the package has no statement in Markdown or LaTeX")
		return nil
	}
	source, err := d.ReadText(chosen)
	if err != nil {
		return err
	}
	dir := path.Dir(chosen)
	if path.Ext(chosen) == ".tex" {
		d.ConvertStatement(chosen, dir, source)
		return nil
	}
	for _, file := range d.Walk(dir) {
		if transfer.IsPicture(file) {
			d.Files[d.CoursePath(course.ProblemsDir, strings.TrimPrefix(file, dir+"/"))] = d.Source(file)
		}
	}
	d.SetStatement(source)
	return nil
}
