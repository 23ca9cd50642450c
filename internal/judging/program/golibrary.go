package program

import (
	"bytes"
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

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// `go build` needs a build cache that it can write to, which one submission could
// poison for the next. So gavel has the go command build standard packages only,
// with no student's code in sight, and keeps the archives. A submission is then
// compiled and linked against read-only copies of them.

// testDeps is the standard package that only a suite's driver imports.
const testDeps = "testing/internal/testdeps"

var importPath = regexp.MustCompile(`^[a-z][a-z0-9]*(/[a-z][a-z0-9]*)*$`)

// goLibrary lists the archives that p's imports need, and the importcfg that names them.
func (b *Builder) goLibrary(ctx context.Context, p *Program, imports []string) ([]sandbox.File, error) {
	archives := map[string]string{}
	for _, pkg := range append(imports, "runtime") {
		isForDriver := p.Source.Suite != nil && pkg == testDeps
		if !isStandard(p.Toolchain, pkg) && !isForDriver {
			continue // The compiler will say that it cannot be found.
		}
		needed, err := b.libraries.Get(content.Key(p.Toolchain.ID, pkg), func() (map[string]string, error) {
			return b.goArchives(ctx, p.Toolchain, pkg)
		})
		if err != nil {
			return nil, err
		}
		maps.Copy(archives, needed)
	}
	var config bytes.Buffer
	var files []sandbox.File
	for _, pkg := range slices.Sorted(maps.Keys(archives)) {
		name := path.Join(lang.SupportDir, "go", pkg+".a")
		files = append(files, sandbox.File{Name: name, Path: archives[pkg]})
		fmt.Fprintf(&config, "packagefile %s=%s\n", pkg, path.Join(compileDir, name))
	}
	for _, own := range p.unit.Layout.Libraries {
		// A module that is named like a standard package must not replace it.
		if archives[own.Name] == "" {
			fmt.Fprintf(&config, "packagefile %s=%s\n", own.Name, own.Archive)
		}
	}
	importcfg := sandbox.File{Name: path.Join(lang.SupportDir, "importcfg"), Data: config.Bytes()}
	return append(files, importcfg), nil
}

// isImportable reports whether pkg is named like a standard package that has an archive and is open to programs.
func isImportable(pkg string) bool {
	if !importPath.MatchString(pkg) {
		return false
	}
	parts := strings.Split(pkg, "/")
	if slices.Contains(parts, "internal") || slices.Contains(parts, "testdata") {
		return false
	}
	return !slices.Contains([]string{"cmd", "vendor", "builtin", "unsafe"}, parts[0])
}

func isStandard(chain *lang.Toolchain, pkg string) bool {
	if !isImportable(pkg) {
		return false
	}
	sources, _ := filepath.Glob(filepath.Join(chain.Places["go.home"], "src", pkg, "*.go"))
	return len(sources) > 0
}

// goArchive is the name of the one file in a package's cache entry.
const goArchive = "package.a"

func archiveKey(chain *lang.Toolchain, pkg string) content.Digest {
	return content.Key(chain.ID, "archive", pkg)
}

func dependenciesKey(chain *lang.Toolchain, pkg string) content.Digest {
	return content.Key(chain.ID, "dependencies", pkg)
}

// goArchives maps a package, and each that it depends on, to its archive in the cache.
func (b *Builder) goArchives(ctx context.Context, chain *lang.Toolchain, pkg string) (map[string]string, error) {
	if archives, complete := b.cachedGoArchives(chain, pkg); complete {
		return archives, nil
	}
	exported, err := b.goExport(ctx, chain, pkg)
	if err != nil {
		return nil, err
	}
	archives := map[string]string{}
	for dependency, file := range exported {
		key := archiveKey(chain, dependency)
		entry, found := b.cache.Get(cache.Libraries, key, nil)
		if !found {
			files := map[string]content.Source{goArchive: content.File(file)}
			entry, err = b.cache.Put(cache.Libraries, key, nil, files)
			if err != nil {
				return nil, err
			}
		}
		archives[dependency] = entry.Path(goArchive)
	}
	_, err = b.cache.Put(cache.Libraries, dependenciesKey(chain, pkg), slices.Sorted(maps.Keys(archives)), nil)
	return archives, err
}

// cachedGoArchives is goArchives, from the cache alone.
func (b *Builder) cachedGoArchives(chain *lang.Toolchain, pkg string) (archives map[string]string, complete bool) {
	var needed []string
	if _, found := b.cache.Get(cache.Libraries, dependenciesKey(chain, pkg), &needed); !found {
		return nil, false
	}
	archives = map[string]string{}
	for _, dependency := range needed {
		if entry, found := b.cache.Get(cache.Libraries, archiveKey(chain, dependency), nil); found {
			archives[dependency] = entry.Path(goArchive)
		}
	}
	return archives, len(archives) == len(needed)
}

// goExport builds a standard package and its dependencies, and maps each to its archive.
func (b *Builder) goExport(ctx context.Context, chain *lang.Toolchain, pkg string) (map[string]string, error) {
	temp, err := b.pool.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	command := exec.CommandContext(ctx, chain.Places["go"], "list", "-e", "-export", "-deps", "-f",
		"{{if .Export}}{{.ImportPath}}={{.Export}}{{else if .GoFiles}}{{.ImportPath}}={{end}}", pkg)
	command.Dir = "/"
	command.Env = []string{
		"GOCACHE=" + b.goCache(),
		"TMPDIR=" + temp,
		"GOPATH=" + filepath.Join(temp, "path"),
		"GOROOT=" + chain.Places["go.home"],
		"CGO_ENABLED=0",
		"GOENV=off",
		"GOTOOLCHAIN=local",
		"GOPROXY=off",
		"GOWORK=off",
		"GO111MODULE=off",
	}
	// An interrupted go command would leave its compilers running.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.WaitDelay = 100 * time.Millisecond
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	var exported map[string]string
	if err == nil {
		exported, err = parseExports(string(output))
	}
	if err == nil {
		return exported, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("building Go's standard library: %w %s", err, text.Clip(stderr.String(), 600))
}

// parseExports reads lines of the form package=archive.
func parseExports(output string) (map[string]string, error) {
	exported := map[string]string{}
	for line := range strings.Lines(output) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch {
		case file != "":
			exported[name] = file
		case name != "" && name != "unsafe":
			return nil, fmt.Errorf("%s was not built", name)
		}
	}
	return exported, nil
}

// goCache is the user's own Go build cache, which is usually warm, or else one in gavel's cache.
func (b *Builder) goCache() string {
	user, _ := os.UserCacheDir()
	for _, dir := range []string{os.Getenv("GOCACHE"), filepath.Join(user, "go-build")} {
		if filepath.IsAbs(dir) && unix.Access(dir, unix.W_OK) == nil {
			return dir
		}
	}
	return b.cache.GoBuildDir()
}
