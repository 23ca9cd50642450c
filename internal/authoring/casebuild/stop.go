package casebuild

import (
	"context"
	"io"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
)

// unlessStopped does work that only computes, and leaves it behind at Ctrl-C.
// To write or read the largest inputs takes many seconds.
func unlessStopped[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var outcome T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer fault.Recover(&err)
		outcome, err = work()
	}()
	select {
	case err := <-done:
		return outcome, err
	case <-ctx.Done():
		var nothing T
		return nothing, ctx.Err()
	}
}

// stoppable makes a source that ends at Ctrl-C. To tidy, hash or pack the largest inputs takes many seconds too.
func stoppable(ctx context.Context, data content.Source) content.Source {
	return func(w io.Writer) error { return data(stoppingWriter{ctx: ctx, to: w}) }
}

type stoppingWriter struct {
	ctx context.Context
	to  io.Writer
}

// Write goes piece by piece, since a drawn input comes all at once.
func (w stoppingWriter) Write(data []byte) (int, error) {
	const pieceSize = 64 << 10
	written := 0
	for piece := range slices.Chunk(data, pieceSize) {
		if err := w.ctx.Err(); err != nil {
			return written, err
		}
		n, err := w.to.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
