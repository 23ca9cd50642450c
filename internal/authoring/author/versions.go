package author

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// minVersions is the entries of `languages:` that ask for this machine's toolchains, or newer ones.
// An engine finds them, since a sandbox may be unable to reach the first one on the PATH.
func minVersions(ctx context.Context, level sandbox.Level) (string, error) {
	e, err := engine.Open(ctx, engine.Options{Sandbox: level})
	if err != nil {
		// Nothing is built or run here.
		e, err = engine.Open(ctx, engine.Options{Sandbox: sandbox.None})
	}
	if err != nil {
		return "", err
	}
	entries := make([]string, len(lang.BuiltIn()))
	var finding sync.WaitGroup
	for i, l := range lang.BuiltIn() {
		finding.Go(func() {
			chain, err := e.Toolchain(ctx, l)
			if err == nil && l.MinVersionOf(chain) != "" {
				entries[i] = fmt.Sprintf("  %s: {min_version: %q}\n", l.ID, l.MinVersionOf(chain))
			}
		})
	}
	finding.Wait()
	if err := e.Close(); err != nil {
		return "", err
	}
	return strings.Join(entries, ""), ctx.Err()
}

// RequireVersions is a line of shell for each language that has a min_version: require ID TOOL VERSION.
func RequireVersions(languages lang.Set) string {
	var lines []string
	for _, l := range languages {
		// The image has GCC, which a version of clang does not bind.
		version := strings.TrimPrefix(string(l.MinVersion), "gcc ")
		if version == "" || strings.HasPrefix(version, "clang") || len(l.Tools) == 0 {
			continue
		}
		tool := l.Tools[0].Find[0]
		line := fmt.Sprintf("require %s %s %s", l.ID, tool, version)
		if plainName.MatchString(string(l.ID)+tool) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// MinVersionNotes says what becomes of the lines of RequireVersions.
func MinVersionNotes(languages lang.Set) []string {
	var asked []string
	for _, l := range languages {
		entry := fmt.Sprintf("%s: %s", l.ID, l.MinVersion)
		if l.MinVersion != "" && !slices.Contains(asked, entry) {
			asked = append(asked, entry)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	return []string{"setup.sh installs a newer toolchain where the image's is older than its min_version (" +
		strings.Join(asked, ", ") + "), and fails if it finds none"}
}
