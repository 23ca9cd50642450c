package lang

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
)

// BuiltIn is the set of languages that every course starts with.
var BuiltIn = sync.OnceValue(func() (set Set) {
	readFamilies("languages.yaml", func(n document.Node) (err error) {
		set, err = set.with(n, nil)
		return err
	})
	return set
})

var idPattern = regexp.MustCompile(`^[a-z][a-z0-9_+.-]*$`)

// With returns the set as a `languages:` mapping changes and extends it.
func (s Set) With(n document.Node) (Set, error) { return s.with(n, Optional()) }

// with takes the languages that an entry need only name.
func (s Set) with(n document.Node, optional Set) (Set, error) {
	builtIn := slices.Concat(s, optional).IDs()
	s = slices.Clone(s)
	err := n.EachPair(func(pair document.Pair) error {
		l := &Language{ID: ID(strings.ToLower(pair.Name)), Name: pair.Name}
		if known := s.find(pair.Name); known != nil {
			l = known.Clone()
			s[slices.Index(s, known)] = l
		} else if named := optional.find(pair.Name); named != nil && !isWholeEntry(pair.Value) {
			l = named.Clone()
			s = append(s, l)
		} else if idPattern.MatchString(string(l.ID)) {
			s = append(s, l)
		} else {
			return pair.Key.Errorf("%q cannot be a language's id; use letters and digits", pair.Name)
		}
		if err := l.fields().Read(pair.Value); err != nil {
			return err
		}
		if err := l.complete(builtIn); err != nil {
			return pair.Key.Errorf("language %s: %w", l.ID, err)
		}
		return nil
	})
	return s, err
}

// Clone is a copy whose tools and maps can be changed.
func (l *Language) Clone() *Language {
	c := *l
	c.Tools = slices.Clone(l.Tools)
	c.Env = maps.Clone(l.Env)
	c.Files = maps.Clone(l.Files)
	c.Errors = maps.Clone(l.Errors)
	c.Debug.Env = maps.Clone(l.Debug.Env)
	c.Debug.Errors = maps.Clone(l.Debug.Errors)
	return &c
}

func (l *Language) fields() document.Fields {
	return document.Fields{
		"name":          document.Text(&l.Name),
		"extensions":    document.List(&l.Extensions, readExtension),
		"includes":      document.List(&l.Includes, readExtension),
		"dialect":       document.Choice(&l.Dialect, slices.Sorted(maps.Keys(dialects))[1:]...),
		"entry":         readPattern(&l.Entry),
		"imports":       readPattern(&l.Imports),
		"files":         readInto(&l.Files),
		"tools":         func(n document.Node) error { return n.EachPair(l.readTool) },
		"min_version":   document.Parsed(&l.MinVersion, parseMinVersion),
		"standard":      document.Text(&l.Standard),
		"flags":         readCommand(&l.Flags),
		"compile":       document.List(&l.Compile, readCommand),
		"keep":          document.Texts(&l.Keep),
		"run":           readCommand(&l.Run),
		"env":           readInto(&l.Env),
		"overhead":      document.Parsed(&l.Overhead, unit.ParseBytes),
		"allowance_of":  document.Text(&l.AllowanceOf),
		"processes":     document.Bool(&l.Processes),
		"out_of_memory": document.Texts(&l.OutOfMemory),
		"crash":         readPattern(&l.Crash),
		"uncaught":      document.Fields{"report": readPattern(&l.UncaughtReport), "status": document.Int(&l.UncaughtStatus, 1, 255)}.Read,
		"thread_crash":  readPattern(&l.ThreadCrash),
		"errors":        readInto(&l.Errors),
		"debug": document.Fields{
			"flags":           readCommand(&l.Debug.Flags),
			"env":             readInto(&l.Debug.Env),
			"report":          readPattern(&l.Debug.Report),
			"errors":          readInto(&l.Debug.Errors),
			"outermost_first": document.Bool(&l.Debug.Outermost),
		}.Read,
		"starter": document.Text(&l.Starter),
	}
}

func (l *Language) readTool(pair document.Pair) error {
	i := slices.IndexFunc(l.Tools, func(t Tool) bool { return t.Name == pair.Name })
	if i < 0 {
		i = len(l.Tools)
		l.Tools = append(l.Tools, Tool{Name: pair.Name, Find: []string{pair.Name}})
	}
	t := &l.Tools[i]
	if !pair.Value.IsMap() {
		t.Install = ""
		return document.Texts(&t.Find)(pair.Value)
	}
	locate := document.Fields{
		"args":    document.Texts(&t.Locate),
		"pattern": readPattern(&t.LocatePattern),
	}
	return document.Fields{
		"find":         document.Texts(&t.Find),
		"install":      document.Text(&t.Install),
		"locate":       locate.Read,
		"marker":       document.Text(&t.Marker),
		"version":      document.Texts(&t.Version),
		"version_file": document.Text(&t.VersionFile),
		"paths":        document.Texts(&t.Paths),
	}.Read(pair.Value)
}

func readExtension(into *string) document.Reader {
	return document.Parsed(into, func(s string) (string, error) {
		return "." + strings.TrimLeft(strings.ToLower(s), "*."), nil
	})
}

func readPattern(into *string) document.Reader {
	return document.Parsed(into, func(s string) (string, error) {
		_, err := regexp.Compile(s)
		return s, err
	})
}

// readCommand takes a command line, or a list of its words.
func readCommand(into *Command) document.Reader {
	return func(n document.Node) error {
		if n.IsList() {
			return document.Texts((*[]string)(into))(n)
		}
		return document.Parsed(into, SplitCommand)(n)
	}
}

// ReadFlags takes flags that are to be added to the language's.
func (l *Language) ReadFlags(into *Command) document.Reader {
	return func(n document.Node) error {
		if err := readCommand(into)(n); err != nil {
			return err
		}
		if err := l.checkPlaceholders(*into); err != nil {
			return n.Errorf("%w", err)
		}
		return nil
	}
}

// readInto adds a mapping's entries to those already there.
func readInto(into *map[string]string) document.Reader {
	return func(n document.Node) error {
		if *into == nil {
			*into = map[string]string{}
		}
		return n.EachPair(func(pair document.Pair) error {
			text, err := pair.Value.Text()
			(*into)[pair.Name] = text
			return err
		})
	}
}

// complete checks an entry, and makes a tool of each command's first word that is not a placeholder.
func (l *Language) complete(builtIn []ID) error {
	if len(l.Extensions) == 0 || len(l.Run) == 0 {
		return fmt.Errorf("a new language needs extensions and run; the built-in ones are %s", spellOut(builtIn))
	}
	for name := range l.Files {
		if !fs.ValidPath(name) || name == "." {
			return fmt.Errorf("%q cannot be the name of a file in {lib}; write one like build.sh", name)
		}
	}
	commands := append(slices.Clone(l.Compile), l.Run)
	for i, command := range commands {
		if len(command) == 0 {
			return fmt.Errorf("command %d is empty; remove it", i+1)
		}
		if program := command[0]; !strings.Contains(program, "{") {
			commands[i] = append(Command{"{" + l.toolFor(program) + "}"}, command[1:]...)
		}
	}
	last := len(commands) - 1
	l.Compile = commands[:last]
	l.Run = commands[last]

	words := slices.Concat(commands...)
	words = append(words, l.Flags...)
	words = slices.AppendSeq(words, maps.Values(l.Env))
	// A tool that no command uses any more need not be installed.
	if !l.Traits().KeepsTools {
		l.Tools = slices.DeleteFunc(l.Tools, func(t Tool) bool { return !t.isUsedIn(words) })
	}
	return l.checkPlaceholders(words)
}

// toolFor names the tool that stands for program, and adds it if it is new.
func (l *Language) toolFor(program string) string {
	name := strings.ToLower(NotInName.ReplaceAllString(program, "_"))
	if !slices.ContainsFunc(l.Tools, func(t Tool) bool { return t.Name == name }) {
		l.Tools = append(l.Tools, Tool{Name: name, Find: []string{program}})
	}
	return name
}

func (t Tool) isUsedIn(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(word, "{"+t.Name+"}") || strings.Contains(word, "{"+t.Name+".")
	})
}

// NotInName matches a character that no identifier has.
var NotInName = regexp.MustCompile(`\W`)

// spellOut lists every one of some ids, as in "a, b and c".
func spellOut(ids []ID) string {
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ", ")
	if last := strings.LastIndex(list, ", "); last >= 0 {
		return list[:last] + " and" + list[last+1:]
	}
	return list
}
