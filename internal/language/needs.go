package language

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A Need is an installed library that a program needs. Its name shows its kind: -lgmp, gmp.h, gson.jar or numpy.
type Need struct {
	Name string
	// Within is a pattern for a jar that will do as well.
	Within string `json:",omitempty"`
	// Install is the package that holds it.
	Install string
	// IsGuess says that nobody named that package.
	IsGuess bool `json:",omitempty"`
}

type needKind int

const (
	pythonModule needKind = iota
	linkedLibrary
	headerLibrary
	jarLibrary
)

func (n Need) kind() needKind {
	switch {
	case strings.HasPrefix(n.Name, "-l"):
		return linkedLibrary
	case strings.HasSuffix(n.Name, ".jar"):
		return jarLibrary
	case strings.HasSuffix(n.Name, ".h"), strings.HasSuffix(n.Name, ".hpp"):
		return headerLibrary
	default:
		return pythonModule
	}
}

// IsJar reports a library for the JVM.
func (n Need) IsJar() bool { return n.kind() == jarLibrary }

// IsFor reports whether programs in a language can use the library.
func (n Need) IsFor(l *Language) bool {
	switch n.kind() {
	case pythonModule:
		return l.Dialect == Python
	case jarLibrary:
		return l.Dialect == Java || l.Dialect == Kotlin
	default:
		return l.isCFamily()
	}
}

var needName = regexp.MustCompile(`^(-l[\w+.-]+|\w[\w/+. -]*\.(jar|h|hpp)|[A-Za-z_]\w*)$`)

// ReadNeed takes a library's name, or a mapping that also names its package.
func ReadNeed(into *Need) document.Reader {
	return func(n document.Node) error {
		read := document.Text(&into.Name)
		if n.IsMap() {
			read = document.Fields{
				"name":    document.Text(&into.Name),
				"within":  document.Text(&into.Within),
				"install": document.Text(&into.Install),
			}.Read
		}
		if err := read(n); err != nil {
			return err
		}
		if !needName.MatchString(into.Name) || strings.Contains(into.Name, "..") {
			return n.Errorf("%q is not a library's name; write a Python module as it is imported, like numpy, "+
				"a jar like gson.jar, and a C library like -lgmp", into.Name)
		}
		if into.Install == "" {
			into.Install = into.usualPackage()
			into.IsGuess = true
		}
		return nil
	}
}

// partsOfLibc come with every C compiler.
var partsOfLibc = []string{"-lm", "-lpthread", "-ldl", "-lrt"}

// usualPackage is the name that Debian's rules give a library's package.
func (n Need) usualPackage() string {
	name := strings.ToLower(strings.ReplaceAll(n.Name, "_", "-"))
	switch {
	case slices.Contains(partsOfLibc, n.Name):
		return "libc6-dev"
	case n.kind() == pythonModule:
		return "python3-" + name
	case n.kind() == jarLibrary:
		return "lib" + stem(name) + "-java"
	case n.kind() == linkedLibrary:
		return "lib" + name[len("-l"):] + "-dev"
	default:
		top, _, _ := strings.Cut(name, "/")
		return "lib" + stem(top) + "-dev"
	}
}

// WithNeeds is a language whose toolchain must have those of some libraries that are for it.
func (l *Language) WithNeeds(needs []Need) *Language {
	needs = filter(needs, func(n Need) bool { return n.IsFor(l) })
	if len(needs) == 0 || len(l.Tools) == 0 {
		return l
	}
	adapted := l.clone()
	adapted.Tools[0].Needs = slices.Concat(l.Tools[0].Needs, needs)
	return adapted
}

// Installed says where a toolchain's libraries lie.
type Installed struct {
	// Flags tell a C compiler of folders that it would not search, and Links what to link.
	Flags, Links []string
	Jars         []string
	// grants are what a sandbox must show, and stamps change when any of the libraries does.
	grants []string
	stamps []any
}

// A missingNeed says that a tool works, but lacks a library.
type missingNeed struct {
	Need
	tool string
}

func (e *missingNeed) Error() string {
	remedy := installAdvice(e.Install)
	if e.IsGuess {
		remedy = fmt.Sprintf("install it (on Debian or Ubuntu, try: apt install %s)", e.Install)
	}
	if e.kind() == pythonModule {
		return fmt.Sprintf("%s was not found for %s; %s, or activate a virtual environment that has it", e.Name, e.tool, remedy)
	}
	return fmt.Sprintf("%s was not found; %s", e.Name, remedy)
}

// findNeeds looks for a tool's libraries. Nothing is remembered, since one may be installed at any time.
func (found *installation) findNeeds(ctx context.Context, needs []Need, reach Reach) error {
	modules, err := found.findModules(ctx, filter(needs, func(n Need) bool { return n.kind() == pythonModule }))
	if err != nil {
		return err
	}
	for _, need := range needs {
		var file string
		switch need.kind() {
		case pythonModule:
			file = modules[need.Name]
			if file == builtInModule {
				continue
			}
		case jarLibrary:
			file = found.findJar(need)
		case headerLibrary:
			file = found.findHeader(need)
		case linkedLibrary:
			found.libraries.Links = append(found.libraries.Links, need.Name)
			if slices.Contains(partsOfLibc, need.Name) {
				continue
			}
			file = found.findLinked(ctx, need)
		}
		info, err := os.Stat(file)
		if err != nil {
			return &missingNeed{Need: need, tool: found.places["path"]}
		}
		if err := reach(file); err != nil {
			return err
		}
		found.libraries.grants = append(found.libraries.grants, file)
		found.libraries.stamps = append(found.libraries.stamps, file, info.Size(), info.ModTime().UnixNano())
	}
	return nil
}

const (
	builtInModule = "built-in"
	// moduleSearch prints each module's name and its file or folder. It imports none of them.
	moduleSearch = `import sys, importlib.util
for spec in filter(None, map(importlib.util.find_spec, sys.argv[1:])):
    places = list(spec.submodule_search_locations or [spec.origin if spec.has_location else "built-in"])
    print(spec.name + "=" + places[0])`
)

func (found *installation) findModules(ctx context.Context, needs []Need) (map[string]string, error) {
	files := map[string]string{}
	if len(needs) == 0 {
		return files, nil
	}
	args := []string{"-I", "-c", moduleSearch}
	for _, need := range needs {
		args = append(args, need.Name)
	}
	output, err := ask(ctx, found.places["path"], args)
	for line := range strings.Lines(output) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		files[name] = file
	}
	return files, err
}

// prefixes lists the folders that libraries are installed into, an active environment's first.
func (found *installation) prefixes() []string {
	all := slices.Concat(
		[]string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")},
		filepath.SplitList(os.Getenv("CMAKE_PREFIX_PATH")),
		[]string{found.places["home"], "/usr/local", "/usr", "/opt/homebrew", "/home/linuxbrew/.linuxbrew"},
	)
	// A relative folder could be a student's.
	return filter(all, filepath.IsAbs)
}

// findBelow gives the first prefix that has a match for any of some patterns, and its newest such file.
func (found *installation) findBelow(patterns ...string) (prefix, file string) {
	for _, prefix := range found.prefixes() {
		for _, pattern := range patterns {
			if matches, _ := filepath.Glob(filepath.Join(prefix, pattern)); matches != nil {
				return prefix, slices.MaxFunc(matches, text.CompareNatural)
			}
		}
	}
	return "", ""
}

func (found *installation) findJar(need Need) string {
	names := []string{need.Name, stem(need.Name) + "-[0-9]*.jar"}
	if need.Within != "" {
		names = append(names, need.Within)
	}
	file := jarOnClassPath(names)
	if file == "" {
		for i, name := range names {
			names[i] = path.Join("share/java", name)
		}
		_, file = found.findBelow(names...)
	}
	if file != "" && !slices.Contains(found.libraries.Jars, file) {
		found.libraries.Jars = append(found.libraries.Jars, file)
	}
	return file
}

func jarOnClassPath(patterns []string) string {
	for _, entry := range filter(filepath.SplitList(os.Getenv("CLASSPATH")), filepath.IsAbs) {
		jars, _ := filepath.Glob(entry)
		for _, jar := range jars {
			isIt := func(pattern string) bool {
				matched, _ := path.Match(pattern, filepath.Base(jar))
				return matched
			}
			if slices.ContainsFunc(patterns, isIt) {
				return jar
			}
		}
	}
	return ""
}

func (found *installation) findHeader(need Need) string {
	prefix, file := found.findBelow("include/"+need.Name, "include/*-linux-gnu/"+need.Name)
	found.addHeadersOf(prefix)
	return file
}

func (found *installation) findLinked(ctx context.Context, need Need) string {
	var patterns []string
	base := "lib" + need.Name[len("-l"):]
	for _, dir := range []string{"lib", "lib64", "lib/*-linux-gnu"} {
		for _, extension := range []string{".so", ".dylib", ".a"} {
			patterns = append(patterns, path.Join(dir, base+extension))
		}
	}
	prefix, file := found.findBelow(patterns...)
	if file == "" {
		// Some lie in the compiler's own folder. It repeats a name that it cannot find.
		for _, extension := range []string{".so", ".a"} {
			answer, _ := ask(ctx, found.places["path"], []string{"-print-file-name=" + base + extension})
			if answer = strings.TrimSpace(answer); filepath.IsAbs(answer) {
				return answer
			}
		}
		return ""
	}
	found.addHeadersOf(prefix)
	if dir := filepath.Dir(file); prefix != "/usr" {
		found.libraries.Links = append(found.libraries.Links, "-L"+dir, "-Wl,-rpath,"+dir)
		found.libraries.grants = append(found.libraries.grants, dir)
	}
	return file
}

func (found *installation) addHeadersOf(prefix string) {
	if prefix == "" || slices.Contains(systemFolders, prefix) {
		return
	}
	dir := filepath.Join(prefix, "include")
	found.libraries.Flags = append(found.libraries.Flags, "-isystem", dir)
	found.libraries.grants = append(found.libraries.grants, dir)
}

// explainUnusable says why a candidate for a tool was passed over.
func explainUnusable(candidate string, err error) error {
	if _, lacksLibrary := errors.AsType[*missingNeed](err); lacksLibrary {
		return err
	}
	return fmt.Errorf("%s cannot be used: %w", candidate, err)
}
