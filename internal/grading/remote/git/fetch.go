package git

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/remote"
)

// A Repository is one student's, or one group's.
type Repository struct {
	// Address is "" if it is not known, and then Unknown says why.
	Address, Unknown string
	Folder           string
	Owners           []string
	// Branch is the one to grade, or "" for the repository's default.
	Branch string
}

// An Assignment has Repositories for fetching, and the rest for feedback.
type Assignment struct {
	Repositories []Repository
	// Name is that of its branch for feedback.
	Name     string
	Problems []string
}

// A server is the repositories of one assignment.
type server struct {
	remote.Options
	Assignment
	// feedbackBranch is the one that Read and Write use.
	feedbackBranch string
	token          remote.Token

	hostOnce sync.Once
	client   *remote.Client
	pushesOf pushReader
	hostErr  error
	// parents has the head of each account's feedback, as of its last Read.
	parents sync.Map
}

// Open asks nothing yet.
func Open(assignment Assignment, options remote.Options) remote.Server {
	return &server{Options: options, Assignment: assignment, feedbackBranch: feedbackBranch(assignment.Name), token: remote.TokenIn(TokenVariable)}
}

func (s *server) mirrorOf(address string) mirror {
	dir := filepath.Join(string(s.Store), "repositories", string(content.Key(address))[:24])
	return mirror{dir: dir, address: address, token: s.token}
}

// A state is what gavel knows of a repository besides its objects. Without it, gavel only knows less.
type state struct {
	// Seen is by the branch that was asked for, which is "" for the default. Pushes is by branch.
	Seen   map[string][]sighting `json:"seen"`
	Pushes map[string][]push     `json:"pushes"`
	// HandIn was read from what Key names.
	Key    content.Digest   `json:"key"`
	HandIn classroom.HandIn `json:"hand_in"`
	Heads  heads            `json:"heads"`
}

func (m mirror) statePath() string { return filepath.Join(m.dir, "gavel.json") }

func (m mirror) readState() (state, error) {
	known := state{Seen: map[string][]sighting{}, Pushes: map[string][]push{}}
	data, err := os.ReadFile(m.statePath())
	if err == nil && (json.Unmarshal(data, &known) != nil || known.Seen == nil || known.Pushes == nil) {
		return known, fault.In(m.statePath()).Errorf("it is damaged; delete it, and gavel forgets when it first saw %s's commits", m.address)
	}
	return known, nil
}

const branchPrefix = "refs/heads/"

// heads are a repository's branches, by name.
type heads struct {
	Default string            `json:"default"`
	Work    map[string]string `json:"work"`
	// feedback has those of gavel's.
	feedback map[string]string
}

func (m mirror) heads(ctx context.Context) (heads, error) {
	h := heads{Work: map[string]string{}, feedback: map[string]string{}}
	if err := m.create(ctx); err != nil {
		return h, err
	}
	out, err := m.ask(ctx, "ls-remote", "--symref", "--", m.address, "HEAD", branchPrefix+"*")
	for line := range strings.SplitSeq(out, "\n") {
		value, ref, _ := strings.Cut(line, "\t")
		branch, isBranch := strings.CutPrefix(ref, branchPrefix)
		switch target, isLink := strings.CutPrefix(value, "ref: "+branchPrefix); {
		case isLink && ref == "HEAD":
			h.Default = target
		case !isBranch || !commitName.MatchString(value):
		case strings.HasPrefix(branch, feedbackPrefix):
			h.feedback[branch] = value
		default:
			h.Work[branch] = value
		}
	}
	// A repository's default may name a branch that was never pushed.
	for _, branch := range slices.Concat([]string{h.Default, "main", "master"}, slices.Sorted(maps.Keys(h.Work))) {
		if h.Work[branch] != "" {
			h.Default = branch
			break
		}
	}
	return h, err
}

// revision changes with any push of work.
func (h heads) revision() string { return string(content.Key(h.Work)) }

func (s *server) Fetch(ctx context.Context, earlier *classroom.Snapshot) (*classroom.Snapshot, error) {
	handIns := make([]classroom.HandIn, len(s.Repositories))
	revisions := make([]string, len(s.Repositories))
	failures := make([]error, len(s.Repositories))
	err := remote.Each(ctx, len(s.Repositories), s.Progress, func(ctx context.Context, i int) (err error) {
		if s.Repositories[i].Address == "" {
			failures[i] = errors.New(s.Repositories[i].Unknown)
			return nil
		}
		handIns[i], revisions[i], err = s.fetchOne(ctx, s.Repositories[i])
		if _, isGits := errors.AsType[failure](err); isGits || errors.Is(err, errTooLarge) {
			failures[i], err = fmt.Errorf("cannot read %s: %w", s.Repositories[i].Address, err), nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.Repositories, func(r Repository) bool { return r.Address != "" }) {
		return nil, fmt.Errorf("no repository's name can be made; for one, %w. Use a column in the pattern that names them, or give a roster that has one", cmp.Or(failures...))
	}
	if !slices.Contains(failures, nil) {
		return nil, fmt.Errorf("%w, or none of the repositories is there. For one, %w. Check the pattern, and that "+
			"git can read them with your own credentials or with %s", remote.ErrOffline, failures[0], TokenVariable)
	}
	before := map[string]classroom.HandIn{}
	for _, h := range earlier.HandIns {
		before[h.Folder] = h
	}
	snapshot := &classroom.Snapshot{System: "Git"}
	for i, repository := range s.Repositories {
		h := handIns[i]
		if failures[i] != nil {
			// It may never have been made, or gavel may lack access. Only a person can tell which.
			h = before[repository.Folder]
			h.About, h.Doubt, h.IsUnread = "repository", failures[i].Error(), true
		}
		h.Folder, h.Owners = repository.Folder, repository.Owners
		snapshot.HandIns = append(snapshot.HandIns, h)
		for _, owner := range repository.Owners {
			if failures[i] == nil {
				snapshot.People = append(snapshot.People, classroom.Person{Account: repository.Address, Number: owner, Revision: revisions[i]})
			}
		}
	}
	return snapshot, nil
}

// fetchOne downloads nothing from a repository whose branches are as they were.
func (s *server) fetchOne(ctx context.Context, repository Repository) (h classroom.HandIn, revision string, err error) {
	m := s.mirrorOf(repository.Address)
	known, err := m.readState()
	if err != nil {
		return h, "", err
	}
	now, err := m.heads(ctx)
	if err != nil || len(now.Work) == 0 {
		if err == nil && known.HandIn.Commit != "" {
			h = known.HandIn
			h.About, h.Doubt = "removal", "the repository has been emptied since it was fetched"
		}
		return h, now.revision(), err
	}
	branch := cmp.Or(repository.Branch, now.Default)
	head := now.Work[branch]
	if head == "" {
		return h, "", failure{said: fmt.Sprintf("it has no branch %q; %s", branch, text.Suggest(branch, slices.Sorted(maps.Keys(now.Work))))}
	}
	known.Seen[repository.Branch] = withSighting(known.Seen[repository.Branch], sighting{Time: time.Now().UTC(), Commit: head})
	if !maps.Equal(now.Work, known.Heads.Work) || !s.Store.Has(known.HandIn.Files...) {
		if err := m.fetch(ctx, now.Work); err != nil {
			return h, "", err
		}
		known.Key = ""
	}
	if pushes := known.Pushes[branch]; s.token.IsSet() && (len(pushes) == 0 || pushes[len(pushes)-1].After != head) {
		if known.Pushes[branch], err = s.pushes(ctx, repository.Address, branch, head, pushes); err != nil {
			return h, "", err
		}
	}
	if key := content.Key(branch, repository.Branch, known.Pushes[branch]); key != known.Key {
		if known.HandIn, err = s.read(ctx, m, branch, now, timeline(known.Pushes[branch], known.Seen[repository.Branch])); err != nil {
			return h, "", err
		}
		known.Key, known.Heads = key, now
	}
	return known.HandIn, now.revision(), fault.Machine(content.JSON(known).Save(m.statePath()))
}

// fetch gets some branches, under names of gavel's own: a student's may clash on this disk.
func (m mirror) fetch(ctx context.Context, branches map[string]string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--", m.address}
	for _, branch := range slices.Sorted(maps.Keys(branches)) {
		args = append(args, "+"+branchPrefix+branch+":refs/fetched/"+string(content.Key(branch))[:24])
	}
	_, err := m.ask(ctx, args...)
	return err
}

// pushes asks the host. earlier stands if the host knows less than it did, as when a student hides their activity.
func (s *server) pushes(ctx context.Context, address, branch, head string, earlier []push) ([]push, error) {
	at, _ := locate(address)
	s.hostOnce.Do(func() {
		if at.site != "" {
			s.client, s.pushesOf, s.hostErr = findHost(ctx, s.token, at, s.Status)
		}
	})
	if s.pushesOf == nil {
		return earlier, s.hostErr
	}
	listed, err := s.pushesOf(ctx, s.client, at)
	listed = pushesTo(branch, listed)
	// A push that came after gavel looked is for the next run.
	for i, p := range slices.Backward(listed) {
		if p.After == head {
			listed = listed[:i+1]
			break
		}
	}
	isListed := func(old push) bool {
		return slices.ContainsFunc(listed, func(p push) bool { return p.After == old.After && p.Time.Equal(old.Time) })
	}
	all := append(slices.DeleteFunc(slices.Clone(earlier), isListed), listed...)
	slices.SortStableFunc(all, func(a, b push) int { return a.Time.Compare(b.Time) })
	return all, err
}

// read gives a branch's files, and when each came.
func (s *server) read(ctx context.Context, m mirror, branch string, now heads, sightings []sighting) (h classroom.HandIn, err error) {
	h = classroom.HandIn{Commit: now.Work[branch], Branch: branch}
	tree, err := m.tree(ctx, h.Commit)
	if err != nil {
		return h, err
	}
	if h.Files, err = m.files(ctx, tree, s.Store); err != nil {
		return h, err
	}
	if h.Unmerged, err = m.unmerged(ctx, h.Commit, now.Work); err != nil {
		return h, err
	}
	if sightings, err = m.readable(ctx, sightings); err != nil {
		return h, err
	}
	h.Changes, err = changes(sightings, func(from, to string) ([]difference, error) { return m.differing(ctx, from, to) })
	if err != nil {
		return h, err
	}
	dates, err := m.commitDates(ctx, h.Commit)
	isThere := map[string]bool{}
	for _, entry := range tree {
		isThere[entry.name] = true
	}
	for name, change := range h.Changes {
		change.Dated, change.IsDeleted = dates[name], !isThere[name]
		h.Changes[name] = change
		if _, isClutter := classroom.HiddenPart(name); isClutter {
			delete(h.Changes, name)
		}
	}
	return h, err
}
