package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gavel/internal/base/text"
)

// watchEvery is how often the files are looked at. Unlike inotify, that also sees
// a save from Windows into WSL, and an editor that replaces the file.
const watchEvery = 150 * time.Millisecond

// watch does work now, and again whenever the files at some paths have changed, until ctx ends.
func watch(ctx context.Context, paths []string, work func() error) error {
	for first := true; ; first = false {
		judged := snapshot(paths)
		err := work()
		if _, reported := errors.AsType[exitStatus](err); err != nil && !reported {
			if first || ctx.Err() != nil {
				return err
			}
			warn(err.Error()) // The next save may mend it.
		}
		fmt.Fprintln(os.Stderr, "Waiting for a change; Ctrl-C ends this.")
		// A save is over once two looks agree.
		for before, now := judged, judged; now == judged || now != before; before, now = now, snapshot(paths) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(watchEvery):
			}
		}
		if isTerminal(os.Stdout) {
			fmt.Print("\x1b[H\x1b[2J")
		}
	}
}

func snapshot(paths []string) string {
	var seen strings.Builder
	for _, root := range paths {
		_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil
			}
			if name != root && text.IsClutter(entry.Name()) {
				if entry.IsDir() {
					return fs.SkipDir
				}
				return nil
			}
			if info, err := os.Stat(name); err == nil && !info.IsDir() {
				fmt.Fprintln(&seen, name, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return seen.String()
}
