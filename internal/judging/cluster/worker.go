package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/version"
	"gavel/internal/judging/engine"
)

// WorkerOptions say how to work for a coordinator.
type WorkerOptions struct {
	Access
	// Name is what results call the worker. By default it is the host's and the process's.
	Name string
	// Wait is how long the worker does without a coordinator. 0 is for ever.
	Wait time.Duration
	// Stay keeps the worker for the next grading.
	Stay bool
	Say  func(string)
}

type worker struct {
	WorkerOptions
	engine   *engine.Engine
	link     *link
	supplies *supplies
	// mu guards the session and the lanes in self.
	mu   sync.Mutex
	self hello
	// room bounds the orders in hand. It is one more than can run, so that no core waits for the network.
	room   *semaphore.Weighted
	places int64
	judged atomic.Int64
	busy   sync.WaitGroup
}

// Work judges a coordinator's jobs until its grading ends. When ctx ends, it hands its jobs back.
func Work(ctx context.Context, e *engine.Engine, options WorkerOptions) error {
	return work(ctx, e, options, version.Exact())
}

func work(ctx context.Context, e *engine.Engine, options WorkerOptions, gavel string) (err error) {
	w := &worker{WorkerOptions: options, engine: e, places: int64(e.Jobs()) + 1}
	w.Name, w.room = cmp.Or(w.Name, fmt.Sprint(hostname(), "-", os.Getpid())), semaphore.NewWeighted(w.places)
	w.self = hello{ID: rand.Text(), Name: w.Name, Gavel: gavel, Jobs: e.Jobs(), Speed: e.Speed()}
	if w.link, err = dial(ctx, w.Access, w.Wait, w.Say); err != nil && ctx.Err() != nil {
		return nil // Ctrl-C is how a worker is told to leave.
	} else if err != nil {
		return err
	}
	defer w.link.Close()
	if w.supplies, err = newSupplies(e, w.link); err != nil {
		return err
	}
	nudges, ends := make(chan *nats.Msg, 1), make(chan *nats.Msg, 1)
	for subject, channel := range map[string]chan *nats.Msg{news: nudges, end: ends} {
		if _, err := w.link.ChanSubscribe(w.link.queue.subject(subject), channel); err != nil {
			return fault.Machine(err)
		}
	}
	// The pause lets a coordinator that has ended go.
	for again := true; again; again = w.Stay && err == nil && sleep(ctx, beat) {
		err = w.serve(ctx, nudges, ends)
		_ = w.link.Publish(w.link.queue.subject(hellos), encode(hello{ID: w.self.ID, Leaving: true})) // Else it is missed soon.
		if err == nil {
			w.Say("Judged " + text.Count(w.judged.Swap(0), "submission"))
		}
	}
	_ = w.link.FlushTimeout(beat)
	return err
}

// serve works for one grading, through any restarts of its coordinator.
func (w *worker) serve(ctx context.Context, nudges, ends <-chan *nats.Msg) error {
	defer w.busy.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var pulling context.Context
	stopPulling := func() {}
	defer func() { stopPulling() }()
	w.mu.Lock()
	w.self.Session = ""
	w.mu.Unlock()
	for heard, said := time.Now(), false; ; {
		answer, err := w.link.greet(ctx, w.greeting())
		switch {
		case ctx.Err() != nil:
			return nil
		case w.link.ended() != nil:
			return w.link.ended()
		case err != nil && outlasted(heard, w.Wait):
			return fault.Machine(fmt.Errorf("no coordinator has answered on %s for %v; start gavel grade there, or pass a longer --wait", w.URL, w.Wait))
		case err != nil:
			if !said && time.Since(heard) > beat {
				said = true
				w.Say("Waiting for a coordinator")
			}
		case answer.Gavel != w.self.Gavel:
			return fmt.Errorf("refused: this gavel is %s, and the coordinator's is %s; use the same one", w.self.Gavel, answer.Gavel)
		default:
			if heard, said = time.Now(), false; answer.Session != w.self.Session {
				stopPulling()
				pulling, stopPulling = w.join(ctx, answer.Session)
			}
			for _, l := range answer.Lanes {
				w.enter(ctx, pulling, answer.Session, l)
			}
		}
		wait := pause
		if err == nil && len(answer.Lanes) == 0 {
			wait = beat
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ends:
			return nil
		case <-nudges:
		case <-w.link.whileUp().Done():
		case <-time.After(wait):
		}
	}
}

func (w *worker) greeting() hello {
	w.mu.Lock()
	defer w.mu.Unlock()
	h := w.self
	h.Lacks = maps.Clone(h.Lacks)
	h.Toolchains = maps.Clone(h.Toolchains)
	return h
}

// join forgets the lanes of an earlier session, and returns the context for pulling from the new one's.
func (w *worker) join(ctx context.Context, s session) (context.Context, context.CancelFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.self.Session, w.self.Lacks = s, map[laneID]string{}
	w.self.Toolchains = map[laneID]content.Digest{}
	// A worker that stays may have had a toolchain upgraded under it.
	w.engine.ForgetToolchains()
	w.Say(fmt.Sprintf("Joined as %s, with %s in the %s sandbox", w.Name, text.Count(w.self.Jobs, "job"), w.engine.Level()))
	return context.WithCancel(ctx)
}

// enter starts taking a lane's orders, if this machine has its tools.
func (w *worker) enter(ctx, pulling context.Context, s session, l lane) {
	pulling, stop := context.WithCancel(pulling)
	leave := func(why error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if pulling.Err() == nil {
			w.self.Lacks[l.ID] = why.Error()
			w.Say(fmt.Sprintf("Leaving %s to others: %v", l, why))
		}
		stop()
	}
	w.mu.Lock()
	w.self.Lacks[l.ID] = ""
	w.mu.Unlock()
	toolchains, err := toolchainsOf(ctx, w.engine, l)
	if err != nil {
		leave(err)
		return
	}
	w.mu.Lock()
	w.self.Toolchains[l.ID] = toolchains
	w.mu.Unlock()
	w.busy.Go(func() { w.pull(ctx, pulling, s.consumer(l.ID), leave) })
}

// pull takes orders from a consumer until pulling ends, which leave makes it do. They are judged until ctx ends.
func (w *worker) pull(ctx, pulling context.Context, name string, leave func(why error)) {
	var consumer jetstream.Consumer
	// An idle lane must hold no place, so a place is only waited for here, and taken once there is an order.
	for w.room.Acquire(pulling, 1) == nil {
		w.room.Release(1)
		var message jetstream.Msg
		_, err := w.link.once(pulling, silence, func(ctx context.Context) (err error) {
			if consumer == nil {
				consumer, err = w.link.js.Consumer(ctx, w.link.queue.stream(orders), name)
			}
			if err == nil {
				message, err = consumer.Next(jetstream.FetchContext(ctx))
			}
			return err
		})
		if err == nil {
			w.take(ctx, message, leave)
		} else if !errors.Is(err, nats.ErrTimeout) {
			sleep(pulling, pause)
		}
	}
}
