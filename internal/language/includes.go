package language

import (
	"io/fs"
	"path"
	"regexp"
)

var localInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)[">]`)

// WithIncludes adds to a lone file the headers beside it that it includes, such as testlib.h.
func (l Loader) WithIncludes(fsys fs.FS, name string, source Source) (Source, error) {
	if info, err := fs.Stat(fsys, name); err != nil || info.IsDir() {
		return source, err
	}
	budget := l.MaxSize
	// The list grows on the way, since a header may include another.
	for i := 0; i < len(source.Files); i++ {
		for _, m := range localInclude.FindAllStringSubmatch(source.Files[i].Text, -1) {
			header := path.Join(path.Dir(source.Files[i].Name), m[1])
			stored := path.Join(path.Dir(name), header)
			if !fs.ValidPath(header) || !source.Language.isInclude(header) || hasFile(source.Files, header) {
				continue
			}
			if _, err := fs.Stat(fsys, stored); err != nil {
				continue
			}
			file, err := l.read(fsys, stored, header, &budget)
			if err != nil {
				return source, err
			}
			source.Files = append(source.Files, file)
		}
	}
	return source, nil
}
