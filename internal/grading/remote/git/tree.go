package git

import (
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/remote"
)

// A treeEntry is a file, a link or a submodule in a commit.
type treeEntry struct {
	name, blob string
	size       int64
	isRegular  bool
}

func (m mirror) tree(ctx context.Context, commit string) (all []treeEntry, err error) {
	out, err := m.run(ctx, "ls-tree", "-r", "-z", "--long", commit)
	for _, line := range entries(out) {
		about, name, _ := strings.Cut(line, "\t")
		// These are the mode, the type, the object and its size.
		if fields := strings.Fields(about); len(fields) == 4 {
			size, _ := strconv.ParseInt(fields[3], 10, 64)
			all = append(all, treeEntry{name: norm.NFC.String(name), blob: fields[2], size: size, isRegular: strings.HasPrefix(fields[0], "100")})
		}
	}
	return all, err
}

// files copies a commit's files to the store, as they are stored: no attribute or filter applies.
func (m mirror) files(ctx context.Context, tree []treeEntry, store remote.Store) (files []classroom.FetchedFile, err error) {
	var size unit.Bytes
	isListed := map[string]bool{}
	for _, entry := range tree {
		if start, isClutter := classroom.HiddenPart(entry.name); isClutter {
			if !isListed[start] {
				isListed[start] = true
				files = append(files, classroom.FetchedFile{Name: start})
			}
			continue
		}
		if size += unit.Bytes(entry.size); size > classroom.MostStudentSize || len(files) == classroom.MostStudentFiles {
			return nil, errTooLarge
		}
		file := classroom.FetchedFile{Name: entry.name, Trouble: classroom.NotRegular}
		if entry.isRegular {
			file, err = store.Keep(entry.name, entry.size, content.Digest(entry.blob), func(w io.Writer) error {
				return m.stream(ctx, nil, w, "cat-file", "blob", entry.blob)
			})
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// unmerged lists the files at the tips of other branches that a commit's history has never had.
func (m mirror) unmerged(ctx context.Context, head string, branches map[string]string) (files []classroom.UnmergedFile, err error) {
	var isMerged map[string]bool
	for _, branch := range slices.Sorted(maps.Keys(branches)) {
		if branches[branch] == head {
			continue
		}
		if isMerged == nil {
			isMerged = map[string]bool{}
			objects, err := m.run(ctx, "rev-list", "--objects", "--no-object-names", head, "--")
			if err != nil {
				return nil, err
			}
			for object := range strings.FieldsSeq(objects) {
				isMerged[object] = true
			}
		}
		tree, err := m.tree(ctx, branches[branch])
		if err != nil {
			return nil, err
		}
		for _, entry := range tree {
			if _, isClutter := classroom.HiddenPart(entry.name); !isMerged[entry.blob] && entry.isRegular && !isClutter {
				files = append(files, classroom.UnmergedFile{Branch: branch, Name: entry.name, Blob: entry.blob})
			}
		}
		if len(files) > classroom.MostStudentFiles {
			return nil, errTooLarge
		}
	}
	return files, nil
}
