package intake

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/grading/classroom"
	"gavel/internal/lang"
)

// problemNames finds the course's problems in the names of files and folders.
type problemNames []problemName

type problemName struct {
	id       string
	isGraded bool
	// patterns are the manifest's, for the names of files.
	patterns []string
	// class is the name of the class that the problem asks for, or "".
	class string
	// mention matches the id anywhere in a name, and apart only where it is a word of its own.
	mention *regexp.Regexp
	apart   *regexp.Regexp
}

func newProblemNames(graded []Problem, others []string) (names problemNames) {
	for _, p := range graded {
		name := newProblemName(p.ID)
		name.isGraded = true
		name.patterns = p.Files
		if p.Function.IsClass() && !lang.IsUsualStart(p.Function.Name) {
			name.class = p.Function.Name
		}
		names = append(names, name)
	}
	for _, id := range others {
		names = append(names, newProblemName(id))
	}
	return names
}

var (
	wordBreak   = regexp.MustCompile(`[-_]`)
	onlyDigits  = regexp.MustCompile(`^\d+$`)
	shortNumber = regexp.MustCompile(`^\d\d?$`)
	extensions  = regexp.MustCompile(`(?i)(\.tar)?\.([a-z+]+|7z|bz2)(\.txt)?$`)
	longNumber  = regexp.MustCompile(`\d{7,}`)
	// copyNumber is what a browser or a student adds to another copy of a file, as in "main (1)" and "add_v2".
	copyNumber = regexp.MustCompile(`(?i) ?\(\d+\)|[-_ .]v(er)?\d+`)
)

// isWeak reports whether an id is so short a number that names hold it by chance.
func isWeak(id string) bool { return shortNumber.MatchString(id) }

// newProblemName lets letters touch a number, as in boj2206.
func newProblemName(id string) problemName {
	spelt := wordBreak.ReplaceAllString(regexp.QuoteMeta(id), `[-_ ]?`)
	between := func(edge string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|` + edge + `)` + spelt + `($|` + edge + `)`)
	}
	name := problemName{id: id, apart: between(`[^\pL\pN]`)}
	name.mention = name.apart
	if onlyDigits.MatchString(id) {
		name.mention = between(`\D`)
	}
	return name
}

// isExactly takes one file's or folder's own name.
func (p problemName) isExactly(element string) bool {
	if classroom.FoldName(stem(element)) == classroom.FoldName(p.id) || element == p.id {
		return true
	}
	return slices.ContainsFunc(p.patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(element))
		return matched
	})
}

func (p problemName) isIn(element string) bool {
	if isWeak(p.id) && !p.isGraded {
		return false
	}
	return p.mention.MatchString(copyNumber.ReplaceAllString(element, ""))
}

// inElement lists the problems that one file's or folder's own name stands for.
func (n problemNames) inElement(element string) (found problemNames, exactly bool) {
	if exact := n.where(func(p problemName) bool { return p.isExactly(element) }); exact != nil {
		return exact.preferGraded(), true
	}
	found = n.where(func(p problemName) bool { return p.isIn(element) })
	// my-add-two.py is not for add, where there is a problem add-two.
	longest := found.where(func(p problemName) bool {
		return !slices.ContainsFunc(found, func(other problemName) bool {
			return other.id != p.id && p.mention.MatchString(other.id)
		})
	})
	if longest == nil {
		longest = found
	}
	return longest.preferGraded(), false
}

func (n problemNames) where(holds func(problemName) bool) (kept problemNames) {
	for _, p := range n {
		if holds(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (n problemNames) preferGraded() problemNames {
	if graded := n.where(func(p problemName) bool { return p.isGraded }); graded != nil {
		return graded
	}
	return n
}

// in lists the problems that a file's name, or else its nearest folder's, stands for.
// A name that only holds one problem's id, in a folder that has exactly another's, stands for both.
func (n problemNames) in(name string) (ids []string) {
	elements := strings.Split(name, "/")
	for i, element := range slices.Backward(elements) {
		found, exactly := n.inElement(element)
		// The c of main.c is no problem's id.
		if isFile := i == len(elements)-1 || classroom.IsArchive(element); isFile && !exactly {
			found, _ = n.inElement(extensions.ReplaceAllString(element, "."))
		}
		if ids != nil && !exactly {
			continue
		}
		for _, p := range found {
			if !slices.Contains(ids, p.id) {
				ids = append(ids, p.id)
			}
		}
		if exactly {
			break
		}
	}
	if ids == nil {
		return n.withClass(stem(path.Base(name)))
	}
	return ids
}

// withClass lists the problems that ask for a class of some name.
func (n problemNames) withClass(name string) (ids []string) {
	for _, p := range n {
		if p.class != "" && classroom.FoldName(name) == classroom.FoldName(p.class) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// isID reports whether a name is nothing but the id of one of the course's problems.
func (n problemNames) isID(name string) bool {
	return slices.ContainsFunc(n, func(p problemName) bool {
		return classroom.FoldName(name) == classroom.FoldName(p.id)
	})
}

// remove takes a problem's id out of a name that also holds a student's. The 1 of team1 is the student's.
func (n problemNames) remove(name string) string {
	found, _ := n.inElement(name)
	for _, p := range found {
		id := p.mention
		if isWeak(p.id) {
			id = p.apart
		}
		// Of 1_1, only the last is the problem.
		if places := id.FindAllStringSubmatchIndex(name, -1); places != nil {
			last := places[len(places)-1]
			return strings.Trim(name[:last[3]]+name[last[4]:], " ._-")
		}
	}
	return name
}
