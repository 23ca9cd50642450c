package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/cache"
	"gavel/internal/lang"
)

func TestToolchainsAreFoundThroughVersionManagers(t *testing.T) {
	for _, name := range []string{"PATH", "PYENV_ROOT", "CARGO_HOME", "RUSTUP_HOME", "NVM_DIR", "SDKMAN_DIR", "CONDA_PREFIX", "MAMBA_ROOT_PREFIX"} {
		t.Setenv(name, "")
	}
	for _, test := range []struct{ older, prefix string }{
		{".pyenv/versions/3.9.1", ".pyenv/versions/3.12.0"}, {".nvm/versions/node/v8.0.0", ".nvm/versions/node/v20.1.0"},
		{"", ".rustup/toolchains/stable"}, {".sdkman/candidates/x/9", ".sdkman/candidates/x/current"}, {"", "miniconda3/envs/course"},
	} {
		home := testenv.Must(filepath.EvalSymlinks(t.TempDir()))
		t.Setenv("HOME", home)
		for _, prefix := range []string{test.older, test.prefix} {
			testenv.Write(t, home, map[string]string{prefix + "/bin/sample-tool": "#!/bin/sh\necho tool " + prefix})
			if err := os.Chmod(filepath.Join(home, prefix, "bin/sample-tool"), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		l := lang.Language{Tools: []lang.Tool{{Name: "tool", Find: []string{"sample-tool"}}}}
		chain, err := Find(context.Background(), &l, func(string) error { return nil }, (*cache.Log)(nil))
		if err != nil || chain.Version != "tool "+test.prefix || !slices.Contains(chain.Grants, filepath.Join(home, test.prefix)) || slices.Contains(chain.Grants, home) {
			t.Errorf("%s: got %+v, %v", test.prefix, chain, err)
		}
	}
}
