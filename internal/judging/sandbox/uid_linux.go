package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Boxes take their users from a range that systemd and Debian leave unassigned,
// and that fits a container's 65,536 ids.
const (
	firstUser = 60706
	userCount = 61184 - firstUser
)

// takeUser gives the box a user and group that nothing else has.
func (b *Box) takeUser() error {
	busy := runningUsers()
	for _, offset := range rand.Perm(userCount) {
		id := firstUser + offset
		if busy[id] || hasName(id) {
			continue
		}
		// An abstract socket's name is a lock among gavels that leaves no file.
		lock, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return err
		}
		if unix.Bind(lock, &unix.SockaddrUnix{Name: fmt.Sprint("@gavel-uid-", id)}) != nil {
			_ = unix.Close(lock)
			continue
		}
		b.undo = slices.Insert(b.undo, 0, func() { _ = unix.Close(lock) })
		b.helper.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		if dir := closedParent(b.path); dir != "" {
			return fmt.Errorf("other users cannot enter %s; set TMPDIR to a folder such as /tmp", dir)
		}
		return errors.Join(os.Chown(b.path, 0, id), os.Chmod(b.path, 0o710), os.Chown(b.Scratch(), id, id))
	}
	return errors.New("no unused user id is left")
}

func hasName(id int) bool {
	_, userErr := user.LookupId(strconv.Itoa(id))
	_, groupErr := user.LookupGroupId(strconv.Itoa(id))
	return userErr == nil || groupErr == nil
}

func runningUsers() map[int]bool {
	users := map[int]bool{}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range processes {
		if info, err := os.Stat(path); err == nil {
			users[owner(info)] = true
		}
	}
	return users
}

// lend lets the box's own user open a pipe again, as /dev/stderr.
func (b *Box) lend(file *os.File) error {
	if b.pool.level != UID {
		return nil
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return err
	}
	return file.Chmod(0o666)
}

// removeStrays deletes what the box's user has made since a time in the
// folders where every user can write.
func removeStrays(since time.Time) {
	for _, dir := range []string{"/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			var stat unix.Stat_t
			if unix.Lstat(path, &stat) == nil && int(stat.Uid) == os.Geteuid() && stat.Ctim.Sec >= since.Unix()-1 {
				_ = unfiltered(func() error { return removeTree(path) })
			}
		}
	}
}
