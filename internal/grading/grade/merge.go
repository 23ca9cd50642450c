package grade

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/stored"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// A storedShard is a shard's folder, with its head read.
type storedShard struct {
	dir string
	shardHead
}

// Merge makes in out the reports of one run, from the folders of all its shards.
func Merge(dirs []string, out string) (*result.Grading, error) {
	shards, err := readShardHeads(dirs)
	if err != nil {
		return nil, err
	}
	first := shards[0]
	f, err := openFolder(out)
	if err != nil {
		return nil, err
	}
	defer f.close()
	class, students, err := joinShards(f, shards)
	if err != nil {
		return nil, err
	}
	memory, err := f.readMemory()
	if err != nil {
		return nil, err
	}
	if err := checkNothingLost(f, memory.Students, students); err != nil {
		return nil, err
	}
	roster, err := restoreRoster(f, first.shardHead)
	if err != nil {
		return nil, err
	}
	ledger := ruling.Ledger{}
	maps.Copy(ledger, memory.Ledger)
	earlier, err := f.readEarlier(ledger, "")
	if err != nil {
		return nil, err
	}
	marks, err := mergedMarks(f, first.shardHead, students, earlier)
	if err != nil {
		return nil, err
	}
	grading := &result.Grading{
		Class:   class,
		Sandbox: first.Sandbox,
		Sources: append(first.Sources, "Merged from "+text.Count(len(shards), "shard")),
		Out:     out,
	}
	earlier.upgradeWork(class)
	for _, id := range students.IDs() {
		class.Attention = append(class.Attention, students[id].Lapsed(ledger, earlier.records[id].Results)...)
	}
	earlier.settleClass(class, first.staffLines)
	class.FindMistakes()
	class.Attention = append(class.Attention, reviewMerged(class, first.shardHead)...)
	if near := studentsNearLimit(class); near != nil {
		const warning = "Shards settle their own results near a limit; " +
			"judge these on one machine with grade --student: "
		class.Warnings = append(class.Warnings, warning+text.List(near))
	}
	if err := joinJournals(f, shards); err != nil {
		return nil, fault.Machine(err)
	}
	marks.Rows = marks.applyTo(class, earlier)
	state := map[string]any{absentFile: earlier.account(class, first.Dropped), settingsFile: storedSettings{IsUnknown: true}}
	if first.Settings != nil {
		state[settingsFile] = first.Settings.resolvedIn(first.dir).storedIn(out)
	}
	err = f.write(grading, reports{
		state:   state,
		memory:  intake.Memory{Students: students, Ledger: ledger},
		pages:   first.Pages,
		roster:  roster,
		marking: marks,
		course:  cmp.Or(first.CourseTitle, filepath.Base(class.Course)),
		locale:  first.Locale,
	})
	if err != nil {
		return nil, fault.Machine(err)
	}
	// The assignment's own paths are those of the machines that graded.
	if marks.isInFolder {
		grading.BlankSheets, err = marks.startSheets(class)
	}
	return grading, err
}

// mergedMarks are those that the shards read, or else those in the output folder's own sheet.
func mergedMarks(f folder, head shardHead, students intake.Students, earlier earlierGrading) (marking, error) {
	m, err := head.Marking.withFolder(f, head.Encoding)
	if err != nil {
		return marking{}, err
	}
	if m, err = m.checked(students.IDs(), head.Class.Problems); err != nil {
		return marking{}, err
	}
	return m, m.checkNoneLost(earlier)
}

// readShardHeads puts the shards in order, and checks that they make one whole grading.
func readShardHeads(dirs []string) (shards []storedShard, err error) {
	for _, dir := range dirs {
		head, err := readShard(dir, nil)
		if err != nil {
			return nil, err
		}
		shards = append(shards, storedShard{dir: dir, shardHead: head})
	}
	slices.SortStableFunc(shards, func(a, b storedShard) int { return a.Index - b.Index })
	if err := checkAlike(shards); err != nil {
		return nil, err
	}
	return shards, checkNoneMissing(shards)
}

// checkAlike takes shards in order.
func checkAlike(shards []storedShard) error {
	first := shards[0]
	for i, s := range shards {
		if differs := first.Origin.difference(s.Origin); differs != "" {
			return fmt.Errorf("%s (shard %s) and %s (shard %s) %s; "+
				"grade every shard with the same gavel, course, download and flags",
				first.dir, first.Shard, s.dir, s.Shard, differs)
		}
		if s.Count != first.Count {
			return fmt.Errorf("%s is shard %s, and %s is shard %s; split the class into one number of shards",
				first.dir, first.Shard, s.dir, s.Shard)
		}
		if i > 0 && s.Index == shards[i-1].Index {
			return fmt.Errorf("%s and %s are both shard %s; give each shard once", shards[i-1].dir, s.dir, s.Shard)
		}
	}
	return nil
}

func checkNoneMissing(shards []storedShard) error {
	given := map[Shard]bool{}
	for _, s := range shards {
		given[s.Shard] = true
	}
	var missing []string
	for index := 1; index <= shards[0].Count; index++ {
		if shard := (Shard{Index: index, Count: shards[0].Count}); !given[shard] {
			missing = append(missing, shard.String())
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("a shard is missing: %s; give the folder of every shard", missing[0])
	default:
		return fmt.Errorf("%d shards are missing: %s; give the folder of every shard", len(missing), text.List(missing))
	}
}

func (o origin) difference(other origin) string {
	if o.Gavel != other.Gavel {
		return fmt.Sprintf("come from different gavels, %s and %s", o.Gavel, other.Gavel)
	}
	for _, id := range slices.Sorted(maps.Keys(o.Problems)) {
		if theirs, graded := other.Problems[id]; graded && theirs != o.Problems[id] {
			return "are of different courses: problem " + id + " differs"
		}
	}
	switch {
	case !maps.Equal(o.Problems, other.Problems):
		return "grade different problems"
	case o.Class != other.Class:
		return "are of different classes: the students, their work or the roster differ"
	case o.Assignment != other.Assignment:
		return "are of different assignments: the assignment file or the flags differ"
	case o.Marks != other.Marks:
		return "have different marks: the sheets of marks differ"
	}
	return ""
}

// joinShards makes one class of the shards, and stores its work in the folder.
func joinShards(f folder, shards []storedShard) (*result.Class, intake.Students, error) {
	class := shards[0].Class
	class.Attention = []result.Attention{}
	class.Files = []result.FileDecision{}
	class.Changes = []result.Change{}
	class.Warnings = nil
	students := intake.Students{}
	rows := map[string]result.Row{}
	for _, s := range shards {
		class.Attention = append(class.Attention, s.Class.Attention...)
		class.Files = append(class.Files, s.Class.Files...)
		class.Warnings = append(class.Warnings, s.Class.Warnings...)
		_, err := readShard(s.dir, func(line shardStudent) error {
			students[line.ID] = new(line.Student)
			for i, r := range line.Results {
				line.Results[i].Files = line.FilesFor(r.Problem)
			}
			rows[line.ID] = line.Results
			return fault.Machine(storeWorkOf(f, line))
		})
		if err != nil {
			return nil, nil, err
		}
	}
	for _, id := range students.IDs() {
		class.Results = append(class.Results, rows[id]...)
	}
	return &class, students, nil
}

func storeWorkOf(f folder, line shardStudent) error {
	for _, work := range line.Work {
		// A shard holds no download, so a later run into this folder carries the work over as it is.
		work.Remembered = false
		for _, hash := range work.Hashes() {
			if err := f.storeWork(hash, stored.Thaw(line.Files[hash])); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNothingLost fails if the folder has work that the shards lack. grade would judge it again, which merge cannot.
func checkNothingLost(f folder, earlier, students intake.Students) error {
	uploads := map[string]bool{}
	for _, s := range students.Submissions() {
		uploads[s.Work.Upload] = true
	}
	var lost []string
	for _, s := range students.Lacking(earlier, uploads) {
		lost = append(lost, s.Student+"'s "+s.Problem)
	}
	if lost == nil {
		return nil
	}
	return fault.In(f.out).Errorf(
		"it holds work that the shards lack (%s); give the shards every download, or choose another --out",
		text.List(lost))
}

// reviewMerged lists the disputes about the answer key. Without the course, no input is shrunk and nothing is run.
func reviewMerged(class *result.Class, head shardHead) (items []result.Attention) {
	for i, problem := range class.Problems {
		questions := ruling.QuestionKey(resultsOf(class, problem), head.Confirmed)
		for _, d := range ruling.Disputes(slices.DeleteFunc(questions, ruling.Question.IsOverflow)) {
			items = append(items, d.Attention(head.Pages[i].input(d[0].Case.Name)))
		}
	}
	return items
}

// restoreRoster reads the gradebook that came along with a shard, if one did.
func restoreRoster(f folder, head shardHead) (roster, error) {
	if head.Roster == nil {
		return roster{}, nil
	}
	file := filepath.Join(f.state, "roster"+filepath.Ext(head.RosterName))
	if err := content.Bytes(head.Roster).Save(file); err != nil {
		return roster{}, fault.Machine(err)
	}
	defer os.RemoveAll(file)
	return readRoster(file, head.Column, head.Replace, head.Encoding)
}

func studentsNearLimit(class *result.Class) (students []string) {
	for _, row := range class.Rows() {
		if slices.ContainsFunc(row, func(r result.Graded) bool { return r.NearLimit }) {
			students = append(students, row[0].Student)
		}
	}
	return students
}

// joinJournals takes over the shards' journals, where they came along, so that a regrade here runs only what is new.
func joinJournals(f folder, shards []storedShard) error {
	journal := f.openLog(journalFile, engine.ReuseResults)
	for _, s := range shards {
		if err := journal.Adopt(filepath.Join(s.dir, stateDir, journalFile)); err != nil {
			return err
		}
	}
	return journal.Err()
}
