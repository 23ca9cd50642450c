package program

import (
	"context"
	"errors"
	"os"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/judging/sandbox"
)

// ErrNotWarm says that a run must be made in the ordinary way.
var ErrNotWarm = errors.New("a started runtime cannot make this run")

// runtimeInputSize is the largest input that a Runtime is tried on.
const runtimeInputSize = 2 << 20

// A Runtime is a warm server on which one submission's cases take turns. Unlike in a search, the sandbox measures
// each run, and a run is only given out if it has come nowhere near a limit. It is not for concurrent use.
type Runtime struct {
	builder *Builder
	// ordinary is one ordinary run of the program, which stands for the cost of starting it.
	ordinary Outcome
	// server is nil until it is needed, and used is its CPU time so far.
	server    *warmServer
	used      time.Duration
	mostInput int64
	// losses counts the servers that had to be given up.
	runs, losses int
}

// NewRuntime is nil unless an ordinary run of the program has left room for another. The caller closes it.
func (b *Builder) NewRuntime(p *Program, limits Limits, ordinary Outcome) *Runtime {
	if !ordinary.Succeeded() || !isFarWithin(ordinary.Usage, p, limits) {
		return nil
	}
	return &Runtime{builder: b, ordinary: ordinary, mostInput: runtimeInputSize}
}

// isFarWithin reports a use of at most half of each limit.
func isFarWithin(u sandbox.Usage, p *Program, limits Limits) bool {
	return u.CPU <= limits.CPU/2 && u.Wall <= limits.Wall()/2 && u.Memory <= (limits.Memory+p.Source.Language.Overhead)/2
}

// IsWorthAsking reports whether the runtime has saved more starts than it has cost.
func (r *Runtime) IsWorthAsking() bool {
	return r.losses < min(r.runs+1, allowedLosses+r.runs/runsPerLoss)
}

// Close ends the server. A later run starts another.
func (r *Runtime) Close() {
	if r.server != nil {
		r.server.stop()
		r.server = nil
	}
}

func (r *Runtime) run(ctx context.Context, p *Program, run Run) (Outcome, error) {
	request, isPlain := newWarmRequest(p, run, r.mostInput)
	if !isPlain || r.server != nil && r.server.key != request.key {
		return Outcome{}, ErrNotWarm
	}
	request.slowdown = slowdownOf(r.ordinary)
	reply, usage, err := r.ask(ctx, p, request)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// Inputs of about this size take too long to gain anything.
		r.mostInput = max(int64(len(request.inputs[0])/4), WarmInputSize/16)
	}
	if err != nil {
		r.Close()
		r.losses++
		return Outcome{}, ErrNotWarm
	}
	r.runs++
	outcome, err := reply.deliver(p, run)
	outcome.Usage = usage
	return outcome, err
}

// ask has the server make a run, and works out what an ordinary one would have used.
func (r *Runtime) ask(ctx context.Context, p *Program, request warmRequest) (warmReply, sandbox.Usage, error) {
	if err := r.start(ctx, p, request); err != nil {
		return warmReply{}, sandbox.Usage{}, err
	}
	asked := time.Now()
	reply, err := r.server.answer(ctx, request)
	if err != nil {
		return warmReply{}, sandbox.Usage{}, err
	}
	usage := sandbox.Usage{ExitCode: reply.status, Wall: r.ordinary.Wall + time.Since(asked)}
	reading, err := r.server.meter.Read()
	usage.CPU, r.used = r.ordinary.CPU+reading.CPU-r.used, reading.CPU
	usage.Memory = max(reading.Memory, r.ordinary.Memory)
	// With the time of all the server's runs, no work that one run leaves for the next can make up for a limit.
	most := sandbox.Usage{CPU: r.ordinary.CPU + reading.CPU, Wall: usage.Wall, Memory: reading.Memory}
	if p.Source.Language.WarmServer().Forks {
		// A fork's memory lacks what the start has loaded and the program does not touch.
		most.Memory += r.ordinary.Memory
	}
	limits := request.Limits
	counts := reading.OnlyComputed && isFarWithin(most, p, limits) && reading.Tasks <= limits.Threads/2
	for _, written := range reply.written {
		counts = counts && unit.Bytes(len(written)) <= limits.Output/2
	}
	if err == nil && !counts {
		err = ErrNotWarm
	}
	return reply, usage, err
}

func (r *Runtime) start(ctx context.Context, p *Program, request warmRequest) error {
	if r.server != nil {
		return nil
	}
	if r.server = r.builder.startWarm(ctx, p, request); r.server.err != nil {
		return r.server.err
	}
	reading, err := r.server.meter.Read()
	r.used = reading.CPU
	return err
}
