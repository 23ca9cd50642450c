package program

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// A run that takes longer than these is left to the ordinary way, which measures it. So they decide no verdict.
const (
	startPatience = 10 * time.Second
	// A JVM loads its library's classes in a first run.
	firstPatience = time.Second
	runPatience   = 200 * time.Millisecond
)

// What a server has beyond one run's limits.
const (
	serverTime   = time.Hour
	serverMemory = 64 * unit.MiB
	serverTasks  = 2
)

// A warmServer is a lang.WarmServer in a box of its own.
type warmServer struct {
	key content.Digest
	// err says why it did not start.
	err   error
	box   *sandbox.Box
	meter *sandbox.Meter
	// streams are the program's descriptors, which are filled again for each run.
	streams           []*os.File
	requests, replies *os.File
	patience          time.Duration
	// stop ends it. Its box and files go a little later.
	stop   context.CancelFunc
	expiry *time.Timer
}

var errNoStandIn = errors.New("no server can stand in for the command that starts the program")

// startWarm never returns nil: a server that does not start says so when it is asked.
func (b *Builder) startWarm(ctx context.Context, p *Program, request warmRequest) *warmServer {
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &warmServer{key: request.key, patience: firstPatience, stop: stop}
	command, err := b.prepareWarm(ctx, s, p, request)
	ready := make(chan struct{})
	defer close(ready)
	b.warm.stopping.Go(func() {
		if err == nil {
			context.AfterFunc(life, s.meter.Close)
			_, _ = s.box.Run(context.WithoutCancel(ctx), command) // However it ends, its pipes say so.
		}
		closeFiles(command.Files[min(len(s.streams), len(command.Files)):])
		<-ready
		<-life.Done()
		s.release()
	})
	s.err = err
	if err == nil {
		_, s.err = s.await(ctx, startPatience, request)
	}
	return s
}

func (b *Builder) prepareWarm(ctx context.Context, s *warmServer, p *Program, request warmRequest) (sandbox.Command, error) {
	own, err := b.warmFiles(ctx, p)
	if err != nil {
		return sandbox.Command{}, err
	}
	if s.box, err = b.acquireBox(ctx, p.Toolchain, "warm "+string(p.id), slices.Concat(p.files, own)); err != nil {
		return sandbox.Command{}, err
	}
	staged := p.context(s.box.Dir(), request.Limits.Memory)
	start, env := staged.WarmCommand(p.Source, len(request.Files))
	if start == nil {
		return sandbox.Command{}, errNoStandIn
	}
	command := p.command(s.box, request.Run)
	command.Args = append(start, request.Args...)
	command.Env = append(command.Env, env...)
	if request.MayReuseFork {
		command.Env = append(command.Env, lang.ReuseForks)
	}
	command.Limits.CPU = serverTime
	command.Limits.Wall = serverTime
	command.Limits.Deadline = serverTime
	command.Limits.Memory += serverMemory
	command.Limits.Tasks += serverTasks
	command.Limits.Forks = p.Source.Language.WarmServer().Forks
	if s.meter, err = sandbox.NewMeter(); err != nil {
		return sandbox.Command{}, err
	}
	command.Meter = s.meter
	command.Files, err = s.openFiles(request)
	return command, err
}

// warmFiles are those of the program's warm server.
func (b *Builder) warmFiles(ctx context.Context, p *Program) ([]sandbox.File, error) {
	source := p.Source.Language.WarmServer().Source
	if source.Language == nil {
		script := source.Files[0]
		return []sandbox.File{{Name: path.Join(lang.WarmDir, script.Name), Data: []byte(script.Text)}}, nil
	}
	// The caller has room for a run, and waits.
	built, err := b.Build(ctx, Spec{Source: source, Limits: p.Limits})
	if err != nil {
		return nil, err
	}
	var files []sandbox.File
	for _, file := range built.files {
		if name, isBuilt := strings.CutPrefix(file.Name, lang.BuiltDir+"/"); isBuilt {
			file.Name = path.Join(lang.WarmDir, name)
			files = append(files, file)
		}
	}
	return files, nil
}

// openFiles makes the server's descriptors: its streams, and then its ends of the two pipes.
func (s *warmServer) openFiles(request warmRequest) ([]*os.File, error) {
	for fd := range request.Files {
		open := sandbox.NewStream
		if _, isRead := request.inputs[fd]; !isRead {
			open = func() (*os.File, error) {
				output, err := NewOutput()
				return output.File, err
			}
		}
		stream, err := open()
		if err != nil {
			return nil, err
		}
		s.streams = append(s.streams, stream)
	}
	asked, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, answered, err := os.Pipe()
	s.requests, s.replies = requests, replies
	return append(slices.Clone(s.streams), asked, answered), err
}

func (s *warmServer) release() {
	closeFiles(append(s.streams, s.requests, s.replies))
	if s.meter != nil {
		s.meter.Release()
	}
	if s.box != nil {
		s.box.Release()
	}
}

// closeFiles closes files that hold nothing of worth. Any may be nil.
func closeFiles(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// answer has the server run its program once. After an error it is of no more use.
func (s *warmServer) answer(ctx context.Context, request warmRequest) (warmReply, error) {
	if s.err != nil {
		return warmReply{}, s.err
	}
	for fd, stream := range s.streams {
		if err := refill(stream, request.inputs[fd]); err != nil {
			return warmReply{}, err
		}
	}
	if _, err := s.requests.Write([]byte{0}); err != nil {
		return warmReply{}, err
	}
	reply, err := s.await(ctx, s.patience, request)
	if err != nil {
		return warmReply{}, err
	}
	s.patience = runPatience
	reply.written = map[int][]byte{}
	for fd, stream := range s.streams {
		if _, isRead := request.inputs[fd]; isRead {
			continue
		}
		if reply.written[fd], err = readWritten(stream); err != nil {
			return warmReply{}, err
		}
	}
	if len(request.Collect) > 0 {
		reply.collected, err = s.takeFiles(request.Collect)
	}
	return reply, err
}

func refill(stream *os.File, data []byte) error {
	if err := stream.Truncate(0); err != nil {
		return err
	}
	if len(data) > 0 {
		if _, err := stream.WriteAt(data, 0); err != nil {
			return err
		}
	}
	_, err := stream.Seek(0, io.SeekStart)
	return err
}

var errLongOutput = errors.New("the output is too long for the fast path")

func readWritten(stream *os.File) ([]byte, error) {
	const most = 2 << 20
	data, err := io.ReadAll(io.NewSectionReader(stream, 0, most+1))
	if len(data) > most {
		return nil, errLongOutput
	}
	return data, err
}

// await reads the server's next reply.
func (s *warmServer) await(ctx context.Context, patience time.Duration, request warmRequest) (warmReply, error) {
	patience = time.Duration(float64(patience) * request.slowdown)
	defer context.AfterFunc(ctx, s.stop)()
	if err := s.replies.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return warmReply{}, err
	}
	var said [2]byte
	_, err := io.ReadFull(s.replies, said[:])
	return warmReply{status: int(said[0]), cpu: time.Duration(said[1]) * time.Millisecond}, err
}

// takeFiles collects some files, and removes them, so that they are not taken for the next run's.
func (s *warmServer) takeFiles(names []string) (map[string]string, error) {
	texts, err := collectTexts(s.box, names)
	if len(texts) == 0 {
		return texts, err
	}
	scratch, err := s.box.OpenScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	for name := range texts {
		err = errors.Join(err, scratch.Remove(name))
	}
	return texts, err
}
