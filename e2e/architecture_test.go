package e2e

import (
	"go/build"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

var packageName = regexp.MustCompile("`([\\w/]+)`")

// packageTable lists the folders in the architecture's table of layers, in its order.
func packageTable(t *testing.T) (table []string) {
	_, rows, _ := strings.Cut(read(t, repository, "docs/architecture.md"), "| Layer | Packages |")
	rows, _, _ = strings.Cut(rows, "\n\n")
	for _, found := range packageName.FindAllStringSubmatch(rows, -1) {
		name := found[1]
		if name != "cmd" && name != "judge" {
			name = "internal/" + name
		}
		table = append(table, name)
	}
	return table
}

// neverImports holds the rules that the order of the table alone does not give.
// A rule also binds the packages in the folders below.
var neverImports = map[string][]string{
	"internal/grading/intake": {"os", "io/fs", "gavel/internal/judging/engine"},
	"internal/grading/ruling": {"os", "io/fs", "gavel/internal/judging/engine"},

	"internal/explain":          authoringCommands,
	"internal/authoring/harden": authoringCommands,
	"internal/exchange":         authoringCommands,
	"internal/grading/grade":    authoringCommands,
}

var authoringCommands = []string{
	"gavel/internal/authoring/scaffold", "gavel/internal/authoring/gen", "gavel/internal/authoring/verify",
}

// ownPackages lists the product's packages by their folders.
func ownPackages(t *testing.T) []string {
	listed := run(t, commandIn(repository, "go", "list", "./cmd", "./judge", "./internal/...")).exits(0).stdout
	return strings.Fields(strings.ReplaceAll(listed, "gavel/", ""))
}

func TestThePackageTableIsTrue(t *testing.T) {
	dependOnSources()
	table := packageTable(t)
	packages := ownPackages(t)
	if got, want := slices.Sorted(slices.Values(table)), slices.Sorted(slices.Values(packages)); !slices.Equal(got, want) {
		t.Fatalf("the table lists %v\nand the packages are %v", got, want)
	}
	for place, name := range table {
		for _, imported := range testenv.Must(build.ImportDir(filepath.Join(repository, name), 0)).Imports {
			own, isOwn := strings.CutPrefix(imported, "gavel/")
			if isOwn && !slices.Contains(table[place+1:], own) {
				t.Errorf("%s imports %s, which is not below it", name, own)
			}
			for bound, forbidden := range neverImports {
				if strings.HasPrefix(name+"/", bound+"/") && slices.Contains(forbidden, imported) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}

var sourcePath = regexp.MustCompile("`(\\w+/[\\w./]*)`")

func TestThePathsInTheArchitectureExist(t *testing.T) {
	dependOnSources()
	for _, found := range sourcePath.FindAllStringSubmatch(read(t, repository, "docs/architecture.md"), -1) {
		path := found[1]
		isExample := strings.Contains(path, "NAME") || strings.HasPrefix(path, "week3/")
		if !isExample && !exists(repository, path) && !exists(repository, "internal", path) {
			t.Errorf("there is no %s", path)
		}
	}
}

// TestOnlyItsOwnPackageNamesAKind looks for a kind's package among imports, and for a test of a kind's name.
func TestOnlyItsOwnPackageNamesAKind(t *testing.T) {
	dependOnSources()
	testsName := regexp.MustCompile(`(Traits(\(\))?\.(Style|Noun) *[!=]=|switch .*Traits(\(\))?\.(Style|Noun))`)
	for _, name := range ownPackages(t) {
		if strings.HasPrefix(name, "internal/kind/") {
			continue
		}
		pkg := testenv.Must(build.ImportDir(filepath.Join(repository, name), 0))
		for _, imported := range pkg.Imports {
			if strings.HasPrefix(imported, "gavel/internal/kind/") && imported != "gavel/internal/kind/kinds" {
				t.Errorf("%s imports %s; ask for a trait", name, imported)
			}
		}
		for _, file := range pkg.GoFiles {
			if found := testsName.FindString(read(t, pkg.Dir, file)); found != "" {
				t.Errorf("%s/%s has %s; ask for a trait", name, file, found)
			}
		}
	}
}
