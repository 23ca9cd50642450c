package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
)

// toolVariable matches the variables that may change what a tool says of itself.
var toolVariable = regexp.MustCompile(`^(PATH|HOME|GO[A-Z]*|GCC_\w+|PYTHON\w*|NODE_\w+|RUST\w*)=`)

// askOnce remembers the answer of a program that is what it seems. A version
// manager's shim is asked each time, since it may stand for another tomorrow.
func askOnce(ctx context.Context, answers Memory, program string, args []string) (string, error) {
	target, _ := filepath.EvalSymlinks(program)
	info, err := os.Stat(target)
	if err != nil || mayBeShim(program, target) {
		return ask(ctx, program, args)
	}
	env := pick.Filter(os.Environ(), toolVariable.MatchString)
	key := content.Key(program, target, info.Size(), info.ModTime().UnixNano(), args, env)
	var output string
	if answers.Get(key, &output) {
		return output, nil
	}
	output, err = ask(ctx, program, args)
	if err == nil {
		answers.Put(key, output)
	}
	return output, err
}

// mayBeShim reports whether program, whose links lead to target, may only pass its work on to another.
func mayBeShim(program, target string) bool {
	name, _, _ := strings.Cut(filepath.Base(program), ".")
	renamed := !strings.Contains(filepath.Base(target), name)
	return renamed || strings.Contains(program, "/shims/") || isScript(target) || hasSibling(target, "rustup")
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	var start [2]byte
	_, err = file.Read(start[:])
	return err != nil || string(start[:]) == "#!"
}

func hasSibling(path, name string) bool { return isProgram(filepath.Join(filepath.Dir(path), name)) }

// ask runs an installed tool, outside any sandbox and on nothing of a student's.
// It runs in /, where no project's file can pick a version for it.
func ask(ctx context.Context, program string, args []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = "/"
	command.Env = append(os.Environ(), "LC_ALL=C")
	command.WaitDelay = 100 * time.Millisecond
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, text.Clip(strings.TrimSpace(string(output)), 200))
	}
	return string(output), err
}
