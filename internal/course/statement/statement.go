// Package statement renders a problem's Markdown as HTML that needs no other
// file and no script: pictures are inlined, and formulas become MathML.
package statement

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"mime"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"gavel/internal/base/fault"
)

// HTML renders a statement. Its pictures lie below dir in fsys, and warnings call it file.
// A formula or a picture that cannot be shown appears as it was written, with a warning.
func HTML(source string, fsys fs.FS, dir, file string) (rendered string, warnings []error) {
	p := &page{fsys: fsys, dir: dir, file: file}
	rendered = p.render(source)
	return rendered, p.warnings
}

// Pictures lists the files that a statement shows, as paths in fsys.
func Pictures(source string, fsys fs.FS, dir string) []string {
	p := &page{fsys: fsys, dir: dir}
	p.render(source)
	return p.pictures
}

// WithoutComments drops the comments that a page would not show, which are the staff's own.
func WithoutComments(source string) string {
	data := []byte(source)
	var spans []text.Segment
	document := goldmark.DefaultParser().Parse(text.NewReader(data))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		var lines []text.Segment
		switch n := n.(type) {
		case *ast.RawHTML:
			lines = n.Segments.Sliced(0, n.Segments.Len())
		case *ast.HTMLBlock:
			if lines = n.Lines().Sliced(0, n.Lines().Len()); n.HasClosure() {
				lines = append(slices.Clone(lines), n.ClosureLine)
			}
		}
		if entering && len(lines) > 0 {
			spans = append(spans, text.NewSegment(lines[0].Start, lines[len(lines)-1].Stop))
		}
		return ast.WalkContinue, nil
	})
	for _, span := range slices.Backward(spans) {
		source = source[:span.Start] + comment.ReplaceAllString(source[span.Start:span.Stop], "") + source[span.Stop:]
	}
	return source
}

var comment = regexp.MustCompile(`(?s)<!--.*?(-->|$)`)

func newMarkdown() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.Table),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(formulaParser{}, 50))),
	)
}

func (p *page) render(source string) string {
	markdown := newMarkdown()
	markdown.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(p, 50)))
	var out strings.Builder
	_ = markdown.Convert([]byte(source), &out) // Only the writer could fail.
	return out.String()
}

// A page renders the nodes that goldmark's own renderer would link to or drop.
type page struct {
	fsys      fs.FS
	dir, file string
	warnings  []error
	pictures  []string
}

func (p *page) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for kind, render := range map[ast.NodeKind]func([]byte, ast.Node) (string, error){
		kindFormula: renderFormula, ast.KindImage: p.image, ast.KindRawHTML: p.rawHTML, ast.KindHTMLBlock: p.rawHTML,
	} {
		r.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			rendered, err := render(source, n)
			if err != nil {
				line := 1 + bytes.Count(source[:max(n.Pos(), 0)], []byte("\n"))
				p.warnings = append(p.warnings, fault.Position{File: p.file, Line: line}.Errorf("%w", err))
			}
			_, err = w.WriteString(rendered)
			return ast.WalkSkipChildren, err
		})
	}
}

func (p *page) image(source []byte, n ast.Node) (string, error) {
	image, _ := n.(*ast.Image)
	var alt strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if words, ok := child.(*ast.Text); ok {
			alt.Write(words.Value(source))
		}
	}
	return p.picture(string(image.Destination), alt.String(), "")
}

func asWritten(source string) string { return "<code>" + html.EscapeString(source) + "</code>" }

// picture gives something to show even with an error.
func (p *page) picture(address, alt, width string) (string, error) {
	missing := asWritten("![" + alt + "](" + address + ")")
	if !strings.HasPrefix(address, "data:image/") {
		name, err := url.PathUnescape(address)
		if err != nil || strings.Contains(name, "://") {
			return missing, fmt.Errorf("the picture %s is not in the problem's folder; save it there, "+
				"and give its file name", address)
		}
		kind := mime.TypeByExtension(strings.ToLower(path.Ext(name)))
		data, err := fs.ReadFile(p.fsys, path.Join(p.dir, name))
		isPDF := kind == "application/pdf"
		if err != nil || !strings.HasPrefix(kind, "image/") && !isPDF {
			return missing, fmt.Errorf("there is no picture %s beside the statement; check its name, and use PNG, "+
				"JPEG, GIF, WebP or SVG", name)
		}
		p.pictures = append(p.pictures, path.Join(p.dir, name))
		address = "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
		// No browser shows a PDF as a picture.
		if isPDF {
			return fmt.Sprintf(`<a href="%s" download="%s">%[2]s</a>`, address, html.EscapeString(path.Base(name))), nil
		}
	}
	return fmt.Sprintf(`<img src="%s" alt="%s"%s>`, html.EscapeString(address), html.EscapeString(alt), width), nil
}

var (
	markup = regexp.MustCompile(`(?s)<!--.*?-->|<[^<>]*>|[^<]+|<`)
	// harmless tags are those that statements use for what Markdown lacks.
	harmless       = regexp.MustCompile(`(?i)^</?(sub|sup|br|b|i|u|s|em|strong|code|kbd|p|center)\s*/?>$`)
	widthAttribute = regexp.MustCompile(` width="\d+%?"`)
	imageTag       = regexp.MustCompile(`(?is)^<img\s[^>]*?\bsrc=["']([^"']+)["']`)
)

func rawText(source []byte, n ast.Node) string {
	var raw []byte
	switch n := n.(type) {
	case *ast.RawHTML:
		raw = n.Segments.Value(source)
	case *ast.HTMLBlock:
		if raw = n.Lines().Value(source); n.HasClosure() {
			raw = append(raw, n.ClosureLine.Value(source)...)
		}
	}
	return string(raw)
}

// rawHTML keeps pictures and harmless tags, drops comments, and shows all else as the text that it is.
func (p *page) rawHTML(source []byte, n ast.Node) (string, error) {
	var out strings.Builder
	var firstErr error
	for _, part := range markup.FindAllString(rawText(source, n), -1) {
		if m := imageTag.FindStringSubmatch(part); m != nil {
			picture, err := p.picture(m[1], "", widthAttribute.FindString(part))
			firstErr = cmp.Or(firstErr, err)
			out.WriteString(picture)
		} else if harmless.MatchString(part) {
			out.WriteString(part)
		} else if !strings.HasPrefix(part, "<!--") {
			out.WriteString(html.EscapeString(html.UnescapeString(part)))
		}
	}
	return out.String(), firstErr
}

var kindFormula = ast.NewNodeKind("Formula")

type formulaNode struct {
	ast.BaseInline
	tex     string
	display bool
}

func (*formulaNode) Kind() ast.NodeKind { return kindFormula }

func (n *formulaNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

func (n *formulaNode) delimiter() string {
	if n.display {
		return "$$"
	}
	return "$"
}

func renderFormula(_ []byte, n ast.Node) (string, error) {
	formula, _ := n.(*formulaNode)
	rendered, err := mathML(formula.tex, formula.display)
	if err != nil {
		return asWritten(formula.delimiter() + formula.tex + formula.delimiter()), err
	}
	return rendered, nil
}

const longestFormula = 8 << 10

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$'} }

// As in Pandoc, a lone $ opens a formula only before a non-space, and closes it
// only after one and not before a digit. So "$5 or $10" stays text.
var formulaPattern = regexp.MustCompile(`^(?:\$\$((?s:.+?))\$\$|\$([^\s$](?:[^$]*[^\s$])?)\$(?:\D|$))`)

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, position := block.Position()
	var rest []byte
	for next, _ := block.PeekLine(); next != nil && len(rest) < longestFormula; next, _ = block.PeekLine() {
		rest = append(rest, next...)
		block.AdvanceLine()
	}
	block.SetPosition(line, position)
	m := formulaPattern.FindSubmatch(rest)
	if m == nil {
		return nil
	}
	n := &formulaNode{tex: string(m[1]) + string(m[2]), display: m[1] != nil}
	block.Advance(len(n.tex) + 2*len(n.delimiter()))
	return n
}
