// Package toolchain finds a language's tools and libraries on this machine.
package toolchain

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects" // the built-in languages
)

// Reach says why a sandbox cannot run the program at a path, if it cannot.
type Reach func(path string) error

// Memory keeps what tools have said of themselves.
type Memory interface {
	Get(key content.Digest, into any) bool
	Put(key content.Digest, value any)
}

// Find looks for each tool on PATH and then where version managers
// install. It sees through a manager's shim once, so that no case pays for it.
func Find(ctx context.Context, l *lang.Language, reach Reach, answers Memory) (*lang.Toolchain, error) {
	chain := &lang.Toolchain{Places: map[string]string{}}
	var identity []any
	for _, tool := range l.Tools {
		found, err := find(ctx, preferringEnvironments(tool, chain.Path), reach, answers)
		if err == nil && tool.IsScript {
			err = addInterpreter(ctx, chain, found.places["path"], reach, answers)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot judge %s: %w", l.Name, err)
		}
		for name, path := range found.places {
			chain.Places[strings.TrimSuffix(tool.Name+"."+name, ".path")] = path
		}
		chain.Grants = append(chain.Grants, found.grants(tool)...)
		chain.Path = append(chain.Path, filepath.Dir(found.places["path"]))
		chain.Version = cmp.Or(chain.Version, found.version)
		identity = append(identity, found.places, found.version, found.info.Size(), found.info.ModTime().UnixNano())
		if tool.Needs != nil {
			chain.Libraries = found.libraries
			chain.Grants = append(chain.Grants, found.libraryPaths...)
			identity = append(identity, found.libraries, found.stamps)
		}
	}
	slices.Sort(chain.Grants)
	chain.Grants = slices.Compact(chain.Grants)
	chain.ID = content.Key(identity...)
	return chain, nil
}

// An installation is one tool, found. Its places always hold "path" and "home".
type installation struct {
	places    map[string]string
	info      fs.FileInfo
	version   string
	libraries lang.Installed
	// libraryPaths are what a sandbox must show, and stamps change when any of the libraries does.
	libraryPaths []string
	stamps       []any
}

// find takes the first candidate that works. If none does, it says what was wrong with the first.
func find(ctx context.Context, t lang.Tool, reach Reach, answers Memory) (*installation, error) {
	var firstErr error
	for candidate := range candidates(t.Find) {
		found, err := try(ctx, t, candidate, reach, answers)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil {
			return found, nil
		}
		if firstErr == nil && !errors.Is(err, errWrapper) {
			firstErr = explainUnusable(candidate, err)
		}
	}
	if firstErr != nil {
		return nil, firstErr
	}
	remedy := "install it"
	if t.Install != "" {
		remedy = installAdvice(t.Install)
	}
	return nil, fmt.Errorf("%s was not found; %s", strings.Join(t.Find, " or "), remedy)
}

func installAdvice(name string) string {
	if strings.Contains(name, "|") {
		return fmt.Sprintf("install its package (on Debian or Ubuntu: apt satisfy '%s')", name)
	}
	return fmt.Sprintf("install the %s package (on Debian or Ubuntu: apt install %s)", name, name)
}

// try checks that a sandbox can run candidate, and learns its places and version.
func try(ctx context.Context, t lang.Tool, candidate string, reach Reach, answers Memory) (*installation, error) {
	found, err := inspect(ctx, t, candidate, answers)
	if err != nil {
		return nil, err
	}
	program := found.places["path"]
	if err := reach(program); err != nil {
		return nil, err
	}
	target, _ := filepath.EvalSymlinks(program)
	if err := reach(target); err != nil {
		return nil, err
	}
	if err := found.findNeeds(ctx, t.Needs, reach); err != nil {
		return nil, err
	}
	found.version, err = readVersion(ctx, t, found, answers)
	return found, err
}

// locate asks candidate where it really lies, if the tool has a way to ask.
func locate(ctx context.Context, t lang.Tool, candidate string, answers Memory) (map[string]string, error) {
	places := map[string]string{"path": candidate}
	if t.Locate == nil {
		return places, nil
	}
	output, err := askOnce(ctx, answers, candidate, t.Locate)
	if err != nil {
		return nil, err
	}
	pattern := regexp.MustCompile(t.LocatePattern)
	m := pattern.FindStringSubmatch(output)
	if m == nil {
		return nil, fmt.Errorf("it did not say where it is installed: %s", text.Clip(output, 200))
	}
	for i, name := range pattern.SubexpNames()[1:] {
		places[name] = m[i+1]
	}
	inHome := filepath.Join(places["home"], "bin", filepath.Base(candidate))
	if pattern.SubexpIndex("path") < 0 && isProgram(inHome) {
		places["path"] = inHome
	}
	return places, nil
}

var errWrapper = errors.New("it only stands in for the real program")

// isWrapper reports whether program, whose links lead to target, only stands in for the real one.
func isWrapper(program, target string) bool {
	wrappers := []string{"ccache", "sccache", "distcc", "snap"}
	return slices.Contains(wrappers, filepath.Base(target)) || filepath.Base(filepath.Dir(program)) == "shims"
}

// inspect finds the real program behind candidate, and its home folder.
func inspect(ctx context.Context, t lang.Tool, candidate string, answers Memory) (*installation, error) {
	places, err := locate(ctx, t, candidate, answers)
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(places["path"])
	if err != nil {
		return nil, err
	}
	if isWrapper(places["path"], target) {
		return nil, errWrapper
	}
	// A link is followed, unless that changes the name: clang++ goes by it, and a
	// virtual environment by the link's place.
	mayBeEnvironment := t.Locate != nil || t.IsScript && interpreted(target) != nil
	if filepath.Base(target) == filepath.Base(places["path"]) && !mayBeEnvironment {
		places["path"] = target
	}
	if places["home"] == "" {
		places["home"], err = findHome(t, target)
		if err != nil {
			return nil, err
		}
	}
	info, err := os.Stat(target)
	return &installation{places: places, info: info}, err
}

// findHome is the folder that a program was installed into.
func findHome(t lang.Tool, target string) (string, error) {
	home := filepath.Dir(target)
	if filepath.Base(home) == "bin" {
		home = filepath.Dir(home)
	}
	// A package from npm needs those that lie beside it.
	if filepath.Base(filepath.Dir(home)) == "node_modules" {
		home = filepath.Dir(home)
	}
	if t.Marker == "" {
		return home, nil
	}
	for _, below := range []string{".", "libexec", "libexec/" + t.Name, "share/" + t.Name} {
		if _, err := os.Stat(filepath.Join(home, below, t.Marker)); err == nil {
			return filepath.Join(home, below), nil
		}
	}
	return "", fmt.Errorf("%s is missing from %s", t.Marker, home)
}

var versionInFile = regexp.MustCompile(`(?m)^(?:JAVA_VERSION=|Implementation-Version: )"?([^"\r\n]+)`)

// jvmNotice matches what a JVM prints first when the environment gives it options.
var jvmNotice = regexp.MustCompile(`(?m)^(NOTE: )?Picked up .*`)

func readVersion(ctx context.Context, t lang.Tool, found *installation, answers Memory) (string, error) {
	program := found.places["path"]
	if t.VersionFile != "" {
		data := readVersionFile(filepath.Join(found.places["home"], t.VersionFile))
		if m := versionInFile.FindSubmatch(data); m != nil {
			return filepath.Base(program) + " " + string(m[1]), nil
		}
		if t.Version == nil {
			return filepath.Base(program), nil
		}
	}
	args := t.Version
	if args == nil {
		args = []string{"--version"}
	}
	output, err := askOnce(ctx, answers, program, args)
	if _, ran := errors.AsType[*exec.ExitError](err); ran && (t.Install == "" || t.IsScript) {
		return filepath.Base(program), nil // A course's own tool may know no such flag.
	}
	line := lang.FirstLine(strings.TrimSpace(jvmNotice.ReplaceAllString(output, "")))
	if !strings.Contains(line, " ") {
		line = filepath.Base(program) + " " + line
	}
	return text.Clip(line, 100), err
}

func readVersionFile(path string) []byte {
	if jar, err := zip.OpenReader(path); err == nil {
		defer jar.Close()
		data, _ := fs.ReadFile(jar, "META-INF/MANIFEST.MF")
		return data
	}
	data, _ := os.ReadFile(path)
	return data
}
