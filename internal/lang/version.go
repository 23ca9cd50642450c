package lang

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/content"
)

// MinVersion is the oldest toolchain that a course accepts, such as "1.21" or "gcc 12". "" accepts any.
// GCC's numbers say nothing about clang's, so one that names a compiler does not bind the other.
type MinVersion string

var minVersionPattern = regexp.MustCompile(`^((gcc|clang) )?\d{1,9}(\.\d{1,9}){0,2}$`)

func parseMinVersion(s string) (MinVersion, error) {
	if !minVersionPattern.MatchString(s) {
		return "", fmt.Errorf("%q is not a version; write one like 17, 3.11 or gcc 12", s)
	}
	return MinVersion(s), nil
}

func (m MinVersion) split() (compiler, number string) {
	if compiler, number, named := strings.Cut(string(m), " "); named {
		return compiler, number
	}
	return "", string(m)
}

// CheckVersion says why the course does not accept a toolchain, if it does not.
func (l *Language) CheckVersion(chain *Toolchain) error {
	if l.MinVersion == "" {
		return nil
	}
	compiler, number := l.MinVersion.split()
	if compiler != "" && compiler != chain.Compiler() {
		return nil
	}
	key := fmt.Sprintf("languages.%s.min_version in gavel.yaml", l.ID)
	found := l.release(chain.number())
	if found == nil {
		return fmt.Errorf("cannot judge %s: the course asks for %s or later, and %q names no version; remove %s",
			l.Name, l.MinVersion, chain.Version, key)
	}
	if found.isBefore(l.release(number)) {
		return fmt.Errorf("cannot judge %s: the course asks for %s or later, and this machine has %s; "+
			"put a newer one first on the PATH, or lower %s", l.Name, l.MinVersion, chain.number(), key)
	}
	return nil
}

// MinVersionOf accepts a toolchain, and any other that has the same version of the language.
// It is "" if the toolchain names no version.
func (l *Language) MinVersionOf(chain *Toolchain) MinVersion {
	found := l.release(chain.number())
	if found == nil {
		return ""
	}
	switch {
	case l.Traits().HasTwoCompilers:
		return MinVersion(fmt.Sprintf("%s %d", chain.Compiler(), found.part(0)))
	case l.Traits().HasMajorVersions:
		return MinVersion(strconv.Itoa(found.part(0)))
	default:
		return MinVersion(fmt.Sprintf("%d.%d", found.part(0), found.part(1)))
	}
}

// A release is a version's numbers, the major one first.
type release []int

// release is nil for "".
func (l *Language) release(number string) release {
	number = strings.TrimPrefix(number, l.Traits().VersionPrefix)
	var r release
	for part := range strings.SplitSeq(number, ".") {
		if n, err := strconv.Atoi(part); err == nil {
			r = append(r, n)
		}
	}
	return r
}

func (r release) part(i int) int {
	if i >= len(r) {
		return 0
	}
	return r[i]
}

func (r release) isBefore(other release) bool {
	for i := range other {
		if r.part(i) != other[i] {
			return r.part(i) < other[i]
		}
	}
	return false
}

var (
	inBrackets   = regexp.MustCompile(`\([^)]*\)`)
	dottedNumber = regexp.MustCompile(`\d+(\.\d+)+`)
	wholeNumber  = regexp.MustCompile(`\d+`)
)

// number finds the version in the toolchain's description of itself, or is "".
// The first word is the program's name, and brackets mostly hold a packager's own numbers.
func (t *Toolchain) number() string {
	_, description, _ := strings.Cut(t.Version, " ")
	outside := inBrackets.ReplaceAllString(description, "")
	return cmp.Or(
		dottedNumber.FindString(outside),
		dottedNumber.FindString(description),
		wholeNumber.FindString(outside),
	)
}

// Compiler is the family of a toolchain for C or C++. On a Mac, the program gcc is clang.
func (t *Toolchain) Compiler() string {
	if strings.Contains(t.Version, "clang") {
		return "clang"
	}
	return "gcc"
}

// lenientFlags make a C compiler only warn of what GCC 13 and older only warn of, such as a call with no
// declaration. No one spelling suits all: an older GCC refuses or remarks on those of a newer one.
func (l *Language) lenientFlags(chain *Toolchain) []string {
	const firstStrictGCC = 14
	switch {
	case slices.Contains(l.Flags, "-Werror"), slices.Contains(l.Flags, "-pedantic-errors"):
		return nil
	case chain.Compiler() == "clang":
		return []string{
			"-Wno-error=implicit-function-declaration",
			"-Wno-error=implicit-int",
			"-Wno-error=int-conversion",
			"-Wno-error=incompatible-pointer-types",
			"-Wno-error=return-type",
		}
	case l.release(chain.number()).part(0) >= firstStrictGCC:
		return []string{"-fpermissive"}
	default:
		return nil
	}
}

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
	// Libraries are those that the tools need.
	Libraries Installed
	// ID changes when any of the tools does.
	ID content.Digest
}

// Installed says where a toolchain's libraries lie.
type Installed struct {
	// Flags tell a C compiler of folders that it would not search, and Links what to link.
	Flags, Links []string
	Jars         []string
}
