package lang

import (
	"slices"
	"strings"
)

// ValgrindTool is the placeholder of the tool that checks memory.
const ValgrindTool = "valgrind"

// Valgrind finds that tool as a toolchain of its own.
func Valgrind() *Language {
	tool := Tool{Name: ValgrindTool, Find: []string{"valgrind"}, Install: "valgrind"}
	return &Language{ID: ValgrindTool, Name: "memory", Tools: []Tool{tool}}
}

// CanMemcheck reports whether programs in the language manage their own memory, in a way that valgrind follows.
func (l *Language) CanMemcheck() bool { return l.Traits().HasUndefinedBehaviour }

// ForMemcheck is the language with valgrind among its tools, and with the flags that let valgrind name lines.
// Unless keepsOptimising, the compiler may not remove a faulty access or an unused allocation.
func (l *Language) ForMemcheck(keepsOptimising bool) *Language {
	checked := l.Clone()
	checked.Tools = append(checked.Tools, Valgrind().Tools...)
	checked.Flags = slices.DeleteFunc(slices.Clone(l.Flags), hindersValgrind)
	// valgrind 3.19 gives up on the DWARF 5 that clang writes by default.
	checked.Flags = append(checked.Flags, "-g", "-gdwarf-4")
	if !keepsOptimising {
		checked.Flags = append(checked.Flags, "-O0")
	}
	return checked
}

func hindersValgrind(flag string) bool {
	return strings.HasPrefix(flag, "-fsanitize") || strings.HasPrefix(flag, "-static") ||
		flag == "-s" || flag == "-march=native"
}

// sanitizerEnvironment lets a course's own -fsanitize flags work. The leak checker needs ptrace, which the sandbox
// has taken. AddressSanitizer reads LSAN_OPTIONS too, so this holds beside a course's own ASAN_OPTIONS.
func (l *Language) sanitizerEnvironment() []string {
	if !l.CanMemcheck() {
		return nil
	}
	return []string{"LSAN_OPTIONS=detect_leaks=0", "ASAN_OPTIONS=print_legend=0:print_summary=0"}
}
