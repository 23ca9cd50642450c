package intake

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/course/stored"
	"gavel/internal/course/submission"
	"gavel/internal/grading/classroom"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// read makes the work of a program's files. starts holds its start, if that is known.
func (a *assembly) read(starts, files []*studentFile) (*Work, error) {
	if doubtful := slices.IndexFunc(files, func(p *studentFile) bool { return p.ownerDoubt != "" }); doubtful >= 0 {
		return a.hold(files, message.Plain(files[doubtful].ownerDoubt)), nil
	}
	if later := a.laterStray(files); later != nil {
		later.holds = append(later.holds, a.problem.ID)
		return a.hold(files, message.New("later_upload_needs_attention")), nil
	}
	source, doubt := a.load(a.problem.Loader, starts, files)
	if doubt.Has("not_unicode") || doubt.Has("utf16_without_mark") {
		source, doubt = a.asStored(starts, files, doubt)
	}
	if doubt.English != "" {
		var proposed proposal
		if sources := pick.Filter(files, (*studentFile).isSource); len(sources) > 1 && len(starts) == 0 {
			proposed = toChoose(a.problem.ID, sources)
		}
		a.ask(files[0], doubt.English, proposed, a.problem.ID)
		return a.hold(files, doubt), nil
	}
	work := a.newWork(files)
	if err := a.keep(work, source, files); err != nil {
		return nil, err
	}
	for _, p := range files {
		reason := "it is part of the program"
		if len(files) == 1 {
			reason = "it is the program"
		}
		if note := a.Encoding.Note(p.data); note.Code != "" && p.isCode {
			reason += "; " + note.English
			work.EncodingNote = cmp.Or(work.EncodingNote, message.EncodingNote(message.New("labelled", path.Base(p.name), note)))
		}
		p.decide(result.FileGraded, a.problem.ID, reason)
	}
	return work, nil
}

// keep stores a program, and apart from it the rest of its folder, so that a README makes no new version of it.
func (a *assembly) keep(work *Work, source lang.Source, files []*studentFile) error {
	program, unnamed := lang.SplitUnnamed(source.Files)
	source.Files = slices.Concat(program, pick.Filter(unnamed, source.IsWholeNotebook))
	source.LeftOut = message.Message{}
	whole, err := a.withRestOfFolder(source, files)
	if err != nil {
		return err
	}
	work.Hash, work.LeftOut = string(stored.FilesKey(program)), whole.LeftOut
	if rest := whole.Files[len(program):]; len(rest) > 0 {
		work.DataHash = string(stored.FilesKey(rest))
		err = a.Keep(work.DataHash, rest)
	}
	return cmp.Or(err, a.Keep(work.Hash, program))
}

// asStored reads files that are not Unicode as the folder's last grading did, if that gives the very program that it
// stored. So a score stands until the course names its encoding. Releases read such files in one of these.
func (a *assembly) asStored(starts, files []*studentFile, doubt message.Message) (lang.Source, message.Message) {
	loader := a.problem.Loader
	for _, loader.Encoding = range []text.Encoding{"cp949", "windows-1252", "utf-16le"} {
		source, trouble := a.load(loader, starts, files)
		named, _ := lang.SplitUnnamed(source.Files)
		if trouble.English == "" && string(stored.FilesKey(named)) == hashOf(a.earlier.Work(a.student, a.problem.ID)) {
			a.ask(files[0], doubt.English+"; until then it is read as "+string(loader.Encoding)+", as it was last time", proposal{})
			return source, trouble
		}
	}
	return lang.Source{}, doubt
}

// laterStray finds a later upload that cannot be used, but may have been meant to replace the program.
func (a *assembly) laterStray(files []*studentFile) *studentFile {
	if slices.ContainsFunc(files, func(p *studentFile) bool { return p.rule.Problem != "" }) {
		return nil
	}
	for _, p := range a.handedIn {
		isUnreadable := p.aside != nil && p.aside.kind == stray && (p.Trouble != "" || a.mayBeProgram(p))
		isUnplaced := p.isLive() && p.isSource() && len(p.problems) != 1
		mayBeFor := p.problems == nil || slices.Contains(p.problems, a.problem.ID)
		// The order of downloads is not enough, since they may be the parts of one.
		isNotAfter := func(used *studentFile) bool { return p.submitted == nil || used.submitted == nil || !isLater(p, used) }
		if !mayBeFor || slices.ContainsFunc(files, isNotAfter) {
			continue
		}
		if isUnreadable || isUnplaced && a.mayStart(p) && !a.runsAnother(p) {
			return p
		}
	}
	return nil
}

// runsAnother reports whether a file with no problem of its own imports one that has.
func (a *assembly) runsAnother(p *studentFile) bool {
	return slices.ContainsFunc(a.imports(p), func(imported *studentFile) bool { return imported.problems != nil })
}

// load reads files as the engine will. doubt says why they make no program.
func (a *assembly) load(loader submission.Loader, starts, files []*studentFile) (source lang.Source, doubt message.Message) {
	names := a.programNames(files)
	folder := fstest.MapFS{}
	for _, p := range files {
		if folder[names[p]] != nil {
			return source, message.New("duplicate_file", names[p])
		}
		folder[names[p]] = &fstest.MapFile{Data: p.data}
	}
	source, err := loader.LoadFiles(folder, slices.Collect(maps.Keys(folder)))
	if err != nil {
		return source, lang.WhyUnusable(err)
	}
	arranged, err := lang.Arrange(loader.Complete(source), a.problem.Function)
	if err != nil {
		return source, lang.WhyUnusable(err)
	}
	entry := arranged.Names[arranged.Layout.Entry]
	if len(starts) == 1 && entry != names[starts[0]] && lang.HasFile(source.Files, entry) {
		return source, message.New("start_unclear", names[starts[0]], entry)
	}
	return source, doubt
}

// programNames gives each file its name in the program: without the student's archives, and the folders that all share.
func (a *assembly) programNames(files []*studentFile) map[*studentFile]string {
	folder := a.folderOf(files)
	names := map[*studentFile]string{}
	for _, p := range files {
		names[p] = strings.TrimPrefix(withoutArchives(p.name), folder+"/")
	}
	return names
}

func withoutArchives(name string) string {
	folders := slices.DeleteFunc(strings.Split(path.Dir(name), "/"), classroom.IsArchive)
	return path.Join(append(folders, path.Base(name))...)
}

// folderOf is the folder that a program's files are named from.
func (a *assembly) folderOf(files []*studentFile) string {
	shared := path.Dir(withoutArchives(files[0].name))
	for _, p := range files {
		for shared != "." && !strings.HasPrefix(withoutArchives(p.name), shared+"/") {
			shared = path.Dir(shared)
		}
	}
	if a.isNamedByStaff(path.Base(shared)) {
		return path.Dir(shared)
	}
	return shared
}

// isNamedByStaff reports whether the staff's files look for the student's in a folder, as a Makefile may in src/.
func (a *assembly) isNamedByStaff(folder string) bool {
	staff := slices.Collect(maps.Values(a.problem.Loader.Supplied))
	if suite := a.problem.Loader.Building.Suite; suite != nil {
		staff = append(staff, suite.Files)
	}
	if folder == "." || len(staff) == 0 {
		return false
	}
	name := regexp.QuoteMeta(strings.ToValidUTF8(folder, "?"))
	mention := regexp.MustCompile(`(?m)(^|[\s"<(=])` + name + `/|^(from|import) ` + name + `\.`)
	for _, files := range staff {
		if slices.ContainsFunc(files, func(f lang.File) bool { return mention.MatchString(f.Text) }) {
			return true
		}
	}
	return false
}

// newWork says when some files were handed in, which is when the last of them was.
func (a *assembly) newWork(files []*studentFile) *Work {
	work := &Work{Remembered: true, OnTime: true, uploads: uploadsIn(files)}
	isTimed := true
	if a.hasLostFile(files) {
		a.lostFile[a.problem.ID] = true
		for _, p := range files {
			p.first = p
		}
	}
	for _, p := range files {
		work.Paths = append(work.Paths, p.Path)
		if len(p.owners) > 1 {
			work.Group = p.owners
		}
		work.lms = cmp.Or(work.lms, p.first.reading.lms)
		work.isOneStudents = work.isOneStudents || p.reading.Student != ""
		work.Late = work.Late || p.first.Late
		work.OnTime = work.OnTime && p.first.OnTime
		at := p.first.submitted
		isTimed = isTimed && at != nil
		if at != nil && (work.Submitted == nil || at.After(*work.Submitted)) {
			work.Submitted = at
		}
	}
	// The order of the downloads must not show in the result.
	slices.SortFunc(work.Paths, text.CompareNatural)
	work.Upload = work.Paths[0]
	if !isTimed {
		work.Submitted = nil
	}
	work.lmsTime, work.displaced = work.Submitted, a.displacedBy(files, work.lms)
	if slices.ContainsFunc(a.handedIn, func(p *studentFile) bool { return a.makesLate(p, files) }) {
		work.Late = true
		work.OnTime = false
	}
	return work
}

// displacedBy finds the last attempt that came by another way than a program did, unless a person has chosen that.
func (a *assembly) displacedBy(files []*studentFile, way classroom.LMS) *upload {
	rivals := pick.Filter(a.handedIn, func(p *studentFile) bool {
		isCodeForIt := isCode(a.Languages, p.name) && a.isFor(p) && !p.rule.Ignore
		return isCodeForIt && p.reading.lms != way && !slices.Contains(files, p)
	})
	if rivals == nil || slices.ContainsFunc(files, (*studentFile).isChosen) {
		return nil
	}
	return latest(rivals)[0].upload
}

// hasLostFile reports whether a program that was handed in again had other code the first time, and so is new.
func (a *assembly) hasLostFile(files []*studentFile) bool {
	repeats := pick.Filter(files, func(p *studentFile) bool { return p.first != p })
	if repeats == nil {
		return false
	}
	kept := fingerprints(uploadsIn(files))
	return slices.ContainsFunc(a.handedIn, func(old *studentFile) bool {
		cameWithFirst := func(p *studentFile) bool { return !isLater(p.first, old) && isLater(p, old) }
		isLost := isCode(a.Languages, old.name) && old.mayBeFor(a.problem.ID) && !slices.Contains(kept, old.file.fingerprint())
		isReplaced := func(p *studentFile) bool { return p.name == old.name }
		// It may be another problem's helper.
		cameAgain := func(p *studentFile) bool { return isReplaced(p) && isLater(p, old) }
		return isLost && !slices.ContainsFunc(files, isReplaced) && !slices.ContainsFunc(a.handedIn, cameAgain) &&
			slices.ContainsFunc(repeats, cameWithFirst)
	})
}

// makesLate reports whether a file such as a report was marked late in the same submission as a program's.
func (a *assembly) makesLate(p *studentFile, files []*studentFile) bool {
	isSameSubmission := func(used *studentFile) bool { return used.reading == p.reading && used.rule.Problem == "" }
	isDismissed := p.aside != nil && p.aside.kind == dismissed
	isAnothers := p.isCode && p.problems != nil && !a.isFor(p)
	return p.first.Late && !isDismissed && !isAnothers && slices.ContainsFunc(files, isSameSubmission)
}
