// Package cfamily is the dialects of C and C++.
package cfamily

import (
	"embed"
	"regexp"
	"slices"

	"github.com/alecthomas/chroma/v2"

	"gavel/internal/base/unit"
	"gavel/internal/lang"
)

//go:embed *.yaml drivers frameworks support
var files embed.FS

// Family is for the registry.
var Family = lang.Family{Files: files, Dialects: []lang.Dialect{
	c{family{traits(lang.Traits{
		Name: "c", Lexer: lexer("c"), SlowIO: slowInC,
		MakeCompiler: "CC", MakeFlags: "CFLAGS", MakeTool: "cc",
	}), "gavel-instrument.c"}},
	cpp{family{traits(lang.Traits{
		Name: "cpp", Lexer: lexer("cpp"), SlowIO: slowInCPP,
		MakeCompiler: "CXX", MakeFlags: "CXXFLAGS", MakeTool: "cxx",
		Aliases:        map[string]lang.ID{"c++": "cpp", "cxx": "cpp"},
		HeaderSign:     `\b(class|template|namespace)\b|::|#\s*include\s*<\w+>`,
		FrameworkFile:  frameworkFile,
		DeclaresByType: true,
		HasTestlib:     true,
	}), "gavel-instrument.cpp"}},
}}

type (
	c   struct{ family }
	cpp struct{ family }
	// family is what the two share. instrument is the name that an instrument is staged under.
	family struct {
		*lang.Traits
		instrument string
	}
)

// traits adds those that the two share.
func traits(t lang.Traits) *lang.Traits {
	t.HasOneMain, t.HasHeaders = true, true
	t.HasUndefinedBehaviour, t.HasTwoCompilers = true, true
	t.Survivable = regexp.MustCompile(`^.*: runtime error: (signed integer overflow|shift exponent|negation of|division of|variable length array bound .* value 0\b)`)
	t.VoidMain = voidMain
	t.Skipped = skippedByIfZero
	t.Libraries = []lang.NeedKind{lang.LinkedLibrary, lang.HeaderLibrary}
	t.Linters = map[string]string{
		"cpplint": "cpplint", "cppcheck": "cppcheck", "clang-tidy": "clang-tidy", "clang-format": "clang-format",
	}
	return &t
}

// lexer reads a directive as code, with its own strings and comments. chroma would make it one token,
// and its rule for raw strings never matches.
func lexer(name string) func() chroma.Lexer {
	directive := chroma.Rule{Pattern: `\s*#`, Type: chroma.Text}
	comment := chroma.Rule{Pattern: `/\*[\s\S]*?\*/`, Type: chroma.Comment}
	space := chroma.Rule{Pattern: `\s+`, Type: chroma.Text}
	rawString := chroma.Rule{Pattern: `(?:u8|[uUL])?R"([^\\()\s]{0,16})\([\s\S]*?\)\1"`, Type: chroma.String}
	return lang.Lexer(name, directive, space, comment, rawString,
		chroma.Include("whitespace"), chroma.Include("statements"))
}

func (family) Compiles(a *lang.Arranger, i int) bool {
	return !slices.ContainsFunc(a.Texts, includeOf(a.Files[i].Name).MatchString)
}

func (family) Shadows(l *lang.Language, staff, own string) bool {
	return l.Takes(staff) && l.Takes(own) && lang.HasSameBase(staff, own)
}

func (family) ReadImports(code *lang.Code, into *lang.Imports) {
	tokens := code.Tokens()
	for i := range tokens {
		switch {
		case tokens.Is(i, "using", "namespace"):
			into.Add(tokens.Until(i+2, ";").Name(), "*")
		case tokens.Is(i, "using") && tokens.At(i+2).Text != "=":
			into.AddList(nil, tokens.Until(i+1, ";"))
		case tokens.Is(i, "namespace") && tokens.Is(i+2, "="):
			into.Add(tokens.Until(i+3, ";").Name(), tokens[i+1].Text)
		case tokens.Is(i, "#", "define"):
			body := tokens.Until(i+3, "\n")
			if !slices.ContainsFunc(body, func(t lang.Token) bool { return !t.IsWord() && t.Text != "::" }) {
				into.Add(body.Name(), tokens.At(i+2).Text)
			}
		}
	}
}

func (family) Sanitize(s lang.Source, fill lang.Fill) lang.Source {
	// The run goes on after these, so that a harmless one does not hide a later fault.
	const arithmetic = "signed-integer-overflow,shift-exponent,vla-bound"
	return s.Unoptimised(fill).WithFlags("-fsanitize="+arithmetic, "-fsanitize-recover="+arithmetic)
}

func (f family) LimitStack(s lang.Source, size unit.Bytes) lang.Source {
	return s.WithInstrument("stack.c", f.instrument).WithStackVariable(size)
}

func (f family) Profile(s lang.Source) (lang.Source, bool) {
	s = s.WithInstrument("profiler.c", f.instrument)
	// The leak checker is switched off, and only brings in the library that names lines.
	return s.WithFlags("-g", "-w", "-fsanitize=leak", "-fno-optimize-sibling-calls"), true
}

var (
	slowInC = []*lang.SlowIO{
		lang.NewSlowIO(`^(\w*_)?f?scanf$`, "reading_with_scanf", "use_fread"),
		lang.NewSlowIO(`^(\w*_)?fflush$`, "flushing_output", "leave_out_fflush"),
		lang.NewSlowIO(`^(\w*_)?f?printf(_chk)?$`, "printing_with_printf", "use_fwrite"),
	}
	slowInCPP = append([]*lang.SlowIO{
		lang.NewSlowIO(`istream|operator>>|getline`, "reading_with_cin", "unsync_cin").OnLinesWith(`\bcin\b`),
		lang.NewSlowIO(`ostream|\bendl\b|\bflush\b|operator<< ?<.*char_traits`, "printing_with_cout", "avoid_endl").OnLinesWith(`\b(cout|endl)\b`),
	}, slowInC...)
)
