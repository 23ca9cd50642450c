package grade

import (
	"bytes"
	"io"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/grading/intake"
)

// excerptSize is how much of a file in question the report shows.
const excerptSize = 2000

// addExcerpts gives each item that needs attention the start of its file, where a download still has the bytes.
func addExcerpts(outcome *intake.Outcome, encoding text.Encoding) {
	data := map[string]content.Source{}
	for _, download := range outcome.Downloads {
		for _, file := range download.Files {
			if !file.Replaced {
				data[file.Path] = file.Data
			}
		}
	}
	for i, item := range outcome.Attention {
		if source := data[item.File]; source != nil {
			outcome.Attention[i].Excerpt = excerptOf(source, encoding)
		}
	}
}

// excerptOf is "" for a file that is not text.
func excerptOf(file content.Source, encoding text.Encoding) string {
	in := file.Open()
	defer in.Close()
	start, _ := io.ReadAll(io.LimitReader(in, 2*excerptSize)) // It is only shown.
	// A character that is cut in two would look like another encoding.
	if end := bytes.LastIndexByte(start, '\n'); end > 0 && len(start) == 2*excerptSize {
		start = start[:end]
	}
	start, _ = encoding.Decode(start) // Bytes that it cannot read are shown as escapes.
	decoded := string(start)
	if strings.ContainsRune(decoded, 0) || strings.HasPrefix(decoded, "%PDF") {
		return ""
	}
	return text.Valid(text.Clip(decoded, excerptSize))
}
