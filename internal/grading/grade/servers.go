package grade

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course/document"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/remote"
	"gavel/internal/grading/remote/canvas"
	"gavel/internal/grading/remote/git"
	"gavel/internal/grading/remote/moodle"
)

// A system is a kind of server, by its key under sources.
type system string

const gitSystem system = "git"

// lmsSystems are those that have a roster and a gradebook.
var lmsSystems = map[system]struct {
	parse func(spelt string) (address string, err error)
	open  func(address string, options remote.Options) remote.Server
}{
	"canvas": {canvas.ParseAddress, canvas.Open},
	"moodle": {moodle.ParseAddress, moodle.Open},
}

// A serverSource is a source that gavel fetches itself. An outbox stores it.
type serverSource struct {
	System  system `json:"system"`
	Address string `json:"address"`
	// Problem, if set, is what all of its work is for.
	Problem string `json:"problem,omitempty"`
	at      fault.Position
}

func (s serverSource) isLMS() bool { return s.System != gitSystem }

func (a *Assignment) hasLMS() bool { return slices.ContainsFunc(a.Servers, serverSource.isLMS) }

func (s serverSource) asDownload() intake.Source {
	return intake.Source{Path: s.Address, Problem: s.Problem}
}

// site is where its token goes, or "" for a folder of repositories.
func (s serverSource) site() string {
	if !s.isLMS() {
		return git.Site(s.Address)
	}
	address, _ := url.Parse(s.Address)
	return address.Scheme + "://" + address.Host
}

// fetchedDir is in the state's folder, and has a store for each source.
const fetchedDir = "fetched"

func (s serverSource) storeIn(state string) remote.Store {
	return remote.Store(filepath.Join(state, fetchedDir, string(s.System)+"-"+string(content.Key(s.Address))[:16]))
}

// open takes what Git cannot know by itself.
func (s serverSource) open(assignment git.Assignment, options remote.Options) remote.Server {
	if s.isLMS() {
		return lmsSystems[s.System].open(s.Address, options)
	}
	return git.Open(assignment, options)
}

var webAddress = regexp.MustCompile(`^(https?|ssh)://|^git@`)

// readSources reads paths and addresses, each perhaps with its problem.
func (a *Assignment) readSources(dir string) document.Reader {
	return func(list document.Node) error {
		var items []document.Node
		if err := document.List(&items, document.Keep)(list); err != nil {
			return err
		}
		for _, n := range items {
			if err := a.readSource(n, dir); err != nil {
				return err
			}
		}
		return nil
	}
}

func (a *Assignment) readSource(n document.Node, dir string) error {
	var path, problem string
	var servers []serverSource
	readAddress := func(of system, parse func(string) (string, error)) document.Reader {
		return func(n document.Node) error {
			servers = append(servers, serverSource{System: of, at: n.Position()})
			return document.Parsed(&servers[len(servers)-1].Address, parse)(n)
		}
	}
	fields := document.Fields{
		"path":            readPath(&path, dir),
		"problem":         document.Text(&problem),
		string(gitSystem): readAddress(gitSystem, func(spelt string) (string, error) { return git.ParsePattern(spelt, dir) }),
	}
	for key, lms := range lmsSystems {
		fields[string(key)] = readAddress(key, lms.parse)
	}
	read := fields.Read
	if !n.IsMap() {
		read = fields["path"]
		if spelt, _ := n.Text(); webAddress.MatchString(spelt) {
			return n.Errorf(`say which system an address is of, as in {canvas: "ADDRESS"}, {moodle: "ADDRESS"} or {git: "PATTERN"}`)
		}
	}
	switch err := read(n); {
	case err != nil:
		return err
	case servers == nil && path != "":
		a.Sources = append(a.Sources, intake.Source{Path: path, Problem: problem})
		return nil
	case len(servers) != 1 || path != "":
		return n.Errorf("a source has one of path, canvas, moodle and git; give each its own entry")
	}
	servers[0].Problem = problem
	return a.addServer(servers[0])
}

func (a *Assignment) addServer(s serverSource) error {
	for _, other := range a.Servers {
		if other.Address == s.Address {
			return s.at.Errorf("this source is also on line %d; remove one of the two", other.at.Line)
		}
		if other.System == s.System && cmp.Or(other.site(), s.site()) != cmp.Or(s.site(), other.site()) {
			return s.at.Errorf("line %d names another server, and one token must not go to both; grade them apart", other.at.Line)
		}
	}
	a.Servers = append(a.Servers, s)
	return nil
}

func readBranches(into *map[string]string) document.Reader {
	return func(n document.Node) error {
		*into = map[string]string{}
		return n.EachPair(func(pair document.Pair) (err error) {
			(*into)[pair.Name], err = pair.Value.Text()
			return err
		})
	}
}
