package lang

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"gavel/internal/base/unit"
)

// WarmDir is the folder of a staged program that holds its warm server.
const WarmDir = "warm"

// ReuseForks is a variable that lets a server run a program again in the fork that has run it before.
// What the program has changed in a library then stays.
const ReuseForks = "GAVEL_REUSE_FORKS=1"

// A WarmServer is a runtime that has started already, and that runs one program again and again. It has the
// program's descriptors, and two pipes after them. It writes two bytes to the second when it is ready. For each byte
// that it then reads from the first, it runs the program and writes two more: the exit status, and the milliseconds
// of CPU that this took, up to 255. If it cannot, it ends.
type WarmServer struct {
	// Source has no Language if it is a script. Any other must be built.
	Source Source
	// Forks says that the server starts a process for each run.
	Forks bool
	// OnlySearches says that a faulty program may well do otherwise there, so that no case is judged on it.
	OnlySearches bool
}

// A WarmStarter has a warm server, since its runtime is slow to start.
type WarmStarter interface {
	// WarmServer is nil if the language's flags rule one out.
	WarmServer(l *Language) *WarmServer
	// WarmCommand is RunCommand with the server in the program's place, and what that adds to the environment.
	// pipe is the first pipe's descriptor. command is nil if the program is started in a way of the course's own.
	WarmCommand(c Context, s Source, pipe string) (command, env []string)
}

// WarmServer is nil for a language that has none.
func (l *Language) WarmServer() *WarmServer {
	if starter, ok := Ability[WarmStarter](l); ok {
		return starter.WarmServer(l)
	}
	return nil
}

// WarmCommand is the dialect's. command is nil where no server can stand in.
func (c Context) WarmCommand(s Source, descriptor int) (command, env []string) {
	starter, ok := Ability[WarmStarter](c.Language)
	if !ok || c.Layout.Project != nil {
		return nil, nil
	}
	command, env = starter.WarmCommand(c, s, strconv.Itoa(descriptor))
	if starter.WarmServer(c.Language).Forks {
		// A fork has less in memory than an ordinary run, so the server ends after one that comes near the limit.
		mostMemory := fmt.Sprintf("GAVEL_WARM_KIB=%d", (c.Memory+c.Language.Overhead)/unit.KiB*3/4)
		// Otherwise each fork would look up the libraries' functions again.
		env = append(env, mostMemory, "LD_BIND_NOW=1")
	}
	return command, env
}

// ThroughWarmScript is RunCommand with a server's script and its arguments before the file to run, or nil.
func (c Context) ThroughWarmScript(script string, args ...string) []string {
	command := c.RunCommand()
	start := slices.Index(command, path.Join(c.Dir, c.Layout.Start))
	if start < 0 {
		return nil
	}
	return slices.Concat(command[:start], []string{path.Join(c.Dir, WarmDir, script)}, args, command[start:])
}

// SupportSource is a program of one file in the dialect's folder support, to be built by the language builder.
func (l *Language) SupportSource(name string, builder *Language) Source {
	return Source{Language: builder, Files: []File{{Name: name, Text: l.Support(name)}}}
}

// A ProcessReader finds code that a started runtime could run otherwise. That is code which runs as the process ends,
// or which hashes objects by identity: a new process repeats those hashes, and so a collection's order.
type ProcessReader interface {
	// NeedsOwnProcess errs towards yes.
	NeedsOwnProcess(code string) bool
}

// MayBatch reports whether the suite's driver can keep this source's tests apart in one run.
func (s Source) MayBatch() bool {
	f := s.Suite.Framework
	if f.Batches == "" || s.Tampering() != "" || f.Batches != ByForks && s.NeedsOwnProcess() {
		return false
	}
	return f.Shares == "" || !slices.ContainsFunc(slices.Concat(s.Files, s.Suite.Files), func(file File) bool {
		return s.Language.IsSource(file.Name) && Matches(f.Shares, s.Language.Read(file.Text).Uncommented)
	})
}

// NeedsOwnProcess looks at the source and at its suite.
func (s Source) NeedsOwnProcess() bool {
	reader, ok := Ability[ProcessReader](s.Language)
	if !ok {
		return false
	}
	if s.Suite != nil {
		s.Files = slices.Concat(s.Files, s.Suite.Files)
	}
	return reader.NeedsOwnProcess(s.AllCode())
}
