package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/judging/engine"
)

// take waits for room, and starts on an order.
//
// An order that was handed out before runs alone. So if it is what kills workers,
// it takes no other with it, and only it is counted.
func (w *worker) take(ctx context.Context, delivery jetstream.Msg, leave func(why error)) {
	holding, letGo := context.WithCancel(ctx)
	w.busy.Go(func() {
		for sleep(holding, beat) {
			_ = delivery.InProgress() // Without it, another worker judges the job too.
		}
	})
	places := int64(1)
	if meta, err := delivery.Metadata(); err == nil && meta.NumDelivered > 1 {
		places = w.places
	}
	if w.room.Acquire(ctx, places) != nil {
		letGo()
		_ = delivery.Nak() // Without it, the server hands the order on a little later.
		return
	}
	w.busy.Go(func() {
		defer w.room.Release(places)
		defer letGo()
		if err := w.fill(ctx, delivery, places > 1); err == nil {
			_ = delivery.Ack() // Without it, the coordinator gets a second reply, and drops that.
		} else if ctx.Err() != nil {
			_ = delivery.Nak()
		} else if _, broken := errors.AsType[unfit](err); broken {
			leave(err)
			_ = delivery.NakWithDelay(pause)
		} else {
			w.Say("Handing a job back: " + err.Error())
			_ = delivery.NakWithDelay(silence)
		}
	})
}

// unfit says that this machine would fail every job like this one, and faster than any other could take them.
type unfit struct{ error }

// checkFitness tries an empty program in each of a job's languages, under limits that suit any.
func (w *worker) checkFitness(ctx context.Context, job engine.Job) error {
	limits := job.Limits
	limits.Memory = max(limits.Memory, unit.GiB)
	for _, spec := range programsOf(job) {
		if err := w.engine.CheckRuntime(ctx, spec, limits); err != nil {
			return unfit{err}
		}
	}
	return nil
}

// fill judges an order, and posts its reply.
func (w *worker) fill(ctx context.Context, delivery jetstream.Msg, alone bool) (err error) {
	// A bug that shows before the job is known would show again, were the order handed back.
	var bug error
	defer func() {
		if bug != nil {
			err = unfit{bug}
		}
	}()
	defer fault.Recover(&bug)
	var o order
	if err := w.link.open(ctx, delivery, &o); err != nil {
		return err
	}
	r := reply{ticket: o.ticket, Gavel: w.self.Gavel, Speed: w.self.Speed}
	job, err := w.supplies.job(ctx, o)
	if err == nil && alone {
		var survived func()
		if survived, err = w.countTry(ctx, o); err == nil {
			defer survived()
		}
	}
	_, local := errors.AsType[*fs.PathError](err)
	switch {
	case local:
		return unfit{err}
	case err != nil && job.Problem == "":
		return err
	case err == nil:
		err = w.judge(ctx, o, job, &r)
	}
	if _, isUnfit := errors.AsType[unfit](err); isUnfit {
		return err
	}
	if err != nil {
		r.Result = engine.NewResult(job)
		r.Result.Abandon(message.Plain(err.Error()))
	}
	if r.Result.Worker = w.Name; ctx.Err() != nil {
		return ctx.Err()
	}
	w.judged.Add(1)
	return w.link.post(ctx, w.link.queue.subject(replies), r)
}

// judge fills a reply in. An error is the job's own, unless the machine is unfit.
func (w *worker) judge(ctx context.Context, o order, job engine.Job, r *reply) (err error) {
	defer fault.Recover(&err)
	if r.Toolchains, err = toolchainsOf(ctx, w.engine, laneOf(job)); err != nil {
		return unfit{err}
	}
	book := &notebook{known: o.Known}
	r.Result = w.engine.Judge(ctx, engine.Task{Job: job, Store: w.supplies.store, Reuse: o.Reuse, Journal: book})
	if r.Lines = book.used; r.Result.HasJudgeError() {
		return w.checkFitness(ctx, job)
	}
	return nil
}

// mostDeaths is how many workers may die with a job alone in their hands. One more died before it was suspected.
const mostDeaths = 2

// countTry counts a death against an order, until survived takes that back. It fails if there have been too many.
func (w *worker) countTry(ctx context.Context, o order) (survived func(), err error) {
	name, deaths := content.Key("deaths", o.ticket), 0
	if err := w.link.read(ctx, name, &deaths); err != nil && !errors.Is(err, jetstream.ErrObjectNotFound) {
		return nil, err
	}
	if deaths >= mostDeaths {
		return nil, fmt.Errorf("%d workers were lost while they judged it; judge it with gavel run to see why", deaths+1)
	}
	write := func(ctx context.Context, n int) error {
		return w.link.put(ctx, name, content.Bytes([]byte(strconv.Itoa(n))), 8)
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = write(ctx, deaths) // At worst the job is given up one death early.
	}, write(ctx, deaths+1)
}
