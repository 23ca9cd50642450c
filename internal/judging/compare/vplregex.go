package compare

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// vplExpression compiles /pattern/flags, whose pattern is a POSIX extended one as glibc reads it.
func vplExpression(written string) (*regexp.Regexp, error) {
	end := strings.LastIndexByte(written, '/')
	const wholeOutput = syntax.OneLine | syntax.DotNL | syntax.ClassNL
	flags := syntax.PerlX | wholeOutput
	for _, flag := range written[end+1:] {
		switch flag {
		case 'i':
			flags |= syntax.FoldCase
		case 'm':
			flags &^= wholeOutput
		case ' ':
		default:
			return nil, fmt.Errorf("%q follows the last slash, where only the flags i and m may", flag)
		}
	}
	source, err := fromPOSIX(written[1:end])
	if err != nil {
		return nil, err
	}
	parsed, err := syntax.Parse(source, flags)
	if err != nil {
		return nil, err
	}
	return regexp.Compile(parsed.String())
}

// posixPart is a bracket expression, an escape, or one of the pairs that Go would read in another way.
var posixPart = regexp.MustCompile(`(?s)\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\\.|\+\?|\{,|\(\?|\d,?\}\?`)

// fromPOSIX respells a pattern in Go's syntax.
func fromPOSIX(pattern string) (source string, err error) {
	source = posixPart.ReplaceAllStringFunc(pattern, func(part string) string {
		respelt, ok := respellPOSIX(part)
		if !ok {
			err = errors.New("gavel has nothing that matches as " + part + " does in VPL")
		}
		return respelt
	})
	return source, err
}

func respellPOSIX(part string) (respelt string, ok bool) {
	switch {
	case part == "+?":
		return "*", true // No repetition is lazy, so this is an optional one.
	case part == "{,":
		return "{0,", true
	case part[0] == '[':
		collates := strings.Contains(part[1:], "[.") || strings.Contains(part[1:], "[=")
		return strings.ReplaceAll(part, `\`, `\\`), !collates
	case part[0] != '\\':
		return "", false
	}
	escaped, _ := utf8.DecodeRuneInString(part[1:])
	switch {
	case strings.ContainsRune("wWsSbB", escaped):
		return part, true
	case escaped == '`':
		return `\A`, true
	case escaped == '\'':
		return `\z`, true
	default:
		return regexp.QuoteMeta(part[1:]), !strings.ContainsRune("123456789<>", escaped)
	}
}
