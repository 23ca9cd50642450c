package program

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"gavel/internal/content"
)

// A search runs one program on thousands of tiny inputs, where starting Python, Node or a JVM costs far more than the
// program does. The fast path keeps such a runtime started. Whatever it cannot answer at once, an ordinary run does.

const (
	// idleTime is how long a server waits for its next run.
	idleTime = time.Second
	// auditEvery is the factor between the numbers of the runs that are also made in the ordinary way.
	auditEvery = 8
	// A program leaves the fast path after this many runs without an answer, and one more for each winsPerLoss with one.
	allowedLosses = 3
	winsPerLoss   = 10
)

// A warmPool holds the idle servers, and how each program has fared.
type warmPool struct {
	mu      sync.Mutex
	idle    []*warmServer
	records map[content.Digest]*warmRecord
	// stopping counts the servers whose boxes are not yet given back.
	stopping sync.WaitGroup
}

// A warmRecord is one program's runs on the fast path.
type warmRecord struct {
	wins, losses int
	nextAudit    int
	differs      bool
}

func (r *warmRecord) isTrusted() bool {
	return !r.differs && r.losses < allowedLosses+r.wins/winsPerLoss
}

// runQuickly is Run on the fast path, where the program and the run allow that.
func (b *Builder) runQuickly(ctx context.Context, p *Program, run Run) (Outcome, error) {
	request, isPlain := newWarmRequest(p, run)
	if !isPlain {
		return b.runFresh(ctx, p, run)
	}
	server, isTrusted := b.warm.take(request.key)
	if !isTrusted {
		return b.runFresh(ctx, p, run)
	}
	if server == nil {
		server = b.startWarm(ctx, p, request)
	}
	reply, err := server.answer(ctx, request)
	if err != nil {
		server.stop()
		if ctx.Err() == nil {
			b.warm.note(request.key, func(r *warmRecord) { r.losses++ })
		}
		return b.runFresh(ctx, p, run)
	}
	if isDue := b.warm.giveBack(server); !isDue {
		return reply.deliver(p, run)
	}
	outcome, err := b.runFresh(ctx, p, run)
	if err == nil && !reply.agreesWith(outcome, run) {
		b.warm.note(request.key, func(r *warmRecord) { r.differs = true })
	}
	return outcome, err
}

// agreesWith reports whether an ordinary run has ended in the same way, and written the same.
func (r warmReply) agreesWith(outcome Outcome, run Run) bool {
	for fd, written := range r.written {
		if run.Files[fd] == nil {
			continue
		}
		fresh, err := Output{File: run.Files[fd]}.Source().ReadAll()
		if err != nil || !bytes.Equal(fresh, written) {
			return false
		}
	}
	return outcome.Signal == 0 && outcome.ExitCode == r.status
}

// take returns an idle server for a key, or nil.
func (w *warmPool) take(key content.Digest) (server *warmServer, isTrusted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.recordOf(key).isTrusted() {
		return nil, false
	}
	for i, idle := range slices.Backward(w.idle) {
		if idle.key == key {
			w.idle = slices.Delete(w.idle, i, i+1)
			idle.expiry.Stop()
			return idle, true
		}
	}
	return nil, true
}

// giveBack counts a server's answer, and reports whether that is due for an audit.
func (w *warmPool) giveBack(server *warmServer) (isDue bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, server)
	server.expiry = time.AfterFunc(idleTime, func() {
		w.stopIdle(func(idle *warmServer) bool { return idle == server })
	})
	r := w.recordOf(server.key)
	r.wins++
	if r.wins < r.nextAudit {
		return false
	}
	r.nextAudit *= auditEvery
	return true
}

func (w *warmPool) note(key content.Digest, change func(*warmRecord)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(w.recordOf(key))
}

// recordOf needs the lock.
func (w *warmPool) recordOf(key content.Digest) *warmRecord {
	if w.records == nil {
		w.records = map[content.Digest]*warmRecord{}
	}
	if w.records[key] == nil {
		w.records[key] = &warmRecord{nextAudit: 1}
	}
	return w.records[key]
}

func (w *warmPool) stopIdle(isChosen func(*warmServer) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = slices.DeleteFunc(w.idle, func(server *warmServer) bool {
		if isChosen(server) {
			server.stop()
			return true
		}
		return false
	})
}

// Close ends the fast path's servers. Nothing may be running.
func (b *Builder) Close() {
	b.warm.stopIdle(func(*warmServer) bool { return true })
	b.warm.stopping.Wait()
}
