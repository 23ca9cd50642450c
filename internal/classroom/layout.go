package classroom

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Upload is a file with its owner.
type Upload struct {
	File
	// ID is the LMS's id for the student, or else the folder's or file's name. It is "" if the name tells nothing.
	ID, Student string
	// Name is the file's path as the student made it.
	Name string
	// Time is when it was handed in, as the name spells it, or "".
	Time string
	Late bool
	// Attempt orders a student's uploads of one file, where the LMS numbers them.
	Attempt string
	// Prefix starts the name that the LMS expects of a file of feedback.
	Prefix string
}

// Layout is a way to name a download's files.
type Layout struct {
	Name string
	// pattern has the groups id and file, and may have name, late, time and attempt.
	pattern *regexp.Regexp
}

// The patterns follow Canvas's lib/content_zipper.rb and Moodle's mod/assign/classes/downloader.php.
var lmsLayouts = []Layout{
	{"Moodle", regexp.MustCompile(`^(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)$`)},
	{"Blackboard", regexp.MustCompile(`^(?P<id>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)$`)},
	{"Canvas", regexp.MustCompile(`^(?:(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)|(?P<name>[^/A-Z. -]*?)_(?P<late>LATE_)?(?P<id>\d+))_(?:(?P<attempt>\d+)_(?P<file>.+)|(?P<file>(?:text|link)\.html))$`)},
}

// ParsePattern reads a description of another LMS's names, such as "{name}({id})/{file}".
func ParsePattern(pattern string) (*Layout, error) {
	expression := strings.NewReplacer(
		`\{id\}`, `(?P<id>[^/]+?)`, `\{name\}`, `(?P<name>[^/]*?)`, `\{file\}`, `(?P<file>.+)`, `\{time\}`, `(?P<time>[\d][\d:T _.-]+\d)`, `\*`, `[^/]*?`,
	).Replace(regexp.QuoteMeta(pattern))
	if !strings.Contains(pattern, "{id}") || !strings.Contains(pattern, "{file}") || strings.Contains(expression, `\{`) {
		return nil, errors.New("a pattern needs {id} and {file}, and may have {name}, {time} and *, as in {name}({id})/{file}")
	}
	compiled, err := regexp.Compile("^" + expression + "$")
	return &Layout{"the pattern", compiled}, err
}

func (l Layout) read(file File, name string) (u Upload, ok bool) {
	at := l.pattern.FindStringSubmatchIndex(name)
	parts := map[string]string{}
	for i, group := range l.pattern.SubexpNames() {
		if at != nil && at[2*i] >= 0 {
			parts[group] = name[at[2*i]:at[2*i+1]]
		}
	}
	return Upload{
		File: file, ID: parts["id"], Student: parts["name"], Name: parts["file"], Time: parts["time"],
		Late: parts["late"] != "", Attempt: parts["attempt"], Prefix: strings.TrimSuffix(name, parts["file"]),
	}, at != nil
}

// Attribute finds each file's owner, and names the layout. chosen may be nil.
// withoutProblem removes the id of a problem from a name.
func Attribute(files []File, chosen *Layout, fromArchive bool, withoutProblem func(string) string) (uploads []Upload, layout string) {
	layouts := lmsLayouts
	if chosen != nil {
		layouts = []Layout{*chosen}
	}
	for _, root := range []string{"", commonFolder(files)} {
		for _, l := range layouts {
			matching := 0
			uploads = uploads[:0]
			for _, file := range files {
				u, ok := l.read(file, strings.TrimPrefix(file.Path, root))
				if ok {
					matching++
				}
				// An upload with no file is Blackboard's receipt.
				if !ok || u.Name != "" {
					uploads = append(uploads, u)
				}
			}
			if 2*matching > len(files) || chosen != nil && matching > 0 {
				if l.Name == "Blackboard" {
					dropAssignment(uploads)
				}
				return uploads, l.Name
			}
		}
	}
	if chosen != nil {
		return uploads, chosen.Name
	}
	root := commonFolder(files)
	if !fromArchive || !wrapsClass(files, root, withoutProblem) {
		root = ""
	}
	uploads = uploads[:0]
	for _, file := range files {
		uploads = append(uploads, byHand(file, strings.TrimPrefix(file.Path, root), withoutProblem))
	}
	return uploads, "a folder or file for each student"
}

// commonFolder is the one folder that holds every file, with its slash, or "".
func commonFolder(files []File) string {
	if len(files) == 0 {
		return ""
	}
	top, _, nested := strings.Cut(files[0].Path, "/")
	if !nested || slices.ContainsFunc(files, func(f File) bool { return !strings.HasPrefix(f.Path, top+"/") }) {
		return ""
	}
	return top + "/"
}

// wrapsClass tells a folder that holds the class from the folder of its only student.
func wrapsClass(files []File, root string, withoutProblem func(string) string) bool {
	entries := map[string]bool{}
	for _, file := range files {
		entry, _, _ := strings.Cut(strings.TrimPrefix(file.Path, root), "/")
		if entries[entry] = true; slices.Contains([]string{"", "main", "src", "solution"}, strings.ToLower(withoutProblem(stem(entry)))) {
			return false
		}
	}
	return len(entries) > 1
}

func stem(name string) string {
	for _, outer := range []string{".txt", ".gz", ".bz2", ".xz"} {
		if strings.Count(name, ".") > 1 {
			name = strings.TrimSuffix(name, outer)
		}
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

func byHand(file File, name string, withoutProblem func(string) string) Upload {
	owner, rest, nested := strings.Cut(name, "/")
	if nested && withoutProblem(owner) == "" {
		// A folder for each problem holds the students.
		u := byHand(file, rest, withoutProblem)
		u.Name = owner + "/" + u.Name
		return u
	}
	if !nested || IsArchive(owner) {
		owner, rest = stem(owner), name
	}
	id := withoutProblem(owner)
	if id != owner {
		rest = name
	}
	if !nested && file.Trouble == "" && slices.Contains([]string{".md", ".csv", ".xlsx", ".yaml", ".html"}, strings.ToLower(path.Ext(name))) {
		id = ""
	}
	return Upload{File: file, ID: id, Name: rest, Prefix: id + "_"}
}

// dropAssignment takes Blackboard's ASSIGNMENT_ off each id. Either part may hold
// underscores, so it is the longest start that all share.
func dropAssignment(uploads []Upload) {
	var shared []string
	for _, u := range uploads {
		if parts := strings.Split(u.ID, "_"); u.ID != "" && shared == nil {
			shared = parts[:len(parts)-1]
		}
		for u.ID != "" && len(shared) > 0 && !strings.HasPrefix(u.ID, strings.Join(shared, "_")+"_") {
			shared = shared[:len(shared)-1]
		}
	}
	for i := range uploads {
		uploads[i].ID = strings.TrimPrefix(uploads[i].ID, strings.Join(shared, "_")+"_")
	}
}
