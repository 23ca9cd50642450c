package toolchain

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// installFolders are where toolchains lie that PATH may not name, because a
// version manager adds them only to interactive shells.
var installFolders = []string{
	"$VIRTUAL_ENV/bin", "$JAVA_HOME/bin", "$KOTLIN_HOME/bin", "$GOROOT/bin", "$CONDA_PREFIX/bin",
	"$PYENV_ROOT/versions/*/bin", "$CARGO_HOME/bin", "$RUSTUP_HOME/toolchains/*/bin", "$NVM_DIR/versions/node/*/bin",
	"$SDKMAN_DIR/candidates/*/current/bin", "$SDKMAN_DIR/candidates/*/*/bin",
	"$HOME/.asdf/installs/*/*/bin", "$HOME/.local/share/mise/installs/*/*/bin", "$HOME/.rbenv/versions/*/bin",
	"/usr/local/go/bin", "/usr/lib/jvm/*/bin", "/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin",
	"$HOME/*conda*/bin", "$HOME/*forge*/bin", "/opt/conda/bin",
	"$MAMBA_ROOT_PREFIX/envs/*/bin", "$HOME/*conda*/envs/*/bin", "$HOME/*forge*/envs/*/bin", "/opt/conda/envs/*/bin",
}

// managerHomes are the managers' own defaults, below the home folder.
var managerHomes = map[string]string{
	"PYENV_ROOT": ".pyenv", "CARGO_HOME": ".cargo", "RUSTUP_HOME": ".rustup", "NVM_DIR": ".nvm",
	"SDKMAN_DIR": ".sdkman", "MAMBA_ROOT_PREFIX": "micromamba",
}

// candidates yields the programs with any of the names: first those on PATH,
// then those in installFolders, newest version first.
func candidates(names []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, folders := range []func() []string{pathFolders, managedFolders} {
			dirs := folders()
			for _, name := range names {
				for _, path := range programsNamed(name, dirs) {
					if !yield(path) {
						return
					}
				}
			}
		}
	}
}

func programsNamed(name string, dirs []string) []string {
	var paths []string
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = filepath.Join(os.Getenv("HOME"), rest)
	}
	if filepath.IsAbs(name) {
		dirs = []string{"/"}
	}
	for _, dir := range dirs {
		// A relative folder could be a student's.
		path := filepath.Join(dir, name)
		if filepath.IsAbs(dir) && isProgram(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func pathFolders() []string { return filepath.SplitList(os.Getenv("PATH")) }

// managedFolders lists the installFolders that exist.
func managedFolders() []string {
	var dirs []string
	for _, pattern := range installFolders {
		unset := false
		pattern = os.Expand(pattern, func(name string) string {
			value := managerVariable(name)
			if value == "" {
				unset = true
			}
			return value
		})
		if unset {
			continue
		}
		matches, _ := filepath.Glob(pattern)
		slices.SortFunc(matches, func(a, b string) int { return text.CompareNatural(b, a) })
		dirs = append(dirs, matches...)
	}
	return dirs
}

// managerVariable is an environment variable's value, or else its manager's default for it.
func managerVariable(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	home := os.Getenv("HOME")
	if home == "" || managerHomes[name] == "" {
		return ""
	}
	return filepath.Join(home, managerHomes[name])
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

var commandNotFound = regexp.MustCompile(
	`(?m)^(?:g?make(?:\[\d+\])?|\S*sh(?:: (?:line )?\d+)?): (\S+): (?:No such file|(?:[Cc]ommand )?not found)`)

var cmakeLacksCXX = regexp.MustCompile(`No CMAKE_CXX_COMPILER could be found`)

// MissingTool is an error if a build failed for want of a well-known tool. A build can print
// anything, so this also looks for the tool.
func MissingTool(c lang.Context, output string) error {
	var wanted []string
	for _, m := range commandNotFound.FindAllStringSubmatch(output, -1) {
		wanted = append(wanted, m[1])
	}
	if cmakeLacksCXX.MatchString(output) {
		wanted = append(wanted, "g++")
	}
	for _, program := range wanted {
		name := lang.ToolPackages[program]
		if name != "" && programsNamed(program, c.SearchPath()) == nil {
			return fmt.Errorf("the build needs %s, which was not found; %s", program, installAdvice(name))
		}
	}
	return nil
}
