// Package testenv holds what the tests of several packages share.
package testenv

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Main runs a package's tests with a cache of their own, or with the one that
// GAVEL_TEST_CACHE names, which saves compiling when tests are run again.
func Main(m interface{ Run() int }) int {
	dir := os.Getenv("GAVEL_TEST_CACHE")
	if dir == "" {
		var err error
		if dir, err = os.MkdirTemp("", "gavel-test-cache-"); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer os.RemoveAll(dir)
	}
	if err := os.Setenv("GAVEL_CACHE", dir); err != nil {
		return 1
	}
	// The tests' own failures are no annotations, and belong in no job summary.
	_ = os.Unsetenv("GITHUB_ACTIONS")
	return m.Run()
}

// Seeded runs a package's tests with a fixed seed for its property tests. -rapid.seed picks another.
func Seeded(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "2206"), flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// InCI reports whether the slow tests run too, and everything that the tests need must be there.
func InCI() bool { return os.Getenv("CI") != "" }

// Lacks ends a test for want of something: as a skip on a user's machine, and as a failure in CI.
func Lacks(t testing.TB, what any) {
	t.Helper()
	if InCI() {
		t.Fatalf("CI must have all that the tests need: %v", what)
	}
	t.Skip(what)
}

// Write makes files below dir, which it returns.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Must returns v. It panics if err is not nil, which fails the test.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// OnlyInCI leaves a slow test out of the quick set.
func OnlyInCI(t testing.TB) {
	t.Helper()
	if !InCI() {
		t.Skip("slow, so it runs only with CI set")
	}
}

// Eventually waits until a condition holds. It gives up after five minutes, or when go test is about
// to, so that a slow machine fails nothing and a hang says what it waited for without using up CI's time.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	const timeToCleanUp = 10 * time.Second
	deadline, limited := t.Deadline()
	for start := time.Now(); !holds(); {
		if limited && time.Until(deadline) < timeToCleanUp || time.Since(start) > 5*time.Minute {
			t.Fatal("waited in vain for " + what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}
