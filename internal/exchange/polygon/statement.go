package polygon

import (
	"fmt"
	"path"
	"strings"
)

func (d reader) readStatement(p *problem) {
	language := ""
	for _, name := range p.Names {
		if language == "" || name.Language == "english" {
			language = name.Language
			d.Manifest.Title = name.Value
		}
	}
	dir := path.Join("statement-sections", language)
	var tex strings.Builder
	for _, section := range []string{"legend", "input", "output", "interaction", "scoring", "notes"} {
		body, err := d.ReadText(path.Join(dir, section+".tex"))
		if err != nil || strings.TrimSpace(body) == "" {
			continue
		}
		if section != "legend" {
			fmt.Fprintf(&tex, "\\section*{%s%s}\n", strings.ToUpper(section[:1]), section[1:])
		}
		tex.WriteString(body + "\n\n")
	}
	if tex.Len() > 0 {
		d.ConvertStatement(dir, dir, tex.String())
		return
	}
	whole := path.Join("statements", language, "problem.tex")
	source, err := d.ReadText(whole)
	if err != nil {
		d.Note("the package has no statement in LaTeX, so the problem has none")
		return
	}
	d.ConvertStatement(whole, path.Dir(whole), source)
}
