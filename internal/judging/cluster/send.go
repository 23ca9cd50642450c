package cluster

import (
	"context"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"gavel/internal/base/content"
	"gavel/internal/base/version"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A pending job has been ordered. Identical submissions share one.
type pending struct {
	// tasks hold no files, so that a large class needs little memory.
	tasks    []engine.Task
	source   content.Digest
	lane     laneID
	settling bool
}

// send orders a task, unless the journal has its result or the same job is under way.
func (c *coordinator) send(ctx context.Context, task engine.Task) error {
	source := encode(task.Program.Source.Files)
	task.Program.Source.Files = nil
	job := task.Job
	job.Submission = ""
	problem := encode(job)
	o := order{Problem: digestOf(problem), Source: digestOf(source), Reuse: c.Engine.Reuse(), Known: lines{}}
	o.ticket = ticket{content.Key(version.Exact(), o.Problem, o.Source), content.Key("submission", job.Problem, o.Source), c.session}
	l := laneOf(job)
	outdated, err := c.isOutdated(ctx, o, l)
	if err != nil {
		return err
	}
	earlier, first := c.enter(o, task, l.ID, outdated)
	if !first {
		return nil
	}
	for _, key := range earlier {
		var known result.Case
		if c.Journal.Get(key, &known) {
			o.Known[key] = known
		}
	}
	// A problem is ready when all its files are there.
	if _, err := c.stored.Get(content.Key("offer", o.Problem), func() (struct{}, error) { return struct{}{}, c.offer(ctx, task, l, o.Problem, problem) }); err != nil {
		return err
	}
	if err := c.store(ctx, o.Source, content.Bytes(source), len(source)); err != nil {
		return err
	}
	return c.link.post(ctx, c.link.queue.subject(orders, string(l.ID)), o)
}

// enter answers a task from the journal, or has it wait. outdated says that an earlier
// grading's result will not do. first says that it needs an order.
func (c *coordinator) enter(o order, task engine.Task, l laneID, outdated bool) (earlier []content.Digest, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.waiting[o.Job]
	if first = p == nil; first {
		var known record
		answered := c.Journal.Get(o.Submission, &known) && known.answers(o.Job)
		if answered && (!outdated || known.Grading == c.grading) {
			for i := range known.Result.Cases {
				known.Result.Cases[i].Cached = known.Result.Cases[i].Verdict != result.Skipped
			}
			deliver(task, *known.Result)
			return nil, false
		}
		p, earlier = &pending{source: o.Source, lane: l}, known.Keys
		c.waiting[o.Job] = p
		c.roster.count(l, 1)
	}
	p.tasks = append(p.tasks, task)
	return earlier, first
}

// deliver gives a task a result of its own, which its owner may change.
func deliver(task engine.Task, r result.Result) {
	r.Submission, r.Cases, r.Groups = task.Submission, slices.Clone(r.Cases), slices.Clone(r.Groups)
	task.Done(r)
}

// programsOf lists the submission, and then its referees.
func programsOf(job engine.Job) []program.Spec {
	specs := []program.Spec{job.Program}
	for _, referee := range job.Check.AllReferees() {
		specs = append(specs, referee.Program)
	}
	return specs
}

func laneOf(job engine.Job) (l lane) {
	for _, spec := range programsOf(job) {
		each := spec.Source.Language
		if !slices.ContainsFunc(l.Languages, func(known *lang.Language) bool { return known.ID == each.ID }) {
			l.Languages = append(l.Languages, &lang.Language{
				ID:         each.ID,
				Name:       each.Name,
				Dialect:    each.Dialect,
				Tools:      each.Tools,
				MinVersion: each.MinVersion,
			})
		}
	}
	for _, each := range job.FurtherTools() {
		l.Languages = append(l.Languages, &lang.Language{ID: each.ID, Name: each.Name, Tools: each.Tools})
	}
	// A worker on which one function's driver fails leaves only that function to others.
	l.ID = laneID(content.Key(l.Languages, job.Program.Function)[:16])
	return l
}

// openLane makes a lane's consumer, and tells the workers of it.
func (c *coordinator) openLane(ctx context.Context, l lane) error {
	q := c.link.queue
	err := c.link.do(ctx, func(ctx context.Context) error {
		_, err := c.link.js.CreateOrUpdateConsumer(ctx, q.stream(orders), jetstream.ConsumerConfig{
			Durable: c.session.consumer(l.ID), FilterSubject: q.subject(orders, string(l.ID)), AckWait: silence, MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
		return err
	})
	if err != nil {
		return err
	}
	if c.roster.add(l) {
		c.announce(news)
	}
	return nil
}

// offer stores a problem with its test files, and opens its lane.
func (c *coordinator) offer(
	ctx context.Context, task engine.Task, l lane, digest content.Digest, problem []byte,
) error {
	if err := c.openLane(ctx, l); err != nil {
		return err
	}
	for _, file := range filesOf(task.Job) {
		if err := c.store(ctx, file, task.Store.Source(file), 0); err != nil {
			return err
		}
	}
	return c.store(ctx, digest, content.Bytes(problem), len(problem))
}

func filesOf(job engine.Job) (files []content.Digest) {
	for _, c := range job.Cases {
		if c.Lint == nil {
			files = append(files, c.Input, c.Output)
		}
	}
	return files
}

// store puts an object once.
func (c *coordinator) store(ctx context.Context, digest content.Digest, data content.Source, size int) error {
	_, err := c.stored.Get(digest, func() (done struct{}, err error) {
		if c.resumed && c.link.withStore(ctx, func(ctx context.Context, store jetstream.ObjectStore) error {
			_, err := store.GetInfo(ctx, string(digest))
			return err
		}) == nil {
			return done, nil
		}
		return done, c.link.put(ctx, digest, data, size)
	})
	return err
}
