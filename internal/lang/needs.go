package lang

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/document"
)

// A Need is an installed library that a program needs. Its name shows its kind: -lgmp, gmp.h, gson.jar or numpy.
type Need struct {
	Name string
	// Within is a pattern for a jar that will do as well.
	Within string `json:",omitempty"`
	// Install is the package that holds it, or a choice of packages as Debian writes one: a | b (>= 3).
	Install string
	// IsGuess says that nobody named that package.
	IsGuess bool `json:",omitempty"`
}

// A NeedKind says how a library is found and used.
type NeedKind int

// The kinds.
const (
	ModuleLibrary NeedKind = iota
	LinkedLibrary
	HeaderLibrary
	JarLibrary
)

// Kind follows from the name.
func (n Need) Kind() NeedKind {
	switch {
	case strings.HasPrefix(n.Name, "-l"):
		return LinkedLibrary
	case strings.HasSuffix(n.Name, ".jar"):
		return JarLibrary
	case strings.HasSuffix(n.Name, ".h"), strings.HasSuffix(n.Name, ".hpp"):
		return HeaderLibrary
	default:
		return ModuleLibrary
	}
}

// IsJar reports a library for the JVM.
func (n Need) IsJar() bool { return n.Kind() == JarLibrary }

// IsFor reports whether programs in a language can use the library.
func (n Need) IsFor(l *Language) bool { return slices.Contains(l.Traits().Libraries, n.Kind()) }

var needName = regexp.MustCompile(`^(-l[\w+.-]+|\w[\w/+. -]*\.(jar|h|hpp)|[A-Za-z_]\w*)$`)

// ReadNeed takes a library's name, or a mapping that also names its package.
func ReadNeed(into *Need) document.Reader {
	return func(n document.Node) error {
		read := document.Text(&into.Name)
		if n.IsMap() {
			read = document.Fields{
				"name":    document.Text(&into.Name),
				"within":  document.Text(&into.Within),
				"install": document.Text(&into.Install),
			}.Read
		}
		if err := read(n); err != nil {
			return err
		}
		if !needName.MatchString(into.Name) || strings.Contains(into.Name, "..") {
			return n.Errorf("%q is not a library's name; write a Python module as it is imported, like numpy, "+
				"a jar like gson.jar, and a C library like -lgmp", into.Name)
		}
		if into.Install == "" {
			into.Install = into.usualPackage()
			into.IsGuess = true
		}
		return nil
	}
}

// PartsOfLibc come with every C compiler.
var PartsOfLibc = []string{"-lm", "-lpthread", "-ldl", "-lrt"}

// usualPackage is the name that Debian's rules give a library's package.
func (n Need) usualPackage() string {
	name := strings.ToLower(strings.ReplaceAll(n.Name, "_", "-"))
	switch {
	case slices.Contains(PartsOfLibc, n.Name):
		return "libc6-dev"
	case n.Kind() == ModuleLibrary:
		return "python3-" + name
	case n.Kind() == JarLibrary:
		return "lib" + Stem(name) + "-java"
	case n.Kind() == LinkedLibrary:
		return "lib" + name[len("-l"):] + "-dev"
	default:
		top, _, _ := strings.Cut(name, "/")
		return "lib" + Stem(top) + "-dev"
	}
}

// WithNeeds is a language whose toolchain must have those of some libraries that are for it.
func (l *Language) WithNeeds(needs []Need) *Language {
	needs = pick.Filter(needs, func(n Need) bool { return n.IsFor(l) })
	if len(needs) == 0 || len(l.Tools) == 0 {
		return l
	}
	adapted := l.Clone()
	adapted.Tools[0].Needs = slices.Concat(l.Tools[0].Needs, needs)
	return adapted
}
