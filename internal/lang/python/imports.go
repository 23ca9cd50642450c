package python

import (
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

// standardPythonModules are the public modules that come with Python 3 on Linux.
var standardPythonModules = strings.Fields(`
	abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar cmath cmd code
	codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy copyreg csv
	ctypes curses dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno
	faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob
	graphlib grp gzip hashlib heapq hmac html http imaplib importlib inspect io ipaddress itertools json keyword
	linecache locale logging lzma mailbox marshal math mimetypes mmap modulefinder multiprocessing netrc ntpath
	nturl2path numbers opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib
	posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline
	reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib socket
	socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess
	symtable sys sysconfig syslog tabnanny tarfile tempfile termios textwrap threading time timeit tkinter token
	tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings
	wave weakref webbrowser wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
`)

// An importItem is one item of an import statement, such as `a.b as c`.
type importItem struct {
	// from is empty in a plain import.
	from, item lang.Tokens
	// isUnindented says that the statement starts its line, and so runs as its file starts.
	isUnindented bool
}

func importsIn(code *lang.Code) (found []importItem) {
	tokens := code.Tokens()
	for i, token := range tokens {
		startsStatement := i == 0 || slices.Contains([]string{"\n", ";", ":"}, tokens[i-1].Text)
		if !startsStatement || token.Text != "import" && token.Text != "from" {
			continue
		}
		each := importItem{isUnindented: token.Start == 0 || code.Text[token.Start-1] == '\n'}
		if token.Text == "from" {
			each.from = tokens.Until(i+1, "import", "\n")
			i += len(each.from) + 1
		}
		items := tokens.Until(i+1, "\n", ";")
		if items.Is(0, "(") {
			items = tokens.Until(i+2, ")").Joined()
		}
		for at := 0; at < len(items); at += len(each.item) + 1 {
			each.item = items.Until(at, ",")
			found = append(found, each)
		}
	}
	return found
}

// topModule is the first part of the module's name. It is "" in a relative import.
func (i importItem) topModule() string {
	if first := slices.Concat(i.from, i.item).At(0); first.IsWord() {
		return first.Text
	}
	return ""
}

func (python) ReadImports(code *lang.Code, into *lang.Imports) {
	into.Add(lang.Name{"builtins"}, "*")
	for _, each := range importsIn(code) {
		// A plain `import a.b` makes no short name.
		if len(each.from) > 0 || each.item.Is(len(each.item)-2, "as") {
			into.AddList(each.from.Name(), each.item)
		}
	}
}

// importedModules lists the top-level modules that a file imports.
func importedModules(code *lang.Code) (modules []string) {
	for _, each := range importsIn(code) {
		if top := each.topModule(); top != "" {
			modules = append(modules, top)
		}
	}
	return modules
}

func (python) ModuleFiles(code *lang.Code) (names []string) {
	for _, module := range importedModules(code) {
		// A generator called random.py must not hide that module from the generators beside it.
		if !slices.Contains(standardPythonModules, module) {
			names = append(names, module+".py")
		}
	}
	return names
}

// importedAtStart lists the modules that a source imports as it starts, other than its own.
func importedAtStart(s lang.Source) (names []string) {
	var own []string
	for _, file := range s.Files {
		own = append(own, strings.Split(strings.TrimSuffix(file.Name, ".py"), "/")...)
		for _, each := range importsIn(s.Language.Read(file.Text)) {
			if top := each.topModule(); top != "" && each.isUnindented {
				names = append(names, top)
			}
		}
	}
	return pick.Filter(names, func(name string) bool { return !slices.Contains(own, name) })
}
