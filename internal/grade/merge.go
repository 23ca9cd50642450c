package grade

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/report"
	"gavel/internal/result"
	"gavel/internal/sandbox"
	"gavel/internal/text"
)

// A storedShard is a shard's folder, with its head read.
type storedShard struct {
	dir string
	shardHead
}

// Merge makes in out the reports of one run, from the folders of all its shards.
func Merge(dirs []string, out string) (*report.Grading, error) {
	shards := make([]*storedShard, len(dirs))
	for i, dir := range dirs {
		shards[i] = &storedShard{dir: dir}
		if err := shards[i].read(nil); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(shards, func(a, b *storedShard) int { return a.Index - b.Index })
	if err := checkShards(shards); err != nil {
		return nil, err
	}
	first := shards[0]
	class := first.Class
	class.Attention, class.Warnings = []result.Attention{}, nil
	f := &folder{
		out: out, class: &class, pages: first.Pages, keepScores: first.KeepScores, students: map[string]*student{},
		outcome: &report.Grading{Class: &class, Sandbox: sandbox.Level(first.Sandbox), Out: out, Sources: append(first.Sources, "Merged from "+text.Count(len(shards), "shard"))},
	}
	lock, earlier, err := f.open()
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := f.gatherShards(shards); err != nil {
		return nil, err
	}
	if err := f.checkNothingLost(earlier); err != nil {
		return nil, err
	}
	if err := f.readGradebook(first.shardHead); err != nil {
		return nil, err
	}
	before, err := f.readEarlier("")
	if err != nil {
		return nil, err
	}
	f.compare(before, false)
	class.FindMistakes()
	if near := f.nearLimit(); near != nil {
		class.Warnings = append(class.Warnings, "Shards settle their own results near a limit; judge these on one machine with grade --student: "+text.List(near))
	}
	return f.outcome, fault.Machine(cmp.Or(f.joinJournals(shards), f.write()))
}

// read reads the head, and with use the students too.
func (s *storedShard) read(use func(shardStudent) error) error {
	name := filepath.Join(s.dir, shardFile)
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.In(s.dir).Errorf("it holds no finished shard; give the --out folder of each grade --shard, after that has ended")
	} else if err != nil {
		return fault.In(s.dir).Errorf("cannot read it: %w; give the --out folder of each grade --shard", err)
	}
	defer file.Close()
	damaged := func(line int, cause error) error {
		return fault.Position{File: name, Line: line}.Errorf("it is damaged or cut short (%w); copy it again, or grade that shard again", cause)
	}
	in := json.NewDecoder(bufio.NewReader(file))
	var head shardHead
	switch err := in.Decode(&head); {
	case head.Schema > shardSchema:
		return fault.In(name).Errorf("a newer gavel wrote it; upgrade gavel")
	case err != nil:
		return damaged(1, err)
	case !head.valid() || len(head.Pages) == 0 || len(head.Pages) != len(head.Class.Problems) || slices.Contains(head.Pages, nil):
		return damaged(1, errors.New("it does not describe a shard"))
	}
	s.shardHead = head
	for i := 0; use != nil && i < head.Students; i++ {
		var line shardStudent
		if err := in.Decode(&line); err != nil {
			return damaged(i+2, err)
		}
		whole := len(line.Results) == len(head.Pages)
		for _, w := range line.Work {
			whole = whole && w != nil && (w.Hash == "" || string(content.Key(line.Files[w.Hash])) == w.Hash)
		}
		if !whole {
			return damaged(i+2, errors.New("a student's work or results have changed"))
		}
		if err := use(line); err != nil {
			return err
		}
	}
	return nil
}

// checkShards takes shards in order.
func checkShards(shards []*storedShard) error {
	first, missing := shards[0], []string{}
	for i, s := range shards {
		if differs := first.Origin.difference(s.Origin); differs != "" {
			return fmt.Errorf("%s (shard %s) and %s (shard %s) %s; grade every shard with the same gavel, course, download and flags", first.dir, first.Shard, s.dir, s.Shard, differs)
		}
		if s.Count != first.Count {
			return fmt.Errorf("%s is shard %s, and %s is shard %s; split the class into one number of shards", first.dir, first.Shard, s.dir, s.Shard)
		}
		if i > 0 && s.Index == shards[i-1].Index {
			return fmt.Errorf("%s and %s are both shard %s; give each shard once", shards[i-1].dir, s.dir, s.Shard)
		}
	}
	for index := 1; index <= first.Count; index++ {
		if _, found := slices.BinarySearchFunc(shards, index, func(s *storedShard, index int) int { return s.Index - index }); !found {
			missing = append(missing, Shard{index, first.Count}.String())
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s missing: %s; give the folder of every shard", map[bool]string{true: "a shard is", false: strconv.Itoa(len(missing)) + " shards are"}[len(missing) == 1], text.List(missing))
	}
	return nil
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
	}
	return ""
}

func (f *folder) gatherShards(shards []*storedShard) error {
	rows := map[string][]result.Graded{}
	for _, s := range shards {
		f.class.Attention, f.class.Warnings = append(f.class.Attention, s.Class.Attention...), append(f.class.Warnings, s.Class.Warnings...)
		err := s.read(func(line shardStudent) (err error) {
			f.students[line.ID], rows[line.ID] = &line.student, line.Results
			for _, w := range line.Work {
				if w.Hash != "" {
					err = cmp.Or(err, f.store(w.Hash, line.Files[w.Hash]))
				}
			}
			return fault.Machine(err)
		})
		if err != nil {
			return err
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(rows), text.CompareNatural) {
		f.class.Results = append(f.class.Results, rows[id]...)
	}
	return nil
}

// checkNothingLost fails if the folder has work that the shards lack. grade would judge it again, which merge cannot.
func (f *folder) checkNothingLost(earlier map[string]*student) error {
	uploads := map[string]bool{}
	for _, s := range f.students {
		for _, w := range s.Work {
			uploads[w.Upload] = true
		}
	}
	var lost []string
	f.eachUnseen(earlier, uploads, func(id, problem string, _ *work) { lost = append(lost, id+"'s "+problem) })
	if slices.SortFunc(lost, text.CompareNatural); lost != nil {
		return fault.In(f.out).Errorf("it holds work that the shards lack (%s); give the shards every download, or choose another --out", text.List(lost))
	}
	return nil
}

func (f *folder) readGradebook(head shardHead) error {
	if head.Roster == nil {
		return nil
	}
	file := filepath.Join(f.state, "roster"+filepath.Ext(head.RosterName))
	if err := content.Bytes(head.Roster).Save(file); err != nil {
		return fault.Machine(err)
	}
	defer os.RemoveAll(file)
	roster, err := classroom.ReadRoster(file)
	if err == nil {
		f.gradebook, err = roster.Gradebook(head.Column)
	}
	return err
}

// nearLimit lists the students with such a result.
func (f *folder) nearLimit() (students []string) {
	for _, row := range f.class.Rows() {
		if slices.ContainsFunc(row, func(r result.Graded) bool { return r.NearLimit }) {
			students = append(students, row[0].Student)
		}
	}
	return students
}

// joinJournals takes over the shards' journals, where they came along, so that a regrade here runs only what is new.
func (f *folder) joinJournals(shards []*storedShard) error {
	j, err := openJournal(filepath.Join(f.state, journalFile))
	if err != nil {
		return err
	}
	for _, s := range shards {
		if file, openErr := os.Open(filepath.Join(s.dir, stateDir, journalFile)); openErr == nil {
			err = errors.Join(err, j.adopt(file), file.Close())
		}
	}
	return errors.Join(err, j.Close())
}
