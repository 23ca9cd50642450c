package icpc

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/describe"
	"gavel/internal/exchange/transfer"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

// These follow the format's rules for names.
var (
	notInPackageName = regexp.MustCompile(`[^a-z0-9]+`)
	notInName        = regexp.MustCompile(`^[^A-Za-z0-9_]+|[^A-Za-z0-9_.-]+`)
)

func packageName(id string) string {
	return cmp.Or(notInPackageName.ReplaceAllString(strings.ToLower(id), ""), "problem")
}

func allowedName(name string) string { return notInName.ReplaceAllString(name, "_") }

// packageFolders names each problem's folder in an export. A lone problem needs none.
func packageFolders(problems []*course.Problem) ([]string, error) {
	if len(problems) == 1 {
		return []string{""}, nil
	}
	var folders []string
	for _, p := range problems {
		name := packageName(p.ID)
		if i := slices.Index(folders, name); i >= 0 {
			return nil, fmt.Errorf("the format would call both %s and %s %s; export them one at a time",
				problems[i].ID, p.ID, name)
		}
		folders = append(folders, name)
	}
	return folders, nil
}

// notePlace warns if a judge would not take a package by the name out.
func (x *export) notePlace(out string, problems int) {
	name := filepath.Base(out)
	if transfer.IsZipName(out) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	switch {
	case problems > 1 && transfer.IsZipName(out):
		x.Note("DOMjudge takes one problem in each zip file; for it, export them one at a time")
	case problems == 1 && name != "." && name != packageName(name):
		x.Note("the format allows only a to z and digits in a package's name; call it %s", packageName(name))
	}
}

func (x *export) noteForbiddenNames() {
	isForbidden := func(part string) bool { return part != allowedName(part) }
	var forbidden []string
	for _, name := range slices.Sorted(maps.Keys(x.files)) {
		if name != timeLimitFile && slices.ContainsFunc(strings.Split(name, "/"), isForbidden) {
			forbidden = append(forbidden, name)
		}
	}
	if forbidden != nil {
		x.Note("the format allows only letters from a to z, digits, _, . and - in names; rename %s",
			text.List(forbidden))
	}
}

// noteOtherRules warns of what DOMjudge or Kattis would refuse, or judge otherwise.
func (x *export) noteOtherRules() {
	p := x.problem
	switch {
	case x.scored:
		x.Note("DOMjudge reads neither the points nor the comparison's settings of this version, " +
			"and DOMjudge 8 not its output validator; for DOMjudge, export with --pass-fail")
	case p.Scoring != course.ScoreAll:
		x.Note("the partial points were left out: a submission must pass every case")
	}
	if p.Traits.Passes > 0 {
		x.Note("DOMjudge 8 would run only one pass, with no referee")
	}
	if !x.legacy && !x.scored && x.args != nil {
		x.Note("DOMjudge does not read the referee's arguments in this version; " +
			"set them in the problem's settings there")
	}
	if types := x.types(); !x.legacy && len(types) > 1 {
		x.Note("DOMjudge 9 fails on the format's list of types; for it, write type: %s in problem.yaml",
			strings.Join(types, " "))
	}
	if x.legacy {
		x.Note("DOMjudge takes the time limit as it is, and Kattis works out its own from the accepted solutions")
	} else {
		x.Note("DOMjudge shows no statement in Markdown; give it the page from gavel show --format html")
	}
	if len(p.Supplied) > 0 {
		x.Note("DOMjudge does not add the files in include/ to submissions")
	}
	isAccepted := func(name string) bool { return strings.HasPrefix(name, "submissions/accepted/") }
	if !slices.ContainsFunc(slices.Collect(maps.Keys(x.files)), isAccepted) {
		x.Note("the format demands an accepted solution, and the problem has none")
	}
}

// addPage adds the statement as HTML, since DOMjudge does not read LaTeX.
func (x *export) addPage(dir string) error {
	described, err := describe.Full(x.problem)
	if err != nil {
		return err
	}
	// Their files are for the interactor.
	if x.problem.Traits.Converses {
		described.Samples = nil
	}
	// The other judge gives no allowances.
	limits := result.Limits{CPU: result.InMillis(x.problem.TimeLimit), Memory: result.InKiB(x.problem.MemoryLimit)}
	described.Limits = []result.LanguageLimits{{Name: "Any", Limits: limits}}
	body, warnings := describe.StatementHTML(x.problem, described.Statement)
	for _, warning := range warnings {
		x.Note("%v", warning)
	}
	var page bytes.Buffer
	if err := report.Page(&page, described, body, x.problem.Course.Locale); err != nil {
		return err
	}
	x.files[path.Join(dir, "problem.html")] = content.Bytes(page.Bytes())
	return nil
}
