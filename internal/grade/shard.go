package grade

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/version"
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
		return Shard{}, fmt.Errorf("write it like 2/3, with the first number from 1 to the second, and that at most %d", mostShards)
	}
	return shard, nil
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= mostShards }

func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Count) }

// shardFile holds a shardHead, and then a shardStudent on each line. It is not
// hidden, because GitHub leaves hidden files out of an artifact.
const (
	shardFile   = "shard.jsonl"
	shardSchema = 1
)

// A shardHead holds all that merge needs besides the students, so that it needs neither the course nor the download.
type shardHead struct {
	Schema int `json:"schema"`
	Shard
	Students int     `json:"students"`
	Origin   origin  `json:"origin"`
	Sandbox  string  `json:"sandbox"`
	Pages    []*page `json:"pages"`
	// Class has no results, and only this shard's part of what needs attention.
	Class      result.Class `json:"class"`
	Sources    []string     `json:"sources"`
	KeepScores bool         `json:"keep_scores"`
	// Roster is the file itself, if it is a gradebook to fill in.
	Roster     []byte `json:"roster,omitempty"`
	RosterName string `json:"roster_name,omitempty"`
	Column     string `json:"column,omitempty"`
}

// An origin is what the shards of one grading have in common.
type origin struct {
	Gavel string `json:"gavel"`
	// Problems has a digest of each problem's cases, limits and programs.
	Problems   map[string]content.Digest `json:"problems"`
	Class      content.Digest            `json:"class"`
	Assignment content.Digest            `json:"assignment"`
}

type shardStudent struct {
	ID string `json:"id"`
	student
	Results []result.Graded `json:"results"`
	// Files holds the student's work, by its hash.
	Files map[string][]language.File `json:"files"`
}

// takeShare describes the whole grading, and then drops the other shards' students. They are dealt in turn, by id.
func (g *grading) takeShare() (head *shardHead, err error) {
	head = &shardHead{Schema: shardSchema, Shard: g.Shard, Sandbox: string(g.engine.Level()), KeepScores: g.keepScores, Column: g.Column}
	var roster []byte
	if g.Roster != "" {
		if roster, err = os.ReadFile(g.Roster); err != nil {
			return nil, err
		}
	}
	if g.gradebook != nil {
		head.Roster, head.RosterName = roster, filepath.Base(g.Roster)
	}
	head.Origin = origin{version.Exact(), map[string]content.Digest{}, content.Key(g.students, roster), content.Key(g.digest, g.Reveal, g.Column, g.class.Problems, g.Explain != nil)}
	for _, p := range g.parts {
		parts := []any{p.points, p.problem.Title, p.problem.Reveal}
		for _, l := range p.problem.Languages {
			parts = append(parts, p.plan.Job("", language.Source{Language: l}))
		}
		head.Origin.Problems[p.problem.ID] = content.Key(parts...)
	}
	others := map[string]bool{}
	for i, id := range g.ids() {
		others[id] = i%g.Shard.Count != g.Shard.Index-1
	}
	g.class.Attention = slices.DeleteFunc(g.class.Attention, func(a result.Attention) bool {
		other, listed := others[a.Student]
		return other || !listed && g.Shard.Index != 1
	})
	for id, other := range others {
		if other {
			delete(g.students, id)
		}
	}
	return head, nil
}

func (g *grading) writeShard(head *shardHead) error {
	head.Students, head.Pages, head.Class, head.Sources = len(g.students), g.pages, *g.class, g.outcome.Sources
	head.Class.Results, head.Class.Mistakes = nil, nil
	for i, p := range g.parts {
		head.Pages[i].Inputs = map[string]string{}
		for _, c := range p.plan.Cases() {
			head.Pages[i].Inputs[c.Name] = p.plan.Input(c.Name)
		}
	}
	host, _ := os.Hostname()
	return content.Source(func(w io.Writer) error {
		buffer := bufio.NewWriter(w)
		out := json.NewEncoder(buffer)
		err := out.Encode(head)
		for _, row := range g.class.Rows() {
			line := shardStudent{row[0].Student, *g.students[row[0].Student], row, map[string][]language.File{}}
			for i := range row {
				if r := &row[i]; r.SourceHash != "" && err == nil {
					if r.Worker == "" {
						r.Worker = fmt.Sprintf("%s (shard %s)", host, g.Shard)
					}
					line.Files[r.SourceHash], err = g.stored(line.Work[r.Problem])
				}
			}
			err = errors.Join(err, out.Encode(line))
		}
		return errors.Join(err, buffer.Flush())
	}).Save(filepath.Join(g.Out, shardFile))
}
