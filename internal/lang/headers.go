package lang

import (
	"path"
	"regexp"
	"slices"

	"gavel/internal/base/pick"
)

// withSourceForHeaders gives a class that is only headers a source that includes them, and that the driver can join.
func (s Source) withSourceForHeaders() Source {
	isSource := func(f File) bool { return s.Language.IsSource(f.Name) }
	headers := pick.Filter(s.OwnFiles(), func(f File) bool { return s.Language.IsInclude(f.Name) })
	if len(headers) == 0 || slices.ContainsFunc(s.OwnFiles(), isSource) {
		return s
	}
	staffIncludes := func(header File) bool { return includes(pick.Filter(s.Files, isSource), header) }
	if slices.ContainsFunc(headers, staffIncludes) {
		return s
	}
	// The nodes that the headers leave out are defined before the first declaration.
	code := "struct gavel_headers_;\n"
	for _, header := range pick.Prefer(headers, func(f File) bool { return !includes(headers, f) }) {
		code += `#include "` + header.Name + "\"\n"
	}
	s.Entry = "gavel-headers" + s.Language.Extensions[0]
	s.Files = append(slices.Clone(s.Files), File{Name: s.Entry, Text: code, Supplied: true})
	return s
}

// includes reports whether one of some files includes a header.
func includes(files []File, header File) bool {
	return slices.ContainsFunc(files, func(f File) bool { return includeOf(header.Name).MatchString(f.Text) })
}

// includeOf matches a line that includes a file, from any folder.
func includeOf(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"\n]*/)?` + regexp.QuoteMeta(path.Base(name)) + `"`)
}
