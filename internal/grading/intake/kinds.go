package intake

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/submission"
	"gavel/internal/lang"
)

var (
	// toolFolder holds other people's sources, or those that a build tool wrote.
	toolFolder = regexp.MustCompile(`(?i)(^|/)(venv|site-packages|CMakeFiles)/`)
	// buildFolder holds what a build made. A student's only source may lie there too.
	buildFolder = regexp.MustCompile(`(?i)^(target|build|out|bin|obj|debug|release|x64|cmake-build.*)$`)
	// byProduct is what building and editing leave beside the sources.
	byProduct = regexp.MustCompile(`(?i)\.(class|o|obj|exe|pyc|user|out|lock|toml|mod|sum|pdb|ilk)$`)
)

func isByProduct(name string) bool {
	return byProduct.MatchString(name) || submission.IsProjectFile(name)
}

// namedProblems lists the course's problems that a file's own path stands for.
func (d *studentSorter) namedProblems(p *studentFile) []string {
	return d.names.in(path.Join(p.Folder, p.name))
}

// problemsOf lists the problems that a file is said to be for. They need not be among those being graded.
func (d *studentSorter) problemsOf(p *studentFile) []string {
	if p.rule.Problem != "" {
		return []string{p.rule.Problem}
	}
	named := d.namedProblems(p)
	assumed := p.reading.assumedProblem()
	isForOther := named != nil && !slices.Contains(named, assumed)
	if assumed == "" || isForOther && p.reading.Problem == "" {
		return named
	}
	// A download for one problem may still be a repository with a whole term's work.
	if isForOther && d.hasFileNamedFor(assumed, p.reading) {
		return named
	}
	return []string{assumed}
}

func (d *studentSorter) hasFileNamedFor(problem string, in *reading) bool {
	key := namedIn{problem: problem, reading: in}
	if _, known := d.hasNamed[key]; !known {
		d.hasNamed[key] = slices.ContainsFunc(d.handedIn, func(p *studentFile) bool {
			return p.reading == in && isCode(d.Languages, p.name) && slices.Contains(d.namedProblems(p), problem)
		})
	}
	return d.hasNamed[key]
}

type namedIn struct {
	problem string
	reading *reading
}

// examine reads a file of code, and sets any other aside.
func (d *studentSorter) examine(p *studentFile) {
	// A pattern such as *.txt spares the staff a question, and must not cost a program its CMakeLists.txt.
	p.mayAccompany = p.file.DataDigest != "" && p.name != "" && !d.isInBuildFolder(p)
	pattern, isIgnored := d.Rules.ignoring(p.name)
	switch {
	case p.name == "" && p.Trouble == "":
		p.setAside(clutter, madeByLMS)
	case p.Skipped != "":
		p.setAside(clutter, p.Skipped)
	case isIgnored && !p.isChosen():
		p.setAside(clutter, matchesIgnore(pattern))
	case toolFolder.MatchString(p.name):
		p.setAside(clutter, "a tool put it there")
	case p.Trouble != "":
		p.makeStray(p.Trouble, toIgnore(p))
	case isCode(d.Languages, p.name) && !strings.HasSuffix(p.name, ".gradle.kts"):
		d.read(p)
	default:
		d.setAsideNotCode(p)
	}
}

// setAsideNotCode decides what becomes of a file unless a program takes it along.
func (d *studentSorter) setAsideNotCode(p *studentFile) {
	switch {
	case p.file.Compiled || isByProduct(path.Base(p.name)) || d.isInBuildFolder(p):
		p.setAside(clutter, "it is a project's file, or a build made it")
	case d.mayBeProgram(p):
		p.makeStray("it is named for a problem, and is not source code that gavel reads", toIgnore(p))
	default:
		p.makeStray(notSource, d.settleNotSource(p))
	}
}

// holdsPrograms matches the kinds of file that students put code in, and whose pattern must not be ignored unseen.
var holdsPrograms = regexp.MustCompile(`(?i)\.(ipynb|txt|rtf|html?)$`)

func (d *studentSorter) mayBeProgram(p *studentFile) bool {
	return holdsPrograms.MatchString(p.name) && d.names.isID(stem(path.Base(p.name)))
}

const notSource = "it is not source code in a language that the course has"

func (p *studentFile) makeStray(reason string, proposed proposal) {
	p.aside = &aside{kind: stray, reason: reason, proposal: proposed}
}

func (d *studentSorter) read(p *studentFile) {
	var err error
	if p.Data != nil {
		p.data, err = p.Data.ReadAll()
	}
	if p.Data == nil || err != nil {
		p.makeStray("the output folder has no copy of it; give its download again", toIgnore(p))
		return
	}
	decoded, _ := d.Encoding.Decode(p.data) // Its ASCII is enough to sort it, and loading it names a missing encoding.
	p.text = strings.ToValidUTF8(string(decoded), "_")
	if lang.IsNotebook(p.name) {
		var code lang.File
		code, _, err = submission.ReadNotebook(p.name, decoded)
		p.text = code.Text
	}
	if err != nil {
		p.makeStray(err.Error(), toIgnore(p))
		return
	}
	p.isCode = true
	p.language = d.Languages.ForFile(p.name)
}

// isInBuildFolder does not count a folder that is named for a problem.
func (d *studentSorter) isInBuildFolder(p *studentFile) bool {
	folders := strings.Split(path.Dir(p.name), "/")
	return slices.ContainsFunc(folders, func(name string) bool {
		return buildFolder.MatchString(name) && !d.names.isID(name)
	})
}

const forOtherProblem = "it is for another problem"

// isForOther reports whether all that a file is said to be for is not being graded.
func (d *studentSorter) isForOther(p *studentFile) bool {
	return p.problems != nil && !slices.ContainsFunc(p.problems, d.isGraded)
}

// setAsideOtherProblems leaves out the work for problems that are not being graded, but for code:
// a program may still import that.
func (d *studentSorter) setAsideOtherProblems() {
	for _, p := range d.handedIn {
		if !d.isForOther(p) || p.aside != nil && p.aside.kind == dismissed {
			continue
		}
		if wasGradedThen := slices.Contains(p.reading.Graded, p.problems[0]); wasGradedThen {
			p.setAside(dismissed, forOtherProblem)
		} else if !p.isCode {
			p.setAside(clutter, forOtherProblem)
		}
	}
}

// setAsideTests leaves out a student's own tests, as long as there is other source code.
func (d *studentSorter) setAsideTests() {
	sources := pick.Filter(d.live(), (*studentFile).isSource)
	stems := map[string]bool{}
	for _, p := range sources {
		stems[strings.ToLower(lang.Stem(p.name))] = true
	}
	tests := pick.Filter(sources, func(p *studentFile) bool {
		// add_test.py, which does not use add.py, is another program.
		usedStems := func() []string { return stemsUsedBy(p, stems) }
		return !p.isChosen() && !d.names.isID(lang.Stem(p.name)) && lang.IsTest(p.asFile(), usedStems)
	})
	if len(tests) == len(sources) {
		return
	}
	for _, p := range tests {
		p.isTest = true
		p.isTestByName = !lang.UsesTestFramework(p.asFile())
		p.setAside(clutter, "it is a test of the program")
	}
}

// stemsUsedBy lists those of some stems, in lower case, that a file refers to. Its own is not among them.
func stemsUsedBy(p *studentFile, stems map[string]bool) (used []string) {
	for name := range p.language.References(p.asFile()) {
		if stems[strings.ToLower(name)] && !strings.EqualFold(name, lang.Stem(p.name)) {
			used = append(used, name)
		}
	}
	return used
}

func (p *studentFile) isSource() bool { return p.language != nil }

func (p *studentFile) asFile() lang.File { return lang.File{Name: p.name, Text: p.text} }
