package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"gavel/internal/testenv"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w+) ?([^\n]*)\n(.*?)^```$")
	measured  = regexp.MustCompile(`~? *[\d.]+ (ms|MiB|s)\b[~*]?`)
)

// plain drops what differs between machines.
func plain(output string) string {
	return strings.Join(strings.Fields(measured.ReplaceAllString(output, " #")), " ")
}

// Each page is followed from top to bottom, in an empty folder. A code block that
// names a file writes it. A console block's commands are run, and each line shown
// after one must be in its output; a line with … in it shows only its start.
func TestExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	for _, page := range append(testenv.Must(filepath.Glob("docs/*.md")), "README.md") {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			for _, tool := range []string{"python3", "g++", "perl", "git"} {
				if _, err := exec.LookPath(tool); err != nil || runtime.GOOS != "linux" {
					testenv.Lacks(t, "Linux with "+tool)
				}
			}
			dir := t.TempDir()
			for _, name := range []string{"reference", "docs"} {
				if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(name)); err != nil {
					t.Fatal(err)
				}
			}
			for _, block := range codeBlock.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(page))), -1) {
				if block[2] != "" {
					testenv.Write(t, dir, map[string]string{block[2]: block[3]})
				} else if block[1] == "console" {
					dir = runSession(t, dir, block[3])
				}
			}
			if _, err := os.Stat(filepath.Join(dir, ".github/workflows")); err == nil {
				require(t, "actionlint")
				mustShell(t, dir, "actionlint .github/workflows/*")
			}
		})
	}
}

func runSession(t *testing.T, dir, session string) (newDir string) {
	var output string
	for line := range strings.Lines(session) {
		typed, isCommand := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		if into, ok := strings.CutPrefix(typed, "cd "); ok && isCommand {
			dir = filepath.Join(dir, into)
		} else if isCommand {
			// These searches end by themselves, so more time only keeps a slow machine from cutting them short.
			typed = strings.Replace(strings.Replace(typed, "go run .", "gavel", 1), "gavel explain", "gavel explain --budget 5m", 1)
			command := exec.Command("sh", "-c", typed)
			command.Dir = dir
			printed, _ := command.CombinedOutput()
			if output = plain(string(printed)); command.ProcessState.ExitCode() > 1 {
				t.Fatalf("%s failed:\n%s", typed, printed)
			}
		} else if shown, _, _ := strings.Cut(line, "…"); strings.Trim(shown, "- \n") != "" && !strings.Contains(output, plain(shown)) {
			t.Errorf("%q is not in: %s", line, output)
		}
	}
	return dir
}
