package sandbox

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// executable names this binary, even after it was replaced or its folder closed.
func executable() (string, error) { return "/proc/self/exe", nil }

// checkLevel rules a level out without trying it, where that can be done.
func checkLevel(level Level) error {
	switch {
	case level == Landlock:
		_, err := landlockVersion()
		return err
	case level == UID && os.Geteuid() != 0:
		return errors.New("only root can run programs as other users")
	}
	return nil
}

// prepareLevel does the judge's part, before the box's helper starts.
func (b *Box) prepareLevel() error {
	if err := b.makeCgroup(); err != nil {
		return err
	}
	if b.pool.level == Namespace {
		newNamespaces(b.helper.SysProcAttr)
	}
	if b.pool.level == UID {
		return b.takeUser()
	}
	return nil
}

// explainLevel adds the usual remedy to a helper's failure to start.
func explainLevel(level Level, err error) error {
	switch level {
	case Namespace:
		return fmt.Errorf("%w; %s", err, namespaceRemedy())
	case UID:
		return fmt.Errorf("%w; it needs CAP_SETUID, CAP_SETGID and CAP_CHOWN, and a gavel binary that every user may run", err)
	default:
		return err
	}
}

// confine does the helper's part, once.
func confine(config setup, s *scratch) (runner, error) {
	if config.Untraced {
		return untraced{s.path}, nil
	}
	// This closes the helper's memory and descriptors to programs of the same user.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return nil, err
	}
	if err := closeInheritedOnExec(); err != nil {
		return nil, err
	}
	var rules *landlock
	var err error
	if config.Level == Namespace {
		err = buildRoot(config, s)
	}
	if config.Level == Landlock {
		rules, err = newLandlock(config)
	}
	if err != nil {
		return nil, err
	}
	return newTracer(config.Level, s, rules)
}

// closeInheritedOnExec keeps from programs the descriptors that gavel's own caller left open.
func closeInheritedOnExec() error {
	const first = lifelineFD + 1
	if unix.CloseRange(first, ^uint(0)>>32, unix.CLOSE_RANGE_CLOEXEC) == nil {
		return nil
	}
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	for fd := first; fd < int(min(limit.Cur, 1<<16)); fd++ {
		unix.CloseOnExec(fd)
	}
	return err
}
