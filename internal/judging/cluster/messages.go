// Package cluster judges the engine's tasks on other machines, through NATS JetStream.
//
// A coordinator puts problems and sources in the object store, under their digests,
// and an order for each submission in a work queue. A worker takes an order, judges
// it, puts a reply in a second queue, and only then acknowledges the order. So the
// server hands a dead worker's orders to another, and the coordinator may get a reply
// twice: it keeps the first. Workers greet the coordinator every few seconds, to say
// that they are there and to learn which lanes of the queue they can serve.
package cluster

import (
	"encoding/json"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/speed"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const (
	// beat is how often a worker shows that it lives, and silence is when it is taken for dead.
	beat    = 2 * time.Second
	silence = 10 * time.Second
	// DefaultWait is how long one side waits for the other.
	DefaultWait = 10 * time.Minute
)

// A queue names one grading's streams and subjects on a server.
type queue string

func (q queue) subject(parts ...string) string {
	return "gavel." + string(q) + "." + strings.Join(parts, ".")
}

func (q queue) stream(kind string) string { return "gavel-" + string(q) + "-" + kind }

// The last parts of the streams' and subjects' names.
const (
	orders  = "orders"
	replies = "replies"
	objects = "objects"
	hellos  = "hello"
	// news asks every worker to greet now, and end says that the grading is over.
	news = "news"
	end  = "end"
)

// A session names one run of a coordinator.
type session string

// A laneID names the tools that some orders need. Each lane has a subject and a consumer.
type laneID string

// consumer holds the session, so that a late acknowledgement cannot hit a later run's order.
func (s session) consumer(lane laneID) string { return string(s) + "-" + string(lane) }

// A lane's languages have only what it takes to find and accept their tools.
// The submission's comes first, and then its referees'.
type lane struct {
	ID        laneID
	Languages []*lang.Language
}

func (l lane) String() string {
	names := make([]string, len(l.Languages))
	for i, each := range l.Languages {
		names[i] = each.Name
	}
	return strings.Join(names, " with ")
}

// A hello is a worker's greeting. Every gavel must be able to read its Name and Gavel.
type hello struct {
	ID, Name, Gavel string
	Jobs            int
	Speed           speed.Speed
	Session         session
	// Lacks has an entry for each lane that the worker knows: why it cannot serve it, or "".
	Lacks map[laneID]string
	// Toolchains names the worker's toolchains for each lane whose tools it has found.
	Toolchains map[laneID]content.Digest
	Leaving    bool
}

// A welcome answers a hello, with the lanes that the worker does not know yet.
type welcome struct {
	Gavel   string
	Session session
	Lanes   []lane
}

// A ticket says which submission an order or a reply is about.
type ticket struct {
	// Job names all that decides the result, and Submission only the problem's id and the source.
	Job, Submission content.Digest
	Session         session
}

// An order asks for one submission to be judged.
type order struct {
	ticket
	// Problem is an object that holds an engine.Job without its files, and Source one that holds those.
	Problem, Source content.Digest
	Reuse           engine.Reuse
	// Known holds the journal's lines about this submission.
	Known lines
}

// A reply is the result of an order.
type reply struct {
	ticket
	Gavel      string
	Speed      speed.Speed
	Toolchains content.Digest
	Result     result.Result
	Lines      lines
}

// lines are entries of the engine's journal.
type lines map[content.Digest]result.Case

// encode panics unless v is plain data.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func digestOf(data []byte) content.Digest {
	digest, _ := content.Bytes(data).Digest() // Memory can always be read.
	return digest
}
