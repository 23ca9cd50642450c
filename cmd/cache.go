package cmd

import (
	"io"

	"github.com/spf13/cobra"

	"gavel/internal/base/fault"
	"gavel/internal/judging/cache"
	"gavel/internal/report"
)

func (a *app) cacheCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "cache",
		Short: "Show what the cache holds, or clear it",
		Long: `The cache holds builds, results, and what is known of generated cases.
GAVEL_CACHE moves it, and GAVEL_CACHE_SIZE changes its cap.`,
		Example: "  gavel cache\n  gavel cache clear",
		Args:    needs(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.cache(false) },
	}
	c.AddCommand(&cobra.Command{
		Use: "clear", Short: "Empty the cache", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.cache(true) },
	})
	return c
}

func (a *app) cache(empty bool) error {
	if err := a.checkFlags(asJSON); err != nil {
		return err
	}
	store, err := cache.OpenDefault()
	if err != nil {
		return fault.Machine(err)
	}
	defer func() { _ = store.Close() }() // Nothing was added.
	if empty {
		if err := store.Clear(); err != nil {
			return fault.Machine(err)
		}
	}
	if a.format == asJSON {
		return a.print(func(w io.Writer) error { return report.CacheJSON(w, store.Usage()) })
	}
	return printReport(func(t *report.Terminal) { t.Cache(store.Usage()) })
}
