package lang

import (
	"regexp"
	"slices"
	"strings"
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

var displayImport = regexp.MustCompile(`(?m)^[ \t]*(from IPython(?:\.core)?\.display import display)[ \t]*$`)

var displayCall = regexp.MustCompile(`(?m)(?:^|[^\pL\pN_.])(display)[ \t]*\(`)

var displayMethod = regexp.MustCompile(`\bdef\s+display\s*\(\s*(?:self|cls)\b`)

var ownDisplay = regexp.MustCompile(`(?m)\b(?:def|class)\s+display\b|^\s*display\s*=|\bimport\b.*\bdisplay\b`)

// plainDisplay stands in for Jupyter's display, and prints the text that it would show.
const plainDisplay = `(lambda *values, **_: print("".join(repr(v) + "\n" for v in values), end=""))`

// supplyDisplay makes display work in a notebook's code, as Jupyter does with no import.
func supplyDisplay(source string) string {
	imports := displayImport.FindAllStringSubmatchIndex(blankOut(pythonLiterals, source), -1)
	source = replaceGroups(source, imports, "pass")
	code := blankOut(displayMethod, blankOut(pythonLiterals, source))
	if ownDisplay.MatchString(code) {
		return source
	}
	return replaceGroups(source, displayCall.FindAllStringSubmatchIndex(code, -1), plainDisplay)
}

// FilesUsedBy lists paths from the file's own folder. Only a program with shared files has modules looked up.
func (l *Language) FilesUsedBy(file File, withModules bool) (used []string) {
	for _, m := range localInclude.FindAllStringSubmatch(file.Text, -1) {
		if l.IsInclude(m[1]) {
			used = append(used, m[1])
		}
	}
	if l.Dialect == Python && withModules {
		for _, imported := range pythonImportsIn(l.Code(file.Text)) {
			// A generator called random.py must not hide that module from the generators beside it.
			if module := imported.topModule(); !slices.Contains(standardPythonModules, module) {
				used = append(used, module+".py")
			}
		}
	}
	return used
}

var localInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)[">]`)
