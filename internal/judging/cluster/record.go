package cluster

import (
	"maps"
	"slices"
	"sync"

	"gavel/internal/base/content"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// A record is the journal's note on one submission. Only a worker can work out a case's
// key, which holds its toolchain, so the record lists the keys for a regrade to send along.
type record struct {
	Job  content.Digest
	Keys []content.Digest
	// Result is nil unless it is final for Job.
	Result *result.Result
	// Grading is the one that made the record, and Toolchains are those of its worker.
	Grading    session
	Toolchains content.Digest
}

func (r record) answers(job content.Digest) bool { return r.Job == job && r.Result != nil }

// A notebook is one job's view of a journal. It collects the lines that the job used or made.
type notebook struct {
	known lines
	// behind, if not nil, is asked too, and told of new lines.
	behind engine.Journal

	mu   sync.Mutex
	used lines
}

func (n *notebook) Has(key content.Digest) bool {
	_, found := n.known[key]
	return found || n.behind != nil && n.behind.Has(key)
}

// Get is the engine's, which asks only for cases.
func (n *notebook) Get(key content.Digest, into any) bool {
	c, isCase := into.(*result.Case)
	if !isCase {
		return false
	}
	known, found := n.known[key]
	if !found && n.behind != nil {
		found = n.behind.Get(key, &known)
	}
	if found {
		n.use(key, known)
		*c = known
	}
	return found
}

func (n *notebook) Put(key content.Digest, value any) {
	if c, isCase := value.(result.Case); isCase {
		n.use(key, c)
	}
	if n.behind != nil {
		n.behind.Put(key, value)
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
