// Package version says which gavel this is.
package version

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
)

// release is set by the linker, in scripts/release.
var release string

const development = "0.1.0-dev"

// Name is the release's version, or else the module's, which Go takes from the repository's tag or commit.
func Name() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == "gavel" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return development
}

// Exact differs between any two gavels that may judge differently. For a build
// from sources that no commit names, it adds the id that Go gave the binary.
var Exact = sync.OnceValue(func() string {
	name := Name()
	if name != development && !strings.HasSuffix(name, "+dirty") {
		return name
	}
	self, _ := os.Executable()
	file, err := os.Open(self)
	if err != nil {
		return fmt.Sprint(name, ".", os.Getpid())
	}
	defer file.Close()
	// The id lies in the first page or two. Its last part is a hash of the binary.
	start, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	if id := regexp.MustCompile(`/[\w-]{20}/[\w-]{20}/([\w-]{20})`).FindSubmatch(start); id != nil {
		return name + "." + string(id[1])
	}
	info, _ := file.Stat()
	return fmt.Sprint(name, ".", info.Size(), ".", info.ModTime().UnixNano())
})
