package cmd

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/grading/grade"
)

// A recall fills in the flags that a grading leaves out, from the last one into the same folder.
type recall struct {
	flags *pflag.FlagSet
	out   string
	last  grade.Settings
	found bool
	// used spells each setting that was filled in, as its flag.
	used []string
}

func newRecall(flags *pflag.FlagSet, f gradeFlags) (r *recall, err error) {
	r = &recall{flags: flags, out: f.Out}
	if f.Out != "" && !f.forget {
		r.last, r.found, err = grade.LastSettings(f.Out)
	}
	return r, err
}

// course keeps to a course that a flag named. One that was found from the working folder is looked for there first.
func (r *recall) course(a *app) error {
	if !r.found || a.useBundled || a.dir != "" {
		return nil
	}
	_, err := os.Stat(r.last.Course)
	isGone := r.last.Course != "" && err != nil
	if here, _ := course.Find("."); here != "" && (isGone || !r.last.IsCourseNamed) {
		return nil
	}
	if isGone {
		return r.gone(r.last.Course, "-C")
	}
	a.dir, a.useBundled = r.last.Course, r.last.Course == ""
	r.used = append(r.used, a.courseFlags()...)
	return nil
}

func (r *recall) gone(path, flag string) error {
	return fault.In(path).Errorf("the last grading in %s used it, and it is no longer there; "+
		"put it back, say where it is with %s, or give all the settings anew with --forget", r.out, flag)
}

// text fills in one flag that takes a value.
func (r *recall) text(flag string, value *string, last string) {
	if !r.flags.Changed(flag) && last != "" && last != *value {
		*value = last
		r.used = append(r.used, "--"+flag, last)
	}
}

// file fills in one flag that names a file.
func (r *recall) file(flag string, value *string, last string) error {
	r.text(flag, value, last)
	if _, err := os.Stat(*value); err != nil && *value != "" && !r.flags.Changed(flag) {
		return r.gone(last, "--"+flag)
	}
	return nil
}

// rest fills in the flags that stand in for the assignment file's keys, and those of the search.
// A flag gives way to its key once that is edited.
func (r *recall) rest(now *grade.Settings) error {
	unlessEdited := func(flag, last string) string {
		if now.InFile[flag] != "" && now.InFile[flag] != r.last.InFile[flag] {
			return ""
		}
		return last
	}
	r.problems(now, unlessEdited("problem", strings.Join(r.last.Problems, ",")) != "")
	r.text("column", &now.Column, unlessEdited("column", r.last.Column))
	r.text("pattern", &now.Pattern, unlessEdited("pattern", r.last.Pattern))
	r.text("reveal", &now.Reveal, unlessEdited("reveal", r.last.Reveal))
	if !r.flags.Changed("explain") && r.last.Explain {
		now.Explain = true
		r.used = append(r.used, "--explain")
	}
	if now.Explain {
		r.text("seed", &now.Seed, r.last.Seed)
	}
	if now.Explain && !r.flags.Changed("budget") && r.last.Budget != 0 {
		now.Budget = r.last.Budget
		r.used = append(r.used, "--budget", now.Budget.String())
	}
	return r.file("roster", &now.Roster, unlessEdited("roster", r.last.Roster))
}

// problems adds to the last grading's, so that naming one for a late file does not drop the others.
func (r *recall) problems(now *grade.Settings, keepsLast bool) {
	inFile := strings.Split(now.InFile["problem"], ",")
	now.Problems = slices.DeleteFunc(slices.Clone(now.Problems), func(id string) bool { return slices.Contains(inFile, id) })
	if !keepsLast {
		return
	}
	for _, id := range r.last.Problems {
		if !slices.Contains(now.Problems, id) {
			r.used = append(r.used, "--problem", id)
		}
	}
	isOld := func(id string) bool { return slices.Contains(r.last.Problems, id) }
	now.Problems = slices.Concat(r.last.Problems, slices.DeleteFunc(slices.Clone(now.Problems), isOld))
}

// notice is "" if nothing was filled in.
func (r *recall) notice() string {
	if r.used == nil {
		return ""
	}
	return "As in the last grading (--forget leaves these out): " + text.Command(r.used...)
}
