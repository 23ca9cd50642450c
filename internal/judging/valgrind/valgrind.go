// Package valgrind holds what gavel knows of valgrind's Memcheck: how to start it, and how to read its XML report.
package valgrind

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"

	"gavel/internal/base/unit"
)

// ErrorStatus is the exit status that valgrind gives a program in which it has found an error.
// The program can write to the report, but it cannot change this.
const ErrorStatus = 213

// Suppressions leave out the leaks of what a generated driver has allocated itself, such as a function's arguments.
const Suppressions = `{
   allocated-by-a-driver
   Memcheck:Leak
   fun:*
   src:gavel-*
}
`

// Options say where valgrind finds its files, and how much room the program has.
type Options struct {
	// Report is the descriptor for the XML report.
	Report int
	// Suppressions is the path of a file that holds Suppressions.
	Suppressions string
	Stack        unit.Bytes
	// ShowsUnreleased also reports the blocks that the program still points to at its end.
	ShowsUnreleased bool
}

// Args are valgrind's arguments, up to the program.
func (o Options) Args() []string {
	stack := int64(min(o.Stack, unit.GiB))
	shown, resolution := "definite", "high"
	if o.ShowsUnreleased {
		// Otherwise a tree that is built by recursion gives a record for every node.
		shown, resolution = "definite,possible,reachable", "med"
	}
	return []string{
		// Otherwise a .valgrindrc in the working folder would count.
		"--command-line-only=yes",
		"--tool=memcheck",
		"--quiet",
		// The debugger's server needs named pipes, which the sandbox refuses.
		"--vgdb=no",
		"--xml=yes",
		fmt.Sprint("--xml-fd=", o.Report),
		"--child-silent-after-fork=yes",
		fmt.Sprint("--error-exitcode=", ErrorStatus),
		"--leak-check=full",
		"--show-leak-kinds=" + shown,
		"--leak-resolution=" + resolution,
		"--errors-for-leak-kinds=definite",
		"--suppressions=" + o.Suppressions,
		// The student's line may lie below many calls of the standard library.
		"--num-callers=40",
		fmt.Sprint("--main-stacksize=", stack),
		// Otherwise a large local array is taken for a switch of stacks, and each use of it for an error.
		fmt.Sprint("--max-stackframe=", stack),
	}
}

// requestPreambles are the instructions that start a client request, as valgrind.h has them for amd64 and arm64.
var requestPreambles = [][]byte{
	{0x48, 0xc1, 0xc7, 0x03, 0x48, 0xc1, 0xc7, 0x0d, 0x48, 0xc1, 0xc7, 0x3d, 0x48, 0xc1, 0xc7, 0x33},
	{0x8c, 0x0d, 0xcc, 0x93, 0x8c, 0x35, 0xcc, 0x93, 0x8c, 0xcd, 0xcc, 0x93, 0x8c, 0xf5, 0xcc, 0x93},
}

// HasRequests reports whether a program holds client requests, by which it could turn the checks off.
func HasRequests(program []byte) bool {
	return slices.ContainsFunc(requestPreambles, func(preamble []byte) bool { return bytes.Contains(program, preamble) })
}

// CanCheck reports whether a program is compiled and dynamically linked. In any other, valgrind sees no allocation.
func CanCheck(program []byte) bool {
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return false
	}
	return slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}
