package program

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/sandbox"
	"gavel/internal/text"
)

// `go build` needs a build cache that it can write to, which one submission could
// poison for the next. So gavel has the go command build standard packages only,
// with no student's code in sight, and keeps the archives. A submission is then
// compiled and linked against read-only copies of them.

var importPath = regexp.MustCompile(`^[a-z][a-z0-9]*(/[a-z][a-z0-9]*)*$`)

// goLibrary lists the archives that p's imports need, and the importcfg that names them.
func (w *Workshop) goLibrary(ctx context.Context, p *Program) ([]sandbox.File, error) {
	archives := map[string]string{}
	for _, pkg := range append(p.unit.GoImports(), "runtime") {
		if !isStandard(p.Toolchain, pkg) {
			continue // The compiler will say that it cannot be found.
		}
		needed, err := w.libraries.Get(content.Key(p.Toolchain.ID, pkg), func() (map[string]string, error) {
			return w.goArchives(ctx, p.Toolchain, pkg)
		})
		if err != nil {
			return nil, err
		}
		maps.Copy(archives, needed)
	}
	var config bytes.Buffer
	var files []sandbox.File
	for _, pkg := range slices.Sorted(maps.Keys(archives)) {
		name := path.Join(language.SupportDir, "go", pkg+".a")
		files = append(files, sandbox.File{Name: name, Path: archives[pkg]})
		fmt.Fprintf(&config, "packagefile %s=%s\n", pkg, path.Join(compileDir, name))
	}
	return append(files, sandbox.File{Name: path.Join(language.SupportDir, "importcfg"), Data: config.Bytes()}), nil
}

func isStandard(chain *language.Toolchain, pkg string) bool {
	parts := strings.Split(pkg, "/")
	if !importPath.MatchString(pkg) || slices.Contains(parts, "internal") || slices.Contains(parts, "testdata") ||
		slices.Contains([]string{"cmd", "vendor", "builtin", "unsafe"}, parts[0]) {
		return false
	}
	sources, _ := filepath.Glob(filepath.Join(chain.Places["go.home"], "src", pkg, "*.go"))
	return len(sources) > 0
}

// goArchives maps a package, and each that it depends on, to its archive in the cache.
func (w *Workshop) goArchives(ctx context.Context, chain *language.Toolchain, pkg string) (map[string]string, error) {
	const archive = "package.a"
	archiveKey := func(pkg string) content.Digest { return content.Key(chain.ID, "archive", pkg) }
	listKey, archives := content.Key(chain.ID, "dependencies", pkg), map[string]string{}
	var needed []string
	if _, found := w.cache.Get(cache.Libraries, listKey, &needed); found {
		for _, dependency := range needed {
			if entry, found := w.cache.Get(cache.Libraries, archiveKey(dependency), nil); found {
				archives[dependency] = entry.Path(archive)
			}
		}
		if len(archives) == len(needed) {
			return archives, nil
		}
	}
	exported, err := w.goExport(ctx, chain, pkg)
	if err != nil {
		return nil, err
	}
	for dependency, file := range exported {
		entry, found := w.cache.Get(cache.Libraries, archiveKey(dependency), nil)
		if !found {
			if entry, err = w.cache.Put(cache.Libraries, archiveKey(dependency), nil, map[string]content.Source{archive: content.File(file)}); err != nil {
				return nil, err
			}
		}
		archives[dependency] = entry.Path(archive)
	}
	_, err = w.cache.Put(cache.Libraries, listKey, slices.Sorted(maps.Keys(archives)), nil)
	return archives, err
}

// goExport builds a standard package and its dependencies, and maps each to its archive.
func (w *Workshop) goExport(ctx context.Context, chain *language.Toolchain, pkg string) (map[string]string, error) {
	temp, err := w.pool.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	command := exec.CommandContext(ctx, chain.Places["go"], "list", "-e", "-export", "-deps", "-f",
		"{{if .Export}}{{.ImportPath}}={{.Export}}{{else if .GoFiles}}{{.ImportPath}}={{end}}", pkg)
	command.Dir = "/"
	command.Env = []string{
		"GOCACHE=" + w.goCache(), "TMPDIR=" + temp, "GOPATH=" + filepath.Join(temp, "path"), "GOROOT=" + chain.Places["go.home"],
		"CGO_ENABLED=0", "GOENV=off", "GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off", "GO111MODULE=off",
	}
	// An interrupted go command would leave its compilers running.
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, 100*time.Millisecond
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	exported := map[string]string{}
	for line := range strings.Lines(string(output)) {
		switch name, file, _ := strings.Cut(strings.TrimSpace(line), "="); {
		case file != "":
			exported[name] = file
		case name != "" && name != "unsafe":
			err = cmp.Or(err, fmt.Errorf("%s was not built", name))
		}
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("building Go's standard library: %w %s", err, text.Clip(stderr.String(), 600)))
	}
	return exported, nil
}

// goCache is the user's own Go build cache, which is usually warm, or else one in gavel's cache.
func (w *Workshop) goCache() string {
	user, _ := os.UserCacheDir()
	for _, dir := range []string{os.Getenv("GOCACHE"), filepath.Join(user, "go-build")} {
		if filepath.IsAbs(dir) && unix.Access(dir, unix.W_OK) == nil {
			return dir
		}
	}
	return w.cache.GoBuildDir()
}
