package grade

import (
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/intake"
)

// pendingFile lists the downloads of a grading that has begun. It goes when that has ended.
const pendingFile = "pending.json"

// notePending returns a warning if a grading that did not end was given a download that this one lacks.
// The folder does not keep such a download, since the grading may have been stopped for being given the wrong one.
func (f folder) notePending(sources []intake.Source) (warnings []string, err error) {
	path := filepath.Join(f.state, pendingFile)
	var earlier, now []string
	if err := readJSON(path, &earlier); err != nil {
		return nil, err
	}
	for _, source := range sources {
		if exists(source.Path) {
			now = append(now, realPath(source.Path))
		}
	}
	lacking := slices.DeleteFunc(earlier, func(source string) bool { return slices.Contains(now, source) })
	if len(lacking) > 0 {
		warnings = []string{"A grading that did not end was given " + text.List(lacking) +
			", which these grades do not include; give that again if it should count"}
	}
	return warnings, fault.Machine(content.JSON(append(lacking, now...)).Save(path))
}

func (f folder) clearPending() error { return os.RemoveAll(filepath.Join(f.state, pendingFile)) }
