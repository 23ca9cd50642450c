package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// slowPages have examples that search, or that judge much, so the quick set leaves them out.
var slowPages = []string{"docs/ci.md", "docs/data-structures.md", "docs/problems.md", "README.md", "docs/explain.md"}

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w+) ?([^\n]*)\n(.*?)^```$")
	measured  = regexp.MustCompile(`~? *[\d.]+ (ms|MiB|s)\b[~*]?`)
)

// plain drops what differs between machines.
func plain(output string) string {
	return strings.Join(strings.Fields(measured.ReplaceAllString(output, " #")), " ")
}

func TestExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	pages := testenv.Must(fs.Glob(os.DirFS(repository), "docs/*.md"))
	for _, page := range append(pages, "README.md") {
		t.Run(page, func(t *testing.T) {
			if slices.Contains(slowPages, page) {
				testenv.OnlyInCI(t)
			}
			t.Parallel()
			require(t, "python3", "g++", "make", "perl", "git", "valgrind")
			followPage(t, read(t, repository, page))
		})
	}
}

// followPage follows a page from top to bottom, in a new folder. A code block that
// names a file writes it, and a console block's commands are run.
func followPage(t *testing.T, page string) {
	dir := t.TempDir()
	for _, name := range []string{"reference", "docs"} {
		check(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(repository, name))))
	}
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		language, file, text := block[1], block[2], block[3]
		if file != "" {
			write(t, dir, files{file: text})
		} else if language == "console" {
			dir = followConsole(t, dir, text)
		}
	}
	if exists(dir, ".github/workflows") {
		require(t, "actionlint")
		shell(t, dir, "actionlint .github/workflows/*").exits(0)
	}
}

// followConsole checks that each line shown after a command is in its output.
// A line with … in it shows only its start.
func followConsole(t *testing.T, dir, console string) (newDir string) {
	var output string
	for line := range strings.Lines(console) {
		typed, isCommand := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "$ ")
		switch {
		case !isCommand:
			shown, _, _ := strings.Cut(line, "…")
			if strings.Trim(shown, "- \n") != "" {
				contains(t, output, plain(shown))
			}
		case strings.HasPrefix(typed, "cd "):
			dir = filepath.Join(dir, strings.TrimPrefix(typed, "cd "))
		default:
			output = runExample(t, dir, typed)
		}
	}
	return dir
}

func runExample(t *testing.T, dir, typed string) (output string) {
	typed = strings.Replace(typed, "go run .", "gavel", 1)
	// These searches end by themselves, so more time only keeps a slow machine from cutting them short.
	typed = strings.Replace(typed, "gavel explain", "gavel explain --budget 5m", 1)
	example := run(t, commandIn(dir, "sh", "-c", typed))
	if example.status > 1 {
		t.Fatalf("%s failed:\n%s", typed, example.printed)
	}
	if words := strings.Fields(typed); strings.HasPrefix(typed, "gavel init ") {
		fixSeed(t, filepath.Join(dir, words[2]))
	}
	return plain(example.printed)
}

var seedLine = regexp.MustCompile(`(?m)^seed: .*`)

// fixSeed replaces the random seed that init gave a course, since the seed decides how many default cases there are.
func fixSeed(t testing.TB, course string) {
	write(t, course, files{"gavel.yaml": seedLine.ReplaceAllString(read(t, course, "gavel.yaml"), "seed: example")})
}
