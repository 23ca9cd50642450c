package casebuild

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
)

const ledgerSchema = 1

// A Ledger lists the files that gen made. Any other file, and any that no
// longer matches its entry, is a person's, and gen leaves it alone.
type Ledger struct {
	Schema int                    `json:"schema"`
	Files  map[string]LedgerEntry `json:"files"`
}

// LedgerEntry describes one generated file.
type LedgerEntry struct {
	// SHA256 is that of the file unpacked.
	SHA256 content.Digest `json:"sha256"`
	// From says what made the file, and Key changes when that does.
	From string         `json:"from"`
	Key  content.Digest `json:"key"`
	// Replaces is set while gen puts the file in place, so that after a crash the old file is still known as gen's.
	Replaces content.Digest `json:"replaces,omitempty"`
}

// NewLedger lists no files yet.
func NewLedger() Ledger { return Ledger{Schema: ledgerSchema, Files: map[string]LedgerEntry{}} }

func ledgerPath(p *course.Problem) string { return path.Join(p.CaseFolder().Dir(), course.LedgerFile) }

func readLedger(p *course.Problem) (Ledger, error) {
	l := NewLedger()
	data, err := fs.ReadFile(p.Course.FS, ledgerPath(p))
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	at := fault.In(p.Course.Show(ledgerPath(p)))
	if err == nil {
		err = json.Unmarshal(text.Decode(data), &l)
	}
	if err != nil {
		return l, at.Errorf("cannot read it: %w; restore it from version control, "+
			"or delete it and the files that gen made", err)
	}
	if l.Schema != ledgerSchema {
		return l, at.Errorf("it has schema %d, which this gavel does not know; upgrade gavel", l.Schema)
	}
	return l, nil
}

// byCase lists the ledger's files under the names of their cases.
func (l Ledger) byCase() map[string][]string {
	listed := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(l.Files)) {
		name, _, _ := course.SplitCaseFile(file)
		listed[name] = append(listed[name], file)
	}
	return listed
}

func (l Ledger) Write(p *course.Problem) error {
	data, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return content.Bytes(append(data, '\n')).Save(p.Course.Path(ledgerPath(p)))
}
