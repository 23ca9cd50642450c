package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	readRights  = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	writeRights = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR |
		unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR
	// fileRights are the only ones that a rule on a file may hold.
	fileRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

func landlockVersion() (int, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch errno {
	case 0:
		return int(version), nil
	case unix.EOPNOTSUPP:
		return 0, errors.New("the kernel has Landlock switched off; add landlock to its lsm= boot option")
	default:
		return 0, fmt.Errorf("%w; it needs Linux 5.13, and a container that allows the landlock calls", errno)
	}
}

// handledBy lists all that a version of Landlock can forbid. The seccomp filter
// closes what older versions lack.
func handledBy(version int) unix.LandlockRulesetAttr {
	handled := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER - 1}
	if version >= 2 {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= 3 {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if version >= 4 {
		handled.Handled_access_net = unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	if version >= 5 {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	}
	if version >= 6 {
		handled.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	return handled
}

// landlock holds a box's rules, each with its path open.
type landlock struct {
	handled unix.LandlockRulesetAttr
	rules   []unix.LandlockPathBeneathAttr
}

func newLandlock(config setup) (*landlock, error) {
	version, err := landlockVersion()
	if err != nil {
		return nil, err
	}
	if config.LandlockVersion > 0 {
		version = min(version, config.LandlockVersion)
	}
	l := &landlock{handled: handledBy(version)}
	err = errors.Join(l.grant(config.Dir, readRights), l.grant(config.Scratch, readRights|writeRights))
	for _, device := range devices {
		err = errors.Join(err, l.grant(device, readRights|writeRights))
	}
	for _, rule := range config.View {
		if rule.Kind == readable {
			err = errors.Join(err, l.grantAround(rule.Path, config.View))
		}
	}
	return l, err
}

// grantAround lets programs read path, except for what the view hides below it.
// Landlock can only allow, so it grants each neighbour of a hidden path.
func (l *landlock) grantAround(path string, view []access) error {
	if !visible(view, path) {
		return nil
	}
	if !slices.ContainsFunc(view, func(rule access) bool { return rule.Kind == hidden && Below(rule.Path, path) }) {
		return l.grant(path, readRights)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink == 0 {
			err = errors.Join(err, l.grantAround(filepath.Join(path, entry.Name()), view))
		}
	}
	return err
}

func (l *landlock) grant(path string, rights uint64) error {
	opened, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("granting %s: %w", path, err)
	}
	defer unix.Close(opened)
	fd, err := aboveProgramFiles(opened)
	if !isDir(path) {
		rights &= fileRights
	}
	l.rules = append(l.rules, unix.LandlockPathBeneathAttr{Allowed_access: rights & l.handled.Handled_access_fs, Parent_fd: int32(fd)})
	return err
}

// aboveProgramFiles copies fd to a number that script.passFiles does not touch.
func aboveProgramFiles(fd int) (int, error) {
	return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, maxOpenFiles)
}

// restrict adds the steps that confine the child, whose lowest free descriptor
// is nextFD. The caller closes the ruleset. Each run has its own, because a
// rule on /proc/self holds for one process.
func (l *landlock) restrict(t *tracer, s *script, nextFD int, atTerminal bool) (ruleset int, err error) {
	made, err := t.call(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&l.handled)), unsafe.Sizeof(l.handled), 0, 0)
	if err != nil {
		return 0, fmt.Errorf("making a Landlock ruleset: %w", err)
	}
	defer unix.Close(int(made))
	if ruleset, err = aboveProgramFiles(int(made)); err != nil {
		return 0, err
	}
	addRule := func(rule *unix.LandlockPathBeneathAttr) {
		s.add("adding a Landlock rule", unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), unix.LANDLOCK_RULE_PATH_BENEATH, pin(s, rule))
	}
	for i := range l.rules {
		addRule(&l.rules[i])
	}
	// A terminal has a path, unlike a stream, so opening it again as /dev/stdin takes a rule.
	if atTerminal {
		rights := (fileRights | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV) & l.handled.Handled_access_fs
		addRule(&unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(unix.Stdin)})
	}
	s.add("opening /proc/self", unix.SYS_OPENAT, 0, s.text("/proc/self"), unix.O_PATH|unix.O_CLOEXEC)
	addRule(&unix.LandlockPathBeneathAttr{Allowed_access: readRights, Parent_fd: int32(nextFD)})
	s.add("entering Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset))
	return ruleset, nil
}
