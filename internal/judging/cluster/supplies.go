package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"gavel/internal/base/content"
	"gavel/internal/judging/engine"
)

// supplies are the problems and test files that a worker has fetched. They lie where no program can see, until it ends.
type supplies struct {
	link  *link
	dir   string
	store *content.Store

	fetching singleflight.Group
	fetched  sync.Map
}

func newSupplies(e *engine.Engine, l *link) (*supplies, error) {
	dir, err := e.TempDir()
	return &supplies{link: l, dir: dir, store: new(content.Store)}, err
}

// once fetches what a digest names, unless that has worked before.
func (s *supplies) once(digest content.Digest, fetch func() (any, error)) (any, error) {
	v, err, _ := s.fetching.Do(string(digest), func() (any, error) {
		if v, found := s.fetched.Load(digest); found {
			return v, nil
		}
		v, err := fetch()
		if err == nil {
			s.fetched.Store(digest, v)
		}
		return v, err
	})
	return v, err
}

// job gathers an order's job and its files. With an error, the job holds as much as is known.
func (s *supplies) job(ctx context.Context, o order) (engine.Job, error) {
	problem, err := s.once(o.Problem, func() (any, error) {
		var job engine.Job
		if err := s.link.read(ctx, o.Problem, &job); err != nil {
			return job, err
		}
		var files errgroup.Group
		files.SetLimit(4)
		for _, digest := range filesOf(job) {
			files.Go(func() error {
				_, err := s.once(digest, func() (any, error) { return digest, s.fetchFile(ctx, digest) })
				return err
			})
		}
		return job, files.Wait()
	})
	job, _ := problem.(engine.Job)
	if err == nil {
		err = s.link.read(ctx, o.Source, &job.Program.Source.Files)
	}
	if err != nil {
		err = fmt.Errorf("the worker could not fetch the job: %w", err)
	}
	return job, err
}

func (s *supplies) fetchFile(ctx context.Context, digest content.Digest) error {
	name := filepath.Join(s.dir, string(content.Key(digest)))
	err := s.link.withStore(ctx, func(ctx context.Context, store jetstream.ObjectStore) error {
		return store.GetFile(ctx, string(digest), name)
	})
	if err != nil {
		return err
	}
	got, err := s.store.Add(content.File(name))
	if err == nil && got != digest {
		err = errors.Join(errors.New("a test file changed on its way, or while the grading ran"), os.Remove(name))
	}
	return err
}
