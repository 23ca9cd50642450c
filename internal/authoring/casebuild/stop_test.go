package casebuild

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gavel/internal/base/content"
)

// A cancellingWriter is Ctrl-C during the first write.
type cancellingWriter struct {
	cancel  context.CancelFunc
	written int
}

func (w *cancellingWriter) Write(data []byte) (int, error) {
	w.cancel()
	w.written += len(data)
	return len(data), nil
}

func TestALargeSourceStopsInTheMiddle(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	data := make([]byte, 1<<20)
	w := &cancellingWriter{cancel: cancel}
	err := stoppable(ctx, content.Bytes(data))(w)
	if !errors.Is(err, context.Canceled) || w.written == len(data) {
		t.Errorf("got %v after %d bytes", err, w.written)
	}
}

func TestPackingStopsWhenItIsNoLongerWanted(t *testing.T) {
	file := &File{Name: "large.in.gz", path: filepath.Join(t.TempDir(), "staged")}
	if err := os.WriteFile(file.path, []byte("1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := file.Pack(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
