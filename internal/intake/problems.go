package intake

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/classroom"
	"gavel/internal/course"
	"gavel/internal/result"
)

// A handIn is one student's uploads in one download.
type handIn struct {
	student string
	uploads []classroom.Upload
	// problem, if set, is the one that all of them are for.
	problem    string
	fromCanvas bool
}

// piles are a student's uploads, by what they are for.
type piles struct {
	byProblem map[string][]classroom.Upload
	// headers name no problem, and may serve any.
	headers []classroom.Upload
	// strays need attention.
	strays []classroom.Upload
}

// sortStudent matches one student's uploads to problems.
func (s *sorter) sortStudent(h handIn) error {
	student := s.outcome.Students.Add(h.student)
	student.Name = cmp.Or(student.Name, h.uploads[0].Student)
	student.Feedback = h.uploads[len(h.uploads)-1].Prefix + "feedback.html"
	if len(s.Problems) == 1 {
		h.problem = s.Problems[0].ID
	}
	h.uploads = s.ownWork(h)
	piles := s.pile(h)
	for _, p := range s.Problems {
		uploads := s.latest(h.student, p.ID, piles.byProblem[p.ID])
		if len(uploads) == 0 {
			s.holdIfStrayMayBeFor(p.ID, h, piles.strays)
			continue
		}
		work, err := s.readWork(h, p.ID, uploads, piles.headers)
		if err != nil {
			return err
		}
		if !isLater(student.Work[p.ID], work) {
			student.Work[p.ID] = work
		}
	}
	return nil
}

// isLater reports whether work a is known to have been handed in after b. a may be nil.
func isLater(a, b *Work) bool {
	return a != nil && a.Submitted != nil && b.Submitted != nil && a.Submitted.After(*b.Submitted)
}

// holdIfStrayMayBeFor keeps a problem from being simply missing, when an upload that could not be placed may be its.
func (s *sorter) holdIfStrayMayBeFor(problem string, h handIn, strays []classroom.Upload) {
	student := s.outcome.Students[h.student]
	for _, u := range strays {
		named := s.names.in(u.Name)
		if h.problem != "" {
			named = []string{h.problem}
		}
		mayBeFor := named == nil || slices.Contains(named, problem)
		if mayBeFor && student.Work[problem] == nil {
			student.Work[problem] = &Work{Upload: u.Path, Doubt: "an upload needs attention"}
		}
	}
}

// byProducts are what building and editing leave beside the sources.
var byProducts = regexp.MustCompile(`(?i)` +
	`(^|/)(target|build|out|bin|venv|debug|release|x64|cmake-build[^/]*)/|` +
	`\.(class|o|obj|exe|pyc|iml|sln|vcxproj|filters|user|out|lock|toml|mod|sum|pdb|ilk)$|` +
	`(^|/)(readme[^/]*|license[^/]*|makefile|cmakelists\.txt|package(-lock)?\.json)$`)

func (s *sorter) isSource(u classroom.Upload) bool { return s.Languages.ForFile(u.Name) != nil }

func isHeader(u classroom.Upload) bool {
	extension := path.Ext(u.Name)
	isDocument := strings.HasPrefix(extension, ".htm") || extension == ".hwp"
	return strings.HasPrefix(strings.ToLower(extension), ".h") && !isDocument
}

// pile puts each upload on its pile, or ignores it.
func (s *sorter) pile(h handIn) piles {
	piles := piles{byProblem: map[string][]classroom.Upload{}}
	hasSource := slices.ContainsFunc(h.uploads, s.isSource)
	// A repository may hold a whole term's work, each part under its problem's id.
	namesProblems := slices.ContainsFunc(h.uploads, func(u classroom.Upload) bool { return s.names.in(u.Name) != nil })
	stray := func(u classroom.Upload, reason string, settlement result.Settlement) {
		s.decide(u, h.student, "", result.FileInDoubt, reason)
		s.attend(h.student, u.Path, reason, settlement)
		piles.strays = append(piles.strays, u)
	}
	for _, u := range h.uploads {
		chosen := s.Rules.ruleFor(u.Path).Problem
		named := s.names.in(u.Name)
		if problem := cmp.Or(chosen, h.problem); problem != "" {
			named = []string{problem}
		}
		switch {
		case chosen == "" && namesProblems && s.names.isForOther(u.Name):
			s.decide(u, h.student, "", result.FileIgnored, "it is for another problem")
		case chosen == "" && hasSource && byProducts.MatchString(u.Name):
			s.decide(u, h.student, "", result.FileIgnored, "a build tool or an editor made it")
		case u.Trouble != "":
			stray(u, u.Trouble, result.SettleFile(u.Path, "ignore", "true"))
		case !s.isSource(u) && !isHeader(u):
			stray(u, "it is not source code in a language that the course has", result.SettleFile(u.Path, "ignore", "true"))
		case len(named) == 1:
			piles.byProblem[named[0]] = append(piles.byProblem[named[0]], u)
		case isHeader(u):
			s.decide(u, h.student, "", result.FileGraded, "it is a header that any problem may use")
			piles.headers = append(piles.headers, u)
		default:
			stray(u, "its name does not say which problem it is for", result.SettleFile(u.Path, "problem", "PROBLEM"))
		}
	}
	return piles
}

// ownWork drops all of a starter repository but the solutions that are being graded.
func (s *sorter) ownWork(h handIn) (own []classroom.Upload) {
	solutions, isRepository := solutionsFolder(h.uploads)
	if !isRepository {
		return h.uploads
	}
	for _, u := range h.uploads {
		rest, inside := strings.CutPrefix(u.Name, solutions)
		entry, _, _ := strings.Cut(rest, "/")
		isSolution := inside && s.names.in(entry) != nil
		if isSolution || s.Rules.ruleFor(u.Path).Problem != "" {
			own = append(own, u)
		} else {
			s.decide(u, h.student, "", result.FileIgnored, "it is not among the repository's solutions")
		}
	}
	return own
}

// solutionsFolder finds the folder, with its slash, in which a starter repository keeps the student's work.
func solutionsFolder(uploads []classroom.Upload) (folder string, found bool) {
	for _, settings := range uploads {
		if path.Base(settings.Name) != course.SettingsFile {
			continue
		}
		folder = path.Join(path.Dir(settings.Name), course.SolutionsDir) + "/"
		inside := func(u classroom.Upload) bool { return strings.HasPrefix(u.Name, folder) }
		return folder, slices.ContainsFunc(uploads, inside)
	}
	return "", false
}
