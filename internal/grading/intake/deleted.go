package intake

import (
	"maps"
	"slices"

	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// A moodleFolder is the files of one id in one of Moodle's downloads, which has each submission whole.
type moodleFolder []*upload

func (r *reading) isMoodles() bool { return r.lms == classroom.Moodle }

func (r *reading) moodleFolders() (folders []moodleFolder) {
	byID := map[string]moodleFolder{}
	for _, u := range r.uploads {
		if u.ID != "" && r.isMoodles() {
			byID[u.ID] = append(byID[u.ID], u)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		folders = append(folders, byID[id])
	}
	return folders
}

// owners leaves out whomever the staff have given a single file of the folder to.
func (f moodleFolder) owners() []string {
	for _, u := range f {
		if u.owners != nil && u.rule.Student == "" {
			return u.owners
		}
	}
	return nil
}

func (f moodleFolder) has(name string) bool {
	return slices.ContainsFunc(f, func(u *upload) bool { return u.Name == name })
}

// latestFolders lists each student's folders, from the newest download to the oldest.
func latestFolders(readings []*reading) map[string][]moodleFolder {
	folders := map[string][]moodleFolder{}
	for _, r := range slices.Backward(readings) {
		for _, folder := range r.moodleFolders() {
			for _, owner := range folder.owners() {
				folders[owner] = append(folders[owner], folder)
			}
		}
	}
	return folders
}

// isNewerStateOf reports whether a folder from a later download is the same submission as an earlier one.
func (f moodleFolder) isNewerStateOf(earlier moodleFolder) bool {
	if f[0].ID != earlier[0].ID || !f[0].reading.hasSameUse(earlier[0].reading.Download) {
		return false
	}
	// A student has another number in each assignment, but a group keeps its own.
	return len(f.owners()) == 1 || slices.ContainsFunc(earlier, func(u *upload) bool { return f.has(u.Name) })
}

// deletedFiles lists the paths that the newest state of their submission lacks. It takes folders from the newest.
func deletedFiles(folders []moodleFolder) (paths []string) {
	for i, earlier := range folders {
		newest := slices.IndexFunc(folders[:i], func(f moodleFolder) bool { return f.isNewerStateOf(earlier) })
		for _, u := range earlier {
			// A files line that names the problem has chosen the file.
			if newest >= 0 && !folders[newest].has(u.Name) && u.rule.Problem == "" {
				paths = append(paths, u.Path)
			}
		}
	}
	return paths
}

// askAboutDeletedFiles holds the score of each program with a file that its student has since deleted.
func (o *Outcome) askAboutDeletedFiles(latest map[string][]moodleFolder) {
	for _, student := range o.Students.IDs() {
		deleted := deletedFiles(latest[student])
		works := o.Students[student].Work
		var counted, held []string
		for _, problem := range slices.Sorted(maps.Keys(works)) {
			for _, path := range works[problem].Paths {
				if slices.Contains(deleted, path) && works[problem].Hash != "" {
					counted = append(counted, path)
					held = append(held, problem)
				}
			}
		}
		if counted == nil {
			continue
		}
		item := result.Attention{Student: student, File: counted[0], About: "deletion", Holds: slices.Compact(held)}
		item.Reason = "a later download lacks it, so it was deleted in Moodle. A review lets it count; " +
			"or else give an override, or ignore it under files: if the program is whole without it"
		if counted = distinct(counted); len(counted) > 1 {
			item.File, item.Files = counted[0], counted
		}
		o.Ask(item, result.ReviewedKey)
	}
}
