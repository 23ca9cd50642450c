// Package document reads the YAML that people write. Scalars stay as they were
// typed, and every mistake is reported with its file, line and remedy.
package document

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
)

// Load reads the document at name. Messages call it shown.
func Load(fsys fs.FS, name, shown string, limit unit.Bytes, encoding text.Encoding) (Node, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return Node{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return Node{}, fault.In(shown).Errorf("%w", err)
	}
	note := encoding.Note(data).English
	root, err := parse(shown, data, limit, encoding)
	if mistake, ok := errors.AsType[*fault.Mistake](err); ok {
		mistake.Cause = withNote(mistake.Cause, note)
	}
	root.note = note
	return root, err
}

// Parse reads one document, of at most limit bytes with its aliases expanded.
func Parse(file string, data []byte, limit unit.Bytes) (Node, error) {
	return parse(file, data, limit, "")
}

func parse(file string, data []byte, limit unit.Bytes, encoding text.Encoding) (Node, error) {
	tooLarge := func(when string) error {
		return fault.In(file).Errorf("it is larger than %s%s; shorten it, or raise limits.manifest in gavel.yaml", limit, when)
	}
	if unit.Bytes(len(data)) > limit {
		return Node{}, tooLarge("")
	}
	data, err := encoding.Decode(data)
	if err != nil {
		return Node{}, fault.In(file).Errorf("%w", err)
	}
	data = plainSpaces(data)
	root := &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	found := false
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Node{}, explainSyntax(file, data, err)
		}
		if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
			continue
		}
		if found {
			return Node{}, fault.Position{File: file, Line: doc.Line}.Errorf("a second document starts here; remove the --- line")
		}
		root, found = doc.Content[0], true
	}
	if budget := int(limit); !fits(root, &budget, 0) {
		return Node{}, tooLarge(" once its aliases are expanded")
	}
	return Node{node: root, file: file}, nil
}

var wideSpaces = regexp.MustCompile(`(?m)^[ \x{A0}]+|[:\-]\x{A0}`)

// plainSpaces undoes the no-break spaces that come with text pasted from a web page.
func plainSpaces(data []byte) []byte {
	const noBreak = "\u00a0"
	if !bytes.Contains(data, []byte(noBreak)) {
		return data
	}
	return wideSpaces.ReplaceAllFunc(data, func(run []byte) []byte { return bytes.ReplaceAll(run, []byte(noBreak), []byte(" ")) })
}

// fits charges the expanded size of n to budget, and stops when it is spent.
func fits(n *yaml.Node, budget *int, depth int) bool {
	const deepest = 200 // Only an alias that holds itself gets this far.
	if *budget -= len(n.Value) + 1; *budget < 0 || depth > deepest {
		return false
	}
	if n.Kind == yaml.AliasNode {
		return fits(n.Alias, budget, depth+1)
	}
	for _, child := range n.Content {
		if !fits(child, budget, depth+1) {
			return false
		}
	}
	return true
}

var syntaxMessage = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

// slips are the usual causes of a syntax error, as they show on a line.
var slips = []struct {
	line   *regexp.Regexp
	remedy string
	// quoting marks a pattern that valid lines match too, so it counts only for one that fails by itself.
	quoting bool
}{
	{regexp.MustCompile("^```"), "remove the ``` lines that were pasted with it", false},
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs", false},
	{regexp.MustCompile(`^\s*(- )?\w+:[^\s/]`), "put a space after the colon", false},
	{regexp.MustCompile(`^\s*(- )?\w+\s*[=：]`), "write key: value, with a plain colon", false},
	{regexp.MustCompile(`[\[{][^"'#]*\([^"'#)]* #`), "YAML takes # for a comment; put the whole value in quotes", true},
	{regexp.MustCompile(`\{[^"']*[\w)]\[`), "inside braces YAML splits at a bracket; put the whole value in quotes", true},
	{regexp.MustCompile(`^\s*(- |\w+: )[^"'{\[#]*: .*|^\s*\w+: [\[{][^\]}]*[\]}]\s*[^\s#]`), "put the value in quotes", true},
}

func explainSyntax(file string, data []byte, err error) error {
	m := syntaxMessage.FindStringSubmatch(err.Error())
	if m == nil {
		return fault.In(file).Errorf("%w", err)
	}
	reported, _ := strconv.Atoi(m[1])
	reported = max(reported, 1)
	lines := strings.Split(string(data), "\n")
	// The parser's line is often one off, to either side.
	for _, line := range []int{reported, reported + 1, reported - 1} {
		if line < 1 || line > len(lines) || strings.HasPrefix(strings.TrimSpace(lines[line-1]), "#") {
			continue
		}
		for _, slip := range slips {
			alone := yaml.Unmarshal([]byte(strings.TrimSpace(lines[line-1])), new(yaml.Node)) == nil
			if slip.line.MatchString(lines[line-1]) && (!slip.quoting || !alone) {
				return fault.Position{File: file, Line: line}.Errorf("this is not valid YAML (%s); %s", m[2], slip.remedy)
			}
		}
	}
	return fault.Position{File: file, Line: reported}.Errorf(
		"this is not valid YAML (%s); check the indentation, quotes and brackets here and on the next line", m[2])
}
