package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/grading/classroom"
)

// A sighting says that a branch had a commit at some time. The commit "" is a branch that was not there yet.
type sighting struct {
	Time   time.Time `json:"time"`
	Commit string    `json:"commit"`
	lag    time.Duration
}

// withSighting adds one of gavel's own. Of those of one commit in a row, only the first and the last tell anything.
func withSighting(seen []sighting, now sighting) []sighting {
	if n := len(seen); n >= 2 && seen[n-1].Commit == now.Commit && seen[n-2].Commit == now.Commit {
		seen = seen[:n-1]
	}
	return append(seen, now)
}

// timeline joins the host's record with gavel's own sightings, which end at the branch's head.
// A push is two sightings at one time: of the commit before it, and of the one after.
func timeline(pushes []push, own []sighting) (all []sighting) {
	isRecorded := map[string]bool{}
	// What gavel saw well before the record starts was on a branch that has been renamed since.
	isEarlier := func(s sighting) bool { return len(pushes) > 0 && pushes[0].Time.Sub(s.Time) > time.Minute }
	for _, p := range pushes {
		if p.Before != "" || p.IsFirst && !isEarlier(own[0]) {
			all = append(all, sighting{Time: p.Time, Commit: p.Before, lag: p.Lag})
		}
		all = append(all, sighting{Time: p.Time, Commit: p.After})
		isRecorded[p.Before], isRecorded[p.After] = true, true
	}
	// The host's clock is the one that counts, wherever it can.
	for _, s := range own {
		if !isRecorded[s.Commit] || isEarlier(s) {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b sighting) int { return a.Time.Compare(b.Time) })
	if head, last := own[len(own)-1], all[len(all)-1]; last.Commit != head.Commit {
		head.Time = slices.MaxFunc([]time.Time{head.Time, last.Time}, time.Time.Compare)
		all = append(all, head)
	}
	return all
}

// A difference is a path whose bytes differ between two commits. A blob is "" where there is no such file.
type difference struct{ path, from, to string }

// changes says when each path last changed: between the two sightings that it last differs in.
// A file that has only moved keeps its time.
func changes(sightings []sighting, differing func(from, to string) ([]difference, error)) (map[string]classroom.Change, error) {
	found := map[string]classroom.Change{}
	for i, next := range sightings {
		var last sighting
		if i > 0 {
			last = sightings[i-1]
		}
		if next.Commit == last.Commit {
			continue
		}
		differences, err := differing(last.Commit, next.Commit)
		if err != nil {
			return nil, err
		}
		removed := map[string]classroom.Change{}
		for _, d := range differences {
			if d.to == "" {
				removed[d.from] = found[d.path]
			}
		}
		for _, d := range differences {
			change, hasMoved := removed[d.to]
			if change.Moved = next.Time; !hasMoved {
				change = classroom.Change{After: last.Time.Add(-last.lag), By: next.Time}
			}
			found[d.path] = change
		}
	}
	return found, nil
}

// emptyTree is one that git knows without having it.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// differing leaves out a file of which only the mode differs.
func (m mirror) differing(ctx context.Context, from, to string) (all []difference, err error) {
	out, err := m.run(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", cmp.Or(from, emptyTree), cmp.Or(to, emptyTree))
	for pair := range slices.Chunk(entries(norm.NFC.String(out)), 2) {
		// These are two modes, two objects and a letter. No object is all zeros.
		if fields := strings.Fields(pair[0]); len(pair) == 2 && len(fields) == 5 && fields[2] != fields[3] {
			all = append(all, difference{path: pair[1], from: strings.TrimLeft(fields[2], "0"), to: strings.TrimLeft(fields[3], "0")})
		}
	}
	return all, err
}

// readable drops the sightings of commits that were overwritten, and that the host no longer gives.
func (m mirror) readable(ctx context.Context, sightings []sighting) ([]sighting, error) {
	var asked strings.Builder
	for _, s := range sightings {
		asked.WriteString(s.Commit + "\n")
	}
	out, err := m.feed(ctx, []byte(asked.String()), "cat-file", "--batch-check")
	isLost := map[string]bool{}
	for line := range strings.SplitSeq(out, "\n") {
		commit, isMissing := strings.CutSuffix(line, " missing")
		if _, isTried := isLost[commit]; isMissing && commit != "" && !isTried {
			_, err := m.ask(ctx, "fetch", "--quiet", "--no-tags", "--", m.address, commit)
			isLost[commit] = err != nil
		}
	}
	return slices.DeleteFunc(sightings, func(s sighting) bool { return isLost[s.Commit] }), err
}

// commitDates has the date of the commit that last changed each path, which its author could set at will.
func (m mirror) commitDates(ctx context.Context, head string) (map[string]time.Time, error) {
	// No path starts with a slash.
	out, err := m.run(ctx, "log", "--first-parent", "-m", "--root", "--name-only", "-z", "--format=/%ct", head, "--")
	dates := map[string]time.Time{}
	var date time.Time
	for _, entry := range entries(norm.NFC.String(out)) {
		entry = strings.TrimPrefix(entry, "\n")
		if spelt, isDate := strings.CutPrefix(entry, "/"); isDate {
			seconds, _ := strconv.ParseInt(spelt, 10, 32)
			date = time.Unix(seconds, 0).UTC()
		} else if dates[entry].IsZero() {
			dates[entry] = date
		}
	}
	return dates, err
}
