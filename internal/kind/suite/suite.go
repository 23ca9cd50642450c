// Package suite is the kind of problem whose cases are the staff's unit tests.
package suite

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/kind"
	"gavel/internal/lang"
)

// Definition reads a manifest that has suite.
var Definition = kind.Definition{Name: "suite", Zero: Kind{}, Keys: []string{"suite"}, Read: read}

// Kind implements kind.Lister and kind.Batcher. A job needs nothing of it, since its program holds the tests.
type Kind struct{ listing kind.Listing }

// Traits implements kind.Kind.
func (Kind) Traits() kind.Traits {
	return kind.Traits{Style: "suite", Noun: "a suite of unit tests", ListsTests: true}
}

// Listing implements kind.Lister.
func (k Kind) Listing() kind.Listing { return k.listing }

func read(m kind.Manifest) (kind.Kind, error) {
	n := m.Root.Get("suite")
	if !n.Present() {
		return nil, nil //nolint:nilnil // It is of another kind.
	}
	var versions []*lang.Framework
	var command, report string
	var format lang.ReportFormat
	var runsDisabled bool
	folder := "tests"
	listing := kind.Listing{Position: n.Position()}
	fields := document.Fields{
		"framework":    document.Parsed(&versions, lang.FrameworksNamed),
		"files":        document.Text(&folder),
		"samples":      document.Texts(&listing.Samples),
		"run_disabled": document.Bool(&runsDisabled),
		"command":      document.Text(&command),
		"format":       document.Choice(&format, lang.TAP, lang.JUnitXML),
		"report":       casedata.ReadFileName(&report),
	}
	if n.IsMap() {
		if err := fields.Read(n); err != nil {
			return nil, err
		}
	}
	switch {
	case versions == nil && command == "":
		return nil, n.Errorf("name the framework and the folder of tests, like suite: {framework: pytest, files: tests}")
	case versions != nil && command+report+string(format) != "":
		return nil, n.Errorf("command, format and report are for a runner of your own; remove them, or framework")
	case versions == nil && format == "":
		return nil, n.Errorf("say how the command reports its tests; add format: tap, or format: junit")
	case versions == nil:
		versions = []*lang.Framework{lang.OwnRunner(command, format, report)}
	}
	if runsDisabled && versions[0].Disables == "" {
		return nil, n.Get("run_disabled").Errorf("gavel cannot switch on the tests of %s; remove run_disabled", versions[0].Name)
	}
	var err error
	if listing.Languages, err = languagesOf(versions[0], m); err != nil {
		return nil, err
	}
	listing.Dir = path.Join(m.Dir, strings.ReplaceAll(folder, `\`, "/"))
	info, err := fs.Stat(m.FS, listing.Dir)
	if err != nil || !info.IsDir() || !strings.HasPrefix(listing.Dir, m.Dir+"/") {
		return nil, n.Errorf("there is no folder %q beside the manifest; put the tests in one, and name it under files", folder)
	}
	m.Loader.Allowed = listing.Languages
	m.Loader.Language = listing.Languages[0]
	if listing.Tests, err = m.Loader.LoadSuite(m.FS, listing.Dir, versions); err != nil {
		return nil, n.Errorf("%s: %w", folder, err)
	}
	listing.Tests.Processes, listing.Tests.RunsDisabled = m.Processes, runsDisabled
	return Kind{listing: listing}, nil
}

// languagesOf lists those of the manifest's languages that a framework can test.
func languagesOf(f *lang.Framework, m kind.Manifest) (lang.Set, error) {
	isOther := func(l *lang.Language) bool { return f.Command == "" && l.Dialect != f.Dialect }
	allowed, listed := m.Loader.Allowed, m.Root.Get("languages")
	if i := slices.IndexFunc(allowed, isOther); i >= 0 && listed.Present() {
		return nil, listed.Errorf("%s cannot test %s; list only %s, or remove the key", f.ID, allowed[i].Name, f.Dialect)
	}
	testable := slices.DeleteFunc(slices.Clone(allowed), isOther)
	if len(testable) == 0 {
		return nil, m.Root.Get("suite").Errorf("%s tests %s, which the course's defaults do not allow; add languages: [%s]",
			f.ID, f.Dialect, f.Dialect)
	}
	return testable, nil
}
