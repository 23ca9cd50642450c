package valgrind

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/report/result"
)

const overrun = `<error><kind>InvalidWrite</kind><what>Invalid write of size 4</what>
<stack><frame><fn>memset</fn></frame><frame><dir>/a/../b</dir><file>c.c</file><line>7</line></frame></stack>
<auxwhat>Address 0x4d6ed1c is 0 bytes after a block of size 1,200 alloc'd</auxwhat>
<stack><frame><dir>/b</dir><file>c.c</file><line>3</line></frame></stack></error>`

// The program under valgrind can write to the report too.
func TestNoTextBetweenErrorsHidesOne(t *testing.T) {
	junk := rapid.SliceOf(rapid.SampledFrom([]string{"<!--", "-->", "<![CDATA[", "</valgrindoutput>", "</error>", "\x00", "&"}))
	rapid.Check(t, func(t *rapid.T) {
		report := Read(strings.Join(junk.Draw(t, "before"), "") + overrun + strings.Join(junk.Draw(t, "after"), ""))
		if len(report.Errors) != 1 || report.Finished {
			t.Fatalf("got %+v", report)
		}
		e := report.Errors[0]
		if e.Kind != result.OutOfBounds || len(e.Stack) != 1 || e.Stack[0] != (Frame{Path: "/b/c.c", Line: 7}) {
			t.Fatalf("got %+v", e)
		}
	})
}

func TestAnErrorThatCannotBeReadLeavesTheReportUnfinished(t *testing.T) {
	if Read("<error><!--" + overrun + "<state>FINISHED</state>").Finished {
		t.Error("it passes for finished")
	}
}
