package report

import (
	_ "embed"
	"html/template"
	"io"
	"path"
	"strings"

	"gavel/internal/course"
	"gavel/internal/statement"
	"gavel/internal/text"
)

//go:embed page.html
var pageTemplate string

// Page writes a problem as one self-contained page.
func Page(w io.Writer, p *course.Problem) error {
	described, err := Describe(p)
	if err != nil {
		return err
	}
	body, err := statement.HTML(described.Statement, p.Course.FS, p.Dir(), p.Course.Show(path.Join(p.Dir(), course.StatementFile)))
	if err != nil {
		return err
	}
	page, err := template.New("").Funcs(template.FuncMap{"points": points, "list": text.List[string]}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Problem
		Body         template.HTML
		SourceIsLink bool
	}{described, template.HTML(body), strings.HasPrefix(p.Source, "http://") || strings.HasPrefix(p.Source, "https://")})
}
