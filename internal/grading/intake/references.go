package intake

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

func (d *studentSorter) indexModules() {
	d.modules = map[string][]*studentFile{}
	for _, p := range d.live() {
		name := lang.ModuleName(p.name)
		d.modules[name] = append(d.modules[name], p)
	}
}

// languageOf is the language to read a file in. A header is read as the first that includes such files.
func (d *studentSorter) languageOf(p *studentFile) *lang.Language {
	if p.language != nil {
		return p.language
	}
	return d.Languages[slices.IndexFunc(d.Languages, func(l *lang.Language) bool { return l.Takes(p.name) })]
}

// imports lists the student's files that a file imports or includes. With a header goes the source of its name.
func (d *studentSorter) imports(p *studentFile) (imported []*studentFile) {
	isOnlyModule := p.isLive() && len(d.modules) == 1 && len(d.modules[lang.ModuleName(p.name)]) == 1
	if isOnlyModule {
		return nil
	}
	if p.references == nil {
		p.references = d.languageOf(p).References(p.asFile())
	}
	for name := range p.references {
		candidates := pick.Filter(d.modules[name], func(other *studentFile) bool { return other != p && canImport(p, other) })
		// A class that names itself does not mean its namesake in another folder.
		isOwnName := name == lang.ModuleName(p.name)
		if !isOwnName {
			imported = append(imported, nearest(p, pick.Filter(candidates, (*studentFile).isSource))...)
		}
		imported = append(imported, nearest(p, pick.Filter(candidates, func(c *studentFile) bool { return !c.isSource() }))...)
	}
	return imported
}

func canImport(p, other *studentFile) bool {
	switch {
	case p.isSource():
		return p.language.Takes(other.name)
	case other.isSource():
		return other.language.Takes(p.name)
	default:
		return true
	}
}

// nearest keeps, of files with one name, the latest of those that share most folders with a file.
func nearest(to *studentFile, candidates []*studentFile) []*studentFile {
	most := 0
	for _, c := range candidates {
		most = max(most, closeness(to, c))
	}
	return latest(pick.Filter(candidates, func(c *studentFile) bool { return closeness(to, c) == most }))
}

// closeness is 2 for each folder that two files share, and 1 more if they are in the same one.
func closeness(a, b *studentFile) (score int) {
	if a.reading.assumedProblem() == b.reading.assumedProblem() {
		const sameAssignment = 1000
		score = sameAssignment
	}
	first := strings.Split(path.Dir(a.name), "/")
	second := strings.Split(path.Dir(b.name), "/")
	for i := 0; i < min(len(first), len(second)) && first[i] == second[i]; i++ {
		score += 2
	}
	if slices.Equal(first, second) {
		score++
	}
	return score
}

// withImports adds to some files all that they import, of the files that may join.
func (d *studentSorter) withImports(handedIn []*studentFile, mayJoin func(*studentFile) bool) []*studentFile {
	has := setOf(handedIn)
	all := slices.Clone(handedIn)
	for i := 0; i < len(all); i++ {
		for _, imported := range d.imports(all[i]) {
			if !has[imported] && mayJoin(imported) {
				has[imported] = true
				all = append(all, imported)
			}
		}
	}
	return pick.Filter(d.handedIn, func(p *studentFile) bool { return has[p] })
}

// importers has, for each of some files, those among them that import it.
func (d *studentSorter) importers(handedIn []*studentFile) map[*studentFile][]*studentFile {
	importers := map[*studentFile][]*studentFile{}
	for _, p := range handedIn {
		for _, imported := range d.imports(p) {
			importers[imported] = append(importers[imported], p)
		}
	}
	return importers
}
