package classroom

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// LMS names a learning system. It is "" for files that people named themselves.
type LMS string

// The systems. Each gives its name to the file of its gradebook.
const (
	Canvas      LMS = "canvas"
	Moodle      LMS = "moodle"
	Blackboard  LMS = "blackboard"
	Brightspace LMS = "brightspace"
)

// LMSOf is the system that would give a file this name, or "".
func LMSOf(name string) LMS {
	for _, l := range lmsLayouts {
		if l.pattern.MatchString(name) {
			return l.LMS
		}
	}
	return ""
}

// HasOwnIDs reports whether the system's downloads name students by numbers that only it knows.
func (l LMS) HasOwnIDs() bool { return l == Canvas || l == Moodle || l == Brightspace }

// Upload is a file with what its name says.
type Upload struct {
	File
	// ID is the LMS's id for the student, or else the folder's or file's name. It is "" if the name tells nothing.
	ID string
	// Student is the student's or the group's name, if the LMS gives it.
	Student string
	// Members lists the group's, if a server has said who they are.
	Members []string
	// Name is the file's path as the student made it. It is "" for a file that the LMS made.
	Name string
	// NumberedName, if set, is Name with a number that Canvas may have added, as in main-1.py.
	NumberedName string
	// Folder, if set, names the quiz's question that the file answers.
	Folder string
	// Time is when it was handed in, as the name spells it, or "".
	Time string
	// Late and OnTime are what Canvas says.
	Late   bool
	OnTime bool
	// Attempt orders a student's uploads, where the LMS numbers them.
	Attempt string
	// Prefix starts the name that the LMS expects of a file of feedback.
	Prefix string
}

// Layout is a way to name a download's files.
type Layout struct {
	Name string
	LMS  LMS
	// pattern has the groups id and file, and may have name, folder, late, time and attempt.
	pattern *regexp.Regexp
	// refine, if set, mends what one name alone cannot show. isKnown tells the ids of the class.
	refine func(uploads []Upload, isKnown func(id string) bool)
}

// lmsLayouts are tried in this order. A quiz's names would pass for those of Canvas's assignments.
var lmsLayouts = []*Layout{moodleLayout, blackboardLayout, brightspaceLayout, canvasQuizLayout, canvasLayout}

// Pattern describes another LMS's names, such as "{name}({id})/{file}".
type Pattern string

var patternParts = strings.NewReplacer(
	`\{id\}`, `(?P<id>[^/]+?)`,
	`\{name\}`, `(?P<name>[^/]*?)`,
	`\{file\}`, `(?P<file>.+)`,
	`\{time\}`, `(?P<time>[\d][\d:T _.-]+\d)`,
	`\*`, `[^/]*?`,
)

// ParsePattern checks a pattern.
func ParsePattern(spelt string) (Pattern, error) {
	_, err := Pattern(spelt).layout()
	return Pattern(spelt), err
}

func (p Pattern) layout() (*Layout, error) {
	expression := patternParts.Replace(regexp.QuoteMeta(string(p)))
	isWhole := strings.Contains(string(p), "{id}") && strings.Contains(string(p), "{file}")
	if !isWhole || strings.Contains(expression, `\{`) {
		return nil, errors.New(
			"a pattern needs {id} and {file}, and may have {name}, {time} and *, as in {name}({id})/{file}")
	}
	compiled, err := regexp.Compile("^" + expression + "$")
	return &Layout{Name: "the pattern", pattern: compiled}, err
}

// Recognise reads a download's names by a pattern or, if that is "", as the LMS does whose names most of them are.
// The layout is nil if they are no LMS's. Otherwise there is an upload for each file, in order.
func Recognise(files []File, pattern Pattern, isKnown func(id string) bool) ([]Upload, *Layout, error) {
	layouts := lmsLayouts
	if pattern != "" {
		chosen, err := pattern.layout()
		if err != nil {
			return nil, nil, err
		}
		layouts = []*Layout{chosen}
	}
	for _, root := range []string{"", CommonFolder(files)} {
		for _, l := range layouts {
			uploads := l.read(files, root)
			matching, all := countEntries(uploads, root)
			if 2*matching > all || pattern != "" && matching > 0 {
				if l.refine != nil {
					l.refine(uploads, isKnown)
				}
				return uploads, l, nil
			}
		}
	}
	if pattern != "" {
		return layouts[0].read(files, ""), layouts[0], nil
	}
	return nil, nil, nil
}

func (l *Layout) read(files []File, root string) []Upload {
	uploads := make([]Upload, len(files))
	for i, file := range files {
		name := strings.TrimPrefix(file.Path, root)
		at := l.pattern.FindStringSubmatchIndex(name)
		if at == nil {
			uploads[i] = Upload{File: file, Name: name}
			if l.LMS == Brightspace && name == "index.html" {
				uploads[i].Name = ""
			}
			continue
		}
		parts := namedGroups(l.pattern, name, at)
		uploads[i] = Upload{
			File:    file,
			ID:      parts["id"],
			Student: parts["name"],
			Name:    parts["file"],
			Folder:  parts["folder"],
			Time:    parts["time"],
			Late:    parts["late"] != "",
			Attempt: parts["attempt"],
			Prefix:  strings.TrimSuffix(name, parts["file"]),
		}
	}
	return uploads
}

// countEntries counts the download's own files and folders, so that one large archive cannot outvote a class.
func countEntries(uploads []Upload, root string) (matching, all int) {
	matches := map[string]bool{}
	for _, u := range uploads {
		entry, _, _ := strings.Cut(strings.TrimPrefix(u.Path, root), "/")
		isOthers := u.ID == "" && (u.Skipped != "" || u.Name == "")
		if !isOthers {
			matches[entry] = matches[entry] || u.ID != ""
		}
	}
	for _, matched := range matches {
		if matched {
			matching++
		}
	}
	return matching, len(matches)
}

// CommonFolder is the one folder that holds every file that was not skipped, with its slash, or "".
func CommonFolder(files []File) string {
	first := slices.IndexFunc(files, func(f File) bool { return f.Skipped == "" })
	if first < 0 {
		return ""
	}
	top, _, nested := strings.Cut(files[first].Path, "/")
	isOutside := func(f File) bool { return f.Skipped == "" && !strings.HasPrefix(f.Path, top+"/") }
	if !nested || slices.ContainsFunc(files, isOutside) {
		return ""
	}
	return top + "/"
}
