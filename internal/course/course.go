// Package course reads a course: its settings, its problems' manifests, and their test cases.
package course

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/judging/speed"
	"gavel/internal/lang"
	"gavel/internal/report/locale"
)

// The names that make up a course.
const (
	SettingsFile = "gavel.yaml"
	ManifestFile = "problem.yaml"
	ProblemsDir  = "problems"
	ReferenceDir = "reference"
	CasesDir     = "testcases"
	// HeadersDir holds what the generators, validators and referees of all problems may include.
	HeadersDir = "headers"
)

// Course is a folder of problems.
type Course struct {
	// Name is what reports call the course.
	Name string
	FS   fs.FS
	// Dir is the course's folder, or "" if it is not on disk.
	Dir string
	// Seed keeps this course's drawn cases unlike another's.
	Seed string
	// MachineSpeed is that of the machine that the time limits were set on, or 0.
	MachineSpeed speed.Speed
	// Encoding is what the files that are not Unicode are in.
	Encoding text.Encoding
	// Locale is the language of what students read.
	Locale    locale.ID
	Languages lang.Set
	Limits    Limits
	// Student marks a student's repository, which holds samples and the student's own solutions.
	Student bool
	// Document is gavel.yaml, and is absent if there is none.
	Document document.Node

	defaults document.Node
}

// Limits are the stated limits that hold for every problem.
type Limits struct {
	SourceFiles                  int
	SourceSize                   unit.Bytes
	CompileTime                  time.Duration
	CompileMemory, CompileOutput unit.Bytes
	Output, Scratch              unit.Bytes
	Threads                      int
	Manifest, TestFile           unit.Bytes
	// The archive limits bound a class's download.
	ArchiveSize                  unit.Bytes
	ArchiveEntries, ArchiveDepth int
	// HelperTime and HelperMemory bound generators, validators, checkers and interactors.
	HelperTime   time.Duration
	HelperMemory unit.Bytes
}

func defaultLimits() Limits {
	return Limits{
		SourceFiles: 200, SourceSize: 4 * unit.MiB,
		CompileTime: time.Minute, CompileMemory: 2 * unit.GiB, CompileOutput: 256 * unit.MiB,
		Output: 64 * unit.MiB, Scratch: 64 * unit.MiB, Threads: 64,
		Manifest: unit.MiB, TestFile: unit.GiB, HelperTime: time.Minute, HelperMemory: 2 * unit.GiB,
		ArchiveSize: 8 * unit.GiB, ArchiveEntries: 500_000, ArchiveDepth: 3,
	}
}

func (l *Limits) fields() document.Fields {
	size := func(into *unit.Bytes) document.Reader { return document.Positive(into, unit.ParseBytes) }
	return document.Fields{
		"source_files": document.Int(&l.SourceFiles, 1, 100_000), "source_size": size(&l.SourceSize),
		"compile_time":   document.Positive(&l.CompileTime, unit.ParseDuration),
		"compile_memory": size(&l.CompileMemory), "compile_output": size(&l.CompileOutput),
		"output": size(&l.Output), "scratch": size(&l.Scratch), "threads": document.Int(&l.Threads, 1, 10_000),
		"archive_size": size(&l.ArchiveSize), "archive_entries": document.Int(&l.ArchiveEntries, 1, 1<<30), "archive_depth": document.Int(&l.ArchiveDepth, 1, 10),
		"manifest": size(&l.Manifest), "test_file": size(&l.TestFile),
		"helper_time": document.Positive(&l.HelperTime, unit.ParseDuration), "helper_memory": size(&l.HelperMemory),
	}
}

// IsRoot reports whether dir holds a course.
func IsRoot(dir string) bool {
	// A misnamed file counts too, so that it is reported and not passed over for another course.
	for _, pattern := range []string{"gavel.y*ml", ProblemsDir + "/*/problem.y*ml"} {
		if matches, _ := fs.Glob(os.DirFS(dir), pattern); len(matches) > 0 {
			return true
		}
	}
	return false
}

// Find looks for a course in dir and the folders above it. It returns "" if there is none.
func Find(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		if IsRoot(dir) {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return "", err
}

// OpenDir reads the course whose root is dir.
func OpenDir(dir string) (*Course, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if !IsRoot(dir) {
		return nil, fmt.Errorf("%s is not a course: it holds neither %s nor %s/*/%s", dir, SettingsFile, ProblemsDir, ManifestFile)
	}
	c := &Course{Name: dir, FS: os.DirFS(dir), Dir: dir}
	return c, c.readSettings()
}

// Open reads a course that is not a folder on disk. Reports call it name.
func Open(fsys fs.FS, name string) (*Course, error) {
	c := &Course{FS: fsys}
	err := c.readSettings()
	c.Name = cmp.Or(name, c.Name)
	return c, err
}

// Title is the course's name for students. One that has none goes by its folder, without the rest of the path.
func (c *Course) Title() string {
	if c.Name == c.Dir {
		return filepath.Base(c.Dir)
	}
	return c.Name
}

func (c *Course) readSettings() error {
	c.Languages, c.Limits = lang.BuiltIn(), defaultLimits()
	c.Encoding = c.peekEncoding()
	root, err := c.load(SettingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	c.Document = root
	err = document.Fields{
		"student": document.Bool(&c.Student), "name": document.Text(&c.Name), "seed": document.Text(&c.Seed),
		"encoding":      document.Parsed(&c.Encoding, text.ParseEncoding),
		"locale":        document.Choice(&c.Locale, locale.IDs()...),
		"machine_speed": document.Parsed(&c.MachineSpeed, speed.Parse),
		"limits":        c.Limits.fields().Read, "defaults": document.Keep(&c.defaults),
		"languages": func(n document.Node) (err error) {
			c.Languages, err = c.Languages.With(n)
			return err
		},
	}.Read(root)
	trial := newManifest(c, "")
	if unknown, ok := errors.AsType[*document.UnknownKey](err); ok && slices.Contains(unknown.Known, "defaults") && trial.defaultFields()[unknown.Name] != nil {
		return fmt.Errorf("%w; to set it for every problem, put it under defaults", err)
	}
	if err != nil {
		return err
	}
	if err := trial.defaultFields().Read(c.defaults); err != nil {
		return err
	}
	return trial.readKind(document.Node{})
}

var encodingLine = regexp.MustCompile(`(?mi)^encoding:[ \t]*["']?([\w-]+)`)

// peekEncoding finds the encoding before gavel.yaml is parsed, since that file may be in it too.
// Parsing reports whatever is wrong here.
func (c *Course) peekEncoding() text.Encoding {
	file, err := c.FS.Open(SettingsFile)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, int64(c.Limits.Manifest)))
	match := encodingLine.FindSubmatch(data)
	if match == nil {
		return ""
	}
	encoding, _ := text.ParseEncoding(string(match[1]))
	return encoding
}

// Defaults is a problem that has only what gavel.yaml gives every problem.
func (c *Course) Defaults() *Problem {
	m := newManifest(c, "")
	// Opening the course has shown that these work.
	_ = m.defaultFields().Read(c.defaults)
	_ = m.readKind(document.Node{})
	return m.Problem
}

// load reads a YAML file, and names the near miss if there is one in its place.
func (c *Course) load(name string) (document.Node, error) {
	root, err := document.Load(c.FS, name, c.Show(name), c.Limits.Manifest, c.Encoding)
	if errors.Is(err, fs.ErrNotExist) {
		entries, _ := fs.ReadDir(c.FS, path.Dir(name))
		for _, entry := range entries {
			if spelt := strings.TrimSuffix(strings.ToLower(entry.Name()), ".txt"); strings.Replace(spelt, ".yml", ".yaml", 1) == path.Base(name) {
				return root, fmt.Errorf("%s: rename it to %s", c.Show(path.Join(path.Dir(name), entry.Name())), path.Base(name))
			}
		}
	}
	return root, err
}

// Show is how messages name one of the course's files: by a path that works from the working folder.
func (c *Course) Show(name string) string {
	if c.Dir == "" {
		return name
	}
	full := c.Path(name)
	if here, err := os.Getwd(); err == nil {
		if near, err := filepath.Rel(here, full); err == nil && len(near) < len(full) {
			return near
		}
	}
	return full
}

// Path is where one of the course's files lies on disk.
func (c *Course) Path(name string) string { return filepath.Join(c.Dir, filepath.FromSlash(name)) }

// Secrets lists the folders that no submission may see: the course's own, and any that it links to.
func (c *Course) Secrets() []string {
	if c.Dir == "" {
		return nil
	}
	secrets := []string{c.Dir}
	for _, top := range []string{ProblemsDir, ReferenceDir, CasesDir} {
		entries, _ := fs.ReadDir(c.FS, top)
		if info, err := os.Lstat(c.Path(top)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			secrets = append(secrets, c.Path(top))
		}
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				secrets = append(secrets, c.Path(path.Join(top, entry.Name())))
			}
		}
	}
	return secrets
}

// ProblemIDs lists the course's problems in natural order.
func (c *Course) ProblemIDs() ([]string, error) {
	entries, err := fs.ReadDir(c.FS, ProblemsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, entry := range entries {
		if inside, _ := fs.ReadDir(c.FS, path.Join(ProblemsDir, entry.Name())); !text.IsClutter(entry.Name()) && slices.ContainsFunc(inside, isManifest) {
			ids = append(ids, entry.Name())
		}
	}
	slices.SortFunc(ids, text.CompareNatural)
	return ids, nil
}

func isManifest(entry fs.DirEntry) bool {
	return strings.HasPrefix(strings.ToLower(entry.Name()), "problem.y")
}

// Problems reads the problems named, or all if none is.
func (c *Course) Problems(ids []string) (problems []*Problem, err error) {
	if len(ids) == 0 {
		if ids, err = c.ProblemIDs(); err != nil {
			return nil, err
		}
	}
	all, failures := make([]*Problem, len(ids)), make([]error, len(ids))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		reading.Go(func() error {
			defer fault.Recover(&failures[i])
			all[i], failures[i] = c.Problem(id)
			return nil
		})
	}
	if err := cmp.Or(reading.Wait(), cmp.Or(failures...)); err != nil {
		return nil, err
	}
	for _, p := range all {
		if !slices.ContainsFunc(problems, func(other *Problem) bool { return other.ID == p.ID }) {
			problems = append(problems, p)
		}
	}
	return problems, nil
}

// Problem reads one problem's manifest. A shell's completion of the problem's folder names it too.
func (c *Course) Problem(id string) (*Problem, error) {
	id = strings.TrimPrefix(path.Clean(id), ProblemsDir+"/")
	root, err := c.load(path.Join(ProblemsDir, id, ManifestFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || strings.Contains(id, "/") {
		ids, _ := c.ProblemIDs()
		return nil, fmt.Errorf("the course %s has no problem %q; %s", c.Name, id, text.Suggest(id, ids))
	}
	if err != nil {
		return nil, err
	}
	return newManifest(c, id).read(root)
}
