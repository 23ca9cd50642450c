package language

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

	"gavel/internal/content"
	"gavel/internal/text"
)

// Toolchain is a language's tools as they are installed on this machine.
type Toolchain struct {
	// Places maps a placeholder, such as "cc" or "jdk.home", to its path.
	Places map[string]string
	// Grants lists what a sandbox must show, besides the system's own folders.
	Grants []string
	// Path lists the tools' folders.
	Path []string
	// Version is how the first tool describes itself.
	Version string
	// ID changes when any of the tools does.
	ID content.Digest
}

// Reach says why a sandbox cannot run the program at a path, if it cannot.
type Reach func(path string) error

// Memory keeps what tools have said of themselves.
type Memory interface {
	Get(key content.Digest, into any) bool
	Put(key content.Digest, value any)
}

// FindToolchain looks for each tool on PATH and then where version managers
// install. It sees through a manager's shim once, so that no case pays for it.
func (l *Language) FindToolchain(ctx context.Context, reach Reach, said Memory) (*Toolchain, error) {
	chain := &Toolchain{Places: map[string]string{}}
	var identity []any
	for _, tool := range l.Tools {
		found, err := tool.find(ctx, reach, said)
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
	}
	slices.Sort(chain.Grants)
	chain.Grants, chain.ID = slices.Compact(chain.Grants), content.Key(identity...)
	return chain, nil
}

// An installation is one tool, found. Its places always hold "path" and "home".
type installation struct {
	places  map[string]string
	info    fs.FileInfo
	version string
}

func (t Tool) find(ctx context.Context, reach Reach, said Memory) (*installation, error) {
	var first error
	for candidate := range candidates(t.Find) {
		found, err := t.inspect(ctx, candidate, said)
		if err == nil {
			target, _ := filepath.EvalSymlinks(found.places["path"])
			err = cmp.Or(reach(found.places["path"]), reach(target))
		}
		if err == nil {
			found.version, err = t.version(ctx, found, said)
		}
		if err == nil || ctx.Err() != nil {
			return found, ctx.Err()
		}
		if !errors.Is(err, errWrapper) {
			first = cmp.Or(first, fmt.Errorf("%s cannot be used: %w", candidate, err))
		}
	}
	remedy := "install it"
	if t.Install != "" {
		remedy = fmt.Sprintf("install the %s package (on Debian or Ubuntu: apt install %s)", t.Install, t.Install)
	}
	return nil, cmp.Or(first, fmt.Errorf("%s was not found; %s", strings.Join(t.Find, " or "), remedy))
}

var errWrapper = errors.New("it only stands in for the real program")

func (t Tool) inspect(ctx context.Context, candidate string, said Memory) (*installation, error) {
	places := map[string]string{"path": candidate}
	if t.Locate != nil {
		output, err := askOnce(ctx, said, candidate, t.Locate)
		pattern := regexp.MustCompile(t.LocatePattern)
		m := pattern.FindStringSubmatch(output)
		if err != nil || m == nil {
			return nil, cmp.Or(err, fmt.Errorf("it did not say where it is installed: %s", text.Clip(output, 200)))
		}
		for i, name := range pattern.SubexpNames()[1:] {
			places[name] = m[i+1]
		}
		if inHome := filepath.Join(places["home"], "bin", filepath.Base(candidate)); pattern.SubexpIndex("path") < 0 && isProgram(inHome) {
			places["path"] = inHome
		}
	}
	target, err := filepath.EvalSymlinks(places["path"])
	if err != nil {
		return nil, err
	}
	if slices.Contains([]string{"ccache", "sccache", "distcc", "snap"}, filepath.Base(target)) || filepath.Base(filepath.Dir(places["path"])) == "shims" {
		return nil, errWrapper
	}
	// A link is followed, unless that changes the name: clang++ goes by it, and a
	// virtual environment by the link's place.
	if filepath.Base(target) == filepath.Base(places["path"]) && t.Locate == nil {
		places["path"] = target
	}
	if places["home"] == "" {
		if places["home"], err = t.home(target); err != nil {
			return nil, err
		}
	}
	info, err := os.Stat(target)
	return &installation{places: places, info: info}, err
}

// home is the folder that a program was installed into.
func (t Tool) home(target string) (string, error) {
	home := filepath.Dir(target)
	if filepath.Base(home) == "bin" {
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

// grants lists what the tool reads. Of a folder that holds much else, such as
// ~/.local or a conda environment, it takes the usual subfolders only.
func (found *installation) grants(t Tool) []string {
	var grants []string
	user, _ := os.UserHomeDir()
	for name, place := range found.places {
		if name == "path" {
			grants = append(grants, place)
			continue
		}
		shared := sharedPrefix(place)
		switch {
		case slices.Contains([]string{"/", "/usr", "/usr/local"}, place):
		case shared == "" && place != user && place != filepath.Join(user, ".local"):
			grants = append(grants, place)
		default:
			for _, below := range []string{"bin", "include", "lib", "lib64", "libexec", "Cellar", "opt", "share/kotlin", "*-linux-gnu"} {
				matches, _ := filepath.Glob(filepath.Join(cmp.Or(shared, place), below))
				grants = append(grants, matches...)
			}
			if shared != "" && shared != place {
				grants = append(grants, place)
			}
		}
	}
	for _, pattern := range t.Paths {
		matches, _ := filepath.Glob(pattern)
		grants = append(grants, matches...)
	}
	return grants
}

// sharedPrefix finds the conda environment or Homebrew prefix that holds dir.
func sharedPrefix(dir string) string {
	for ; dir != "/" && dir != "."; dir = filepath.Dir(dir) {
		for _, sign := range []string{"conda-meta", "Cellar"} {
			if _, err := os.Stat(filepath.Join(dir, sign)); err == nil {
				return dir
			}
		}
	}
	return ""
}

var versionInFile = regexp.MustCompile(`(?m)^(?:JAVA_VERSION=|Implementation-Version: )"?([^"\r\n]+)`)

func (t Tool) version(ctx context.Context, found *installation, said Memory) (string, error) {
	program := found.places["path"]
	if t.VersionFile != "" {
		if m := versionInFile.FindSubmatch(readVersionFile(filepath.Join(found.places["home"], t.VersionFile))); m != nil {
			return filepath.Base(program) + " " + string(m[1]), nil
		}
		return filepath.Base(program), nil
	}
	args := t.Version
	if args == nil {
		args = []string{"--version"}
	}
	output, err := askOnce(ctx, said, program, args)
	if _, ran := errors.AsType[*exec.ExitError](err); ran && t.Install == "" {
		return filepath.Base(program), nil // A course's own tool may know no such flag.
	}
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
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
