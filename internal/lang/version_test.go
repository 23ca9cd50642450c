package lang_test

import (
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
)

func TestVersions(t *testing.T) {
	for _, test := range []struct {
		id      string
		version string
		// own is what init writes, and tooNew a min_version that refuses the toolchain.
		own, tooNew lang.MinVersion
	}{
		{"c", "gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0", "gcc 11", "12"},
		{"cpp", "x86_64-linux-gnu-g++-12 (Debian 12.2.0-14) 12.2.0", "gcc 12", "gcc 12.3"},
		{"c", "Apple clang version 15.0.0 (clang-1500.3.9.4)", "clang 15", "clang 16"},
		{"python", "Python 3.9.2", "3.9", "3.10"},
		{"pypy", "Python 3.9.16 (7.3.11+dfsg-2, Dec 30 2024, 22:36:23)", "3.9", "3.9.17"},
		{"go", "go version go1.18.1 linux/amd64", "1.18", "1.21"},
		{"java", "javac 1.8.0_412", "8", "11"},
		{"java", "javac 25", "25", "25.0.1"},
		{"kotlin", "kotlinc 1.9.22-release-704", "1.9", "2"},
		{"javascript", "node v12.22.9", "12", "14"},
		{"rust", "rustc 1.75.0 (82e1608df 2023-12-21)", "1.75", "1.80"},
	} {
		l := testenv.Must(lang.BuiltIn().Lookup(test.id)).Clone()
		chain := &lang.Toolchain{Version: test.version}
		l.MinVersion = l.MinVersionOf(chain)
		if err := l.CheckVersion(chain); l.MinVersion != test.own || err != nil {
			t.Errorf("%s: got %q, %v", test.version, l.MinVersion, err)
		}
		l.MinVersion = test.tooNew
		if l.CheckVersion(chain) == nil {
			t.Errorf("%s passes for %s", test.version, test.tooNew)
		}
	}
}

func TestVersionsThatCannotBeCompared(t *testing.T) {
	l := &lang.Language{MinVersion: "clang 17"}
	if err := l.CheckVersion(&lang.Toolchain{Version: "gcc (GCC) 12.1.0"}); err != nil {
		t.Error(err)
	}
	l.MinVersion = "5"
	if err := l.CheckVersion(&lang.Toolchain{Version: "sh"}); err == nil || !strings.Contains(err.Error(), "no version") {
		t.Error(err)
	}
	for _, mistake := range []string{">=3.11", "3.", "latest", "tcc 1"} {
		if _, err := lang.ParseMinVersion(mistake); err == nil {
			t.Errorf("%q passes for a version", mistake)
		}
	}
}
