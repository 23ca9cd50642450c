package lang

import (
	"path"
	"slices"
	"strings"
)

// addJars stages the jars that lie beside a problem's manifest.
func (u *Unit) addJars(jars []File) {
	for _, jar := range jars {
		if u.Data == nil {
			u.Data = map[string][]byte{}
		}
		staged := path.Join(SupportDir, "jars", jar.Name)
		u.Data[staged] = jar.Data
		u.Layout.Jars = append(u.Layout.Jars, staged)
	}
}

// classPath joins the program's jars. It is "" if there are none.
func (c Context) classPath() string {
	jars := slices.Clone(c.Toolchain.Libraries.Jars)
	for _, staged := range c.Layout.Jars {
		jars = append(jars, path.Join(c.Dir, staged))
	}
	return strings.Join(jars, ":")
}

// libraryFlags tell a compiler where the libraries lie.
func (c Context) libraryFlags() []string {
	if jars := c.classPath(); jars != "" {
		return []string{"-cp", jars}
	}
	return c.Toolchain.Libraries.Flags
}

// withLinks ends a build's last step with the libraries, since a linker takes from each only what it lacks so far.
func (c Context) withLinks(commands [][]string) [][]string {
	if last := len(commands) - 1; last >= 0 {
		commands[last] = append(commands[last], c.Toolchain.Libraries.Links...)
	}
	return commands
}

// withJars puts the jars first on a run's class path, so that no class of a student's hides one of theirs.
func (c Context) withJars(command []string) []string {
	at := slices.IndexFunc(command, func(word string) bool { return word == "-cp" || word == "-classpath" })
	if jars := c.classPath(); jars != "" && at >= 0 && at+1 < len(command) {
		command[at+1] = jars + ":" + command[at+1]
	}
	return command
}

// A Library is a part of a program that is compiled by itself, before the rest: a Go package or a Rust crate.
type Library struct {
	// Name is what the rest imports it as.
	Name    string
	Sources []string
	// Archive is the file that it is compiled to.
	Archive string
	// Flags are for its own compilation, and UseFlags for that of the rest.
	Flags, UseFlags []string `json:",omitempty"`
}

// libraryCommand is the language's first step, with a library's name, sources and archive in place of the program's.
func (c Context) libraryCommand(library Library) []string {
	command := slices.Clone(c.Language.Compile[0])
	for i := 1; i < len(command); i++ {
		switch command[i-1] {
		case "-p", "--crate-name":
			command[i] = library.Name
		case "-o":
			command[i] = library.Archive
		}
	}
	command = append(command, library.Flags...)
	c.Layout = Layout{Sources: library.Sources}
	return c.expand(command, library.Sources[0])
}

// A HeaderDir is a folder of a program that the compiler searches, with the flag that says so.
type HeaderDir struct{ Flag, Path string }

// layoutFlags are what the compiler must be told of a program's folders and libraries.
func (c Context) layoutFlags() (flags []string) {
	for _, dir := range c.Layout.HeaderDirs {
		flags = append(flags, dir.Flag, path.Join(c.Dir, dir.Path))
	}
	for _, library := range c.Layout.Libraries {
		flags = append(flags, library.UseFlags...)
	}
	return flags
}
