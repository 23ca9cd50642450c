package grade

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/grading/publish"
	"gavel/internal/grading/remote"
	"gavel/internal/report/result"
)

// outboxFile is in the state's folder.
const outboxFile = "outbox.json"

// An outbox is all that publish needs of the last grading, besides the pages.
type outbox struct {
	// MadeFrom has the digests of results.json and of the staff's files, by their paths from the output folder.
	MadeFrom     map[string]content.Digest `json:"made_from"`
	Destinations []destination             `json:"destinations"`
	Problems     []string                  `json:"problems"`
	// Students and Letters have an entry for each of the class.
	Students []string `json:"students"`
	Letters  []letter `json:"letters"`
}

type destination struct {
	serverSource
	Parcels []publish.Parcel `json:"parcels"`
	// NeedsDue is as it was when the work was fetched.
	NeedsDue bool `json:"needs_due,omitempty"`
	// Strangers have work, and no account there.
	Strangers []string `json:"strangers,omitempty"`
}

// A letter is a student's feedback. Page is the name of its file in feedback/.
type letter struct {
	Page string `json:"page"`
	Text string `json:"text"`
	Note string `json:"note"`
}

// newOutbox is nil if no source takes anything.
func newOutbox(s setup, class *result.Class) *outbox {
	if s.fetched == nil {
		return nil
	}
	return &outbox{Problems: class.Problems, Letters: make([]letter, len(class.Rows())), MadeFrom: map[string]content.Digest{}}
}

// save comes after all the reports are written. Without an outbox, it removes the last grading's.
func (o *outbox) save(s setup, in handedIn, class *result.Class) error {
	file := filepath.Join(s.folder.state, outboxFile)
	if o == nil {
		return os.RemoveAll(file)
	}
	a := s.assignment
	for _, path := range slices.Concat([]string{filepath.Join(s.folder.out, resultsFile), a.Roster, a.Times}, s.sheetPaths()) {
		if digest, err := content.File(path).Digest(); path != "" && err == nil {
			o.noteSource(s.folder.out, path, digest)
		}
	}
	o.noteSource(s.folder.out, a.file, a.digest)

	records := class.Records()
	holds, earlyHolds := holdsOf(class)
	find := in.Finder()
	for _, record := range records {
		o.Students = append(o.Students, record.Student)
	}
	isKnown := map[string]bool{}
	for _, f := range s.fetched {
		parcels := map[string]publish.Parcel{}
		for _, p := range f.snapshot.People {
			student := find(p.Number, p.Login, p.Email)
			parcel := publish.Parcel{Student: student, Account: p.Account, Revision: p.Revision, Hold: holds[student], EarlyHold: earlyHolds[student]}
			if _, isTwice := parcels[student]; isTwice {
				parcel.Hold = "two accounts there count for this student; correct the roster or the aliases"
				parcel.EarlyHold = parcel.Hold
			}
			parcels[student], isKnown[student] = parcel, isKnown[student] || f.isLMS() || !a.hasLMS()
		}
		to := destination{serverSource: f.serverSource, NeedsDue: !f.snapshot.LacksOwnDue}
		for _, record := range records {
			if parcel, hasAccount := parcels[record.Student]; hasAccount {
				to.Parcels = append(to.Parcels, s.fill(parcel, record, f.Problem))
			}
		}
		o.Destinations = append(o.Destinations, to)
	}
	for _, record := range records {
		if _, hasLeft := a.Dropped.For(record.Student, ""); !isKnown[record.Student] && !hasLeft && record.Total().Status != result.Missing {
			o.Destinations[0].Strangers = append(o.Destinations[0].Strangers, record.Student)
		}
	}
	return content.JSON(o).Save(file)
}

func (o *outbox) noteSource(out, path string, digest content.Digest) {
	relative, _ := filepath.Rel(realPath(out), realPath(path)) // Both are absolute.
	o.MadeFrom[relative] = digest
}

// holdsOf says, by student, why nothing may be sent with the grades, and why feedback may not go alone.
func holdsOf(class *result.Class) (holds, earlyHolds map[string]string) {
	holds, earlyHolds = map[string]string{}, map[string]string{}
	const keyInDoubt = "an answer key is in doubt; settle that, and grade again"
	isKeyInDoubt := false
	for _, item := range class.Attention {
		if item.Student == "" && item.Case != "" {
			isKeyInDoubt = true
		}
		if item.Dispute != nil {
			for _, student := range item.Dispute.Students {
				earlyHolds[student] = cmp.Or(earlyHolds[student], keyInDoubt)
			}
		}
		for _, student := range append([]string{item.Student}, item.Others...) {
			holds[student] = "the work needs attention; settle that, and grade again"
			earlyHolds[student] = holds[student]
		}
	}
	for _, record := range class.Records() {
		student, status := record.Student, record.Total().Status
		isBegun := record.Comments != nil || slices.ContainsFunc(record.Marks, func(m result.Mark) bool { return m.Points != nil || m.Comment != "" })
		switch {
		case holds[student] != "":
		case status == result.NotJudged:
			holds[student] = "the work is not judged; see the report"
			earlyHolds[student] = holds[student]
		case status == result.NotMarked:
			holds[student] = "the work is not fully marked"
		case isKeyInDoubt && status == result.Judged:
			holds[student] = keyInDoubt
		}
		if isBegun {
			earlyHolds[student] = cmp.Or(earlyHolds[student], "the work has marks or comments, which go out with the grades")
		}
	}
	return holds, earlyHolds
}

// fill adds a student's grade and the tag of their feedback. problem is "" if the server takes the whole total.
func (s setup) fill(parcel publish.Parcel, record result.Record, problem string) publish.Parcel {
	var work, said []any
	for i, r := range record.Results {
		work = append(work, r.Problem, r.SourceHash)
		// Times and memory differ from one grading to the next, and are no news.
		said = append(said, r.Verdict, r.Score, r.MaxScore, r.CasesHash, r.Remark, r.Explanation != nil, s.problems[i].page.Reveal)
	}
	parcel.Tag = remote.Tag{
		Work:    string(content.Key(work))[:remote.TagLength],
		Content: string(content.Key(said, contentsOf(record), s.course.Locale))[:remote.TagLength],
	}
	if problem != "" {
		record.Results = record.Results.Only(problem)
		record.Marks = pick.Filter(record.Marks, func(m result.Mark) bool { return m.Problem == problem })
	}
	total := record.Total()
	parcel.IsMissing = total.Status == result.Missing
	if total.Status == result.Judged && total.Most > 0 {
		parcel.Share = new(float64(total.Points / total.Most))
	}
	for _, line := range s.assignment.Replace {
		if line.Student == record.Student {
			parcel.Replaces = append(parcel.Replaces, line.Grade)
		}
	}
	return parcel
}
