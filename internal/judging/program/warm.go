package program

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/sandbox"
)

// A search runs one program on thousands of tiny inputs, where starting Python, Node, a JVM or C++'s library costs
// more than the program does. The fast path keeps such a runtime started.
// Whatever it cannot answer at once, an ordinary run does.

const (
	// idleTime is how long a server waits for its next run.
	idleTime = 2 * time.Second
	// auditEvery is the factor between the numbers of the runs that are also made in the ordinary way.
	auditEvery = 8
	// A program leaves the fast path after this many runs without an answer, and one more in each runsPerLoss.
	allowedLosses = 3
	runsPerLoss   = 10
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
	// runs counts those that have started, of which nextAudit is the next to be audited.
	runs, nextAudit int
	losses          int
	differs         bool
	// slowdown is that of its last ordinary run.
	slowdown float64
}

func (r *warmRecord) isTrusted() bool {
	return !r.differs && r.losses < allowedLosses+r.runs/runsPerLoss
}

// learn takes in an ordinary run.
func (r *warmRecord) learn(o Outcome) {
	const longSleep = 50 * time.Millisecond
	r.slowdown = slowdownOf(o)
	// A server cannot tell how long a program sleeps, which a search must know.
	r.differs = r.differs || (o.Succeeded() && o.Asleep > longSleep)
}

// slowdownOf is how many times longer a run took for waiting for a CPU.
func slowdownOf(o Outcome) float64 {
	return max(1, float64(o.Wall)/float64(o.CPU+o.Asleep+time.Millisecond))
}

// runQuickly is Run on the fast path, where the program and the run allow that.
func (b *Builder) runQuickly(ctx context.Context, p *Program, run Run) (Outcome, error) {
	request, isPlain := newWarmRequest(p, run, WarmInputSize)
	if !isPlain {
		return b.runFresh(ctx, p, run)
	}
	record, isAudited := b.warm.begin(request.key)
	switch {
	case !record.isTrusted():
		return b.runFresh(ctx, p, run)
	case isAudited || record.slowdown == 0:
		return b.audit(ctx, p, request)
	}
	if reply, err := b.askWarm(ctx, p, request); err == nil {
		return reply.deliver(p, run)
	}
	return b.runAndLearn(ctx, p, request)
}

// audit makes a run in both ways, and returns the ordinary one.
func (b *Builder) audit(ctx context.Context, p *Program, request warmRequest) (Outcome, error) {
	outcome, err := b.runAndLearn(ctx, p, request)
	if err != nil || outcome.Breach != sandbox.Within {
		return outcome, err
	}
	if reply, err := b.askWarm(ctx, p, request); err == nil && !reply.agreesWith(outcome, request.Run) {
		b.warm.note(request.key, func(r *warmRecord) { r.differs = true })
	}
	return outcome, nil
}

func (b *Builder) runAndLearn(ctx context.Context, p *Program, request warmRequest) (Outcome, error) {
	outcome, err := b.runFresh(ctx, p, request.Run)
	if err == nil {
		b.warm.note(request.key, func(r *warmRecord) { r.learn(outcome) })
	}
	return outcome, err
}

// askWarm has an idle server make a run, or a new one.
func (b *Builder) askWarm(ctx context.Context, p *Program, request warmRequest) (warmReply, error) {
	b.warm.note(request.key, func(r *warmRecord) { request.slowdown = r.slowdown })
	server := b.warm.take(request.key)
	if server == nil {
		server = b.startWarm(ctx, p, request)
	}
	reply, err := server.answer(ctx, request)
	if err == nil {
		b.warm.giveBack(server)
		return reply, nil
	}
	server.stop()
	if ctx.Err() == nil {
		b.warm.note(request.key, func(r *warmRecord) { r.losses++ })
	}
	return warmReply{}, err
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

// begin counts a run, and says whether it is due for an audit.
func (w *warmPool) begin(key content.Digest) (record warmRecord, isAudited bool) {
	w.note(key, func(r *warmRecord) {
		if r.isTrusted() {
			r.runs++
		}
		if r.runs >= r.nextAudit {
			r.nextAudit = r.runs * auditEvery
			isAudited = true
		}
		record = *r
	})
	return record, isAudited
}

func (w *warmPool) note(key content.Digest, change func(*warmRecord)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.records == nil {
		w.records = map[content.Digest]*warmRecord{}
	}
	if w.records[key] == nil {
		w.records[key] = &warmRecord{}
	}
	change(w.records[key])
}

// take returns an idle server for a key, or nil.
func (w *warmPool) take(key content.Digest) *warmServer {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, idle := range slices.Backward(w.idle) {
		if idle.key == key {
			w.idle = slices.Delete(w.idle, i, i+1)
			idle.expiry.Stop()
			return idle
		}
	}
	return nil
}

func (w *warmPool) giveBack(server *warmServer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, server)
	server.expiry = time.AfterFunc(idleTime, func() {
		w.stopIdle(func(idle *warmServer) bool { return idle == server })
	})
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
