// Package submission reads programs from files, folders and notebooks, as students save them.
package submission

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/value"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects" // the built-in languages
)

// ErrUnknownLanguage says that a file holds text, in no language that its name shows.
var ErrUnknownLanguage = errors.New("its name shows no language that this course knows")

// Loader reads programs from files and folders.
type Loader struct {
	// Known are the course's languages, and Allowed those that may be used here.
	Known, Allowed lang.Set
	// Language, if set, overrides what the files' names say.
	Language *lang.Language
	MaxFiles int
	MaxSize  unit.Bytes
	// Encoding is what files that are not Unicode are in, unless they say so themselves.
	Encoding text.Encoding
	// Supplied holds the staff's files, by language.
	Supplied map[lang.ID][]lang.File
	// Starters holds the files that were handed out, by language.
	Starters map[lang.ID][]lang.File
	Building lang.Building
	// Function is the problem's function, class or methods, or nil.
	Function *value.Signature
}

// Load reads the file or folder at name. It never changes them.
func (l Loader) Load(fsys fs.FS, name string) (lang.Source, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return lang.Source{}, err
	}
	var source lang.Source
	if info.IsDir() {
		source, err = l.loadFolder(fsys, name)
	} else {
		source, err = l.loadFile(fsys, name)
	}
	if err != nil {
		return source, err
	}
	return source, l.checkAllowed(source.Language)
}

func (l Loader) checkAllowed(language *lang.Language) error {
	allowed := l.Allowed.IDs()
	if !slices.Contains(allowed, language.ID) {
		return lang.NewUnusable("language_not_allowed", language.Name, text.List(allowed))
	}
	return nil
}

func (l Loader) languageOf(name string) *lang.Language {
	if l.Language != nil {
		return l.Language
	}
	return slices.Concat(l.Allowed, l.Known).ForFile(name)
}

func (l Loader) loadFile(fsys fs.FS, name string) (lang.Source, error) {
	source := lang.Source{Language: l.languageOf(name)}
	budget := l.MaxSize
	file, err := l.read(fsys, name, path.Base(name), &budget)
	switch {
	case err != nil:
		return source, err
	case !file.HasText():
		return source, lang.NewUnusable("file_empty", file.Name)
	}
	if source.Language == nil {
		source.Language = l.headersLanguage([]lang.File{file})
	}
	if source.Language == nil {
		return source, ErrUnknownLanguage
	}
	source.Files = []lang.File{file}
	return l.withWholeNotebooks(fsys, path.Dir(name), source), nil
}

// read decodes the file at name, calls it shown, and takes its size from budget.
func (l Loader) read(fsys fs.FS, name, shown string, budget *unit.Bytes) (lang.File, error) {
	shown = norm.NFC.String(shown)
	if lang.IsNotebook(name) {
		// Only its code counts toward the limit.
		code, _, err := l.readNotebook(fsys, name, shown)
		return code, cmp.Or(err, l.spend(budget, len(code.Text)))
	}
	data, err := readAtMost(fsys, name, *budget+1)
	if err != nil {
		return lang.File{}, err
	}
	decoded, note, err := l.Decode(shown, data)
	kind := identify(name, data, decoded)
	if kind == binaryFile && seemsUTF16(data) {
		return lang.File{}, &lang.Unusable{Reason: message.New("labelled", shown, message.New("utf16_without_mark")), IsUndecided: true}
	}
	if kind != "" {
		return lang.File{}, lang.NewUnusable("not_source_code", shown, kind)
	}
	return lang.File{Name: shown, Text: string(decoded), Note: note}, cmp.Or(l.spend(budget, len(data)), err)
}

func (l Loader) readNotebook(fsys fs.FS, name, shown string) (code, whole lang.File, err error) {
	data, err := readAtMost(fsys, name, LargestNotebook)
	if err == nil {
		data, _, err = l.Decode(shown, data)
	}
	if err != nil {
		return code, whole, err
	}
	return ReadNotebook(shown, data)
}

// withWholeNotebooks adds each notebook of a source again, as it is.
func (l Loader) withWholeNotebooks(fsys fs.FS, dir string, source lang.Source) lang.Source {
	for _, file := range source.Files {
		if !lang.IsNotebook(file.Name) {
			continue
		}
		// It has just been read, though perhaps under the decomposed form of its name.
		for _, name := range []string{file.Name, norm.NFD.String(file.Name)} {
			if _, whole, err := l.readNotebook(fsys, path.Join(dir, name), file.Name); err == nil {
				source.Files = append(source.Files, whole)
				break
			}
		}
	}
	return source
}

// readData is read for a file that is taken byte for byte.
func (l Loader) readData(fsys fs.FS, name, shown string, budget *unit.Bytes) (lang.File, error) {
	data, err := readAtMost(fsys, name, *budget+1)
	if err != nil {
		return lang.File{}, err
	}
	return lang.File{Name: norm.NFC.String(shown), IsData: true, Data: data}, l.spend(budget, len(data))
}

func readAtMost(fsys fs.FS, name string, most unit.Bytes) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(most)))
}

func (l Loader) spend(budget *unit.Bytes, size int) error {
	*budget -= unit.Bytes(size)
	if *budget < 0 {
		return lang.NewUnusable("sources_too_large", l.MaxSize)
	}
	return nil
}

// Decode turns the file called name into UTF-8. The note says how, if the file was not Unicode.
func (l Loader) Decode(name string, data []byte) (decoded []byte, note string, err error) {
	encoding, note := l.Encoding, l.Encoding.Note(data).English
	if reader, ok := lang.Ability[lang.EncodingReader](cmp.Or(l.languageOf(name), new(lang.Language))); ok {
		if declared := reader.DeclaredEncoding(data); declared.Note(data).English != "" {
			encoding, note = declared, fmt.Sprintf("it is not Unicode, and was read as %s, as its own coding line says", declared)
		}
	}
	decoded, err = encoding.Decode(data)
	if mistake, is := errors.AsType[text.NotUnicode](err); is {
		err = &lang.Unusable{Reason: message.New("labelled", name, mistake.Message()), IsUndecided: true}
	}
	return decoded, note, err
}
