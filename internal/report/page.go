package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

//go:embed page.html
var pageTemplate string

type problemPage struct {
	result.Problem
	Body         template.HTML
	SourceIsLink bool
	LimitRows    []limitRow
}

// Page writes a problem as one self-contained page. statementHTML goes into it unescaped, so it must be safe.
func Page(w io.Writer, p result.Problem, statementHTML string, language locale.ID) error {
	words := language.Catalogue()
	functions := template.FuncMap(pageFunctions(words))
	functions["list"] = text.List[string]
	page, err := template.New("").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, problemPage{
		Problem:      p,
		Body:         template.HTML(statementHTML),
		SourceIsLink: strings.HasPrefix(p.Source, "http://") || strings.HasPrefix(p.Source, "https://"),
		LimitRows:    limitRows(p.Limits, words.Messages),
	})
}
