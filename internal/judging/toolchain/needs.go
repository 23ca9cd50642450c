package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// A missingNeed says that a tool works, but lacks a library.
type missingNeed struct {
	lang.Need
	tool string
}

func (e *missingNeed) Error() string {
	remedy := installAdvice(e.Install)
	if e.IsGuess {
		remedy = fmt.Sprintf("install it (on Debian or Ubuntu, try: apt install %s)", e.Install)
	}
	if e.Kind() == lang.ModuleLibrary {
		return fmt.Sprintf("%s was not found for %s; %s, or activate a virtual environment that has it", e.Name, e.tool, remedy)
	}
	return fmt.Sprintf("%s was not found; %s", e.Name, remedy)
}

// findNeeds looks for a tool's libraries. Nothing is remembered, since one may be installed at any time.
func (found *installation) findNeeds(ctx context.Context, needs []lang.Need, reach Reach) error {
	isModule := func(n lang.Need) bool { return n.Kind() == lang.ModuleLibrary }
	modules, err := found.findModules(ctx, pick.Filter(needs, isModule))
	if err != nil {
		return err
	}
	for _, need := range needs {
		var file string
		switch need.Kind() {
		case lang.ModuleLibrary:
			file = modules[need.Name]
			if file == builtInModule {
				continue
			}
		case lang.JarLibrary:
			file = found.findJar(need)
		case lang.HeaderLibrary:
			file = found.findHeader(need)
		case lang.LinkedLibrary:
			found.libraries.Links = append(found.libraries.Links, need.Name)
			if slices.Contains(lang.PartsOfLibc, need.Name) {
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
		found.libraryPaths = append(found.libraryPaths, file)
		found.stamps = append(found.stamps, file, info.Size(), info.ModTime().UnixNano())
	}
	return nil
}

const builtInModule = "built-in"

// moduleSearch prints each module's name and its file or folder. It imports none of them.
const moduleSearch = `import sys, importlib.util
for spec in filter(None, map(importlib.util.find_spec, sys.argv[1:])):
    places = list(spec.submodule_search_locations or [spec.origin if spec.has_location else "built-in"])
    print(spec.name + "=" + places[0])`

func (found *installation) findModules(ctx context.Context, needs []lang.Need) (map[string]string, error) {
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
	return pick.Filter(all, filepath.IsAbs)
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

func (found *installation) findJar(need lang.Need) string {
	names := []string{need.Name, lang.Stem(need.Name) + "-[0-9]*.jar"}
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
	for _, entry := range pick.Filter(filepath.SplitList(os.Getenv("CLASSPATH")), filepath.IsAbs) {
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

func (found *installation) findHeader(need lang.Need) string {
	prefix, file := found.findBelow("include/"+need.Name, "include/*-linux-gnu/"+need.Name)
	found.addHeadersOf(prefix)
	return file
}

func (found *installation) findLinked(ctx context.Context, need lang.Need) string {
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
		found.libraryPaths = append(found.libraryPaths, dir)
	}
	return file
}

func (found *installation) addHeadersOf(prefix string) {
	if prefix == "" || slices.Contains(systemFolders, prefix) {
		return
	}
	dir := filepath.Join(prefix, "include")
	found.libraries.Flags = append(found.libraries.Flags, "-isystem", dir)
	found.libraryPaths = append(found.libraryPaths, dir)
}

// explainUnusable says why a candidate for a tool was passed over.
func explainUnusable(candidate string, err error) error {
	if _, lacksLibrary := errors.AsType[*missingNeed](err); lacksLibrary {
		return err
	}
	return fmt.Errorf("%s cannot be used: %w", candidate, err)
}
