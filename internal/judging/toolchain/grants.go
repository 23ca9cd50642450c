package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/lang"
)

// grants lists what the tool reads.
func (found *installation) grants(t lang.Tool) []string {
	var grants []string
	for name, place := range found.places {
		if name == "path" {
			grants = append(grants, place)
		} else {
			grants = append(grants, folderGrants(place)...)
		}
	}
	for _, pattern := range t.Paths {
		matches, _ := filepath.Glob(pattern)
		grants = append(grants, matches...)
	}
	return grants
}

// systemFolders need no grant.
var systemFolders = []string{"/", "/usr", "/usr/local"}

// usualSubfolders are where toolchains keep their parts below a prefix.
var usualSubfolders = []string{
	"bin", "include", "jre", "lib", "lib64", "libexec", "Cellar", "opt", "share/kotlin", "*-linux-gnu",
}

// folderGrants lists what to show of one of a tool's folders. Of a folder that holds much
// else, such as ~/.local or a conda environment, it takes the usual subfolders only.
func folderGrants(dir string) []string {
	if slices.Contains(systemFolders, dir) {
		return nil
	}
	shared := sharedPrefix(dir)
	userHome, _ := os.UserHomeDir()
	isPersonal := dir == userHome || dir == filepath.Join(userHome, ".local")
	if shared == "" && !isPersonal {
		return []string{dir}
	}
	var grants []string
	for _, below := range usualSubfolders {
		matches, _ := filepath.Glob(filepath.Join(cmp.Or(shared, dir), below))
		grants = append(grants, matches...)
	}
	if shared != "" && shared != dir {
		grants = append(grants, dir)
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
