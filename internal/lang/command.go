package lang

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
)

// Command is the words of a command, with placeholders such as {main}. No shell ever sees it.
type Command []string

// SplitCommand splits a line into words, with quotes as in a shell.
func SplitCommand(line string) (Command, error) {
	words, err := shlex.Split(line)
	if err != nil {
		return nil, fmt.Errorf("%w; check the quotes", err)
	}
	return words, nil
}

// The folders of a staged program.
const (
	// SourceDir holds the submission's files.
	SourceDir = "src"
	// SupportDir holds what gavel adds: drivers, headers and libraries.
	SupportDir = "lib"
	// BuiltDir holds what the compiler made.
	BuiltDir = "bin"
)

var placeholder = regexp.MustCompile(`\{(\w+(?:\.\w+)?)(\+\d+)?\}`)

var fixedPlaceholders = []string{
	"main", "module", "sources", "class", "src", "lib", "bin", "flags", "lenient", "standard",
	"memory_mb", "heap_mb", "stack_mb", "stack_kb",
}

func (l *Language) checkPlaceholders(words []string) error {
	known := slices.Clone(fixedPlaceholders)
	for _, tool := range l.Tools {
		known = append(known, tool.Name, tool.Name+".home")
		for _, group := range regexp.MustCompile(tool.LocatePattern).SubexpNames()[1:] {
			known = append(known, tool.Name+"."+group)
		}
	}
	for _, word := range words {
		for _, m := range placeholder.FindAllStringSubmatch(word, -1) {
			if !slices.Contains(known, m[1]) {
				return fmt.Errorf("unknown placeholder {%s}; %s", m[1], text.Suggest(m[1], known))
			}
		}
	}
	return nil
}

// Context is what a language's placeholders stand for in one build or run.
type Context struct {
	Language  *Language
	Toolchain *Toolchain
	Layout    Layout
	// Dir is where the program's folders are staged.
	Dir string
	// Memory is the limit, without the language's overhead.
	Memory unit.Bytes
}

// CompileCommands lists the steps of a build.
func (c Context) CompileCommands() [][]string {
	var commands [][]string
	if project := c.Layout.Project; project != nil {
		for _, command := range project.Build {
			commands = append(commands, c.projectCommand(command))
		}
		return commands
	}
	for _, library := range c.Layout.Libraries {
		commands = append(commands, c.libraryCommand(library))
	}
	for _, command := range c.Language.Compile {
		commands = append(commands, c.expand(command, c.Layout.Entry))
	}
	return c.withLinks(commands)
}

// RunCommand starts the built program.
func (c Context) RunCommand() []string {
	if c.Layout.Project != nil {
		return c.projectRun()
	}
	if c.Layout.Command != "" {
		return []string{"/bin/sh", "-c", c.Layout.Command}
	}
	command := c.withJars(c.expand(c.Language.Run, c.Layout.Start))
	return slices.Concat(command[:1], c.expand(c.Layout.RunFlags, ""), command[1:], c.expand(c.Layout.RunArgs, ""))
}

// SearchPath lists the folders on the PATH of a build or a run.
func (c Context) SearchPath() []string {
	return append(slices.Clone(c.Toolchain.Path), "/usr/bin", "/bin")
}

// Environment is the whole environment of a compiler or program. The language's
// own variables are for programs only.
func (c Context) Environment(scratch string, running bool) []string {
	env := []string{
		"PATH=" + strings.Join(c.SearchPath(), ":"),
		"HOME=" + scratch,
		"TMPDIR=" + scratch,
		"LANG=C.UTF-8",
		"TZ=UTC0",
		"OPENSSL_CONF=/dev/null",
	}
	env = append(env, c.Language.sanitizerEnvironment()...)
	if !running {
		if c.Layout.Project != nil {
			env = append(env, c.projectEnvironment()...)
		}
		return append(env, c.habitsEnvironment(scratch)...)
	}
	if c.Layout.Command != "" {
		env = append(env, c.projectEnvironment()...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Language.Env)) {
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		env = append(env, name+"="+c.fill(c.Language.Env[name], c.Layout.Start))
	}
	return env
}

func (c Context) expand(command Command, main string) []string {
	var args []string
	for _, word := range command {
		switch word {
		case "{flags}":
			for _, flag := range c.Language.Flags {
				args = append(args, c.fill(flag, main))
			}
			args = append(args, c.layoutFlags()...)
			args = append(args, c.libraryFlags()...)
		case "{lenient}":
			args = append(args, c.Language.lenientFlags(c.Toolchain)...)
		case "{sources}":
			for _, source := range c.Layout.Sources {
				args = append(args, path.Join(c.Dir, source))
			}
		default:
			args = append(args, c.fill(word, main))
		}
	}
	return args
}

func (c Context) fill(word, main string) string {
	if !strings.Contains(word, "{") {
		return word
	}
	return placeholder.ReplaceAllStringFunc(word, func(match string) string { return c.valueOf(match, main) })
}

// valueOf is what one placeholder, such as {main} or {heap_mb+8}, stands for.
func (c Context) valueOf(match, main string) string {
	name, more, _ := strings.Cut(strings.Trim(match, "{}"), "+")
	added, _ := strconv.Atoi(more)
	amount := func(size, per unit.Bytes) string { return strconv.Itoa(max(int(size/per), 1) + added) }
	// A runtime's stack is larger than the memory that it may touch, up to the JVM's most.
	stack := min(c.Memory+c.Language.Overhead+32*unit.MiB, unit.GiB)
	switch name {
	case "main":
		return path.Join(c.Dir, main)
	case "module":
		return strings.TrimSuffix(strings.TrimPrefix(main, SourceDir+"/"), path.Ext(main))
	case SourceDir, SupportDir, BuiltDir:
		return path.Join(c.Dir, name)
	case "class":
		return c.Layout.Class
	case "standard":
		return c.Language.Standard
	case "memory_mb":
		return amount(c.Memory, unit.MiB)
	case "heap_mb":
		// A collector overshoots its goal a little, and the program's code takes room too.
		return amount(c.Memory-c.Memory/8-4*unit.MiB, unit.MiB)
	case "stack_mb":
		return amount(stack, unit.MiB)
	case "stack_kb":
		return amount(stack, unit.KiB)
	}
	return c.Toolchain.Places[name]
}

// HabitsDir is below SupportDir, and holds headers that are searched before the system's.
const HabitsDir = "visual-studio"

// habitsEnvironment has any compiler find those headers, also one that Make starts.
func (c Context) habitsEnvironment(scratch string) []string {
	if !c.Layout.WindowsHeaders {
		return nil
	}
	// A build may change its folder, so the path must be whole.
	dir := path.Join(scratch, c.Dir, SupportDir, HabitsDir)
	return []string{"C_INCLUDE_PATH=" + dir, "CPLUS_INCLUDE_PATH=" + dir}
}
