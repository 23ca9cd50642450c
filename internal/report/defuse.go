package report

import (
	"io"
	"regexp"
)

// The runner takes a line for a command if it starts with :: after any blanks, or
// holds ##[ anywhere. Its search may pass over characters that have no width.
var (
	commandStart  = regexp.MustCompile(`(?m)(^|\r)([^!-~\r\n]*)(:[^ -~\r\n]*:)`)
	commandInside = regexp.MustCompile(`(#[^ -~\r\n]*#[^ -~\r\n]*)\[`)
)

// Defused is a log on GitHub Actions, in which nothing that is written acts as a workflow command.
// It takes whole lines.
type Defused struct {
	Log io.Writer
	// JSON says that a bracket must be spelt in a way that keeps a string's value.
	JSON bool
}

func (d Defused) Write(p []byte) (int, error) {
	escapedBracket := `${1}\[`
	if d.JSON {
		escapedBracket = `${1}\u005b`
	}
	defused := commandStart.ReplaceAll(p, []byte(`${1}${2}\${3}`))
	defused = commandInside.ReplaceAll(defused, []byte(escapedBracket))
	_, err := d.Log.Write(defused)
	return len(p), err
}
