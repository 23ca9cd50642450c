package lang

import (
	_ "embed"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/unit"
)

// A warm server is a runtime that has started already, and that runs one program again and again. It has the
// program's descriptors, and two pipes after them. It writes two bytes to the second when it is ready. For each byte
// that it then reads from the first, it runs the program and writes two more: the exit status, and the milliseconds
// of CPU that this took, up to 255. If it cannot, it ends.

// WarmDir is the folder of a staged program that holds its warm server.
const WarmDir = "warm"

// ReuseForks is a variable that lets Python's server run a program again in the fork that has run it before.
// What the program has changed in a library then stays.
const ReuseForks = "GAVEL_REUSE_FORKS=1"

const (
	warmClass = "GavelWarm_"
	// builtProgram is the file that a C++ compiler is told to write.
	builtProgram = "main"
)

var (
	//go:embed warm/gavel-warm.py
	pythonWarmServer string
	//go:embed warm/gavel-warm.cjs
	nodeWarmServer string
	//go:embed warm/GavelWarm_.java
	jvmWarmServer string
	//go:embed warm/gavel-warm.cpp
	cppWarmServer string
)

// HasWarmServer reports a language whose runtime is slow to start.
func (l *Language) HasWarmServer() bool {
	if l.Dialect == CPP {
		// Most of a short run goes to loading the standard library.
		words := append(slices.Concat(l.Compile...), l.Flags...)
		return runtime.GOOS == "linux" && !slices.ContainsFunc(words, hindersPreloading)
	}
	return slices.Contains([]Dialect{Python, JavaScript, Java, Kotlin}, l.Dialect)
}

// WarmServerForks reports a language whose server starts a process for each run.
func (l *Language) WarmServerForks() bool { return l.Dialect == Python || l.Dialect == CPP }

func hindersPreloading(flag string) bool {
	name := strings.TrimLeft(flag, "-")
	return strings.HasPrefix(name, "fsanitize") || strings.HasPrefix(name, "static")
}

// WarmServer is the source of such a language's server. A script has no Language, and any other must be built.
func (l *Language) WarmServer() Source {
	switch l.Dialect {
	case Python:
		return Source{Files: []File{{Name: "gavel-warm.py", Text: pythonWarmServer}}}
	case JavaScript:
		return Source{Files: []File{{Name: "gavel-warm.cjs", Text: nodeWarmServer}}}
	case CPP:
		library := l.clone()
		library.Flags = []string{"-O2", "-shared", "-fPIC"}
		return Source{Language: library, Files: []File{{Name: "gavel-warm.cpp", Text: cppWarmServer}}}
	default:
		java, _ := BuiltIn().Lookup("java") // It is built in.
		return Source{Language: java, Files: []File{{Name: warmClass + ".java", Text: jvmWarmServer}}}
	}
}

// WarmCommand is RunCommand with the warm server in the program's place, and its first pipe on a descriptor.
// It is nil where no server can stand in, as for a command that starts the program in a way of the course's own.
func (c Context) WarmCommand(source Source, descriptor int) []string {
	command := c.RunCommand()
	server := c.Language.WarmServer()
	dir := path.Join(c.Dir, WarmDir)
	own := []string{path.Join(dir, server.Files[0].Name), strconv.Itoa(descriptor)}
	start := slices.Index(command, path.Join(c.Dir, c.Layout.Start))
	switch {
	case c.Layout.Project != nil:
		return nil
	case c.Language.Dialect == CPP:
		// The loader splits LD_PRELOAD at these characters.
		if command[0] != path.Join(c.Dir, BuiltDir, builtProgram) || strings.ContainsAny(dir, " :") {
			return nil
		}
		return command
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

// WarmEnvironment is what a warm server has beside the program's environment.
func (c Context) WarmEnvironment(descriptor int) []string {
	// Otherwise each fork would look up the libraries' functions again.
	const bindOnce = "LD_BIND_NOW=1"
	// A fork has less in memory than an ordinary run, so the server ends after one that comes near the limit.
	mostMemory := fmt.Sprintf("GAVEL_WARM_KIB=%d", (c.Memory+c.Language.Overhead)/unit.KiB*3/4)
	switch c.Language.Dialect {
	case Python:
		return []string{bindOnce, mostMemory}
	case CPP:
		library := path.Join(c.Dir, WarmDir, builtProgram)
		return []string{bindOnce, mostMemory, "LD_PRELOAD=" + library, "GAVEL_WARM=" + strconv.Itoa(descriptor)}
	default:
		return nil
	}
}

// pythonImports lists the modules that a source imports as it starts, other than its own.
func (s Source) pythonImports() []string {
	var names []string
	for _, each := range pythonImportsIn(s.AllCode()) {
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
