package toolchain

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

// A tool that pip or npm has installed is a script, and its interpreter may lie anywhere else.

// preferringEnvironments has a script looked for first in the virtual environments among a toolchain's folders.
func preferringEnvironments(t lang.Tool, folders []string) lang.Tool {
	if !t.IsScript || filepath.IsAbs(t.Find[0]) {
		return t
	}
	for _, dir := range append(slices.Clone(folders), filepath.Join(os.Getenv("VIRTUAL_ENV"), "bin")) {
		program := filepath.Join(dir, t.Find[0])
		_, err := os.Stat(filepath.Join(dir, "..", "pyvenv.cfg"))
		if err == nil && filepath.IsAbs(program) && isProgram(program) {
			t.Find = []string{program}
			break
		}
	}
	return t
}

// shebang also reads the form that pip writes for a path that is long, or has a blank.
var shebang = regexp.MustCompile(`^#!/bin/sh\n'''exec' (?:"([^"\n]+)"|(\S+))|^#!\s*(?:/usr/bin/env\s+(?:-S\s+)?)?(\S+)`)

// interpreterOf is the program that a script names, or "".
func interpreterOf(script string) string {
	file, err := os.Open(script)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4096))
	m := shebang.FindStringSubmatch(string(start))
	if m == nil {
		return ""
	}
	return m[1] + m[2] + m[3]
}

// addInterpreter lets a sandbox run a script, or an interpreter that is named as the tool itself.
func addInterpreter(ctx context.Context, t *lang.Toolchain, script string, reach Reach, answers Memory) error {
	program := interpreterOf(script)
	if interpreted(script) != nil {
		program = script
	}
	if program == "" {
		return nil
	}
	tool := lang.Tool{Find: []string{program}}
	if l := interpreted(program); l != nil {
		tool.Locate = l.Tools[0].Locate
		tool.LocatePattern = l.Tools[0].LocatePattern
	}
	found, err := find(ctx, tool, reach, answers)
	if err != nil {
		return fmt.Errorf("%s needs its interpreter: %w", script, err)
	}
	t.Grants = append(t.Grants, found.grants(tool)...)
	t.Path = append(t.Path, filepath.Dir(found.places["path"]))
	return nil
}

// interpreted is the built-in language whose interpreter a program is, or nil.
func interpreted(program string) *lang.Language {
	isIt := func(prefix string) bool { return strings.HasPrefix(filepath.Base(program), prefix) }
	for _, l := range lang.BuiltIn() {
		if slices.ContainsFunc(l.Traits().Interpreters, isIt) {
			return l
		}
	}
	return nil
}
