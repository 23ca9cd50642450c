package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/judging/speed"
)

// Options say how to coordinate a grading.
type Options struct {
	Access
	// Listen, if set, is the address for an embedded server, in place of the URL.
	Listen string
	// Wait is how long a job waits while no worker can take it, before it is JE. 0 is for ever.
	Wait time.Duration
	// Invite is called when an embedded server listens.
	Invite func(Invitation)
	// Say is told of events, and Status of the workers that are there.
	Say, Status func(string)
}

// Home is the coordinator's own machine.
type Home struct {
	// Engine settles the results that lie near a limit.
	Engine  *engine.Engine
	Journal engine.Journal
	// Dir is a private folder that outlives a crash.
	Dir string
}

type coordinator struct {
	Options
	Home
	link    *link
	session session
	// grading is the first session of this grading, which is an earlier one if this one resumes it.
	grading session
	// replaced says of a lane's earlier toolchains whether the workers have others now.
	replaced program.Memo[bool]
	speed    speed.Speed
	roster   *roster
	// resumed says that the object store may hold some of this run's objects already.
	resumed bool
	stored  program.Memo[struct{}]
	fail    context.CancelCauseFunc

	mu      sync.Mutex
	waiting map[content.Digest]*pending
	// emptied is told each time that nothing waits.
	emptied  chan struct{}
	settlers sync.WaitGroup
	settling chan struct{}
}

// Coordinate is Engine.JudgeEach on workers. It returns warnings about the grading's fairness.
func Coordinate(ctx context.Context, home Home, options Options, tasks iter.Seq[engine.Task]) (warnings []string, err error) {
	c := &coordinator{
		Options: options, Home: home, session: session(rand.Text()[:10]), speed: home.Engine.Speed(),
		waiting: map[content.Digest]*pending{}, emptied: make(chan struct{}, 1), settling: make(chan struct{}, home.Engine.Jobs()),
	}
	var within []nats.Option
	if c.Listen != "" {
		server, startErr := embed(c.Listen, c.Dir, c.Credential)
		if startErr != nil {
			return nil, startErr
		}
		defer func() { server.stop(err == nil) }()
		c.Invite(server.Invitation)
		c.Access, within = Access{URL: "localhost", Credential: server.Credential}, []nats.Option{nats.InProcessServer(server)}
	}
	if c.link, err = dial(ctx, c.Access, c.Wait, c.Say, within...); err != nil {
		return nil, err
	}
	defer c.link.Close()
	if _, err := c.link.greet(ctx, hello{Leaving: true}); err == nil {
		return nil, fmt.Errorf("another gavel is grading on %s; wait for it, or end the URL with a name for this grading's queue, like /week3", c.URL)
	}
	if _, err := c.link.js.AccountInfo(ctx); errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return nil, fmt.Errorf("%s has no JetStream for this user; start it with --jetstream", c.URL)
	}
	c.roster = newRoster(c.session, c.speed, options)
	c.grading = startOrResume(c.Journal, c.session)
	if err := c.run(ctx, tasks); err != nil {
		return nil, fault.Machine(fmt.Errorf("the queue failed: %w; the same command resumes", err))
	}
	c.Journal.Put(gradingKey, gradingNote{First: c.grading, Finished: true})
	c.clearUp(ctx)
	return c.roster.warnings(), nil
}

func (c *coordinator) run(ctx context.Context, tasks iter.Seq[engine.Task]) error {
	ctx, c.fail = context.WithCancelCause(ctx)
	defer c.settlers.Wait()
	defer c.fail(nil)
	inbox, err := c.setUp(ctx)
	if err != nil {
		return err
	}
	receiving, err := inbox.Consume(func(message jetstream.Msg) { c.receive(ctx, message) })
	if err != nil {
		return err
	}
	defer func() {
		c.fail(nil)
		receiving.Stop()
		<-receiving.Closed()
	}()
	// What workers finished while no coordinator ran need not be ordered again.
	for left := uint64(1); left > 0 && err == nil; {
		if left, err = c.count(ctx, replies); left > 0 {
			sleep(ctx, pause/10)
		}
	}
	if err == nil {
		_, err = c.link.Subscribe(c.link.queue.subject(hellos), c.roster.answer)
	}
	if err != nil {
		return err
	}
	c.announce(news)
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		if err := c.sendAll(ctx, tasks); err != nil {
			c.fail(err)
		}
	}()
	c.watch(ctx, sent)
	<-sent
	return context.Cause(ctx)
}

// setUp keeps an earlier run's objects and replies, and drops its orders.
func (c *coordinator) setUp(ctx context.Context) (inbox jetstream.Consumer, err error) {
	js, q := c.link.js, c.link.queue
	err = c.link.do(ctx, func(ctx context.Context) error {
		if err := js.DeleteStream(ctx, q.stream(orders)); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
		for kind, subject := range map[string]string{orders: q.subject(orders, "*"), replies: q.subject(replies)} {
			config := jetstream.StreamConfig{Name: q.stream(kind), Subjects: []string{subject}, Retention: jetstream.WorkQueuePolicy}
			if _, err := js.CreateOrUpdateStream(ctx, config); err != nil {
				return err
			}
		}
		_, err := js.ObjectStore(ctx, q.stream(objects))
		if c.resumed = err == nil; errors.Is(err, jetstream.ErrBucketNotFound) {
			_, err = js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: q.stream(objects)})
		}
		if err != nil {
			return err
		}
		// A new consumer gets at once what the old one had not acknowledged.
		const name = "coordinator"
		_ = js.DeleteConsumer(ctx, q.stream(replies), name) // There may be none.
		inbox, err = js.CreateConsumer(ctx, q.stream(replies), jetstream.ConsumerConfig{Durable: name, AckWait: silence})
		return err
	})
	return inbox, err
}

func (c *coordinator) announce(what string) {
	_ = c.link.Publish(c.link.queue.subject(what), nil) // Workers that miss it greet soon anyway, or tire of waiting.
}

// count is how many messages a stream holds.
func (c *coordinator) count(ctx context.Context, kind string) (messages uint64, err error) {
	err = c.link.do(ctx, func(ctx context.Context) error {
		stream, err := c.link.js.Stream(ctx, c.link.queue.stream(kind))
		if err == nil {
			messages = stream.CachedInfo().State.Msgs
		}
		return err
	})
	return messages, err
}

func (c *coordinator) sendAll(ctx context.Context, tasks iter.Seq[engine.Task]) error {
	// Each send is mostly waiting for the server.
	sending, ctx := errgroup.WithContext(ctx)
	sending.SetLimit(16)
	for task := range tasks {
		if ctx.Err() != nil {
			break
		}
		sending.Go(func() error { return c.send(ctx, task) })
	}
	return sending.Wait()
}

// watch returns when every task has its result. It gives up the jobs that no worker can take.
func (c *coordinator) watch(ctx context.Context, sent <-chan struct{}) {
	reviews, checks := time.Tick(beat/4), time.Tick(silence)
	for sent != nil || c.any(func(*pending) bool { return true }) {
		select {
		case <-ctx.Done():
			return
		case <-c.emptied:
		case <-sent:
			sent = nil
		case <-reviews:
			if err := c.link.ended(); err != nil {
				c.fail(err)
			}
			for id, why := range c.roster.review() {
				c.abandon(id, why)
			}
		case <-checks:
			if sent == nil && c.link.IsConnected() {
				if err := c.checkQueue(ctx); err != nil {
					c.fail(err)
				}
			}
		}
	}
}

func (c *coordinator) any(is func(*pending) bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.waiting {
		if is(p) {
			return true
		}
	}
	return false
}

// checkQueue fails if jobs wait that neither stream holds. An order leaves its
// stream only after its reply is stored, and a reply only after it was taken.
func (c *coordinator) checkQueue(ctx context.Context) error {
	ordered, ordersErr := c.count(ctx, orders)
	replied, repliesErr := c.count(ctx, replies)
	err := cmp.Or(ordersErr, repliesErr)
	if errors.Is(err, jetstream.ErrStreamNotFound) || err == nil && ordered+replied == 0 && c.any(func(p *pending) bool { return !p.settling }) {
		return errors.New("the server has lost the jobs")
	}
	return err
}

// clearUp lets the workers go, and takes the cases and the students' work off the server.
func (c *coordinator) clearUp(ctx context.Context) {
	c.announce(end)
	for started := time.Now(); c.roster.size() > 0 && time.Since(started) < beat/2; {
		sleep(ctx, pause/50)
	}
	if c.Listen != "" {
		return
	}
	js, q := c.link.js, c.link.queue
	if err := errors.Join(js.DeleteStream(ctx, q.stream(orders)), js.DeleteStream(ctx, q.stream(replies)), js.DeleteObjectStore(ctx, q.stream(objects))); err != nil {
		c.Say("The cases and the students' work are still on the server: " + strings.ReplaceAll(err.Error(), "\n", "; "))
	}
}
