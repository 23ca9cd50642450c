package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/version"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// receive takes a reply. It is in the journal before the server may forget it.
func (c *coordinator) receive(ctx context.Context, message jetstream.Msg) {
	var r reply
	err := c.link.open(ctx, message, &r)
	if ctx.Err() != nil {
		return
	}
	// An earlier run's JE deserves a new try.
	reusable := c.Engine.Reuse() == engine.ReuseResults && engine.Cacheable(&r.Result)
	if err == nil && r.Gavel == version.Exact() && (r.Session == c.session || reusable) {
		c.take(ctx, r)
	}
	_ = message.Ack() // If this is lost, the reply comes again, and is known.
}

func (c *coordinator) take(ctx context.Context, r reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.waiting[r.Job]
	var known record
	switch {
	case p != nil && p.settling:
		return
	case p == nil && c.Journal.Get(r.Submission, &known) && c.isRepeat(r, known):
		return
	}
	doubted := func(verdict result.Case) bool { return slownessOf(r.Speed, c.speed).doubts(verdict, r.Result.Limits) }
	maps.DeleteFunc(r.Lines, func(_ content.Digest, verdict result.Case) bool { return doubted(verdict) })
	for key, verdict := range r.Lines {
		if !c.Journal.Get(key, new(result.Case)) {
			c.Journal.Put(key, verdict)
		}
	}
	switch {
	case !slices.ContainsFunc(r.Result.Cases, doubted):
		c.conclude(r, engine.Cacheable(&r.Result))
	case p != nil:
		p.settling = true
		task := p.tasks[0]
		c.roster.count(p.lane, -1)
		c.settlers.Go(func() { c.settle(ctx, task, p.source, r) })
	}
}

// isRepeat reports whether a record already holds what a reply says, or as good.
func (c *coordinator) isRepeat(r reply, known record) bool {
	return known.Job == r.Job && (known.Grading == c.grading || known.Toolchains == r.Toolchains)
}

// conclude records a job's result, and hands it to its tasks. The caller holds the lock.
func (c *coordinator) conclude(r reply, final bool) {
	note := record{Job: r.Job, Keys: r.Lines.keys(), Grading: c.grading, Toolchains: r.Toolchains}
	if final {
		note.Result = &r.Result
	}
	c.Journal.Put(r.Submission, note)
	if p := c.waiting[r.Job]; p != nil {
		for _, task := range p.tasks {
			deliver(task, r.Result)
		}
		c.close(r.Job, p)
	}
}

func (c *coordinator) close(job content.Digest, p *pending) {
	if delete(c.waiting, job); !p.settling {
		c.roster.count(p.lane, -1)
	}
	if len(c.waiting) == 0 && len(c.emptied) == 0 {
		c.emptied <- struct{}{}
	}
}

// settle judges a doubted result again on this machine. With the worker's toolchain, only the doubted cases run.
func (c *coordinator) settle(ctx context.Context, task engine.Task, source content.Digest, r reply) {
	c.settling <- struct{}{}
	defer func() { <-c.settling }()
	if err := c.link.read(ctx, source, &task.Program.Source.Files); err != nil {
		c.fail(err)
		return
	}
	book := &notebook{behind: c.Journal, used: r.Lines}
	task.Journal = book
	own := c.Engine.Judge(ctx, task)
	if ctx.Err() != nil {
		return
	}
	settled := !own.HasJudgeError()
	if settled {
		for i := range own.Cases {
			own.Cases[i].Cached = own.Cases[i].Cached && r.Result.Cases[i].Cached
		}
		own.Worker, own.SettledOn, own.NearLimit = r.Result.Worker, hostname(), true
		r.Result, r.Lines = own, book.used
	} else {
		r.Result.NearLimit = true
		c.roster.warn(fmt.Sprintf("Results near a limit stand as their workers gave them, since the coordinator could not settle them (%s)", own.Message))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conclude(r, settled && engine.Cacheable(&r.Result))
}

// abandon ends a lane's jobs as JE.
func (c *coordinator) abandon(l laneID, why string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for job, p := range c.waiting {
		if p.lane != l || p.settling {
			continue
		}
		for _, task := range p.tasks {
			r := engine.NewResult(task.Job)
			r.Abandon(message.Plain(why))
			task.Done(r)
		}
		c.close(job, p)
	}
}
