// Gavel is a batch judge for programming courses.
package main

import (
	"embed"
	"os"

	"gavel/cmd"
)

// bundled is the course that this repository is.
//
//go:embed gavel.yaml problems reference testcases
var bundled embed.FS

func main() { os.Exit(cmd.Main(bundled)) }
