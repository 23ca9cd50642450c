package sandbox

import (
	"errors"
	"os"
)

func executable() (string, error) { return os.Executable() }

func checkLevel(level Level) error {
	if level != None {
		return errors.New("it needs Linux; on a Mac, grade in a Linux container")
	}
	return nil
}

func (b *Box) prepareLevel() error { return nil }

func (b *Box) lend(*os.File) error { return nil }

func (b *Box) openTerminal() ([]*os.File, error) {
	return nil, errors.New("it takes Linux to see a program wait for input; on a Mac, use a Linux container")
}

func explainLevel(_ Level, err error) error { return err }

func confine(_ setup, s *scratch) (runner, error) { return untraced{s.path}, nil }

// macOS has no cgroups, so these are always nil.
type (
	cgroups struct{}
	cgroup  struct{}
)

func delegatedCgroups() *cgroups { return nil }

func (*cgroup) add(int) error { return nil }

func (*cgroup) limit(Limits) error { return nil }

func (*cgroup) ranOutOfMemory(Usage, error) bool { return false }
