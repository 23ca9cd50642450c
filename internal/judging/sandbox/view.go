package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// systemPaths is what every dynamically linked program and C compiler needs.
// It leaves out /usr/src and /usr/local's own folders, where people keep work.
var systemPaths = []string{
	"/bin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/include", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/include", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/nix/store",
}

// devices are the only ones that a program can open. /dev/zero is left out:
// a shared mapping of it holds memory that no process is charged for.
var devices = []string{"/dev/null", "/dev/random", "/dev/urandom"}

type accessKind int

const (
	readable accessKind = iota
	hidden
	link
)

// access is one rule of a view. The rule with the longest path decides.
type access struct {
	Path string
	Kind accessKind
	// Target is where a link leads.
	Target string `json:",omitempty"`
}

// Below reports whether path is dir or lies inside it. Both must be clean.
func Below(path, dir string) bool {
	return path == dir || dir == "/" || strings.HasPrefix(path, dir+"/")
}

// makeView lists the rules that show grants and nothing of secret or private,
// parents first. A grant that is itself private wins; one that is secret is an error.
func makeView(grants, secret, private []string) ([]access, error) {
	rules := map[string]access{}
	for _, path := range private {
		rules[path] = access{Path: path, Kind: hidden}
	}
	for _, path := range slices.Concat(systemPaths, grants) {
		if found, err := filepath.EvalSymlinks(path); err == nil {
			rules[found] = access{Path: found, Kind: readable}
			addLinks(rules, path)
		}
	}
	for _, path := range secret {
		if rule, ok := rules[path]; ok && rule.Kind == readable {
			return nil, fmt.Errorf("a toolchain needs all of %s, which must stay hidden; move the files to a folder of their own", path)
		}
		rules[path] = access{Path: path, Kind: hidden}
	}
	var view []access
	for _, path := range slices.Sorted(maps.Keys(rules)) {
		// A rule that repeats what its parent says is not needed.
		if rule := rules[path]; visible(view, path) == (rule.Kind == hidden) {
			view = append(view, rule)
		}
	}
	return view, nil
}

// addLinks records the symbolic links on the way to path, such as /lib.
func addLinks(rules map[string]access, path string) {
	for ; path != "/"; path = filepath.Dir(path) {
		target, err := os.Readlink(path)
		if err != nil {
			continue
		}
		parent, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			continue
		}
		at := filepath.Join(parent, filepath.Base(path))
		if _, seen := rules[at]; seen {
			continue
		}
		rules[at] = access{Path: at, Kind: link, Target: target}
		if !filepath.IsAbs(target) {
			target = filepath.Join(parent, target)
		}
		addLinks(rules, filepath.Clean(target))
	}
}

func visible(view []access, path string) bool {
	for _, rule := range slices.Backward(view) {
		if rule.Kind != link && Below(path, rule.Path) {
			return rule.Kind == readable
		}
	}
	return false
}

// realPaths resolves those of paths that exist.
func realPaths(paths []string) []string {
	var found []string
	for _, path := range paths {
		if abs, err := filepath.Abs(path); err == nil && path != "" {
			if resolved, err := filepath.EvalSymlinks(abs); err == nil {
				found = append(found, resolved)
			}
		}
	}
	return found
}
