package grade

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
)

// settingsFile holds a storedSettings.
const settingsFile = "settings.json"

// Settings are the flags of a grading that decide its results. Its output folder remembers them for the next.
type Settings struct {
	// Course is a folder, or "" for the bundled course. IsCourseNamed says that a flag chose it.
	Course        string   `json:"course"`
	IsCourseNamed bool     `json:"course_named,omitempty"`
	Assignment    string   `json:"assignment,omitempty"`
	Problems      []string `json:"problems,omitempty"`
	Roster        string   `json:"roster,omitempty"`
	Column        string   `json:"column,omitempty"`
	Pattern       string   `json:"pattern,omitempty"`
	Reveal        string   `json:"reveal,omitempty"`
	Explain       bool     `json:"explain,omitempty"`
	// Budget and Seed are those of the search for an explanation.
	Budget time.Duration `json:"budget,omitempty"`
	Seed   string        `json:"seed,omitempty"`
	// InFile has what the assignment file said in place of each flag, so that a later edit of it is noticed.
	InFile map[string]string `json:"in_file,omitempty"`
}

// storedSettings has its paths relative to the output folder, so that a term's folders can move together.
type storedSettings struct {
	// Out is where that folder was, in case it has moved alone.
	Out string `json:"out"`
	// IsUnknown says that the folder was merged from shards that do not say how they were graded.
	IsUnknown bool `json:"unknown,omitempty"`
	Settings
}

func (s *Settings) paths() []*string { return []*string{&s.Course, &s.Assignment, &s.Roster} }

func (s Settings) storedIn(out string) storedSettings {
	stored := storedSettings{Out: realPath(out), Settings: s}
	for _, path := range stored.paths() {
		if *path != "" {
			// A roster that is a link may be pointed at a newer one.
			*path, _ = filepath.Rel(stored.Out, filepath.Join(realPath(filepath.Dir(*path)), filepath.Base(*path)))
		}
	}
	return stored
}

// realPath is absolute, and has no links in it if it exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // It fails only without a working folder, in which case nothing could be read.
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

// LastSettings reads those of the last grading into a folder. found is false if it has none.
func LastSettings(out string) (last Settings, found bool, err error) {
	f := folder{out: out, state: filepath.Join(out, stateDir)}
	var stored storedSettings
	if err := f.readState(settingsFile, &stored); err != nil {
		return Settings{}, false, err
	}
	if file := filepath.Join(f.state, settingsFile); stored.Out == "" && !stored.IsUnknown && exists(file) {
		return Settings{}, false, f.damaged(file, "it is empty")
	}
	return stored.resolvedIn(out), stored.Out != "", nil
}

// resolvedIn takes the folder that the settings were read from.
func (s storedSettings) resolvedIn(out string) Settings {
	for _, path := range s.paths() {
		if *path == "" {
			continue
		}
		full := filepath.Join(realPath(out), *path)
		if !exists(full) {
			full = filepath.Join(s.Out, *path)
		}
		*path = full
		if near, err := filepath.Rel(realPath("."), full); err == nil && filepath.IsLocal(near) {
			*path = near
		}
	}
	return s.Settings
}

// InFile gives what an assignment file says in place of each flag, by the flag's name.
func (a *Assignment) InFile() map[string]string {
	var problems []string
	for _, part := range a.Problems {
		problems = append(problems, part.ID)
	}
	roster := ""
	if a.Roster != "" {
		roster, _ = filepath.Rel(realPath(filepath.Dir(a.file)), realPath(a.Roster))
	}
	return map[string]string{
		"problem": strings.Join(problems, ","),
		"roster":  roster,
		"column":  a.Column,
		"pattern": string(a.Rules.Pattern),
		"reveal":  string(a.Reveal),
	}
}
