package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// insideID is the user and group that programs see. It is not 0, so exec grants no capabilities.
const insideID = 1000

func newNamespaces(attr *syscall.SysProcAttr) {
	attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
		unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: insideID, HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: insideID, HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_PTRACE}
}

func namespaceRemedy() string {
	for _, setting := range []struct{ name, bad, good string }{
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"user.max_user_namespaces", "0", "10000"},
	} {
		value, _ := os.ReadFile("/proc/sys/" + strings.Replace(setting.name, ".", "/", 1))
		if strings.TrimSpace(string(value)) == setting.bad {
			return fmt.Sprintf("an administrator can allow user namespaces with: sysctl %s=%s", setting.name, setting.good)
		}
	}
	return "it needs user namespaces, which containers usually refuse"
}

// A rootBuilder assembles a file system below root, and keeps the first error.
type rootBuilder struct {
	root string
	err  error
}

func (b *rootBuilder) try(what string, f func() error) {
	if b.err == nil {
		if err := f(); err != nil {
			b.err = fmt.Errorf("%s: %w", what, err)
		}
	}
}

// mountPoint makes a folder or file at path, like the host's, unless one is there.
func (b *rootBuilder) mountPoint(path string, dir bool) {
	b.try("making "+path, func() error {
		if _, err := os.Lstat(b.root + path); err == nil {
			return nil
		}
		if dir {
			return os.MkdirAll(b.root+path, 0o755)
		}
		if err := os.MkdirAll(filepath.Dir(b.root+path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(b.root+path, nil, 0o444)
	})
}

func (b *rootBuilder) mount(kind, path string, flags uintptr, options string) {
	b.mountPoint(path, true)
	b.try("mounting "+kind+" on "+path+"/", func() error {
		return unix.Mount(kind, b.root+path, kind, flags|unix.MS_NOSUID|unix.MS_NODEV, options)
	})
}

// bind shows the host's source at path, read-only.
func (b *rootBuilder) bind(source, path string) {
	b.mountPoint(path, isDir(source))
	b.try("binding "+path, func() error {
		return unix.Mount(source, b.root+path, "", unix.MS_BIND|unix.MS_REC, "")
	})
	b.try("making "+path+" read-only", func() error { return makeReadOnly(b.root+path, unix.AT_RECURSIVE) })
}

func (b *rootBuilder) symlink(target, path string) {
	b.mountPoint(filepath.Dir(path), true)
	b.try("linking "+path, func() error { return os.Symlink(target, b.root+path) })
}

func makeReadOnly(path string, flags uint) error {
	if unix.MountSetattr(unix.AT_FDCWD, path, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}) == nil {
		return nil
	}
	// Before Linux 5.12. A remount in a user namespace must repeat the flags that it inherited.
	var stat unix.Statfs_t
	if err := unix.Statfs(path, &stat); err != nil {
		return err
	}
	inherited := uintptr(stat.Flags) & (unix.MS_NODEV | unix.MS_NOEXEC)
	return unix.Mount("", path, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|unix.MS_NOSUID|inherited, "")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// buildRoot replaces the helper's file system by one that holds the view, the
// box's folders, a few devices and the box's own /proc.
func buildRoot(config setup, s *scratch) error {
	b := rootBuilder{root: config.Root}
	b.try("making mounts private", func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") })
	b.mount("tmpfs", "", 0, "size=1m,mode=755")
	covers := []string{""}
	for _, rule := range config.View {
		switch {
		case rule.Kind == readable:
			b.bind(rule.Path, rule.Path)
		case rule.Kind == link:
			b.symlink(rule.Target, rule.Path)
		case isDir(rule.Path):
			b.mount("tmpfs", rule.Path, 0, "size=1m,mode=755")
			covers = append(covers, rule.Path)
		default:
			if _, err := os.Lstat(rule.Path); err == nil {
				b.bind(os.DevNull, rule.Path)
			}
		}
	}
	b.bind(config.Dir, config.Dir)
	scratchFlags := uintptr(unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOATIME)
	b.mount("tmpfs", config.Scratch, scratchFlags, fmt.Sprintf("size=1m,mode=700,nr_inodes=%d", 2*maxScratchFiles))
	s.resize = func(size unit.Bytes) error {
		return unix.Mount("", config.Scratch, "", unix.MS_REMOUNT|scratchFlags, fmt.Sprintf("size=%d", int64(size)))
	}
	for _, device := range devices {
		b.bind(device, device)
	}
	b.symlink("/proc/self/fd", "/dev/fd")
	for fd, name := range []string{"stdin", "stdout", "stderr"} {
		b.symlink(fmt.Sprint("/proc/self/fd/", fd), "/dev/"+name)
	}
	// They stay empty, but libraries look for them before they ask for a temporary file.
	b.mountPoint("/tmp", true)
	b.mountPoint("/dev/shm", true)
	b.mountPoint("/proc", true)
	b.try("mounting /proc", func() (err error) {
		// subset needs Linux 5.8.
		for _, options := range []string{"hidepid=2,subset=pid", "hidepid=2"} {
			if err = unix.Mount("proc", b.root+"/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, options); err == nil {
				break
			}
		}
		return err
	})
	for _, path := range covers {
		b.try("making "+path+"/ read-only", func() error { return makeReadOnly(b.root+path, 0) })
	}
	b.try("setting the host name", func() error { return unix.Sethostname([]byte("gavel")) })
	// The way that pivot_root(2) gives to do without a folder for the old root.
	b.try("entering the new root", func() error { return unix.Chdir(b.root) })
	b.try("pivot_root", func() error { return unix.PivotRoot(".", ".") })
	b.try("leaving the old root", func() error { return unix.Unmount(".", unix.MNT_DETACH) })
	return b.err
}
