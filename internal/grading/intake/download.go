package intake

import (
	"cmp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/grading/classroom"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Source names a download. Problem and Student, if set, are what and whose all of its files are.
type Source struct {
	Path    string `json:"path"`
	Problem string `json:"problem,omitempty"`
	Student string `json:"student,omitempty"`
}

// A Download is one folder or archive, unpacked. Its JSON is stored in output folders.
type Download struct {
	Source
	// Pattern is that of the run that it was given to, and Graded the problems that it was given for.
	Pattern classroom.Pattern `json:"pattern,omitempty"`
	Graded  []string          `json:"graded"`
	Files   []*File           `json:"files"`
	// System and HandIns are set for what gavel fetched from a server, whose address is Path.
	System  string             `json:"system,omitempty"`
	HandIns []classroom.HandIn `json:"hand_ins,omitempty"`

	isGiven bool
	// isGivenAgain says that this run has a newer state of it, and not merely another part under its name.
	isGivenAgain bool
}

// A File is one file of a download, with what is remembered of it.
type File struct {
	classroom.File
	// Digest names the bytes of a file of code, and DataDigest those of one that may accompany code.
	// No other file's bytes are needed again.
	Digest     content.Digest `json:"sha256,omitempty"`
	DataDigest content.Digest `json:"data_sha256,omitempty"`
	// Sum names the bytes of a file that has neither digest, or is larger than its Data.
	Sum result.Fingerprint `json:"sum,omitempty"`
	// Compiled says that it is a compiled program, whatever its name.
	Compiled bool `json:"compiled,omitempty"`
	// Replaced says that a later download has the file again. It stays, since names are read together.
	Replaced bool `json:"replaced,omitempty"`
	// Run orders the files by when they came as they are. Each download that is given has a higher one than the last.
	Run int `json:"run"`
	// IsRepeat says that it first came in another download, whose Run it has.
	IsRepeat bool `json:"repeat,omitempty"`
	// Counted says that it was graded last time, for a known student.
	Counted bool `json:"counted,omitempty"`
}

// Stored names the file's bytes if they are to be kept, and else is "".
func (f *File) Stored() content.Digest { return cmp.Or(f.Digest, f.DataDigest) }

// fingerprint is "" if the bytes are not known.
func (f *File) fingerprint() result.Fingerprint {
	return cmp.Or(f.Sum, result.FingerprintOf(f.Stored()))
}

// hasSameBytes takes a file whose bytes are not known for the same as any other that is not code.
func (f *File) hasSameBytes(other *File) bool {
	own, others := f.fingerprint(), other.fingerprint()
	return f.Digest == other.Digest && (own == others || own == "" || others == "")
}

// NewDownload lists a source's files.
func NewDownload(source Source, files []classroom.File) *Download {
	d := &Download{Source: source}
	for _, file := range files {
		d.Files = append(d.Files, &File{File: file})
	}
	return d
}

// assumedProblem is the problem that a download's files are for unless their names say otherwise, or "".
func (d *Download) assumedProblem() string {
	if d.Problem == "" && len(d.Graded) == 1 {
		return d.Graded[0]
	}
	return d.Problem
}

// isCode reports whether a file may be part of a student's program, by its name.
func isCode(languages lang.Set, name string) bool {
	return (languages.ForFile(name) != nil || languages.IsHeader(name)) && !toolFolder.MatchString(name)
}

// remember puts the given downloads after the earlier ones, in their own order. One that was
// given before keeps its place, so that its unchanged files do not undo a later download.
func remember(setting Setting, given, earlier []*Download) []*Download {
	all := slices.Clone(earlier)
	thisRun := 1
	for _, d := range earlier {
		thisRun = max(thisRun, d.lastRun()+1)
	}
	last := -1
	for i, d := range given {
		d.prepare(setting, thisRun+i)
		d.dateRepeats(all)
		place := lastFrom(all, d.Source)
		if place <= last {
			all = append(slices.DeleteFunc(all, d.isSameAs), d)
			last = len(all) - 1
			continue
		}
		// The order of the command holds for its changed files too.
		isFollowed := slices.ContainsFunc(given[i+1:], func(next *Download) bool { return lastFrom(all, next.Source) > place })
		d.inheritRuns(all[place], isFollowed)
		all = slices.Insert(all, place+1, d)
		all = slices.DeleteFunc(all, func(old *Download) bool { return old != d && d.isSameAs(old) })
		last = slices.Index(all, d)
	}
	for i, newer := range all {
		if newer.isGiven {
			newer.replace(all[:i])
		}
	}
	return all
}

// lastFrom is the place of the latest download from a source, or -1.
func lastFrom(downloads []*Download, source Source) int {
	for place, d := range slices.Backward(downloads) {
		if d.Source == source {
			return place
		}
	}
	return -1
}

func (d *Download) lastRun() (run int) {
	for _, file := range d.Files {
		run = max(run, file.Run)
	}
	return run
}

// inheritRuns dates each unchanged file back to when it first came. With changedToo, the others come with the last.
func (d *Download) inheritRuns(old *Download, changedToo bool) {
	before := map[string]*File{}
	for _, file := range old.Files {
		before[file.Path] = file
	}
	lastRun := old.lastRun()
	for _, file := range d.Files {
		if earlier := before[file.Path]; earlier != nil && earlier.hasSameBytes(file) && !file.IsRepeat {
			file.Run, file.IsRepeat = earlier.Run, earlier.IsRepeat
		} else if changedToo && !file.IsRepeat {
			file.Run = lastRun
		}
	}
}

// dateRepeats dates back each file that another download last had in the same place, with the same bytes.
// So a fresh copy of the whole class does not undo work that has come by mail since.
func (d *Download) dateRepeats(older []*Download) {
	type copyIn struct {
		*File
		isElsewhere bool
	}
	last := map[string]copyIn{}
	for _, old := range older {
		if !d.hasSameUse(old) {
			continue
		}
		for _, file := range old.Files {
			for _, name := range namesOf(file) {
				if before := last[name]; !file.Replaced && (before.File == nil || file.Run >= before.Run) {
					last[name] = copyIn{File: file, isElsewhere: old.Source != d.Source}
				}
			}
		}
	}
	for _, file := range d.Files {
		for _, name := range namesOf(file) {
			if old := last[name]; old.File != nil && (old.isElsewhere || old.IsRepeat) && old.hasSameBytes(file) {
				file.Run, file.IsRepeat = old.Run, true
			}
		}
	}
}

// namesOf lists a file's path, and that path without a folder that may wrap the whole class.
func namesOf(file *File) []string {
	if _, inside, _ := strings.Cut(file.Path, "/"); strings.Contains(inside, "/") {
		return []string{inside, file.Path}
	}
	return []string{file.Path}
}

// prepare notes what a later run must know of a download that was given to this one.
func (d *Download) prepare(setting Setting, run int) {
	d.isGiven = true
	d.Pattern = setting.Rules.Pattern
	if d.Graded == nil {
		for _, p := range setting.Problems {
			d.Graded = append(d.Graded, p.ID)
		}
	}
	for _, file := range d.Files {
		file.Run = run
		file.Sum = result.FingerprintOf(file.Whole)
		if file.Data == nil {
			continue
		}
		if !isCode(setting.Languages, file.Path) {
			file.Compiled = isCompiled(file.Data)
			if !file.Compiled {
				file.DataDigest = companionDigest(setting, file)
			}
			if file.fingerprint() == "" {
				digest, _ := file.Data.Digest() // Nothing reads such a file.
				file.Sum = result.FingerprintOf(digest)
			}
			continue
		}
		digest, err := file.Data.Digest()
		if err != nil {
			file.Trouble = "it cannot be read: " + err.Error()
			continue
		}
		file.Digest = digest
	}
}

func (d *Download) isSameAs(other *Download) bool {
	if d.isFetched() {
		return d.Path == other.Path
	}
	return d.Source == other.Source && d.hasSameFiles(other)
}

func (d *Download) hasSameFiles(other *Download) bool {
	isSameFile := func(a, b *File) bool { return a.Path == b.Path && a.Digest == b.Digest }
	return slices.EqualFunc(d.Files, other.Files, isSameFile)
}

// replace marks the files of older downloads that this one has again.
func (d *Download) replace(older []*Download) {
	digests := map[string]content.Digest{}
	holds := map[content.Digest]bool{}
	for _, file := range d.Files {
		digests[file.Path] = file.Digest
		holds[file.Digest] = file.Digest != ""
	}
	for _, old := range older {
		// Only the very same files, given for another student, correct a slip. Else some were left in the folder.
		samePlace := old.Path == d.Path && (old.Student == d.Student || old.Student == "" || d.Student == "" || d.hasSameFiles(old))
		sameUse := d.hasSameUse(old)
		for _, file := range old.Files {
			digest, isThere := digests[file.Path]
			// Two problems' downloads may have the same names, even in the same place one after the other.
			isAgain := isThere && (samePlace && sameUse || digest == file.Digest && (samePlace || sameUse))
			// The staff may settle a doubt by renaming a file.
			isRenamed := samePlace && sameUse && !file.Counted && holds[file.Digest]
			file.Replaced = file.Replaced || isAgain || isRenamed
			if samePlace && sameUse && file.Digest != "" && (isAgain || isRenamed) {
				old.isGivenAgain = true
			}
		}
	}
}

// hasSameUse reports whether two downloads were given for the same student and problem, as far as either says.
func (d *Download) hasSameUse(other *Download) bool {
	if d.Problem != other.Problem || d.Student != other.Student {
		return false
	}
	own, others := d.assumedProblem(), other.assumedProblem()
	return own == others || own == "" || others == ""
}
