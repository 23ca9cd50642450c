package course

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"

	"gavel/internal/base/fault"
)

var problemID = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// CheckNewID says why a new problem cannot have an id, if it cannot.
func CheckNewID(c *Course, id string) error {
	if c.Dir == "" {
		return errors.New("the bundled course cannot be changed; start your own with gavel init")
	}
	if !problemID.MatchString(id) {
		return fmt.Errorf("%q cannot be a problem's id; use letters, digits, - and _", id)
	}
	for _, top := range []string{ProblemsDir, ReferenceDir, CasesDir} {
		if entries, _ := fs.ReadDir(c.FS, path.Join(top, id)); len(entries) > 0 {
			return fault.In(c.Show(path.Join(top, id))).Errorf("this exists already, and gavel overwrites nothing; " +
				"choose another id")
		}
	}
	return nil
}
