package intake

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/report/result"
)

var (
	plainExtension = regexp.MustCompile(`^\.\w+$`)
	patternSigns   = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)
)

// settleNotSource proposes a pattern, which settles the same kind of file for the whole class.
func (d *studentSorter) settleNotSource(p *studentFile) proposal {
	name := path.Base(p.name)
	extension := strings.ToLower(path.Ext(name))
	pattern := patternSigns.Replace(name)
	if plainExtension.MatchString(extension) {
		pattern = "*" + extension
	} else if d.names.in(name) != nil {
		// The pattern would also match a folder for that problem, if only in a later download.
		return toIgnore(p)
	}
	return proposal{pattern: pattern}
}

// proposals gathers the patterns that are proposed for a class, and the code that none of them may hide.
type proposals struct {
	patterns  map[string]bool
	codeNames []string
	// versions names each file that a pattern is proposed for.
	versions map[string]result.SourceVersion
}

func (all *proposals) add(d *studentSorter) {
	for _, q := range d.questions {
		if q.proposal.pattern != "" {
			all.patterns[q.proposal.pattern] = true
			all.versions[q.about.Path] = result.VersionOf(fingerprints([]*upload{q.about.upload}))
		}
	}
	for _, p := range d.handedIn {
		if p.isCode && (p.isUsed() || p.aside.kind == stray) {
			all.codeNames = append(all.codeNames, p.name)
		}
	}
}

// narrow proposes to ignore only the file itself, wherever a pattern would also match anyone's program.
func (all *proposals) narrow(items []result.Attention) {
	hidesCode := map[result.Settlement]bool{}
	for pattern := range all.patterns {
		rules := Rules{Ignore: []string{pattern}}
		hidesCode[result.SettleIgnore(pattern)] = slices.ContainsFunc(all.codeNames, func(name string) bool {
			_, isHidden := rules.ignoring(name)
			return isHidden
		})
	}
	for i, item := range items {
		if hidesCode[item.Settlement] {
			items[i].Settlement = result.FileLine{File: item.File, Ignore: true, Work: all.versions[item.File]}.Settlement()
		}
	}
}
