package course

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
)

// Case is one test case.
type Case struct {
	// Name is the path below the problem's folder of cases, without extensions.
	Name   string
	Public bool
	// Input and Output are paths in the course. Either is "" if that file is missing.
	Input, Output string
	// Others are the paths of its further files, such as those of its arguments.
	Others []string     `json:",omitempty"`
	Own    casedata.Own `json:",omitzero"`
}

// Paths lists all of the case's files.
func (c Case) Paths() []string {
	all := slices.Concat([]string{c.Input, c.Output}, c.Others)
	return slices.DeleteFunc(all, func(file string) bool { return file == "" })
}

// HasInput reports whether any file says what a run is given.
func (c Case) HasInput() bool {
	return c.Input != "" || slices.ContainsFunc(c.Others, func(file string) bool { return SlotOf(file).Role.IsInput() })
}

// Has reports whether the case has a file of a role.
func (c Case) Has(role Role) bool {
	return slices.ContainsFunc(c.Paths(), func(file string) bool { return SlotOf(file).Role == role })
}

// SlotOf is the slot of one of a case's Paths, which start with the folder of cases and the problem's id.
func SlotOf(file string) Slot {
	parts := strings.SplitN(file, "/", 3)
	_, slot, _ := SplitCaseFile(parts[len(parts)-1])
	return slot
}

// A CaseFolder is a problem's test cases as they are stored: it lists them, and reads their files.
type CaseFolder struct{ problem *Problem }

// CaseFolder is the problem's.
func (p *Problem) CaseFolder() CaseFolder { return CaseFolder{problem: p} }

// Dir is the folder of the problem's test cases.
func (folder CaseFolder) Dir() string { return path.Join(CasesDir, folder.problem.ID) }

// sampleName matches sample or samples before anything but a letter, and a lettered sample such as sampleA.
var sampleName = regexp.MustCompile(`^(?:(?i:samples?)|[Ss]ample[A-Z])(?:\PL|$)`)

// NewCase is a case that has no files yet. It is public if it, or a folder that it lies in, is named as a sample,
// and none of those folders is a secret one.
func NewCase(name string) Case {
	parts := strings.Split(name, "/")
	folders := parts[:len(parts)-1]
	return Case{
		Name:   name,
		Public: slices.ContainsFunc(parts, sampleName.MatchString) && !slices.ContainsFunc(folders, IsSecretFolder),
	}
}

// IsSecretFolder reports whether a folder's name keeps every case below it from being a sample.
func IsSecretFolder(name string) bool {
	return strings.EqualFold(name, "secret") || strings.EqualFold(name, "hidden")
}

// CompareCases puts samples first, and then goes by natural order.
func CompareCases(a, b Case) int {
	switch {
	case a.Public == b.Public:
		return text.CompareNatural(a.Name, b.Name)
	case a.Public:
		return -1
	}
	return 1
}

// Files lists the files in the folder of cases, relative to it.
func (folder CaseFolder) Files() ([]string, error) {
	return folder.problem.Course.filesBelow(folder.Dir(), 0)
}

// filesBelow follows links, to a depth that no real course reaches.
func (c *Course) filesBelow(dir string, depth int) (files []string, err error) {
	entries, err := fs.ReadDir(c.FS, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if depth > 16 {
		return nil, fault.In(c.Show(dir)).Errorf("the folders here have no end; remove the link that leads back")
	}
	for _, entry := range entries {
		if isClutterIn(dir, entry.Name()) {
			continue
		}
		isDir := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := fs.Stat(c.FS, path.Join(dir, entry.Name()))
			isDir = err == nil && info.IsDir()
		}
		if !isDir {
			files = append(files, entry.Name())
			continue
		}
		inner, err := c.filesBelow(path.Join(dir, entry.Name()), depth+1)
		if err != nil {
			return nil, err
		}
		for _, name := range inner {
			files = append(files, path.Join(entry.Name(), name))
		}
	}
	return files, err
}

// Pair groups files from CaseFiles into cases, in order. A case may lack either file.
func (folder CaseFolder) Pair(files []string) ([]Case, error) {
	type place struct {
		name string
		slot Slot
	}
	cases := map[string]Case{}
	taken := map[place]string{}
	own := folder.ownRules(files)
	for _, file := range files {
		name, slot, ok := SplitCaseFile(file)
		inCourse := path.Join(folder.Dir(), file)
		if !ok || !folder.With(own[name]).Uses(slot.Role) || (slot.Role == Settings && !folder.holdsSettings(inCourse)) {
			continue
		}
		if earlier, twice := taken[place{name: name, slot: slot}]; twice {
			return nil, fault.In(folder.problem.Course.Show(earlier)).Errorf(
				"case %s also has %s; keep one of the two", name, path.Base(file))
		}
		taken[place{name: name, slot: slot}] = inCourse
		c, known := cases[name]
		if !known {
			c = folder.New(name)
			c.Own = own[name]
		}
		switch slot.Role {
		case Stdin:
			c.Input = inCourse
		case Stdout:
			c.Output = inCourse
		default:
			c.Others = append(c.Others, inCourse)
		}
		cases[name] = c
	}
	return slices.SortedFunc(maps.Values(cases), CompareCases), nil
}

// SoFar lists the problem's cases in order, also those that lack a file.
func (folder CaseFolder) SoFar() ([]Case, error) {
	files, err := folder.Files()
	if err != nil {
		return nil, err
	}
	return folder.Pair(files)
}

// All lists the problem's cases in order. It fails unless there are some, and each can be judged.
func (folder CaseFolder) All() ([]Case, error) {
	cases, err := folder.SoFar()
	if err == nil && len(cases) == 0 && folder.problem.Traits.ListsTests {
		return nil, folder.problem.Listing().Position.Errorf("the tests have not been listed yet; run gavel gen %s", folder.problem.ID)
	}
	if err == nil && len(cases) == 0 {
		return nil, fault.In(folder.problem.Course.Show(folder.Dir())).Errorf(
			"problem %s has no test cases; add NAME.in and NAME.out files here, or run gavel gen %s", folder.problem.ID, folder.problem.ID)
	}
	for _, c := range cases {
		if !c.HasInput() {
			return nil, folder.NoInput(c)
		}
		if c.Output == "" && folder.With(c.Own).NeedsOutput() {
			return nil, fault.In(folder.problem.Course.Show(c.Paths()[0])).Errorf(
				"case %s has no expected output; write %s.out, or run gavel gen %s", c.Name, path.Base(c.Name), folder.problem.ID)
		}
	}
	expectsFiles := func(c Case) bool { return c.Has(AfterFile) }
	if err == nil && !folder.Uses(Stdout) && folder.Uses(AfterFile) && !slices.ContainsFunc(cases, expectsFiles) {
		return nil, fault.In(folder.problem.Course.Show(folder.Dir())).Errorf(
			"check names files, but no case expects any; put them in NAME.after, or run gavel gen %s", folder.problem.ID)
	}
	return cases, err
}

// NeedsOutput reports whether each case must have a .out file.
func (folder CaseFolder) NeedsOutput() bool {
	return folder.problem.Traits.Records && folder.Uses(Stdout)
}

// NoInput is the error for a case that has only an expected output.
func (folder CaseFolder) NoInput(c Case) error {
	return fault.In(folder.problem.Course.Show(c.Paths()[0])).Errorf(
		"case %s has no input; add %s.in, or remove this file", c.Name, path.Base(c.Name))
}

// Read gives a test file unpacked and tidied. The path "" gives no data.
func (folder CaseFolder) Read(file string) content.Source {
	return folder.read(file, folder.Tidiness(SlotOf(file).Role))
}

// ReadVerbatim gives a test file unpacked, and otherwise as it is.
func (folder CaseFolder) ReadVerbatim(file string) content.Source {
	return folder.read(file, text.Verbatim)
}

// EncodingNote says how Read decodes a test file. It is "" if the file is Unicode, or is not decoded.
func (folder CaseFolder) EncodingNote(file string) string {
	if folder.problem.Verbatim {
		return ""
	}
	stored := folder.ReadVerbatim(file).Open()
	defer stored.Close()
	if _, needsEncoding := errors.AsType[text.NotUnicode](text.Encoding("").Tidy(io.Discard, stored, text.LineEnds)); !needsEncoding {
		return ""
	}
	return message.New("encoding_from_course", folder.problem.Course.Encoding).English
}

func (folder CaseFolder) read(file string, level text.Tidiness) content.Source {
	if file == "" {
		return content.Bytes(nil)
	}
	return func(w io.Writer) error {
		in := &testFile{name: file, course: folder.problem.Course, left: folder.problem.Course.Limits.TestFile}
		stored, err := folder.problem.Course.FS.Open(file)
		if err != nil {
			return in.explain(err)
		}
		defer stored.Close()
		in.source = stored
		if strings.EqualFold(path.Ext(file), ".gz") && !SlotOf(file).Role.IsFolder() {
			if in.source, err = gzip.NewReader(stored); err != nil {
				return in.explain(fmt.Errorf("it is not in gzip format (%v)", err)) //nolint:errorlint // An io.EOF must not pass for the data's end.
			}
		} else if info, err := stored.Stat(); err == nil && unit.Bytes(info.Size()) > in.left {
			return in.tooLarge()
		}
		err = folder.problem.Course.Encoding.Tidy(w, in, level)
		if _, is := errors.AsType[text.NotUnicode](err); is {
			return fault.In(folder.problem.Course.Show(file)).Errorf("%w; for data that is not text, set verbatim: true", err)
		}
		return err
	}
}

// A testFile names itself in its errors, and ends at the size limit.
type testFile struct {
	source io.Reader
	name   string
	course *Course
	left   unit.Bytes
}

func (f *testFile) Read(p []byte) (int, error) {
	n, err := f.source.Read(p)
	if f.left -= unit.Bytes(n); f.left < 0 {
		return 0, f.tooLarge()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = f.explain(err)
	}
	return n, err
}

func (f *testFile) explain(err error) error {
	return fault.In(f.course.Show(f.name)).Errorf("cannot read this test file: %w; restore it, or make it again", err)
}

func (f *testFile) tooLarge() error {
	return fault.In(f.course.Show(f.name)).Errorf(
		"it is larger than %s unpacked; shorten it, or raise limits.test_file in gavel.yaml", f.course.Limits.TestFile)
}
