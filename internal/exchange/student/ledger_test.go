package student

import (
	"os"
	"path/filepath"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
)

func TestAnUpdateKeepsWhatAPersonChanged(t *testing.T) {
	// An earlier export wrote "old\n". "" stands for no file.
	for _, test := range []struct {
		name, there, exported, want string
		isKept                      bool
	}{
		{"untouched", "old\n", "new\n", "new\n", false},
		{"only its line ends changed", "old\r\n", "new\n", "new\n", false},
		{"edited", "mine\n", "new\n", "mine\n", true},
		{"deleted", "", "new\n", "new\n", false},
		{"no longer exported", "old\n", "", "", false},
		{"edited and no longer exported", "mine\n", "", "mine\n", true},
	} {
		place := filepath.Join(t.TempDir(), "file")
		if test.there != "" {
			if err := content.Text(test.there).Save(place); err != nil {
				t.Fatal(err)
			}
		}
		var data content.Source
		if test.exported != "" {
			data = content.Text(test.exported)
		}
		l := &exportLedger{Files: map[string]content.Digest{"file": testenv.Must(content.Text("old\n").Digest())}}
		isKept := testenv.Must(l.updateFile("file", place, data))
		if got, _ := os.ReadFile(place); string(got) != test.want || isKept != test.isKept {
			t.Errorf("%s: got %q, kept: %v", test.name, got, isKept)
		}
	}
}
