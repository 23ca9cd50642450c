package program

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"gavel/internal/base/content"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// A compilerCacheState is the state of one lang.CompilerCache.
type compilerCacheState struct {
	mu sync.Mutex
	// claimed says that some build is making it, or that it has been made.
	claimed bool
	// path is "" if there is none.
	path string
}

// compileFaster compiles p with the file that speeds its compiler up, if that is there or worth making.
// While one build makes the file, the others go without, so that no core waits.
func (b *Builder) compileFaster(ctx context.Context, p *Program, files []sandbox.File) (made compilation, isBuilt bool) {
	wanted := p.unit.CompilerCache(p.Source.Language, p.Toolchain)
	if wanted == nil {
		return made, false
	}
	maker, err := b.prepare(ctx, Spec{Source: wanted.Source, Limits: p.Limits})
	if err != nil {
		return made, false
	}
	key := content.Key("compiler cache", maker.id, wanted.MakeEnv)
	state, _ := b.compilerCaches.Get(key, func() (*compilerCacheState, error) {
		state := new(compilerCacheState)
		if entry, found := b.cache.Get(cache.Libraries, key, nil); found {
			state.settle(entry, wanted)
		}
		return state, nil
	})
	if state.claim(b.cache, key, p.id) {
		made, err := b.compileIn(ctx, maker, maker.files, wanted.MakeEnv, cache.Libraries, key)
		if err == nil && made.rejected() {
			// This toolchain has no use for one, which need not be found out again.
			made.entry, _ = b.cache.Put(cache.Libraries, key, nil, nil)
		}
		state.settle(made.entry, wanted)
	}
	stored := state.storedPath()
	if stored == "" {
		return made, false
	}
	var env []string
	for _, variable := range wanted.Use {
		env = append(env, strings.ReplaceAll(variable, "{lib}", path.Join(compileDir, lang.SupportDir)))
	}
	faster := *p
	faster.Source.Language = p.Source.Language.Clone()
	faster.Source.Language.Flags = slices.Concat(p.Source.Language.Flags, wanted.Flags)
	files = slices.Concat(files, []sandbox.File{{Name: wanted.Staged, Path: stored}})
	made, err = b.compileIn(ctx, &faster, files, env, cache.Builds, p.id)
	return made, err == nil && !made.rejected()
}

func (s *compilerCacheState) storedPath() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.path
}

// claim reports whether it falls to this build to make the compiler cache.
// The first build goes without, so that a single one does not pay for it.
func (s *compilerCacheState) claim(store *cache.Cache, key, build content.Digest) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.claimed {
		return false
	}
	without := store.Log(cache.Facts, key)
	if without.Len() == 0 {
		without.Put(build, true)
		return false
	}
	s.claimed = true
	return true
}

// settle records that the compiler cache's build is over, and where its file lies if it left one.
func (s *compilerCacheState) settle(entry cache.Entry, wanted *lang.CompilerCache) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.claimed = true
	if slices.Contains(entry.Names(), wanted.Made) {
		s.path = entry.Path(wanted.Made)
	}
}
