package cluster

import (
	"maps"
	"slices"
	"sync"

	"gavel/internal/content"
	"gavel/internal/engine"
	"gavel/internal/result"
)

// Journal also keeps notes of plain data. A later note under a key takes the place of an earlier one.
type Journal interface {
	engine.Journal
	RecallNote(key content.Digest, into any) bool
	RecordNote(key content.Digest, note any)
}

// A record is the journal's note on one submission. Only a worker can work out a case's
// key, which holds its toolchain, so the record lists the keys for a regrade to send along.
type record struct {
	Job  content.Digest
	Keys []content.Digest
	// Result is nil unless it is final for Job.
	Result *result.Result
}

// A notebook is one job's view of a journal. It collects the lines that the job used or made.
type notebook struct {
	known lines
	// behind, if not nil, is asked too, and told of new lines.
	behind engine.Journal

	mu   sync.Mutex
	used lines
}

func (n *notebook) Recall(key content.Digest) (result.Case, bool) {
	c, found := n.known[key]
	if !found && n.behind != nil {
		c, found = n.behind.Recall(key)
	}
	if found {
		n.use(key, c)
	}
	return c, found
}

func (n *notebook) Record(key content.Digest, c result.Case) {
	if n.use(key, c); n.behind != nil {
		n.behind.Record(key, c)
	}
}

func (n *notebook) use(key content.Digest, c result.Case) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.used == nil {
		n.used = lines{}
	}
	n.used[key] = c
}

func (l lines) keys() []content.Digest { return slices.Sorted(maps.Keys(l)) }
