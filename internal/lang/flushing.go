package lang

import "regexp"

// A prompt that stays in a program's own buffer comes out with the next result, and would be compared with it.
// The standard streams of two languages hold one back even at a terminal, so there they are made to flush.

var (
	untiedInput = regexp.MustCompile(`\btie\s*\(\s*(?:0|NULL|nullptr)\s*\)`)
	rustPrint   = regexp.MustCompile(`\b(print!\s*\()`)
)

const (
	unbufferedCout = "\n#include <iostream>\n" +
		"namespace { struct GavelFlush { GavelFlush() { std::cout << std::unitbuf; } } gavel_flush; }\n"
	// flushingPrint is one line, so that the program's lines keep their numbers. write! only calls write_fmt.
	flushingPrint = `write!({ struct Flush; impl Flush { fn write_fmt(self, text: std::fmt::Arguments) { ` +
		`print!("{}", text); let _ = std::io::Write::flush(&mut std::io::stdout()); } } Flush }, `
)

// flushPrompts makes what a program prints reach its terminal before it waits for input.
func (a *arranger) flushPrompts() {
	if !a.AtTerminal {
		return
	}
	for i, source := range a.texts {
		// A header may be included twice.
		if (Set{a.Language}).ForFile(a.Files[i].Name) == nil {
			continue
		}
		switch code := a.Language.Code(source); a.Language.Dialect {
		case CPP:
			if untiedInput.MatchString(code) {
				a.texts[i] = source + unbufferedCout
			}
		case Rust:
			a.texts[i] = replaceGroups(source, rustPrint.FindAllStringSubmatchIndex(code, -1), flushingPrint)
		default:
		}
	}
}
