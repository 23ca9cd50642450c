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
