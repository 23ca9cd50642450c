package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/lang"
)

// A case's settings are the keys that its entry under tests and its NAME.yaml have in common.

func settingsFields(in *casedata.Input) document.Fields {
	return document.Fields{
		"args":  readArgList(&in.Args),
		"check": casedata.ReadCheck(&in.Own.Check),
		"compare": func(n document.Node) error {
			rules, err := readRules(n)
			in.Own.Compare = &rules
			return err
		},
		"links": func(n document.Node) error {
			in.Links = map[string]string{}
			return n.EachPair(func(pair document.Pair) error {
				var name, target string
				err := cmp.Or(casedata.ReadFileName(&name)(pair.Key), casedata.ReadFileName(&target)(pair.Value))
				in.Links[name] = target
				return err
			})
		},
	}
}

// settingMeantBy is the case's key that a key is, or is a slip of the hand for. It is "" for another system's key.
func settingMeantBy(key string) string {
	key = strings.ToLower(key)
	if strings.HasPrefix(key, "arg") {
		return "args"
	}
	for name := range settingsFields(new(casedata.Input)) {
		if text.IsSlipFor(key, name) {
			return name
		}
	}
	return ""
}

// hasSettings reports whether a .yaml file has any of a case's keys at its top level.
// In one that is no valid mapping, it is enough that such a key is written anywhere, so that the mistake is reported.
func hasSettings(data []byte) bool {
	root, parseErr := document.Parse("", data, unit.MiB)
	pairs, err := root.Pairs()
	if parseErr != nil || err != nil {
		fields := settingsFields(new(casedata.Input))
		words := strings.FieldsFunc(strings.ToLower(string(data)), func(r rune) bool { return !unicode.IsLetter(r) })
		return slices.ContainsFunc(words, func(word string) bool { return fields[word] != nil || strings.HasPrefix(word, "arg") })
	}
	return slices.ContainsFunc(pairs, func(pair document.Pair) bool { return settingMeantBy(pair.Name) != "" })
}

// readSettings reads a case's .yaml file. That may hold other systems' keys too, such as a hint.
func readSettings(shown string, data []byte, in *casedata.Input) error {
	if !hasSettings(data) {
		return nil
	}
	root, err := document.Parse(shown, data, unit.MiB)
	if err != nil {
		return err
	}
	fields := settingsFields(in)
	return root.EachPair(func(pair document.Pair) error {
		if read := fields[strings.ToLower(pair.Name)]; read != nil {
			return read(pair.Value)
		}
		if meant := settingMeantBy(pair.Name); meant != "" {
			return pair.Key.Errorf("the key is %s; rename %s", meant, pair.Name)
		}
		return nil
	})
}

// writeSettings is nil for a case that has none.
func writeSettings(in casedata.Input) []byte {
	if len(in.Args) == 0 && in.Links == nil && in.Own.IsZero() {
		return nil
	}
	settings := struct {
		Args    []string          `yaml:"args,flow,omitempty"`
		Links   map[string]string `yaml:"links,flow,omitempty"`
		Check   []casedata.Aspect `yaml:"check,flow,omitempty"`
		Compare map[string]any    `yaml:"compare,flow,omitempty"`
	}{Args: in.Args, Links: in.Links, Check: in.Own.Check}
	if r := in.Own.Compare; r != nil {
		settings.Compare = map[string]any{"mode": r.Mode}
		if r.IgnoreCase {
			settings.Compare["ignore_case"] = true
		}
		if r.Numbers {
			settings.Compare["absolute"], settings.Compare["relative"] = r.Absolute, r.Relative
		}
	}
	written, _ := yaml.Marshal(settings) // These can always be written.
	return written
}

// checkLinks fails unless each further name is free, and stands for one of the case's files.
func checkLinks(in casedata.Input) error {
	for _, name := range slices.Sorted(maps.Keys(in.Links)) {
		isTaken := func(f casedata.File) bool { return lang.Clash(f.Name, name) }
		if casedata.Find(in.Files, in.Links[name]) == nil || slices.ContainsFunc(in.Files, isTaken) {
			return fmt.Errorf("under links, %s must be a new name, and %s one of the case's files", name, in.Links[name])
		}
	}
	return nil
}

// holdsSettings tells a case's .yaml file from the others that packages keep among their cases.
func (folder CaseFolder) holdsSettings(file string) bool {
	if slices.Contains([]string{"testdata.yaml", "test_group.yaml"}, path.Base(file)) {
		return false
	}
	data, err := folder.Read(file).ReadAll()
	return err != nil || hasSettings(data) // Reading the case reports the error.
}

// ownRules finds the cases that have a check or a comparison of their own, in their entries or among some files.
func (folder CaseFolder) ownRules(files []string) map[string]casedata.Own {
	all := map[string]casedata.Own{}
	for _, test := range folder.problem.Tests {
		for _, name := range test.Names {
			if test.Given != nil && !test.Given.Own.IsZero() {
				all[name] = test.Given.Own
			}
		}
	}
	for _, file := range files {
		if name, slot, _ := SplitCaseFile(file); slot.Role == Settings {
			var in casedata.Input
			data, _ := folder.Read(path.Join(folder.Dir(), file)).ReadAll()
			_ = readSettings(file, data, &in) // Reading the case reports either error.
			all[name] = in.Own
		}
	}
	return all
}

// With is the problem as it is for a case with rules of its own.
func (p *Problem) With(own casedata.Own) *Problem {
	if own.IsZero() {
		return p
	}
	changed := *p
	changed.Traits.Setup, changed.Compare = own.Apply(p.Traits.Setup, p.Compare)
	changed.Traits.HasOutputs = changed.Traits.Setup.Checks(casedata.Stdout)
	return &changed
}

// With is the folder as it is for a case with rules of its own.
func (folder CaseFolder) With(own casedata.Own) CaseFolder {
	return folder.problem.With(own).CaseFolder()
}

// SharedFiles names two of a case's starting files that are one file on the disk, if there are such.
func (folder CaseFolder) SharedFiles(c Case) (first, second string) {
	var seen []fs.FileInfo
	var names []string
	for _, file := range c.Others {
		if slot := SlotOf(file); slot.Role == StartFile {
			info, _ := fs.Stat(folder.problem.Course.FS, file) // One that is missing is like no other.
			if i := slices.IndexFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }); i >= 0 {
				return names[i], slot.Name
			}
			seen, names = append(seen, info), append(names, slot.Name)
		}
	}
	return "", ""
}

// readArgList refuses a line such as -n 2, of which nobody can tell whether it is one argument or two.
func readArgList(into *[]string) document.Reader {
	return func(n document.Node) error {
		err := document.Texts(into)(n)
		if err == nil && !n.IsList() && len(*into) == 1 && strings.ContainsAny((*into)[0], " \t") {
			return n.Errorf(`no shell splits the arguments; list each, like args: [-n, "2", notes.txt]`)
		}
		return err
	}
}
