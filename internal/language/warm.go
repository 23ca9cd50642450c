package language

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A warm server is a runtime that has started already, and that runs one program again and again. It has the
// program's descriptors, and two pipes after them. It writes two bytes to the second when it is ready. For each byte
// that it then reads from the first, it runs the program and writes two more: the exit status, and the milliseconds
// of CPU that this took, up to 255. If it cannot, it ends.

// WarmDir is the folder of a staged program that holds its warm server.
const WarmDir = "warm"

const warmClass = "GavelWarm_"

var (
	//go:embed warm/gavel-warm.py
	pythonWarmServer string
	//go:embed warm/gavel-warm.cjs
	nodeWarmServer string
	//go:embed warm/GavelWarm_.java
	jvmWarmServer string
)

// HasWarmServer reports a language whose runtime is slow to start.
func (l *Language) HasWarmServer() bool {
	return slices.Contains([]Dialect{Python, JavaScript, Java, Kotlin}, l.Dialect)
}

// WarmServer is the source of such a language's server. A script has no Language, and a JVM's must be built.
func (l *Language) WarmServer() Source {
	switch l.Dialect {
	case Python:
		return Source{Files: []File{{Name: "gavel-warm.py", Text: pythonWarmServer}}}
	case JavaScript:
		return Source{Files: []File{{Name: "gavel-warm.cjs", Text: nodeWarmServer}}}
	default:
		java, _ := BuiltIn().Lookup("java") // It is built in.
		return Source{Language: java, Files: []File{{Name: warmClass + ".java", Text: jvmWarmServer}}}
	}
}

// WarmCommand is RunCommand with the warm server in the program's place, and its first pipe on a descriptor.
// It is nil for a command that starts the program in a way of the course's own.
func (c Context) WarmCommand(source Source, descriptor int) []string {
	command := c.RunCommand()
	server := c.Language.WarmServer()
	dir := path.Join(c.Dir, WarmDir)
	own := []string{path.Join(dir, server.Files[0].Name), strconv.Itoa(descriptor)}
	start := slices.Index(command, path.Join(c.Dir, c.Layout.Start))
	switch {
	case c.Layout.Project != nil:
		return nil
	case server.Language != nil:
		start = slices.Index(command, c.Layout.Class)
		if start < 2 || command[start-2] != "-cp" {
			return nil
		}
		command[start-1] += ":" + dir
		// The second compiler would take longer than a search does.
		own = []string{"-XX:TieredStopAtLevel=1", warmClass, strconv.Itoa(descriptor)}
	case start < 0:
		return nil
	case c.Language.Dialect == Python:
		imports := source.pythonImports()
		if c.Layout.Start != c.Layout.Entry {
			// A function's driver needs this, which takes longer to import than all the rest of a run.
			imports = append(imports, "json")
		}
		own = append(own, strings.Join(imports, " "))
	}
	return slices.Insert(command, start, own...)
}

// pythonImports lists the modules that a source imports as it starts, other than its own.
func (s Source) pythonImports() []string {
	var names []string
	for _, each := range pythonImportsIn(s.allCode()) {
		if top := each.topModule(); top != "" && each.isUnindented {
			names = append(names, top)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(s.Files, func(f File) bool {
			return slices.Contains(strings.Split(strings.TrimSuffix(f.Name, ".py"), "/"), name)
		})
	})
}
