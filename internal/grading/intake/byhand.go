package intake

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/grading/classroom"
	"gavel/internal/lang"
)

// A handReader reads names that people gave: a folder, an archive or a file for each student.
type handReader struct {
	names   problemNames
	isKnown func(id string) bool
	// isClone has the names of the folders that are Git repositories.
	isClone map[string]bool
}

func readByHand(
	files []classroom.File, fromArchive bool, names problemNames, isKnown func(string) bool,
) (uploads []classroom.Upload) {
	h := handReader{names: names, isKnown: isKnown, isClone: map[string]bool{}}
	for _, file := range files {
		if folder, isGit := strings.CutSuffix(file.Path, "/.git"); isGit {
			h.isClone[path.Base(folder)] = true
		}
	}
	root := classroom.CommonFolder(files)
	if !h.wrapsClass(files, root, fromArchive) {
		root = ""
	}
	for _, file := range files {
		name, isInside := strings.CutPrefix(file.Path, root)
		u := classroom.Upload{File: file, Name: name}
		if isInside {
			u.ID, u.Name = h.split(file, name)
			u.Prefix = u.ID + "_"
		}
		uploads = append(uploads, u)
	}
	return uploads
}

// wrapsClass tells a folder that holds the class from the folder of its only student.
func (h handReader) wrapsClass(files []classroom.File, root string, fromArchive bool) bool {
	if root == "" || h.isKnown(strings.TrimSuffix(root, "/")) {
		return false
	}
	entries := map[string]bool{}
	for _, file := range files {
		if file.Skipped == "" {
			entry, _, _ := strings.Cut(strings.TrimPrefix(file.Path, root), "/")
			entries[entry] = true
		}
	}
	known := 0
	for entry := range entries {
		if h.isPartOfProgram(entry) {
			return false
		}
		if h.isKnown(h.names.remove(stem(entry))) {
			known++
		}
	}
	// Zipping a folder puts that folder in the archive.
	return 2*known > len(entries) || fromArchive && len(entries) > 1 && !hasDigitRun(root)
}

// hasDigitRun reports whether a name holds what could be a student number, and not only a year or a week.
func hasDigitRun(name string) bool { return longNumber.MatchString(name) }

// isPartOfProgram recognises a name that a student gives to work, and nobody to a student.
func (h handReader) isPartOfProgram(entry string) bool {
	rest := h.names.remove(stem(entry))
	return rest == "" || lang.IsUsualStart(rest) || strings.EqualFold(rest, "src")
}

// stem takes off an extension, and one that packing or Notepad added to it.
func stem(name string) string {
	for _, outer := range []string{".txt", ".gz", ".bz2", ".xz"} {
		if strings.Count(name, ".") > 1 {
			name = strings.TrimSuffix(name, outer)
		}
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// staffExtensions are those of files that lie beside the students' and are nobody's work.
var staffExtensions = []string{".md", ".csv", ".xlsx", ".yaml", ".html"}

// split parts a path into the student's id, which may be "", and the name that the student gave the file.
func (h handReader) split(file classroom.File, name string) (id, rest string) {
	first, rest, nested := strings.Cut(name, "/")
	switch {
	case !nested && file.Skipped != "":
		return "", name
	case !nested && file.Trouble == "" && slices.Contains(staffExtensions, strings.ToLower(path.Ext(name))):
		return "", name
	case !nested || classroom.IsArchive(first):
		return h.idInFileName(stem(first)), name
	case h.holdsStudents(first, rest):
		id, rest = h.split(file, rest)
		return id, first + "/" + rest
	}
	if id := h.idInFolderName(first); id != first {
		return id, name
	}
	return first, rest
}

// holdsStudents reports whether a folder is a problem's. One that is named 1 may as well be student 1's.
func (h handReader) holdsStudents(folder, inside string) bool {
	entry, _, _ := strings.Cut(inside, "/")
	if !h.names.isID(folder) || h.isPartOfProgram(entry) && isWeak(folder) {
		return false
	}
	return !h.isKnown(folder) || h.isKnown(stem(entry))
}

func (h handReader) idInFileName(name string) string {
	if h.isKnown(name) {
		return name
	}
	id := h.names.remove(name)
	if lang.IsUsualStart(id) {
		return ""
	}
	return id
}

// idInFolderName takes a problem's id out of a folder's name, as in 20260001_2206, but not out of team_1.
func (h handReader) idInFolderName(name string) string {
	id := h.names.remove(name)
	if id == "" || h.isKnown(name) {
		return name
	}
	if user := h.userInCloneName(name); h.isClone[name] && !h.isKnown(id) && user != "" {
		return user
	}
	onlyWeak := !slices.ContainsFunc(h.names.in(name), func(problem string) bool { return !isWeak(problem) })
	if onlyWeak && !h.isKnown(id) && !strings.ContainsAny(id, "0123456789") {
		return name
	}
	return id
}

// userInCloneName reads COURSE-ASSIGNMENT-USER, as classroom tools name a repository. Each part may have hyphens.
func (h handReader) userInCloneName(name string) (user string) {
	for i, c := range name {
		if c != '-' {
			continue
		}
		if h.isKnown(name[i+1:]) {
			return name[i+1:]
		}
		course, assignment, _ := strings.Cut(name[:i], "-")
		if h.names.isID(assignment) && !h.isKnown(course) && !hasDigitRun(course) {
			user = name[i+1:]
		}
	}
	return user
}
