package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
)

// Options configure a Pool.
type Options struct {
	Level Level
	// Secret paths must be out of every program's reach, or the pool refuses to run.
	Secret []string
	// Private paths are hidden where the level can, as the home folder is.
	Private []string
	// Idle is how many unused boxes to keep ready.
	Idle int

	// landlockVersion lets tests stand in for an older kernel.
	landlockVersion int
}

// A Pool makes boxes at one level and reuses them. It is safe for concurrent use.
type Pool struct {
	level    Level
	untraced bool
	landlock int
	maxIdle  int
	space    *workspace
	cgroups  *cgroups
	// copies maps a path to what gives its nearCopy.
	copies sync.Map

	mu      sync.Mutex
	secret  []string
	private []string
	views   map[string]*view
	idle    []*Box
	made    int
}

// A view is what a box shows of the machine. Boxes with the same view are interchangeable.
type view struct{ rules []access }

// Open makes a pool, and proves that its level works by running a program at it.
func Open(ctx context.Context, options Options) (*Pool, error) {
	if options.Level != Auto {
		pool, err := open(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("the %s sandbox cannot start: %w", options.Level, err)
		}
		return pool, nil
	}
	var reasons strings.Builder
	for _, options.Level = range Confining() {
		pool, err := open(ctx, options)
		if err == nil {
			return pool, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		fmt.Fprintf(&reasons, "\n  %s: %v", options.Level, err)
	}
	return nil, fmt.Errorf("no sandbox can start on this machine:%s\nTo judge code that you trust without one, pass --sandbox none", &reasons)
}

func open(ctx context.Context, options Options) (*Pool, error) {
	if err := checkLevel(options.Level); err != nil {
		return nil, err
	}
	space, err := newWorkspace()
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir()
	p := &Pool{
		level: options.Level, maxIdle: max(options.Idle, 1), space: space, landlock: options.landlockVersion,
		private: realPaths(append([]string{home, ".", filepath.Dir(space.path), space.path}, options.Private...)),
	}
	if p.level != None {
		p.cgroups = delegatedCgroups()
	}
	if err = p.Hide(options.Secret...); err == nil {
		err = p.probe(ctx)
	}
	if err != nil && p.level == None {
		p.untraced = true
		err = p.probe(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// probe does all that a run does. Nothing less will do: AppArmor, for one, lets
// a user namespace be made and then refuses the first mount in it.
func (p *Pool) probe(ctx context.Context) error {
	box, err := p.Acquire(nil, "")
	if err != nil {
		return err
	}
	defer box.Release()
	const status = 7
	script := File{Name: "probe", Data: fmt.Appendf(nil, "#!/bin/sh\nexit %d\n", status)}
	if err := box.Stage("probe", []File{script}); err != nil {
		return err
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer null.Close()
	usage, err := box.Run(ctx, Command{
		Args:  []string{filepath.Join(box.Dir(), script.Name)},
		Files: []*os.File{null, null, null},
		Limits: Limits{
			CPU: 10 * time.Second, Wall: 10 * time.Second, Deadline: time.Minute,
			Memory: 256 * unit.MiB, Output: unit.MiB, Scratch: unit.MiB, Tasks: 4,
		},
	})
	if err == nil && usage.ExitCode != status {
		box.broken = true
		return fmt.Errorf("a trial program failed: %+v", usage)
	}
	return err
}

// Level is the level that the pool really runs at; never Auto.
func (p *Pool) Level() Level { return p.level }

// HasCgroup reports whether a delegated cgroup caps each box.
func (p *Pool) HasCgroup() bool { return p.cgroups != nil }

// TempDir is a folder for the caller's own files. It goes when the pool closes,
// or, after a crash, when the next one opens. No program can see into it.
func (p *Pool) TempDir() (string, error) { return os.MkdirTemp(p.space.path, "files-") }

// Hide puts paths out of the reach of every later run, or says why it cannot.
// Where the level allows, it also hides the files that lie beside them.
func (p *Pool) Hide(paths ...string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, path := range realPaths(paths) {
		if p.level == UID && openToAll(path) {
			return fmt.Errorf("every user can read %s, and so could a submission; run: chmod o-rwx %s", path, text.Command(path))
		}
		if !slices.Contains(p.secret, path) {
			p.secret = append(p.secret, path)
			p.private = append(p.private, filepath.Dir(path))
			p.views = nil
		}
	}
	return nil
}

// Reach says why a program cannot use the toolchain file at path, if it cannot.
func (p *Pool) Reach(path string) error {
	if p.level != UID {
		return nil
	}
	if dir := closedParent(path); dir != "" {
		return fmt.Errorf("the uid sandbox's users cannot enter %s; install it for all users, or run: chmod o+x %s", dir, text.Command(dir))
	}
	return nil
}

// Acquire returns a box that shows the system's programs and libraries, and
// grants, read-only. It prefers a box in which stage is already staged.
func (p *Pool) Acquire(grants []string, stage string) (*Box, error) {
	p.mu.Lock()
	v, err := p.view(grants)
	if err != nil {
		p.mu.Unlock()
		return nil, err
	}
	found := slices.IndexFunc(p.idle, func(b *Box) bool { return b.view == v && b.stage == stage })
	if found < 0 {
		found = slices.IndexFunc(p.idle, func(b *Box) bool { return b.view == v })
		// Two programs that take turns, as in a search, each get a box, since staging costs as much as a run.
		if found >= 0 && p.idle[found].isFlipping(stage) && len(p.idle) < p.maxIdle {
			found = -1
		}
	}
	if found >= 0 {
		box := p.idle[found]
		p.idle = slices.Delete(p.idle, found, found+1)
		p.mu.Unlock()
		return box, nil
	}
	p.made++
	name := fmt.Sprint(p.made)
	p.mu.Unlock()
	return p.newBox(name, v)
}

func (p *Pool) view(grants []string) (*view, error) {
	key := strings.Join(grants, "\x00")
	if v := p.views[key]; v != nil {
		return v, nil
	}
	rules, err := makeView(grants, p.secret, p.private)
	if err != nil {
		return nil, err
	}
	v := &view{rules}
	for _, box := range p.idle {
		if slices.Equal(box.view.rules, rules) {
			v = box.view
		}
	}
	if p.views == nil {
		p.views = map[string]*view{}
	}
	p.views[key] = v
	return v, nil
}

// Release gives the box back to its pool.
func (b *Box) Release() {
	p, surplus := b.pool, b
	if !b.broken {
		p.mu.Lock()
		p.idle, surplus = append(p.idle, b), nil
		if len(p.idle) > p.maxIdle {
			surplus, p.idle = p.idle[0], p.idle[1:]
		}
		p.mu.Unlock()
	}
	if surplus != nil {
		surplus.destroy()
	}
}

// Close ends every helper and removes the pool's files. All boxes must have been released.
func (p *Pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var ending sync.WaitGroup
	for _, box := range p.idle {
		ending.Go(box.destroy)
	}
	ending.Wait()
	p.idle = nil
	return p.space.remove()
}

// closedParent names the outermost folder above path that other users cannot pass through.
func closedParent(path string) (closed string) {
	for path != "/" {
		path = filepath.Dir(path)
		if info, err := os.Stat(path); err == nil && info.Mode()&0o001 == 0 {
			closed = path
		}
	}
	return closed
}

// openToAll reports whether any user can read the file, or enter the folder, at path.
func openToAll(path string) bool {
	info, err := os.Stat(path)
	if err != nil || closedParent(path) != "" {
		return false
	}
	return info.Mode()&0o004 != 0 || info.IsDir() && info.Mode()&0o001 != 0
}
