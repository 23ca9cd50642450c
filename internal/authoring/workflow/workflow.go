// Package workflow writes CI workflows, and the shell scripts that install toolchains for them.
package workflow

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/version"
	"gavel/internal/course"
	"gavel/internal/lang"
)

//go:embed templates
var templates embed.FS

// Service is a CI service.
type Service string

// The services.
const (
	GitHub Service = "github"
	GitLab Service = "gitlab"
)

// Role says whose repository a workflow is for.
type Role string

// The roles.
const (
	Staff   Role = "staff"
	Student Role = "student"
)

// plainAddress holds nothing that YAML, a shell or a service's expressions would act on.
var plainAddress = regexp.MustCompile(`^[\w/][\w./:@~%+=?&-]*(#[\w./=+-]+)?$`)

// InstallScript is the file of a repository that says where gavel comes from.
const InstallScript = ".ci/install-gavel.sh"

var sourceLine = regexp.MustCompile(`(?m)^source='(.*)'\r?$`)

// SourceOf is where a course's own workflow gets gavel from, or "".
func SourceOf(c *course.Course) string {
	script, _ := fs.ReadFile(c.FS, InstallScript)
	if line := sourceLine.FindSubmatch(script); line != nil {
		return string(line[1])
	}
	return ""
}

var (
	isTarball = regexp.MustCompile(`^[^?#]*\.tar\.gz($|[?#])`).MatchString
	isRelease = regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString
	// hasPassword matches an address that would hand a secret to whoever can read the repository.
	hasPassword = regexp.MustCompile(`^https?://[^/]*@`).MatchString
)

// pinned has a Git repository give the release that is running, if this is one.
func pinned(source, running string) string {
	if source == "" || isTarball(source) || strings.Contains(source, "#") || !isRelease(running) {
		return source
	}
	return source + "#" + running
}

// Files is the files that make a service run gavel. source is the address of gavel's
// Git repository or release tarball. If it is "", a variable of the repository must give it.
func Files(role Role, service Service, source string, languages lang.Set) (content.Files, error) {
	if source != "" && !plainAddress.MatchString(source) {
		return nil, fmt.Errorf("--gavel-source %q is not a plain address; give the URL of gavel's Git repository, "+
			"or of a release's .tar.gz", source)
	}
	if hasPassword(source) {
		return nil, errors.New("--gavel-source holds a password or a token, which the workflow would show to all who read it; " +
			"put a release's .tar.gz where it can be read without one")
	}
	files := content.FromTemplate(templates, "install", "@SOURCE@", pinned(source, version.Name()), "@TOOLCHAINS@", InstallToolchains(languages))
	steps, _ := templates.ReadFile("templates/steps-github.yml")
	maps.Copy(files, content.FromTemplate(templates, string(role)+"-"+string(service), "@INSTALL@\n", string(steps)))
	if role == Staff {
		maps.Copy(files, content.FromTemplate(templates, "staff"))
	}
	return files, nil
}

var plainName = regexp.MustCompile(`^[\w+./-]+$`)

// plainChoice matches a choice of packages, such as a | b (>= 3).
var plainChoice = regexp.MustCompile(`^[\w+.-]+( \(>= [\w.]+\))?( \| [\w+.-]+( \(>= [\w.]+\))?)+$`)

// InstallToolchains is a shell script that installs the languages' missing tools from Debian or Ubuntu.
func InstallToolchains(languages lang.Set) string {
	script := "missing=\n"
	var choices []string
	add := func(format string, names ...any) {
		isOdd := func(name any) bool { return !plainName.MatchString(fmt.Sprint(name)) }
		line := fmt.Sprintf(format, names...)
		if !slices.ContainsFunc(names, isOdd) && !strings.Contains(script, line) {
			script += line
		}
	}
	for _, l := range languages {
		for _, tool := range l.Tools {
			add("command -v %s >/dev/null || missing=\"$missing %s\"\n", tool.Find[0], tool.Install)
			for _, need := range tool.Needs {
				add("dpkg -s %[1]s >/dev/null 2>&1 || missing=\"$missing %[1]s\"\n", need.Install)
				if plainChoice.MatchString(need.Install) && !slices.Contains(choices, need.Install) {
					choices = append(choices, need.Install)
				}
			}
		}
	}
	script += `if [ -n "$missing" ]; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi`
	if choices != nil {
		script += `
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends '` + strings.Join(choices, ", ") + "'"
	}
	return script
}

// UnpackagedNotes warns of each tool of some languages that InstallToolchains cannot install.
func UnpackagedNotes(languages lang.Set) (notes []string) {
	for _, l := range languages {
		for _, tool := range l.Tools {
			isShell := slices.Contains([]string{"sh", "bash"}, path.Base(tool.Find[0]))
			note := fmt.Sprintf("gavel knows no package for %s, so %s may be JE there; name one in gavel.yaml, "+
				"as in languages.%s.tools.%s: {install: PACKAGE}", tool.Find[0], l.Name, l.ID, tool.Name)
			if tool.Install == "" && !isShell && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// LanguagesUsed lists the languages of the problems' own programs and solutions.
func LanguagesUsed(problems []*course.Problem) (used lang.Set) {
	for _, p := range problems {
		var sources []lang.Source
		solutions, _ := p.Programs().Solutions() // verify reports what cannot be read.
		for _, s := range solutions {
			source, _ := p.Programs().Load(s.Path)
			if source.Language != nil {
				source = p.Complete(source)
				used = append(used, p.FurtherTools(source.Language)...)
			}
			sources = append(sources, source)
		}
		for _, helper := range p.Helpers() {
			source, _ := p.Programs().LoadHelper(helper)
			sources = append(sources, source)
		}
		for _, source := range sources {
			if source.Language != nil && !slices.Contains(used, source.Language) {
				used = append(used, source.Language)
			}
		}
	}
	slices.SortFunc(used, func(a, b *lang.Language) int { return cmp.Compare(a.ID, b.ID) })
	return used
}

// RequireVersions is a line of shell for each language that has a min_version: require ID TOOL VERSION.
func RequireVersions(languages lang.Set) string {
	var lines []string
	for _, l := range languages {
		// The image has GCC, which a version of clang does not bind.
		version := strings.TrimPrefix(string(l.MinVersion), "gcc ")
		if version == "" || strings.HasPrefix(version, "clang") || len(l.Tools) == 0 {
			continue
		}
		tool := l.Tools[0].Find[0]
		line := fmt.Sprintf("require %s %s %s", l.ID, tool, version)
		if plainName.MatchString(string(l.ID)+tool) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// MinVersionNotes says what becomes of the lines of RequireVersions.
func MinVersionNotes(languages lang.Set) []string {
	var asked []string
	for _, l := range languages {
		entry := fmt.Sprintf("%s: %s", l.ID, l.MinVersion)
		if l.MinVersion != "" && !slices.Contains(asked, entry) {
			asked = append(asked, entry)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	return []string{"setup.sh installs a newer toolchain where the image's is older than its min_version (" +
		strings.Join(asked, ", ") + "), and fails if it finds none"}
}
