package intake

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/course/submission"
	"gavel/internal/lang"
)

// A companion is a file that is not code and still is part of a program, such as a data file or a Makefile.

// companionDigest names the bytes of a file that may be a companion. It is "" for any other.
func companionDigest(setting Setting, file *File) content.Digest {
	if !submission.MayAccompany(file.Path) || toolFolder.MatchString(file.Path) {
		return ""
	}
	room := &boundedSink{}
	for _, problem := range setting.Problems {
		room.left = max(room.left, problem.Loader.MaxSize)
	}
	if file.Data(room) != nil {
		return ""
	}
	digest, _ := file.Data.Digest() // A file that cannot be read is no companion.
	return digest
}

// A boundedSink discards what it is given, and fails once that is too much.
type boundedSink struct{ left unit.Bytes }

func (s *boundedSink) Write(data []byte) (int, error) {
	s.left -= unit.Bytes(len(data))
	if s.left < 0 {
		return 0, errors.New("it is too large")
	}
	return len(data), nil
}

// isCompiled reads only the start of a file.
func isCompiled(data content.Source) bool {
	var start startSink
	_ = data(&start) // The sink ends the reading with an error.
	return submission.IsCompiled(start)
}

// A startSink keeps the first bytes that it is given, and fails once it has enough to tell a file's kind.
type startSink []byte

func (s *startSink) Write(data []byte) (int, error) {
	const enough = 32
	*s = append(*s, data[:min(len(data), enough)]...)
	if len(*s) >= enough {
		return 0, errors.New("that is enough")
	}
	return len(data), nil
}

// offered lists the files that may accompany the problem's program.
func (a *assembly) offered(code []*studentFile) []*studentFile {
	isProject := a.problem.Loader.Building.Project != nil
	isCode := setOf(code)
	offered := pick.Filter(a.handedIn, func(p *studentFile) bool {
		isDismissed := p.aside != nil && p.aside.kind == dismissed
		// A Makefile may name the tests, and fail without them.
		mayBeNeeded := p.mayAccompany || isProject && p.isTest
		return mayBeNeeded && !isCode[p] && !isDismissed && p.mayBeFor(a.problem.ID)
	})
	// Beside add/Makefile, the Makefile of the whole term is not this problem's.
	ownNames := map[string]bool{}
	for _, p := range pick.Filter(offered, a.isFor) {
		ownNames[path.Base(p.name)] = true
	}
	return pick.Filter(offered, func(p *studentFile) bool { return a.isFor(p) || !ownNames[path.Base(p.name)] })
}

// companions asks the problem's loader which of the offered files it would take along with some code.
func (a *assembly) companions(code []*studentFile) []*studentFile {
	offered := a.offered(code)
	if offered == nil {
		return nil
	}
	names := a.programNames(slices.Concat(code, offered))
	byName := map[string]*studentFile{}
	for _, p := range offered {
		if earlier := byName[names[p]]; earlier == nil || isLater(p, earlier) {
			byName[names[p]] = p
		}
	}
	for _, p := range code {
		byName[names[p]] = p
	}
	folder := fstest.MapFS{}
	for name, p := range byName {
		if p.hasData() {
			folder[name] = &fstest.MapFile{Data: p.data}
		}
	}
	// Loading the program itself will report any error.
	source, _ := a.problem.Loader.LoadFiles(folder, slices.Collect(maps.Keys(folder)))
	isTaken := map[*studentFile]bool{}
	for _, file := range source.Files {
		isTaken[byName[file.Name]] = !file.IsUnnamed
	}
	return pick.Filter(offered, func(p *studentFile) bool { return isTaken[p] })
}

// withRestOfFolder gives a program the other files of its folder. They stay undecided, since one may also be meant as a
// program, or as a report. One that came after the program is not among them, or it could mend that and not be late.
func (a *assembly) withRestOfFolder(source lang.Source, files []*studentFile) (lang.Source, error) {
	root := a.folderOf(files)
	byName := a.dataIn(root, source, files)
	// Code in src/ is run from the folder above it. A file beside the code comes before one of its name there.
	if above := sourceFolder.FindStringSubmatch(root); above != nil {
		beside := slices.Collect(maps.Keys(byName))
		for name, p := range a.dataIn(cmp.Or(above[1], "."), source, files) {
			isTaken := slices.ContainsFunc(beside, func(other string) bool { return lang.Clash(name, other) })
			if !isTaken && !strings.HasPrefix(withoutArchives(p.name), root+"/") {
				byName[name] = p
			}
		}
	}
	folder := fstest.MapFS{}
	for name, p := range byName {
		if p.file.Stored() != "" && p.hasData() {
			folder[name] = &fstest.MapFile{Data: p.data}
		}
	}
	return a.problem.Loader.WithData(folder, ".", slices.Sorted(maps.Keys(byName)), source)
}

// sourceFolder matches a folder that is, or lies in, one that holds a project's code. Its group is the project's folder.
var sourceFolder = regexp.MustCompile(`(?i)^(?:(.*)/)?(?:src|sources?|code)(?:/|$)`)

// dataIn finds the files below a folder that may be a program's data, by their paths from there.
func (a *assembly) dataIn(root string, source lang.Source, files []*studentFile) map[string]*studentFile {
	last := latest(files)[0]
	byName := map[string]*studentFile{}
	for _, p := range a.handedIn {
		name, isInside := strings.CutPrefix(withoutArchives(p.name), root+"/")
		isDismissed := p.aside != nil && p.aside.kind == dismissed
		isOthers := isDismissed || !p.mayBeFor(a.problem.ID) || isLater(p, last)
		isData := a.isOwnWork(p) && p.Trouble == "" && !source.Language.Takes(name) && !lang.HasFile(source.Files, name)
		if (isInside || root == ".") && isData && !isOthers && (byName[name] == nil || isLater(p, byName[name])) {
			byName[name] = p
		}
	}
	return byName
}

// hasData reads a companion when it is first needed.
func (p *studentFile) hasData() bool {
	if p.isCode || p.data != nil {
		return true
	}
	if p.Data == nil {
		return false
	}
	var err error
	p.data, err = p.Data.ReadAll()
	return err == nil
}

// startsElsewhere reports whether the problem itself says where a program of these files starts.
func (a *assembly) startsElsewhere(candidates []*studentFile) bool {
	if a.problem.Function != nil {
		return false
	}
	return slices.ContainsFunc(candidates, func(p *studentFile) bool {
		return p.isSource() && a.problem.Loader.HasOwnStart(p.language)
	})
}

// isProgramAlone reports whether a file could be all of the problem's program.
func (a *assembly) isProgramAlone(p *studentFile) bool {
	return p.isSource() || a.problem.Loader.TakesHeaderAlone(p.name)
}
