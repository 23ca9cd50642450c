package git

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/grading/remote"
)

// feedbackPrefix starts the names of the branches for feedback. They share no history with the work and hold no
// workflow, so a push to one starts no CI, and does not get the student's next push refused.
const feedbackPrefix = "feedback/"

var notInBranch = regexp.MustCompile(`[^\pL\pN_-]+`)

func feedbackBranch(name string) string {
	if !plainName.MatchString(name) || strings.Contains(name, "..") || strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".") {
		name = notInBranch.ReplaceAllString(name, "-")
	}
	return feedbackPrefix + name
}

func (s *server) Terms(context.Context) (remote.Terms, error) {
	return remote.Terms{Notes: []string{"Feedback goes to the branch " + s.feedbackBranch}}, nil
}

func (s *server) Read(ctx context.Context, accounts []string) (map[string]remote.Entry, error) {
	found := make([]remote.Entry, len(accounts))
	err := remote.Each(ctx, len(accounts), s.Progress, func(ctx context.Context, i int) (err error) {
		found[i], err = s.readEntry(ctx, accounts[i])
		if _, isGits := errors.AsType[failure](err); isGits {
			found[i], err = remote.Entry{Barred: withRemedy(accounts[i], "read", err).Error(), IsUnread: true}, nil
		}
		return err
	})
	if err == nil && len(found) > 0 && !slices.ContainsFunc(found, func(e remote.Entry) bool { return !e.IsUnread }) {
		err = errors.New(found[0].Barred)
	}
	entries := map[string]remote.Entry{}
	for i, account := range accounts {
		entries[account] = found[i]
	}
	return entries, err
}

func withRemedy(address, access string, err error) error {
	if _, isGits := errors.AsType[failure](err); isGits {
		return fmt.Errorf("%s: %w; check that your credentials, or %s, may %s the students' repositories", address, err, TokenVariable, access)
	}
	return err
}

func (s *server) readEntry(ctx context.Context, address string) (entry remote.Entry, err error) {
	m := s.mirrorOf(address)
	now, err := m.heads(ctx)
	if err != nil {
		return entry, err
	}
	entry.Revision = now.revision()
	head := now.feedback[s.feedbackBranch]
	s.parents.Store(address, head)
	switch {
	case len(now.Work) == 0:
		entry.Barred = "the repository is empty, and the feedback would become its default branch"
	case now.Work["feedback"] != "":
		entry.Barred = "the repository has a branch named feedback, beside which Git allows no " + s.feedbackBranch + "; rename that one"
	}
	if head == "" {
		return entry, nil
	}
	if !m.has(ctx, head) {
		if err := m.fetch(ctx, map[string]string{s.feedbackBranch: head}); err != nil {
			return entry, err
		}
	}
	// People may have added commits of their own.
	subjects, err := m.run(ctx, "log", "--first-parent", "--max-count=100", "--format=%s", head, "--")
	entry.Tag = remote.FindTag(subjects)
	_, last, _ := strings.Cut(subjects, entry.Tag.String()+" for ")
	last, _, _ = strings.Cut(last, "\n")
	if last != "" && !slices.ContainsFunc(strings.Split(last, ", "), func(id string) bool { return slices.Contains(s.Problems, id) }) {
		entry.Barred = s.feedbackBranch + " has the feedback for " + last + "; grade into an --out folder with a name of its own"
	}
	return entry, err
}

// Write adds a commit, so that nothing which was on the branch is lost. It fails if the branch has moved meanwhile.
func (s *server) Write(ctx context.Context, address string, update remote.Update) error {
	m := s.mirrorOf(address)
	stored, _ := s.parents.Load(address)
	parent, _ := stored.(string)
	tree, err := m.feedbackTree(ctx, parent, update.Feedback)
	if err != nil {
		return err
	}
	args := []string{"commit-tree", "-m", "Add " + update.Feedback.Tag.String() + " for " + strings.Join(s.Problems, ", "), tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	commit, err := m.run(ctx, args...)
	if err != nil {
		return err
	}
	args = []string{"push", "--quiet", "--no-verify"}
	if Site(address) == "" {
		args = append(args, "--receive-pack="+localReceiver)
	}
	_, err = m.ask(ctx, append(args, "--", address, commit+":"+branchPrefix+s.feedbackBranch)...)
	return withRemedy(address, "push to", err)
}

// localReceiver takes a push to a folder. It would otherwise run that repository's hooks and commands as the user.
const localReceiver = "git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.alternateRefsCommand=true " +
	"-c receive.autogc=false -c receive.denyCurrentBranch=refuse receive-pack"

// feedbackTree keeps the parent's other files.
func (m mirror) feedbackTree(ctx context.Context, parent string, feedback *remote.Feedback) (tree string, err error) {
	var listing []string
	if parent != "" {
		out, err := m.run(ctx, "ls-tree", "-z", parent)
		if err != nil {
			return "", err
		}
		listing = entries(out)
	}
	// A workflow that a student has put there must not run on the staff's push.
	listing = slices.DeleteFunc(listing, func(line string) bool { return strings.Contains(line, "\t.") })
	for name, data := range map[string][]byte{"README.md": []byte(fenced(feedback.Text)), "feedback.html": feedback.Page} {
		blob, err := m.feed(ctx, data, "hash-object", "-w", "--no-filters", "--stdin")
		if err != nil {
			return "", err
		}
		listing = slices.DeleteFunc(listing, func(line string) bool { return strings.HasSuffix(line, "\t"+name) })
		listing = append(listing, "100644 blob "+blob+"\t"+name)
	}
	return m.feed(ctx, []byte(strings.Join(listing, "\x00")+"\x00"), "mktree", "-z")
}

// fenced is Markdown that shows a text as it is.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
}
