package sandbox

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// callName names the call at which a thread is stopped.
func callName(r *registers) string {
	info, err := arch.GetInfo("")
	if err != nil {
		return "" // The filter could not have been built either.
	}
	return info.SyscallNumbers[int(r.call())]
}

// A pathArg says which arguments of a call hold a path and the folder that it starts from.
type pathArg struct {
	dir  int
	path int
}

const workingDir = -1

func pathArgs(call string) []pathArg {
	switch call {
	case "rename", "link":
		return []pathArg{{dir: workingDir, path: 0}, {dir: workingDir, path: 1}}
	case "renameat", "renameat2", "linkat":
		return []pathArg{{dir: 0, path: 1}, {dir: 2, path: 3}}
	case "openat", "mkdirat", "unlinkat", "fchmodat", "utimensat", "futimesat":
		return []pathArg{{dir: 0, path: 1}}
	}
	return []pathArg{{dir: workingDir, path: 0}}
}

// absolute puts the folder that a path starts from in front of it, and does not clean it.
func (arg pathArg) absolute(tid int, r *registers, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if arg.dir != workingDir && int32(*r.arg(arg.dir)) != unix.AT_FDCWD {
		return descriptorPath(tid, *r.arg(arg.dir)) + "/" + path
	}
	dir, _ := os.Readlink(procPath(tid, "cwd"))
	return dir + "/" + path
}

// descriptorPath is the path of a thread's open file, or "".
func descriptorPath(tid int, fd uint64) string {
	path, _ := os.Readlink(procPath(tid, fmt.Sprint("fd/", int32(fd))))
	return path
}

// encloses reports whether a path is the folder or lies in it.
// A program cannot make links, so a path that never leaves the folder stays in it.
func (s *scratch) encloses(path string) bool {
	rest, inside := strings.CutPrefix(path+"/", s.path+"/")
	return inside && filepath.IsLocal("./"+rest)
}

// holds is encloses without the folder itself, which outlives the run.
func (s *scratch) holds(path string) bool {
	return s.encloses(path) && filepath.Clean(path) != s.path
}

var (
	ownDescriptor = regexp.MustCompile(`^(/dev/(null|stdout|stderr)|(/dev|/proc/self)/fd/[123])$`)
	// probedPath matches what runtimes try to write to of their own accord, and do without.
	probedPath = regexp.MustCompile(`^/(proc/|sys/|dev/|tmp$)`)
	// fixedTemporary matches where the C library puts tmpfile's files, semaphores and
	// shared memory, whatever TMPDIR says.
	fixedTemporary = regexp.MustCompile(`^(/tmp/tmpf|/dev/shm/)[^/]+$`)
)

// checkWrite looks at a call that makes, changes or removes a file.
//
// A file with a fixed temporary path goes to the working folder: the call gets a pointer to the
// path's last part. That grants nothing, since the program could have passed that pointer itself.
//
// Namespaces and Landlock refuse any other path outside the scratch folder. At UID this check
// must, since file modes let any user write to folders such as /tmp.
func (p *tracee) checkWrite(tid int, r *registers) syscall.Errno {
	// Another thread could change a path after it was checked.
	if p.level == UID && len(p.tasks) > 1 {
		p.racedWrite = true
	}
	for _, arg := range pathArgs(callName(r)) {
		path, err := p.readString(tid, uintptr(*r.arg(arg.path)))
		if err != nil {
			return unix.EFAULT
		}
		if fixedTemporary.MatchString(path) {
			dir, name := filepath.Split(path)
			*r.arg(arg.path) += uint64(len(dir))
			path = name
		}
		path = arg.absolute(tid, r, path)
		if p.scratch.encloses(path) || ownDescriptor.MatchString(path) {
			continue
		}
		if !probedPath.MatchString(path) {
			p.usage.Refused = RefusedWrite
		}
		if p.level == UID {
			return unix.EACCES
		}
	}
	return 0
}

// checkLink refuses links. sem_open makes one only to name a new file, and then removes
// the old name, so that one becomes a move.
func (p *tracee) checkLink(tid int, r *registers) syscall.Errno {
	var addresses []uint64
	for _, arg := range pathArgs(callName(r)) {
		address := *r.arg(arg.path)
		path, err := p.readString(tid, uintptr(address))
		if err != nil || !strings.HasPrefix(path, "/dev/shm/") || !fixedTemporary.MatchString(path) {
			p.usage.Refused = RefusedLink
			return unix.EPERM
		}
		addresses = append(addresses, address)
	}
	if p.replaceCall(tid, r, unix.SYS_RENAMEAT2) != nil {
		return unix.EPERM
	}
	here := int64(unix.AT_FDCWD)
	for i, value := range []uint64{uint64(here), addresses[0], uint64(here), addresses[1], unix.RENAME_NOREPLACE} {
		*r.arg(i) = value
	}
	return p.checkWrite(tid, r)
}

// checkAttributes gives the result of a call that would change a file's mode or times. The call
// is never made. For a file in the scratch folder it seems to succeed, which lets a copy finish.
func (p *tracee) checkAttributes(tid int, r *registers) syscall.Errno {
	call := callName(r)
	arg := pathArgs(call)[0]
	byDescriptor := call == "fchmod" || arg.dir != workingDir && *r.arg(arg.path) == 0
	var path string
	if byDescriptor {
		path = descriptorPath(tid, *r.arg(0))
	} else if name, err := p.readString(tid, uintptr(*r.arg(arg.path))); err == nil {
		path = arg.absolute(tid, r, name)
	}
	if !p.scratch.holds(path) {
		p.usage.Refused = RefusedAttributes
		return unix.EPERM
	}
	if !byDescriptor && unix.Lstat(path, new(unix.Stat_t)) != nil {
		return unix.ENOENT
	}
	if mode := map[string]int{"chmod": 1, "fchmod": 1, "fchmodat": 2}[call]; mode > 0 && *r.arg(mode)&unix.S_IXUSR != 0 {
		p.makeExecutable(path)
	}
	return 0
}

// makeExecutable lets a runner start what it has compiled. The tracer opens the file itself, and only within the folder.
func (p *tracee) makeExecutable(path string) {
	root, err := os.OpenRoot(p.scratch.path)
	if err != nil {
		return
	}
	defer root.Close()
	file, err := root.Open(strings.TrimPrefix(filepath.Clean(path), p.scratch.path+"/"))
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_, _ = p.call(unix.SYS_FCHMOD, file.Fd(), uintptr(info.Mode().Perm()|0o111), 0, 0) // Starting it then fails.
	}
}

func (p *tracee) readString(tid int, address uintptr) (string, error) {
	// Aligned words never reach into a page that the string does not touch.
	skip := int(address % 8)
	var data []byte
	for at := address - uintptr(skip); len(data) < unix.PathMax; at += 8 {
		word, err := p.peek(unix.PTRACE_PEEKDATA, tid, at)
		if err != nil {
			return "", err
		}
		data = binary.LittleEndian.AppendUint64(data, word)
		if end := bytes.IndexByte(data[skip:], 0); end >= 0 {
			return string(data[skip:][:end]), nil
		}
	}
	return "", unix.ENAMETOOLONG
}
