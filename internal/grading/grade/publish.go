package grade

import (
	"context"
	"os"
	"path/filepath"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/publish"
	"gavel/internal/grading/remote"
	"gavel/internal/grading/remote/git"
	"gavel/internal/report/result"
)

// publishedFile has a publish.Ledger for each address. If it is lost, gavel takes its own grades for a person's.
const publishedFile = "published.json"

// PublishOptions say what to send.
type PublishOptions struct {
	Out string
	// Sends is false to only show what would change.
	Sends        bool
	FeedbackOnly bool
	Progress     result.Progress
	Status       func(string)
}

// Publish sends a folder's last grading to its sources. After an error, the result says how far it got.
func Publish(ctx context.Context, options PublishOptions) (*result.Publishing, error) {
	done := &result.Publishing{IsPreview: !options.Sends, FeedbackOnly: options.FeedbackOnly}
	if !exists(filepath.Join(options.Out, stateDir, outboxFile)) {
		return done, fault.In(options.Out).Errorf("it has nothing to publish; " +
			"grade into it with an assignment file whose sources has canvas, moodle or git")
	}
	f, err := openFolder(options.Out)
	if err != nil {
		return done, err
	}
	defer f.close()
	box, err := f.readOutbox()
	if err != nil {
		return done, err
	}
	ledgers := map[string]publish.Ledger{}
	if err := readJSON(filepath.Join(f.state, publishedFile), &ledgers); err != nil {
		return done, err
	}
	letters := map[string]letter{}
	for i, student := range box.Students {
		letters[student] = box.Letters[i]
	}
	var jobs []publish.Job
	for _, to := range box.Destinations {
		if ledgers[to.Address] == nil {
			ledgers[to.Address] = publish.Ledger{}
		}
		server := to.open(git.Assignment{Name: filepath.Base(realPath(f.out)), Problems: box.Problems},
			remote.Options{Store: to.storeIn(f.state), NeedsDue: to.NeedsDue, Progress: options.Progress, Status: options.Status})
		jobs = append(jobs, publish.Job{
			Server:       server,
			Parcels:      to.Parcels,
			Sends:        options.Sends,
			FeedbackOnly: options.FeedbackOnly,
			FeedbackFor:  func(p publish.Parcel) (*remote.Feedback, error) { return f.feedback(letters[p.Student], p.Tag) },
			Ledger:       ledgers[to.Address],
			SaveLedger:   func() error { return fault.Machine(content.JSON(ledgers).Save(filepath.Join(f.state, publishedFile))) },
			Progress:     options.Progress,
		})
	}
	if err := holdChanged(ctx, jobs); err != nil {
		return done, err
	}
	for i, to := range box.Destinations {
		at := result.Destination{Address: to.Address}
		err := jobs[i].Run(ctx, &at)
		if err != nil && at.Students == nil {
			return done, err
		}
		for _, student := range to.Strangers {
			at.Students = append(at.Students, result.Delivery{Student: student, Outcome: result.HeldBack, Reason: "gavel found no account or repository for the student"})
		}
		if done.Destinations = append(done.Destinations, at); err != nil {
			return done, err
		}
	}
	return done, nil
}

// holdChanged keeps a grade from going to one server while the student has newer work at another.
func holdChanged(ctx context.Context, jobs []publish.Job) error {
	if len(jobs) == 1 {
		return nil
	}
	hasChanged := map[string]bool{}
	for _, job := range jobs {
		students, err := job.Changed(ctx)
		if err != nil {
			return err
		}
		for _, student := range students {
			hasChanged[student] = true
		}
	}
	for _, job := range jobs {
		for i := range job.Parcels {
			if p := &job.Parcels[i]; hasChanged[p.Student] {
				p.Hold, p.EarlyHold = publish.WorkHasChanged, publish.WorkHasChanged
			}
		}
	}
	return nil
}

// readOutbox refuses a grading that the staff's files have moved on from.
func (f folder) readOutbox() (box outbox, err error) {
	file := filepath.Join(f.state, outboxFile)
	again := text.Command("gavel", "grade", "--out", f.out)
	if err := readJSON(file, &box); err != nil || len(box.Letters) != len(box.Students) || box.MadeFrom[resultsFile] == "" {
		return box, fault.In(file).Errorf("it is damaged; make it again with: %s", again)
	}
	for name, digest := range box.MadeFrom {
		path := filepath.Join(realPath(f.out), name)
		// The folder may have moved alone.
		if now, err := content.File(path).Digest(); now != digest && (err == nil || name == resultsFile) {
			return box, fault.In(path).Errorf("it has changed since the last grading; first run: %s", again)
		}
	}
	return box, nil
}

func (f folder) feedback(l letter, tag remote.Tag) (*remote.Feedback, error) {
	path := filepath.Join(f.out, "feedback", l.Page+".html")
	page, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.In(path).Errorf("cannot read it; make it again with: %s", text.Command("gavel", "grade", "--out", f.out))
	}
	return &remote.Feedback{Tag: tag, Page: page, Text: l.Text, Note: l.Note}, nil
}
