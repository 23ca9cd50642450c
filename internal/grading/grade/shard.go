package grade

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/version"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Shard is share Index, from 1, of Count. The zero Shard is the whole class.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// mostShards keeps a typing mistake from making merge list a million missing shards.
const mostShards = 100_000

// ParseShard reads I/N.
func ParseShard(s string) (shard Shard, err error) {
	index, count, _ := strings.Cut(s, "/")
	shard.Index, _ = strconv.Atoi(strings.TrimSpace(index))
	shard.Count, _ = strconv.Atoi(strings.TrimSpace(count))
	if !shard.valid() {
		return Shard{}, fmt.Errorf(
			"write it like 2/3, with the first number from 1 to the second, and that at most %d", mostShards)
	}
	return shard, nil
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= mostShards }

func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Count) }

// gradeShard grades one share of the class, and stores it for Merge.
func gradeShard(ctx context.Context, s setup, in handedIn) (*result.Grading, error) {
	shard := s.options.Shard
	head, err := newShardHead(s, in.Students)
	if err != nil {
		return nil, err
	}
	share := shard.shareOf(in)
	if s.options.DryRun {
		grading, err := dryRun(s, share)
		if err == nil {
			grading.Shard = shard.String()
		}
		return grading, err
	}
	grading, err := judgeAndScore(ctx, s, share)
	if err != nil {
		return nil, err
	}
	grading.Shard = shard.String()
	// merge holds the lines to the last grading too, of which a shard knows nothing.
	ruling.StaffDecisions{Lines: head.Lines, Ledger: in.Ledger}.Apply(grading.Class)
	if err := explainClass(ctx, s, share.Students, grading); err != nil {
		return nil, err
	}
	nameWorker(grading.Class.Results, shard)
	return grading, fault.Machine(s.folder.writeShard(head, grading, share.Students))
}

// shareOf deals the students in turn, by id. What concerns no student goes to the first shard.
func (s Shard) shareOf(whole handedIn) handedIn {
	isInShare := map[string]bool{"": s.Index == 1}
	for i, id := range whole.Students.IDs() {
		isInShare[id] = i%s.Count == s.Index-1
	}
	return whole.only(func(student string) bool { return isInShare[student] })
}

// nameWorker says which machine judged the results that no worker did.
func nameWorker(results []result.Graded, shard Shard) {
	host, _ := os.Hostname()
	for i := range results {
		if results[i].SourceHash != "" && results[i].Worker == "" {
			results[i].Worker = fmt.Sprintf("%s (shard %s)", host, shard)
		}
	}
}

// newShardHead describes the whole grading, of which students are the whole class.
func newShardHead(s setup, students intake.Students) (head shardHead, err error) {
	a := s.assignment
	var rosterFile []byte
	if a.Roster != "" {
		if rosterFile, err = os.ReadFile(a.Roster); err != nil {
			return shardHead{}, err
		}
	}
	head = shardHead{
		Schema:      shardSchema,
		Shard:       s.options.Shard,
		Sandbox:     string(s.engine.Level()),
		staffLines:  a.staffLines(students),
		Column:      a.Column,
		Encoding:    s.course.Encoding,
		Confirmed:   a.Confirmed,
		Marking:     s.marking,
		CourseTitle: s.course.Title(),
		Locale:      s.course.Locale,
		Origin: origin{
			Gavel:      version.Exact(),
			Problems:   map[string]content.Digest{},
			Class:      content.Key(students, rosterFile),
			Assignment: content.Key(a.digest, a.Reveal, a.Column, idsOf(s.problems), s.options.Explain != nil),
			Marks:      s.marking.digest(),
		},
	}
	if s.options.Settings != nil {
		head.Settings = new(s.options.Settings.storedIn(s.options.Out))
	}
	if s.roster.gradebook != nil {
		head.Roster = rosterFile
		head.Replace = a.Replace
		head.RosterName = filepath.Base(a.Roster)
	}
	for _, p := range s.problems {
		head.Origin.Problems[p.ID] = p.digest()
		head.Pages = append(head.Pages, p.pageWithInputs())
	}
	return head, nil
}

// digest names all that decides a problem's results, in any language.
func (p *problem) digest() content.Digest {
	parts := []any{p.worth, p.Title, p.Reveal}
	for _, l := range p.Languages {
		parts = append(parts, p.plan.Job("", lang.Source{Language: l}))
	}
	return content.Key(parts...)
}

// pageWithInputs is the problem's page in a form that needs no course.
func (p *problem) pageWithInputs() *page {
	whole := *p.page
	whole.Inputs = map[string]string{}
	for _, c := range p.plan.Cases() {
		whole.Inputs[c.Name] = p.plan.Input(c.Name)
	}
	return &whole
}
