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

// LoadSupplied reads the files below dir that a problem adds to submissions in the loader's language.
func (l Loader) LoadSupplied(fsys fs.FS, dir string) ([]File, error) {
	names, err := l.listFolder(fsys, dir)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(names))
	budget := l.MaxSize
	for i, name := range names {
		files[i], err = l.read(fsys, name, strings.TrimPrefix(name, dir+"/"), &budget)
		if err != nil {
			return nil, err
		}
		files[i].Supplied = true
	}
	return files, nil
}

// With is the source with further files, which take the place of any of the same name.
func (s Source) With(supplied []File) Source {
	if len(supplied) == 0 || len(s.Files) == 0 {
		return s
	}
	own := filter(s.Files, func(f File) bool { return !hasFile(supplied, f.Name) })
	s.Files = append(own, supplied...)
	return s
}

func hasFile(files []File, name string) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Name == name })
}
