package student

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/authoring/workflow"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/lang"
)

// An exportLedger lists what exports wrote, so that a later one replaces nothing that a person has changed.
type exportLedger struct {
	Schema    int              `json:"schema"`
	Source    string           `json:"gavel_source,omitempty"`
	Service   workflow.Service `json:"ci"`
	Languages []lang.ID        `json:"languages"`
	// Tools has the package of each program that a problem's own build or further checks need.
	Tools map[string]string `json:"tools,omitempty"`
	// Packages hold the libraries that the problems need.
	Packages []string                  `json:"packages,omitempty"`
	Files    map[string]content.Digest `json:"files"`
}

func readLedger(out string) (*exportLedger, error) {
	l := &exportLedger{Schema: 1, Files: map[string]content.Digest{}}
	at := fault.In(filepath.Join(out, course.ExportLedgerFile))
	data, err := os.ReadFile(at.File)
	if errors.Is(err, fs.ErrNotExist) {
		if course.IsRoot(out) {
			return nil, fault.In(out).Errorf("it holds a course that is no student's repository; choose another --out")
		}
		return l, nil
	}
	if err == nil {
		err = l.decode(data)
	}
	if err != nil {
		return nil, at.Errorf("cannot read it (%v); restore it from version control, or upgrade gavel", err)
	}
	return l, nil
}

func (l *exportLedger) decode(data []byte) error {
	if err := json.Unmarshal(text.Decode(data), l); err != nil {
		return err
	}
	if l.Schema != 1 || l.Files == nil {
		return errors.New("an unknown schema")
	}
	return nil
}

func (l *exportLedger) save(out string) error {
	data, _ := json.MarshalIndent(l, "", "  ") // It is plain data.
	return content.Bytes(append(data, '\n')).Save(filepath.Join(out, course.ExportLedgerFile))
}

// addLanguages records those of the known languages that are used now, and returns all that any export has used.
func (l *exportLedger) addLanguages(known, used lang.Set) lang.Set {
	all := lang.Set{}
	for _, each := range known {
		if slices.Contains(used, each) && !slices.Contains(l.Languages, each.ID) {
			l.Languages = append(l.Languages, each.ID)
		}
		if slices.Contains(l.Languages, each.ID) {
			all = append(all, each)
		}
	}
	builds := new(lang.Language)
	for _, program := range slices.Sorted(maps.Keys(l.Tools)) {
		builds.Tools = append(builds.Tools, lang.Tool{Find: []string{program}, Install: l.Tools[program]})
	}
	for _, name := range l.Packages {
		builds.Tools = append(builds.Tools, lang.Tool{Find: []string{""}, Needs: []lang.Need{{Install: name}}})
	}
	return append(all, builds)
}

// update writes files, and removes those that the problems no longer have.
// It names each that it leaves because a person changed it.
func (l *exportLedger) update(out string, files content.Files, problems []*course.Problem) ([]string, error) {
	names := slices.Collect(maps.Keys(files))
	for name := range l.Files {
		if files[name] == nil && belongsToAny(name, problems) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	// The ledger comes first too, so that a crash does not leave a course that looks like somebody else's.
	if err := l.save(out); err != nil {
		return nil, err
	}
	var kept []string
	for _, name := range names {
		place := filepath.Join(out, name)
		changedByHand, err := l.updateFile(name, place, files[name])
		if err != nil {
			_ = l.save(out) // What was written before the failure is recorded all the same.
			return kept, err
		}
		if changedByHand {
			kept = append(kept, place+" was changed by hand, and stays as it is; delete it to have it written again")
		}
	}
	return kept, l.save(out)
}

func belongsToAny(name string, problems []*course.Problem) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	return slices.ContainsFunc(problems, func(p *course.Problem) bool {
		return strings.HasPrefix(name, p.Dir()+"/") || strings.HasPrefix(name, p.CaseFolder().Dir()+"/")
	})
}

// updateFile writes data at place, or removes that file if data is nil, unless a person has changed it.
func (l *exportLedger) updateFile(name, place string, data content.Source) (changedByHand bool, err error) {
	have, readErr := digestWithLF(content.File(place))
	var want content.Digest
	if data != nil {
		want, err = digestWithLF(data)
		if err != nil {
			return false, err
		}
	}
	exists := !errors.Is(readErr, fs.ErrNotExist)
	switch {
	case readErr == nil && have == want:
		l.Files[name] = want
		return false, nil
	case exists && have != l.Files[name]:
		return true, nil
	case data == nil:
		delete(l.Files, name)
		return false, os.RemoveAll(place)
	default:
		l.Files[name] = want
		return false, data.Save(place)
	}
}

// digestWithLF is a digest that Git's change of line ends on Windows leaves alone.
func digestWithLF(source content.Source) (content.Digest, error) {
	data, err := source.ReadAll()
	digest, _ := content.Text(strings.ReplaceAll(string(data), "\r\n", "\n")).Digest()
	return digest, err
}

// addNeeds records the libraries that a problem needs in a language.
func (l *exportLedger) addNeeds(adapted *lang.Language) {
	for _, tool := range adapted.Tools {
		for _, need := range tool.Needs {
			if !slices.Contains(l.Packages, need.Install) {
				l.Packages = append(l.Packages, need.Install)
			}
		}
	}
}

// addTools records what a problem's own build and its further checks need.
func (l *exportLedger) addTools(p *course.Problem) {
	var tools []lang.Tool
	if p.Building.Project != nil {
		tools = p.Building.Project.Tools()
	}
	for _, toolchain := range p.FurtherTools(p.Usable()...) {
		tools = append(tools, toolchain.CheckingTool())
	}
	if l.Tools == nil {
		l.Tools = map[string]string{}
	}
	for _, tool := range tools {
		l.Tools[tool.Find[0]] = tool.Install
	}
}
