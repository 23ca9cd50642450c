package intake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// A Deadline is what an assignment says of time, as far as a worksheet can agree or disagree with it.
type Deadline struct {
	// At is the last instant that is on time, or zero.
	At time.Time
	// Penalizes says that late work loses points, and HasTimes that the staff gave a sheet of times.
	Penalizes bool
	HasTimes  bool
	// WorksheetZone, if set, is the zone of the worksheet's times. Otherwise they are taken to be in the deadline's.
	WorksheetZone *time.Location
}

// needsWorksheet reports whether a score depends on the worksheet's times.
func (d Deadline) needsWorksheet() bool { return !d.At.IsZero() && d.Penalizes && !d.HasTimes }

// SeenAttempt is a submitted attempt as a worksheet and a download last had it together. Output folders store it.
type SeenAttempt struct {
	// Time is as the worksheet spelt it.
	Time  string         `json:"time"`
	Files content.Digest `json:"files_sha256"`
}

// A worksheet applies Moodle's grading worksheet to a class.
type worksheet struct {
	*Outcome
	deadline Deadline
	// rows and latest are by student number.
	rows   map[string]*worksheetRow
	latest map[string][]moodleFolder
}

// AddWorksheet adds what Moodle's worksheet says of each student's submission, if the roster is one.
// It also asks about the files that a later download from Moodle lacks, which needs no worksheet.
func (o *Outcome) AddWorksheet(setting Setting, deadline Deadline) (err error) {
	o.Attempts = map[string]SeenAttempt{}
	maps.Copy(o.Attempts, o.earlier.Attempts)
	w := &worksheet{Outcome: o, deadline: deadline, latest: latestFolders(o.readings)}
	o.askAboutDeletedFiles(w.latest)
	if w.rows, err = readWorksheetRows(o.Listed, deadline); err != nil {
		return err
	}
	if err := w.checkZone(); err != nil {
		return err
	}
	w.addTimes()
	var ahead []string
	for _, id := range slices.SortedFunc(maps.Keys(w.rows), text.CompareNatural) {
		w.holdUnseen(w.rows[id], setting.Problems)
		w.askAboutStatus(id)
		w.rememberAttempt(w.rows[id])
		if w.isAheadOfDownload(w.rows[id]) {
			ahead = append(ahead, id)
		}
	}
	if ahead != nil {
		o.Warnings = append(o.Warnings, "The worksheet has a later time than before for "+text.List(ahead)+
			", and the downloads have the same files; if they handed in again, download the submissions again")
	}
	return nil
}

// rowFor is the row that tells of some work: the student's own or, if that is empty, a partner's. It may be nil.
func (w *worksheet) rowFor(student string, work *Work) *worksheetRow {
	for _, member := range append([]string{student}, work.Group...) {
		if row := w.rows[member]; row != nil && row.Status != classroom.NotSubmitted {
			return row
		}
	}
	return w.rows[student]
}

// addTimes gives each work its time and its student's own due date.
func (w *worksheet) addTimes() {
	if w.deadline.At.IsZero() {
		return
	}
	classDue := w.classDue()
	isMailed := w.mailTest()
	for _, s := range w.Students.Submissions() {
		if own := w.rows[s.Student]; own != nil {
			s.Work.Due = own.ownDue(classDue)
		}
		row := w.rowFor(s.Student, s.Work)
		if row == nil || isMailed(s.Work) {
			continue
		}
		at := row.submitted
		if row.Status != classroom.Submitted && row.Status != classroom.Draft {
			at = w.earlierTime(s, row)
		}
		if !at.IsZero() {
			s.Work.Submitted = &at
		}
	}
}

// earlierTime is when some work came whose attempt the worksheet no longer shows. It is zero if that is not known.
func (w *worksheet) earlierTime(s Submission, row *worksheetRow) time.Time {
	before := w.earlier.Students.Work(s.Student, s.Problem)
	if before != nil && before.Hash == s.Work.Hash && before.Submitted != nil {
		return *before.Submitted
	}
	if seen := w.Attempts[row.Participant]; seen.Files == digestOf(w.filesOf(row)) {
		return w.deadline.timeOrZero(seen.Time)
	}
	if row.Status == classroom.UnknownStatus {
		return row.submitted
	}
	return time.Time{}
}

// holdUnseen asks about a student who handed in by the worksheet, and of whom Moodle's downloads have nothing.
func (w *worksheet) holdUnseen(row *worksheetRow, problems []Problem) {
	student := w.Students[row.Number]
	isSeen := len(student.Work) > 0 || student.Feedback != ""
	if isSeen || row.Status == classroom.NotSubmitted || !slices.ContainsFunc(w.readings, (*reading).isMoodles) {
		return
	}
	reason := "the worksheet says that something was handed in, and no download has it"
	if row.Status == classroom.Reopened {
		reason = "the attempt was reopened, and Moodle's download has only the new, empty one; " +
			"save the earlier attempt's files from Moodle, and grade them with --as"
	}
	var held []string
	for _, p := range problems {
		student.Work[p.ID] = heldWork("", message.Plain(reason))
		held = append(held, p.ID)
	}
	item := result.Attention{Student: row.Number, File: row.Position.String(), Reason: reason, Holds: held}
	w.Ask(item, result.OverridesKey)
}

// askAboutStatus holds the scores of a student's work from Moodle, if the worksheet puts it in doubt.
func (w *worksheet) askAboutStatus(student string) {
	item := result.Attention{Student: student}
	key := result.ReviewedKey
	works := w.Students[student].Work
	for _, problem := range slices.Sorted(maps.Keys(works)) {
		work := works[problem]
		about, doubt := w.doubtAbout(w.rowFor(student, work))
		if work.lms != classroom.Moodle || doubt == "" {
			continue
		}
		item.File, item.Reason, item.About = cmp.Or(item.File, work.Upload), doubt, about
		item.Holds = append(item.Holds, problem)
		// To accept the judged score would only raise the question of its penalty.
		if work.Submitted == nil && w.deadline.needsWorksheet() {
			key = result.OverridesKey
		}
	}
	if item.Holds != nil {
		w.Ask(item, key)
	}
}

// doubtAbout is "" if a row says nothing against the work.
func (w *worksheet) doubtAbout(row *worksheetRow) (about, doubt string) {
	switch {
	case row.Status == classroom.Draft:
		return "draft", fmt.Sprintf("it is a draft that was never submitted: the worksheet says %q", row.Label)
	case row.Status == classroom.UnknownStatus:
		return "status", fmt.Sprintf("the worksheet says %q, unlike for most of the class, so it may not be submitted", row.Label)
	case row.Status == classroom.NotSubmitted && w.filesOf(row) != nil:
		return "removal", "the worksheet has no submission: either it was removed, or the worksheet is older than the download"
	case w.deadline.needsWorksheet() && w.isBehindDownload(row):
		return "time", "its files have changed and the worksheet's time has not; download the worksheet again"
	default:
		return "", ""
	}
}

// filesOf lists a row's files in the newest download that has any.
func (w *worksheet) filesOf(row *worksheetRow) []*upload {
	for _, files := range w.latest[row.Number] {
		isGroups := row.Group != "" && classroom.FoldName(files[0].Student) == classroom.FoldName(row.Group)
		if files[0].ID == row.Participant || isGroups {
			return files
		}
	}
	return nil
}

// sinceSeen compares a submitted attempt with what the folder last saw of it.
func (w *worksheet) sinceSeen(row *worksheetRow) (isLater, hasOtherFiles bool) {
	seen, isKnown := w.earlier.Attempts[row.Participant]
	if !isKnown || row.Status != classroom.Submitted || w.filesOf(row) == nil {
		return false, false
	}
	// The worksheet's language may have changed.
	before, now := w.deadline.timeOrZero(seen.Time), w.deadline.timeOrZero(row.Time)
	isLater = seen.Time != row.Time && (before.IsZero() || now.IsZero() || now.After(before))
	return isLater, seen.Files != digestOf(w.filesOf(row))
}

func (w *worksheet) isBehindDownload(row *worksheetRow) bool {
	isLater, hasOtherFiles := w.sinceSeen(row)
	return hasOtherFiles && !isLater
}

func (w *worksheet) isAheadOfDownload(row *worksheetRow) bool {
	isLater, hasOtherFiles := w.sinceSeen(row)
	return isLater && !hasOtherFiles
}

// rememberAttempt keeps the older record while only the worksheet or only the download has the newer attempt.
func (w *worksheet) rememberAttempt(row *worksheetRow) {
	isLater, hasOtherFiles := w.sinceSeen(row)
	if files := w.filesOf(row); files != nil && row.Status == classroom.Submitted && isLater == hasOtherFiles {
		w.Attempts[row.Participant] = SeenAttempt{Time: row.Time, Files: digestOf(files)}
	}
}

// digestOf names some files by their bytes alone, since the staff may rename one.
func digestOf(files []*upload) content.Digest {
	var digests []content.Digest
	for _, u := range files {
		if digest := u.file.Stored(); digest != "" {
			digests = append(digests, digest)
		}
	}
	slices.Sort(digests)
	return content.Key(digests)
}
