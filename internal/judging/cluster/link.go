package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
)

// A link is a connection to a server, which the client library restores when it breaks.
type link struct {
	*nats.Conn
	js    jetstream.JetStream
	queue queue
	// wait is how long a call outlasts a broken connection. 0 is for ever.
	wait time.Duration

	mu sync.Mutex
	// up ends when the connection next breaks.
	up    context.Context
	broke context.CancelFunc
	store jetstream.ObjectStore
	// refused is why the server that came back cannot be joined.
	refused atomic.Pointer[error]
}

// pause is the time between two tries to reach a server.
const pause = 250 * time.Millisecond

// dial waits for the server to be there, and says once that it does.
func dial(ctx context.Context, access Access, wait time.Duration, say func(string), more ...nats.Option) (*link, error) {
	address, q, options, err := access.resolve()
	if err != nil {
		return nil, err
	}
	l := &link{queue: q, wait: wait}
	l.renew()
	options = append(append(options, more...),
		nats.Name("gavel"), nats.Timeout(silence), nats.PingInterval(silence), nats.MaxReconnects(-1), nats.ReconnectWait(pause), nats.ReconnectJitter(pause, pause),
		// A call fails while the connection is down, and is made again, so that nothing stale is sent later.
		nats.ReconnectBufSize(-1), nats.DisconnectErrHandler(func(conn *nats.Conn, _ error) {
			if l.renew(); !conn.IsClosed() {
				say("Lost the server; waiting for it")
			}
		}),
		nats.ReconnectErrHandler(func(conn *nats.Conn, err error) {
			if refused := refusal(address, err); refused != nil {
				l.refused.Store(&refused)
				conn.Close()
			}
		}),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	)
	for started, said := time.Now(), false; ; said = true {
		if l.Conn, err = nats.Connect(address, options...); err == nil {
			break
		}
		if refused := refusal(address, err); refused != nil {
			return nil, refused
		}
		if !said {
			say(fmt.Sprintf("Waiting for %s (%v)", address, err))
		}
		if outlasted(started, wait) || !sleep(ctx, pause) {
			return nil, fault.Machine(fmt.Errorf("cannot reach %s: %w", address, err))
		}
	}
	if !l.AuthRequired() {
		l.Close()
		return nil, fmt.Errorf("%s lets anybody in, who could read the cases and the students' work; start it with --auth TOKEN", address)
	}
	l.js, err = jetstream.New(l.Conn)
	return l, err
}

// ended says why the connection will not come back, or is nil.
func (l *link) ended() error {
	if refused := l.refused.Load(); refused != nil {
		return *refused
	}
	if l.IsClosed() {
		return fault.Machine(fmt.Errorf("the server closed the connection: %w", cmp.Or(l.LastError(), nats.ErrConnectionClosed)))
	}
	return nil
}

func outlasted(since time.Time, wait time.Duration) bool { return wait > 0 && time.Since(since) > wait }

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (l *link) renew() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.broke != nil {
		l.broke()
	}
	l.up, l.broke = context.WithCancel(context.Background())
}

func (l *link) whileUp() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.up
}

// once makes a call that ends early if the connection breaks, and says whether the link is why it failed.
func (l *link) once(ctx context.Context, timeout time.Duration, call func(context.Context) error) (passing bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(l.whileUp(), cancel)()
	err = call(ctx)
	return err != nil && !l.IsClosed() && (ctx.Err() != nil || !l.IsConnected() || errors.Is(err, nats.ErrTimeout) ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrNoStreamResponse)), err
}

// do makes a call, and makes it again when the server is back. Each call must be safe to repeat.
func (l *link) do(ctx context.Context, call func(context.Context) error) error {
	for started, timeout := time.Now(), 2*silence; ; {
		tried := time.Now()
		passing, err := l.once(ctx, timeout, call)
		if !passing || outlasted(started, l.wait) || !sleep(ctx, pause) {
			return err
		}
		if time.Since(tried) > timeout {
			timeout *= 2 // It may be a large file on a slow link.
		}
	}
}

// withStore is do for a call on the object store.
func (l *link) withStore(ctx context.Context, call func(context.Context, jetstream.ObjectStore) error) error {
	return l.do(ctx, func(ctx context.Context) (err error) {
		l.mu.Lock()
		store := l.store
		l.mu.Unlock()
		if store == nil {
			if store, err = l.js.ObjectStore(ctx, l.queue.stream(objects)); err != nil {
				return err
			}
			l.mu.Lock()
			l.store = store
			l.mu.Unlock()
		}
		return call(ctx, store)
	})
}

// put stores data under a name. size, if known, spares small data a large buffer.
func (l *link) put(ctx context.Context, name content.Digest, data content.Source, size int) error {
	chunk := min(128<<10, int(l.MaxPayload()/2))
	if size == 0 || size > chunk {
		size = chunk
	}
	return l.withStore(ctx, func(ctx context.Context, store jetstream.ObjectStore) error {
		in := data.Open()
		defer in.Close()
		_, err := store.Put(ctx, jetstream.ObjectMeta{Name: string(name), Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(size)}}, in)
		return err
	})
}

// read decodes an object that holds JSON. The library checks its digest.
func (l *link) read(ctx context.Context, name content.Digest, into any) error {
	return l.withStore(ctx, func(ctx context.Context, store jetstream.ObjectStore) error {
		data, err := store.GetBytes(ctx, string(name))
		if err != nil {
			return err
		}
		return json.Unmarshal(data, into)
	})
}

// objectHeader names the object that holds a message which is too large for the server.
const objectHeader = "Gavel-Object"

// post adds a message to a queue. The server drops a repeat, by its id.
func (l *link) post(ctx context.Context, subject string, v any) error {
	message := nats.NewMsg(subject)
	message.Header.Set(jetstream.MsgIDHeader, nats.NewInbox())
	if message.Data = encode(v); int64(len(message.Data)) > l.MaxPayload()/2 {
		digest := digestOf(message.Data)
		if err := l.put(ctx, digest, content.Bytes(message.Data), 0); err != nil {
			return err
		}
		message.Data, message.Header[objectHeader] = nil, []string{string(digest)}
	}
	return l.do(ctx, func(ctx context.Context) error {
		_, err := l.js.PublishMsg(ctx, message)
		return err
	})
}

// open reads what post wrote.
func (l *link) open(ctx context.Context, message jetstream.Msg, into any) error {
	if name := message.Headers().Get(objectHeader); name != "" {
		return l.read(ctx, content.Digest(name), into)
	}
	return json.Unmarshal(message.Data(), into)
}

// greet asks the coordinator, if there is one.
func (l *link) greet(ctx context.Context, h hello) (w welcome, err error) {
	_, err = l.once(ctx, beat, func(ctx context.Context) error {
		answer, err := l.RequestWithContext(ctx, l.queue.subject(hellos), encode(h))
		if err != nil {
			return err
		}
		return json.Unmarshal(answer.Data, &w)
	})
	return w, err
}
