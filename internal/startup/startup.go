// Package startup keeps the garbage collector out of a short command. It needs
// little, so Go sets it up before the libraries whose tables would start a collection.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection comes at 32 MiB and not at 4, and all later ones as usual.
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
