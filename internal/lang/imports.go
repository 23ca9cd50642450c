package lang

import (
	"regexp"
	"slices"
	"strings"
)

// A qualified name is a list of its parts, as in java.util.List, std::sort or container/list.
type qualified []string

var identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

func qualify(name string) qualified { return identifier.FindAllString(name, -1) }

// imports says what the short names in a file stand for.
type imports struct {
	// aliases maps a short name to the full ones.
	aliases map[string][]qualified
	// opened lists the packages of which every member can be named by itself.
	opened []qualified
}

// add takes in one import. With the alias "", it goes by its last part. The alias "*" opens it.
func (i *imports) add(full, alias string) {
	name := qualify(full)
	switch {
	case len(name) == 0:
	case alias == "*":
		i.opened = append(i.opened, name)
	case alias == "":
		i.add(full, name[len(name)-1])
	default:
		i.aliases[alias] = append(i.aliases[alias], name)
	}
}

var renaming = regexp.MustCompile(`\s+as\s+`)

// addItem takes in `a.b`, `a.b as c` or `a.*`, below a prefix.
func (i *imports) addItem(prefix, item string) {
	parts := renaming.Split(strings.TrimSpace(item), 2)
	full := prefix + "." + parts[0]
	switch {
	case parts[0] == "":
	case len(parts) == 2:
		i.add(full, parts[1])
	case strings.HasSuffix(full, "*"):
		i.add(full, "*")
	default:
		i.add(full, "")
	}
}

// readImports takes code without its comments.
func readImports(dialect Dialect, code string) imports {
	i := imports{aliases: map[string][]qualified{}}
	switch dialect {
	case Python:
		i.readPython(code)
	case Java, Kotlin:
		i.readJVM(code)
	case C, CPP:
		i.readCPP(code)
	case Go:
		i.readGo(code)
	case JavaScript:
		i.readJavaScript(code)
	case Rust:
		for _, m := range rustUse.FindAllStringSubmatch(code, -1) {
			i.readRustTree(m[1])
		}
	default:
	}
	return i
}

var pythonImportStatement = regexp.MustCompile(
	`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(?:\(([^)]*)\)|([^\n;]*))`)

// A pythonImport is one item of an import statement, such as `a.b as c`.
type pythonImport struct {
	// from is "" in a plain import.
	from, item string
	// isUnindented says that the statement starts its line, and so runs as its file starts.
	isUnindented bool
}

// pythonImportsIn takes code without its comments.
func pythonImportsIn(code string) (found []pythonImport) {
	for _, m := range pythonImportStatement.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", " "), -1) {
		isUnindented := !strings.ContainsAny(m[0][:1], " \t;:")
		for item := range strings.SplitSeq(m[2]+m[3], ",") {
			found = append(found, pythonImport{from: m[1], item: item, isUnindented: isUnindented})
		}
	}
	return found
}

// topModule is the first part of the module's name. It is "" in a relative import.
func (p pythonImport) topModule() string {
	if strings.HasPrefix(p.from, ".") {
		return ""
	}
	return identifier.FindString(p.from + " " + p.item)
}

func (i *imports) readPython(code string) {
	i.add("builtins", "*")
	for _, each := range pythonImportsIn(code) {
		// A plain `import a.b` makes no short name.
		if each.from != "" || renaming.MatchString(each.item) {
			i.addItem(each.from, each.item)
		}
	}
}

var jvmImportStatement = regexp.MustCompile(`\bimport\s+(?:static\s+)?([\w.]+\*?(?:[ \t]+as[ \t]+\w+)?)`)

func (i *imports) readJVM(code string) {
	i.add("java.lang", "*")
	for _, m := range jvmImportStatement.FindAllStringSubmatch(code, -1) {
		i.addItem("", m[1])
	}
}

var (
	usingNamespace   = regexp.MustCompile(`\busing\s+namespace\s+([\w:]+)`)
	usingDeclaration = regexp.MustCompile(`\busing\s+([\w:,\s]+::\w+)\s*;`)
	namespaceAlias   = regexp.MustCompile(`\bnamespace\s+(\w+)\s*=\s*([\w:]+)`)
	macroAlias       = regexp.MustCompile(`(?m)^\s*#\s*define\s+(\w+)[ \t]+([\w:]+)\s*$`)
)

func (i *imports) readCPP(code string) {
	for _, m := range usingNamespace.FindAllStringSubmatch(code, -1) {
		i.add(m[1], "*")
	}
	for _, m := range usingDeclaration.FindAllStringSubmatch(usingNamespace.ReplaceAllString(code, ""), -1) {
		for item := range strings.SplitSeq(m[1], ",") {
			i.add(item, "")
		}
	}
	for _, alias := range []*regexp.Regexp{namespaceAlias, macroAlias} {
		for _, m := range alias.FindAllStringSubmatch(code, -1) {
			i.add(m[2], m[1])
		}
	}
}

var (
	goImportStatement = regexp.MustCompile(`\bimport\b\s*(\([^)]*\)|[^\n]*)`)
	goImportItem      = regexp.MustCompile(`(\w+|\.)?[ \t]*"([^"]+)"`)
)

func (i *imports) readGo(code string) {
	for _, statement := range goImportStatement.FindAllStringSubmatch(code, -1) {
		for _, m := range goImportItem.FindAllStringSubmatch(statement[1], -1) {
			i.add(m[2], strings.Replace(m[1], ".", "*", 1))
		}
	}
}

var (
	requireStatement = regexp.MustCompile(`(\{[^{}]*\}|[\w$]+)\s*=\s*require\s*\(\s*["']([^"']+)["']\s*\)([\w$.]*)`)
	moduleImport     = regexp.MustCompile(`\bimport\b([^;"']*?)\bfrom\s*["']([^"']+)["']()`)
)

func (i *imports) readJavaScript(code string) {
	for _, m := range slices.Concat(
		requireStatement.FindAllStringSubmatch(code, -1), moduleImport.FindAllStringSubmatch(code, -1),
	) {
		module := m[2] + m[3]
		whole, members, _ := strings.Cut(strings.ReplaceAll(m[1], "}", ""), "{")
		for _, alias := range qualify(renaming.ReplaceAllString(whole, " ")) {
			i.add(module, alias)
		}
		for member := range strings.SplitSeq(members, ",") {
			i.addItem(module, strings.Replace(member, ":", " as ", 1))
		}
	}
}

var (
	rustUse      = regexp.MustCompile(`\buse\s+([^;]+);`)
	rustTreePart = regexp.MustCompile(`([^{},]*)([{},]|$)`)
	rustSelf     = regexp.MustCompile(`^\s*self\b`)
)

// readRustTree takes in what follows `use`, such as std::{collections::*, fmt::{self, Debug as D}}.
func (i *imports) readRustTree(tree string) {
	var prefixes []string
	for _, m := range rustTreePart.FindAllStringSubmatch(tree, -1) {
		if m[2] == "{" {
			prefixes = append(prefixes, m[1])
			continue
		}
		i.addItem(strings.Join(prefixes, "."), rustSelf.ReplaceAllString(m[1], "."))
		if m[2] == "}" && len(prefixes) > 0 {
			prefixes = prefixes[:len(prefixes)-1]
		}
	}
}
