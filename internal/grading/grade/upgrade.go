package grade

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// This file brings what older gavels stored up to today's formats, as it is read.
//
// A folder of version 2 lacks the ledger, the settings, the spares, the history of the marks and the grades that were
// written for Moodle, and its results name only the programs. Version 1 also lacks the downloads, so its work is
// carried over as a merged folder's is, and its results have no steps. A shard of version 1 has no settings.

// lacksSpares reports a folder in which a missing file leaves no trace.
func lacksSpares(schema int) bool { return schema == 1 || schema == 2 }

// oldPathsOf lists the files of a grading whose results name only their programs. It is nil for any later grading.
func oldPathsOf(class result.Class) map[string]bool {
	if class.Changes != nil {
		return nil
	}
	paths := map[string]bool{}
	for _, file := range class.Files {
		paths[file.Path] = true
	}
	return paths
}

// upgradeWork names the work in results that name only their programs. Beside the same program,
// it is what is there now, unless a file has come under a new name.
func (e earlierGrading) upgradeWork(class *result.Class) {
	if e.oldPaths == nil {
		return
	}
	// Format version 1 lists no files.
	hasNewFile := map[string]bool{}
	for _, file := range class.Files {
		hasNewFile[file.Student] = hasNewFile[file.Student] || len(e.oldPaths) > 0 && !e.oldPaths[file.Path]
	}
	for _, now := range class.Results {
		work := e.records[now.Student].Results.Only(now.Problem)
		if work == nil {
			continue
		}
		before := &work[0]
		wasHeld := before.Status == result.NotJudged && before.Submission == now.Submission
		if before.SourceHash == now.SourceHash || wasHeld {
			before.Files = now.Files
			if hasNewFile[now.Student] {
				before.Files.Other = nil
			}
		} else {
			before.Files = result.ProgramAsWhole(before.SourceHash)
		}
	}
}

// upgradeHistory makes the history of the marks from the last results, if the folder has none.
func (e earlierGrading) upgradeHistory(history []result.PlaceHistory) []result.PlaceHistory {
	if history == nil {
		for _, student := range slices.Sorted(maps.Keys(e.records)) {
			history = append(history, ruling.HistoryOf(e.records[student])...)
		}
	}
	return history
}

// upgradeWritten finds the grades that were written for Moodle, in the results that each moodle.csv was filled in from.
func (f folder) upgradeWritten(gradebook *classroom.Gradebook) (classroom.Written, error) {
	written := classroom.Written{}
	for _, dir := range f.reportFolders() {
		if !exists(filepath.Join(dir, gradebookFile(classroom.Moodle))) {
			continue
		}
		var class result.Class
		if err := readJSON(filepath.Join(dir, resultsFile), &class); err != nil {
			return nil, err
		}
		if err := gradebook.AsWritten(gradesOf(&class), written); err != nil {
			return nil, err
		}
	}
	return written, nil
}

// reportFolders lists the folders that hold a grading's reports, from the oldest.
func (f folder) reportFolders() (dirs []string) {
	entries, _ := os.ReadDir(filepath.Join(f.out, historyDir))
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(f.out, historyDir, entry.Name()))
	}
	return append(dirs, f.out)
}

// oldShardHead holds what only version 1 has.
type oldShardHead struct {
	Reviewed ruling.Decisions `json:"reviewed,omitempty"`
}

func (h *shardHead) upgrade() {
	if h.Schema == 1 {
		h.Lines = ruling.Lines{result.ReviewedKey: h.Reviewed}
	}
}

func (s shardStudent) upgrade() {
	for i, r := range s.Results {
		s.Results[i] = ruling.UpgradeResult(r)
	}
}
