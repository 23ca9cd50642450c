package grade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/course"
	"gavel/internal/result"
	"gavel/internal/text"
)

// A student is one person's uploads, sorted by problem.
type student struct {
	Name string `json:"name,omitempty"`
	// Feedback is the name that the LMS expects of the student's feedback.
	Feedback string           `json:"feedback,omitempty"`
	Work     map[string]*work `json:"work"`
}

// work is what one student handed in for one problem.
type work struct {
	// Upload is the first file's name in the download.
	Upload string `json:"upload"`
	// Hash names the folder in the store that holds its files. It is "" if none can be judged.
	Hash string `json:"hash,omitempty"`
	// Doubt says why the work cannot be judged as it is.
	Doubt     string     `json:"doubt,omitempty"`
	Submitted *time.Time `json:"submitted,omitempty"`
	// Late and OnTime are what Canvas says, which gives no times.
	Late   bool `json:"late,omitempty"`
	OnTime bool `json:"on_time,omitempty"`

	uploads []classroom.Upload
}

func (g *grading) attend(id, file, reason, key, settle string) {
	g.class.Attention = append(g.class.Attention, result.Attention{Student: id, File: file, Reason: reason, Key: key, Settle: settle})
}

func (g *grading) student(id string) *student {
	if g.students[id] == nil {
		g.students[id] = &student{Work: map[string]*work{}}
	}
	return g.students[id]
}

// collect reads one download. Its students' work takes the place of any that they had.
func (g *grading) collect(ctx context.Context, source Source) error {
	files, clutter, err := classroom.Unpack(ctx, source.Path, g.temp, g.course.Limits)
	if err != nil {
		return err
	}
	uploads, layout := classroom.Attribute(files, g.Pattern, classroom.IsArchive(source.Path), g.withoutProblem)
	owned, owners := map[string][]classroom.Upload{}, map[string]string{}
	if source.Student != "" {
		uploads, layout, owners[source.Student] = nil, "one student's files", source.Student
		g.student(source.Student)
		for _, file := range files {
			uploads = append(uploads, classroom.Upload{File: file, ID: source.Student, Name: file.Path})
		}
	}
	clutter += len(files) - len(uploads)
	for _, u := range uploads {
		rule := g.ruleFor(u.Path)
		g.seen[u.Path] = true
		id := rule.student
		if _, known := owners[u.ID]; id == "" && u.ID != "" && !rule.ignore && !known {
			owners[u.ID] = g.identify(u, layout, owners)
		}
		switch id = cmp.Or(id, owners[u.ID]); {
		case rule.ignore:
			clutter++
		case id == "":
			g.attend("", u.Path, "its name does not say whose it is", "files", settleLine("file", u.Path, "student", "STUDENT"))
		default:
			owned[id] = append(owned[id], u)
		}
	}
	if len(owned) == 0 && source.Student == "" {
		return fmt.Errorf("%s holds no student's work that gavel can recognise; describe its names with --pattern", source.Path)
	}
	for _, id := range slices.SortedFunc(maps.Keys(owned), text.CompareNatural) {
		ignored, err := g.sort(id, owned[id], source.Problem, layout == "Canvas")
		if clutter += ignored; err != nil {
			return err
		}
	}
	g.outcome.Sources = append(g.outcome.Sources, fmt.Sprintf("%s: %s; %s, and %d ignored as clutter, earlier attempts or other problems", source.Path, layout, text.Count(len(owned), "student"), clutter))
	return nil
}

func (g *grading) ruleFor(file string) fileRule {
	for i, rule := range slices.Backward(g.files) {
		if rule.file == file || strings.HasPrefix(file, strings.TrimSuffix(rule.file, "/")+"/") {
			g.usedRules[i] = true
			return rule
		}
	}
	return fileRule{}
}

// identify gives the student number for an id in a download. taken holds those given so far.
func (g *grading) identify(u classroom.Upload, layout string, taken map[string]string) string {
	if alias := g.aliases[u.ID]; alias != "" || g.roster == nil {
		return cmp.Or(alias, u.ID)
	}
	found, byName := g.roster.Find(u.ID, u.Student, layout == "Canvas" || layout == "Moodle")
	reason := "this student is not on the roster"
	switch {
	case len(found) == 1 && (!byName || !slices.Contains(slices.Collect(maps.Values(taken)), found[0].Number)):
		return found[0].Number
	case len(found) > 0:
		reason = "several students go by this name, and it is not clear which this is"
	}
	g.attend(u.ID, u.Path, reason, "aliases", fmt.Sprintf("%q: STUDENT", u.ID))
	return u.ID
}

// mention matches a problem's id in a name. Letters may touch a number, as in boj2206.
func mention(id string) *regexp.Regexp {
	edge := `[^\pL\pN]`
	if strings.Trim(id, "0123456789") == "" {
		edge = `\D`
	}
	return regexp.MustCompile(`(?i)(^|` + edge + `)` + regexp.MustCompile(`[-_]`).ReplaceAllString(regexp.QuoteMeta(id), `[-_ ]?`) + `($|` + edge + `)`)
}

func (g *grading) withoutProblem(name string) string {
	for _, p := range g.parts {
		if rest := p.mention.ReplaceAllString(name, "$1$2"); rest != name {
			return strings.Trim(rest, " ._-")
		}
	}
	return name
}

// problemsNamedBy lists the problems that a file's name, or else its nearest folder's, stands for.
func (g *grading) problemsNamedBy(name string) (ids []string) {
	for _, element := range slices.Backward(strings.Split(name, "/")) {
		for _, p := range g.parts {
			if p.mention.MatchString(element) || slices.ContainsFunc(p.problem.Files, func(pattern string) bool {
				matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(element))
				return matched
			}) {
				ids = append(ids, p.problem.ID)
			}
		}
		if ids != nil {
			break
		}
	}
	return ids
}

var (
	// byProducts are what building and editing leave beside the sources.
	byProducts = regexp.MustCompile(`(?i)(^|/)(target|build|out|bin|venv|debug|release|x64|cmake-build[^/]*)/|\.(class|o|obj|exe|pyc|iml|sln|vcxproj|filters|user|out|lock|toml|mod|sum|pdb|ilk)$|(^|/)(readme[^/]*|license[^/]*|makefile|cmakelists\.txt|package(-lock)?\.json)$`)
	// resent is how Canvas renames a file that is sent again.
	resent = regexp.MustCompile(`-\d+(\.\w+)$`)
)

func (g *grading) isCode(name string) (source, header bool) {
	return g.course.Languages.ForFile(name) != nil, strings.HasPrefix(strings.ToLower(path.Ext(name)), ".h") && !strings.HasPrefix(path.Ext(name), ".htm") && path.Ext(name) != ".hwp"
}

// sort matches one student's uploads to problems, and returns how many it ignored.
func (g *grading) sort(id string, uploads []classroom.Upload, bound string, canvas bool) (ignored int, err error) {
	s, byProblem := g.student(id), map[string][]classroom.Upload{}
	s.Name, s.Feedback = cmp.Or(s.Name, uploads[0].Student), uploads[len(uploads)-1].Prefix+"feedback.html"
	ignored, uploads = len(uploads), g.ownWork(uploads)
	ignored -= len(uploads)
	if len(g.parts) == 1 {
		bound = g.parts[0].problem.ID
	}
	hasSource := slices.ContainsFunc(uploads, func(u classroom.Upload) bool { return g.course.Languages.ForFile(u.Name) != nil })
	// A repository may hold a whole term's work, each part under its problem's id.
	namesProblems := slices.ContainsFunc(uploads, func(u classroom.Upload) bool { return g.problemsNamedBy(u.Name) != nil })
	var headers, strays []classroom.Upload
	for _, u := range uploads {
		source, header := g.isCode(u.Name)
		named := g.problemsNamedBy(u.Name)
		otherWork := namesProblems && named == nil && slices.ContainsFunc(g.ungraded, func(id *regexp.Regexp) bool { return id.MatchString(u.Name) })
		if chosen := cmp.Or(g.ruleFor(u.Path).problem, bound); chosen != "" {
			named = []string{chosen}
		}
		switch {
		case (otherWork || hasSource && byProducts.MatchString(u.Name)) && g.ruleFor(u.Path).problem == "":
			ignored++
		case u.Trouble != "" || !source && !header:
			g.attend(id, u.Path, cmp.Or(u.Trouble, "it is not source code in a language that the course has"), "files", settleLine("file", u.Path, "ignore", "true"))
			strays = append(strays, u)
		case len(named) == 1:
			byProblem[named[0]] = append(byProblem[named[0]], u)
		case header:
			headers = append(headers, u)
		default:
			g.attend(id, u.Path, "its name does not say which problem it is for", "files", settleLine("file", u.Path, "problem", "PROBLEM"))
			strays = append(strays, u)
		}
	}
	for _, p := range g.parts {
		problem := p.problem.ID
		w := &work{uploads: g.latest(byProblem[problem])}
		ignored += len(byProblem[problem]) - len(w.uploads)
		// An upload that could not be placed may be this problem's, so the problem is not simply missing.
		doubtful := slices.IndexFunc(strays, func(u classroom.Upload) bool {
			named := g.problemsNamedBy(u.Name)
			return bound == problem || bound == "" && (named == nil || slices.Contains(named, problem))
		})
		switch {
		case len(w.uploads) > 0:
			err = g.keep(id, p, w, headers, canvas)
		case doubtful >= 0 && s.Work[problem] == nil:
			w.Upload, w.Doubt = strays[doubtful].Path, "an upload needs attention"
		default:
			continue
		}
		if err != nil {
			return 0, err
		}
		if old := s.Work[problem]; old == nil || old.Submitted == nil || w.Submitted == nil || !old.Submitted.After(*w.Submitted) {
			s.Work[problem] = w
		}
	}
	return ignored, nil
}

// ownWork drops all of a starter repository but the solutions that are being graded.
func (g *grading) ownWork(uploads []classroom.Upload) []classroom.Upload {
	i := slices.IndexFunc(uploads, func(u classroom.Upload) bool { return path.Base(u.Name) == course.SettingsFile })
	if i < 0 {
		return uploads
	}
	solutions := path.Join(path.Dir(uploads[i].Name), course.SolutionsDir) + "/"
	if !slices.ContainsFunc(uploads, func(u classroom.Upload) bool { return strings.HasPrefix(u.Name, solutions) }) {
		return uploads
	}
	return slices.DeleteFunc(slices.Clone(uploads), func(u classroom.Upload) bool {
		rest, inside := strings.CutPrefix(u.Name, solutions)
		entry, _, _ := strings.Cut(rest, "/")
		return g.ruleFor(u.Path).problem == "" && (!inside || g.problemsNamedBy(entry) == nil)
	})
}

// latest keeps the uploads that a person chose, or else those of the last attempt.
func (g *grading) latest(uploads []classroom.Upload) []classroom.Upload {
	chosen := func(u classroom.Upload) bool { return g.ruleFor(u.Path).problem != "" }
	anyChosen, last, newest := slices.ContainsFunc(uploads, chosen), "", map[string]string{}
	for _, u := range uploads {
		name := resent.ReplaceAllString(strings.Split(u.Name, "/")[0], "$1")
		last, newest[name] = max(last, u.Time), slices.MaxFunc([]string{newest[name], u.Attempt}, text.CompareNatural)
	}
	return slices.DeleteFunc(slices.Clone(uploads), func(u classroom.Upload) bool {
		if _, header := g.isCode(u.Name); anyChosen && !header {
			return !chosen(u)
		}
		return u.Time != last || u.Attempt != newest[resent.ReplaceAllString(strings.Split(u.Name, "/")[0], "$1")]
	})
}
