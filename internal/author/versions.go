package author

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gavel/internal/engine"
	"gavel/internal/language"
	"gavel/internal/sandbox"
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
	entries := make([]string, len(language.BuiltIn()))
	var finding sync.WaitGroup
	for i, l := range language.BuiltIn() {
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

// MinVersionNotes warns that the packages which InstallToolchains installs may be too old for the languages.
func MinVersionNotes(languages language.Set) []string {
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
	return []string{"a language is JE if the image's package is older than its min_version (" +
		strings.Join(asked, ", ") + "); the image's build log shows each"}
}
