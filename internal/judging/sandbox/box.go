package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"gavel/internal/base/text"
)

// A Box runs one program at a time. Nothing that one run does is left for the next.
type Box struct {
	pool   *Pool
	view   *view
	path   string
	helper *exec.Cmd
	log    strings.Builder
	link   channel
	// lifeline is a pipe whose closing ends the helper. It also carries the numbers of runs to wind down.
	lifeline *os.File
	runs     uint64
	cgroup   *cgroup
	// undo holds what destroy must do, in the order in which it became due.
	undo []func()

	stage string
	// earlier is what was staged before that, and flips counts the times that such a stage came back.
	earlier string
	flips   int
	linked  map[string]string
	broken  bool
}

// File is one file to stage: the file at Path, or else Data.
type File struct {
	Name string
	Path string
	Data []byte
	// SameAs, for a starting file, makes it a second name of an earlier one.
	SameAs string
}

// Dir holds the staged files, read-only.
func (b *Box) Dir() string { return b.path + "/program" }

// Scratch is the only folder that a program can write to.
func (b *Box) Scratch() string { return b.path + "/scratch" }

func (p *Pool) newBox(name string, v *view) (*Box, error) {
	b := &Box{pool: p, view: v, path: filepath.Join(p.space.path, name)}
	if err := b.start(); err != nil {
		b.destroy()
		return nil, err
	}
	return b, nil
}

func (b *Box) start() error {
	config := setup{
		Level: b.pool.level, View: b.view.rules, Untraced: b.pool.untraced, LandlockVersion: b.pool.landlock,
		Dir: b.Dir(), Scratch: b.Scratch(), Root: b.path + "/root",
	}
	b.undo = append(b.undo, func() { _ = removeTree(b.path) }) // What stays goes with the workspace.
	for _, dir := range []string{b.path, config.Dir, config.Scratch, config.Root} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	if err := os.Chmod(config.Dir, 0o755); err != nil {
		return err
	}
	self, err := executable()
	if err != nil {
		return err
	}
	b.helper = &exec.Cmd{
		Path: self, Args: []string{helperName}, Dir: "/", Stderr: &b.log,
		Env: []string{"GOMAXPROCS=2", "GOGC=400", "GODEBUG=asyncpreemptoff=1"},
		// In a session of its own, the helper has no terminal, and Ctrl-C reaches gavel alone.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := b.prepareLevel(); err != nil {
		return err
	}
	if err := b.startHelper(); err != nil {
		return explainLevel(config.Level, err)
	}
	if _, err := b.exchange(config, nil); err != nil {
		return explainLevel(config.Level, err)
	}
	return nil
}

func (b *Box) startHelper() error {
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	b.link.fd = ours
	b.undo = append(b.undo, func() { _ = unix.Close(ours) })
	defer theirs.Close()
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer watched.Close()
	b.lifeline = lifeline
	b.undo = append(b.undo, func() { _ = lifeline.Close() })
	b.helper.ExtraFiles = []*os.File{theirs, watched}
	if err := b.helper.Start(); err != nil {
		return err
	}
	b.undo = append(b.undo, b.stopHelper)
	return b.cgroup.add(b.helper.Process.Pid)
}

func (b *Box) stopHelper() {
	if b.helper.ProcessState == nil {
		_ = b.helper.Process.Kill() // It may have ended already.
		_ = b.helper.Wait()
	}
}

func (b *Box) destroy() {
	for i := len(b.undo) - 1; i >= 0; i-- {
		b.undo[i]()
	}
}

// exchange sends one message and waits for the reply. A box that fails is not used again.
// The files that are handed over are closed in between.
func (b *Box) exchange(message any, handedOver []*os.File, fds ...int) (Usage, error) {
	var answer reply
	err := b.link.send(message, fds...)
	for _, file := range handedOver {
		_ = file.Close()
	}
	if err == nil {
		_, err = b.link.receive(&answer)
	}
	switch {
	case err != nil:
		b.broken = true
		b.stopHelper()
		return Usage{}, fmt.Errorf("the sandbox's helper ended (%v) %s", b.helper.ProcessState, text.Clip(b.log.String(), 2000))
	case answer.Error != "":
		b.broken = true
		return Usage{}, errors.New(answer.Error)
	}
	return answer.Usage, nil
}

// Run runs the command to its end, and leaves nothing of it alive. An error
// means that the sandbox failed or ctx ended, never that the program misbehaved.
func (b *Box) Run(ctx context.Context, command Command) (Usage, error) {
	if err := ctx.Err(); err != nil {
		return Usage{}, err
	}
	if err := b.cgroup.limit(command.Limits); err != nil {
		return Usage{}, err
	}
	fds := make([]int, len(command.Files))
	for i, file := range command.Files {
		fds[i] = int(file.Fd())
		if err := b.lend(file); err != nil {
			return Usage{}, err
		}
	}
	if command.AtTerminal {
		ends, err := b.openTerminal()
		if err != nil {
			return Usage{}, fmt.Errorf("cannot give the program a terminal: %w", err)
		}
		defer closeAll(ends)
		for _, end := range ends {
			fds = append(fds, int(end.Fd()))
		}
	}
	if command.Seeded = len(command.Seed) > 0; command.Seeded {
		seed, err := packSeed(command.Seed)
		if err != nil {
			return Usage{}, err
		}
		defer seed.Close()
		fds = append(fds, int(seed.Fd()))
	}
	var handedOver []*os.File
	if command.Metered = command.Meter != nil; command.Metered {
		fds = append(fds, int(command.Meter.theirs.Fd()))
		handedOver = append(handedOver, command.Meter.theirs)
	}
	for _, i := range command.HandedOver {
		handedOver = append(handedOver, command.Files[i])
	}
	b.runs++
	if command.WindDown != nil {
		ended := make(chan struct{})
		defer close(ended)
		go b.windDown(b.runs, command.WindDown, ended)
	}
	stop := context.AfterFunc(ctx, func() { _ = b.lifeline.Close() })
	usage, err := b.exchange(command, handedOver, fds...)
	runtime.KeepAlive(command.Files)
	if !stop() {
		b.broken = true
		return Usage{}, ctx.Err()
	}
	if b.cgroup.ranOutOfMemory(usage, err) {
		usage.KilledFromOutside, usage.Breach = false, OverMemory
		return usage, nil
	}
	return usage, err
}

func (b *Box) windDown(run uint64, due, ended <-chan struct{}) {
	select {
	case <-due:
		_ = binary.Write(b.lifeline, binary.LittleEndian, run) // If the helper is gone, so is the run.
	case <-ended:
	}
}

// Stage makes files the whole content of Dir. It does nothing if the files
// staged last had the same id, which must not be empty.
func (b *Box) Stage(id string, files []File) error {
	if id == b.stage {
		return nil
	}
	if id == b.earlier {
		b.flips++
	}
	b.earlier = b.stage
	err := b.restage(files)
	b.stage, b.broken = id, b.broken || err != nil
	return err
}

// isFlipping reports a box that has been going back and forth, and would again for this stage.
func (b *Box) isFlipping(id string) bool {
	const worthABox = 4
	return id == b.earlier && b.flips >= worthABox
}

func (b *Box) restage(files []File) error {
	linked := make(map[string]string, len(files))
	for _, file := range files {
		if !filepath.IsLocal(file.Name) {
			return fmt.Errorf("cannot stage %q outside the sandbox", file.Name)
		}
		linked[file.Name] = file.Path
	}
	kept := func(name string) bool { return linked[name] != "" && linked[name] == b.linked[name] }
	for name := range b.linked {
		if kept(name) {
			continue
		}
		if err := os.Remove(filepath.Join(b.Dir(), name)); err != nil {
			return err
		}
		for dir := filepath.Dir(name); dir != "." && os.Remove(filepath.Join(b.Dir(), dir)) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	for _, file := range files {
		if !kept(file.Name) {
			if err := b.place(file); err != nil {
				return err
			}
		}
	}
	b.linked = linked
	return nil
}

func (b *Box) place(file File) error {
	path := filepath.Join(b.Dir(), file.Name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// The modes are set outright, whatever the umask, for a box with a user of its own.
	for dir := filepath.Dir(path); dir != b.Dir(); dir = filepath.Dir(dir) {
		if err := os.Chmod(dir, 0o755); err != nil {
			return err
		}
	}
	if file.Path != "" && (os.Link(file.Path, path) == nil || os.Link(b.pool.nearCopy(file.Path), path) == nil) {
		return nil
	}
	return create(path, file)
}

// nearCopy is a copy of a large file on the boxes' own file system, made once, or else "".
func (p *Pool) nearCopy(path string) string {
	const large = 8 << 20
	if info, err := os.Stat(path); err != nil || info.Size() < large {
		return ""
	}
	once, _ := p.copies.LoadOrStore(path, sync.OnceValue(func() string {
		dir, err := p.TempDir()
		if err != nil || create(filepath.Join(dir, "copy"), File{Path: path}) != nil {
			return ""
		}
		return filepath.Join(dir, "copy")
	}))
	copied, _ := once.(func() string)
	return copied()
}

func create(path string, file File) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o555)
	if err != nil {
		return err
	}
	return errors.Join(fill(out, file), out.Chmod(0o555), out.Close())
}

func fill(out *os.File, file File) error {
	if file.Path == "" {
		_, err := out.Write(file.Data)
		return err
	}
	in, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(out, in)
	return err
}

// OpenScratch opens the files that the last run left.
func (b *Box) OpenScratch() (*os.Root, error) {
	if b.pool.level == Namespace {
		return os.OpenRoot(fmt.Sprintf("/proc/%d/root%s", b.helper.Process.Pid, b.Scratch()))
	}
	return os.OpenRoot(b.Scratch())
}
