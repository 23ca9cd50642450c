package scaffold

import (
	"context"
	"fmt"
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
