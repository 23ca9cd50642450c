package testcaseac

import (
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/exchange/transfer"
)

func TestWhichFoldersMatch(t *testing.T) {
	for files, want := range map[string]bool{
		"metadata.yaml correct.cpp":     true,
		"validator.cpp generator_a.cpp": true,
		"metadata.yaml 1.in 1.out":      false,
		"correct.cpp 1.in 1.out":        false,
	} {
		pkg := fstest.MapFS{}
		for name := range strings.FieldsSeq(files) {
			pkg[name] = &fstest.MapFile{}
		}
		if got := Matches(transfer.NewDraft(nil, "p", pkg)); got != want {
			t.Errorf("%s: got %v", files, got)
		}
	}
}
