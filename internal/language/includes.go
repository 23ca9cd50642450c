package language

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

var localInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)[">]`)

// WithIncludes adds to a lone file the headers beside it that it includes, such as testlib.h.
func (l Loader) WithIncludes(fsys fs.FS, name string, source Source) (Source, error) {
	if info, err := fs.Stat(fsys, name); err != nil || info.IsDir() {
		return source, err
	}
	budget := l.MaxSize
	for i := 0; i < len(source.Files); i++ {
		for _, m := range localInclude.FindAllStringSubmatch(source.Files[i].Text, -1) {
			header := path.Join(path.Dir(source.Files[i].Name), m[1])
			stored := path.Join(path.Dir(name), header)
			if _, err := fs.Stat(fsys, stored); err != nil || !fs.ValidPath(header) || !source.Language.isInclude(header) ||
				slices.ContainsFunc(source.Files, func(f File) bool { return f.Name == header }) {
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

// LoadSupplied reads the files below dir that a problem adds to submissions in the loader's language.
func (l Loader) LoadSupplied(fsys fs.FS, dir string) ([]File, error) {
	names, err := l.listFolder(fsys, dir)
	files, budget := make([]File, len(names)), l.MaxSize
	for i := 0; err == nil && i < len(names); i++ {
		files[i], err = l.read(fsys, names[i], strings.TrimPrefix(names[i], dir+"/"), &budget)
		files[i].Supplied = true
	}
	return files, err
}

// With is the source with further files, which take the place of any of the same name.
func (s Source) With(supplied []File) Source {
	if len(supplied) == 0 || len(s.Files) == 0 {
		return s
	}
	s.Files = append(slices.DeleteFunc(slices.Clone(s.Files), func(own File) bool {
		return slices.ContainsFunc(supplied, func(f File) bool { return f.Name == own.Name })
	}), supplied...)
	return s
}
