package cfamily

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

var (
	quotedInclude = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"/\n]+)"`)
	// downloadSuffix is what a browser or an LMS adds to a name that it has seen before.
	downloadSuffix = regexp.MustCompile(`( ?\(\d+\)|-\d+)$`)
	// standardHeader matches those that programs include in quotes too, and that a class such as String is named like.
	standardHeader = regexp.MustCompile(
		`^(assert|complex|ctype|errno|float|limits|locale|math|memory|search|signal|std(io|lib)|strings?|time)\.h$`)
)

// matchHeaderNames points an include that names no file at the header that was meant. The staff's code fixes
// a header's name, and a student's machine may ignore letter case, or a download may have changed the name.
func matchHeaderNames(a *lang.Arranger) {
	hasStaffFiles := slices.ContainsFunc(a.Files, func(f lang.File) bool { return f.Supplied })
	if !hasStaffFiles {
		return
	}
	headers := pick.Filter(a.Paths, a.Language.IsInclude)
	for i, source := range a.Texts {
		for _, at := range slices.Backward(quotedInclude.FindAllStringSubmatchIndex(source, -1)) {
			source = source[:at[2]] + meantHeader(source[at[2]:at[3]], headers) + source[at[3]:]
		}
		a.Texts[i] = source
	}
}

// meantHeader is the name of the one header that is called nearly as wanted, or else wanted itself.
func meantHeader(wanted string, headers []string) string {
	if standardHeader.MatchString(wanted) {
		return wanted
	}
	var near []string
	for _, header := range headers {
		name := path.Base(header)
		if name == wanted {
			return wanted
		}
		original := downloadSuffix.ReplaceAllString(lang.Stem(name), "") + lang.Extension(name)
		if strings.EqualFold(name, wanted) || strings.EqualFold(original, wanted) {
			near = append(near, name)
		}
	}
	if len(near) != 1 {
		return wanted
	}
	return near[0]
}
