package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"reflect"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

//go:embed pages
var pageFiles embed.FS

// pageFunctions are those that every template of a grading has.
func pageFunctions(words *locale.Catalogue) map[string]any {
	return map[string]any{
		// t takes only gavel's own words. What a user wrote goes through safe alone.
		"t": func(format string, args ...any) string { return text.Safe(words.Translate(format, args...)) },
		// say words a message, under whichever key it is stored.
		"say": func(stored any) string {
			m, _ := reflect.TypeAssert[message.Message](reflect.ValueOf(stored).Convert(reflect.TypeFor[message.Message]()))
			return text.Safe(m.In(words.Messages))
		},
		// outOf takes a score, or the words that stand in its place.
		"outOf": func(score string, most result.Points) string {
			if strings.ContainsAny(score, "0123456789") {
				return score + " / " + points(most)
			}
			return words.Translate("%s (of %s)", cmp.Or(words.Words[score], score), points(most))
		},
		// excerpt is safe for a quotation, whose last line may be gavel's note of a cut.
		"excerpt": func(s string) string {
			last := strings.LastIndex(s, "\n") + 1
			var count int
			if _, err := fmt.Sscanf(s[last:], cutNote, &count); err == nil {
				s = s[:last] + words.Translate(cutNote, count)
			}
			return text.Safe(s)
		},
		// remarked translates gavel's comments in an example of calls.
		"remarked": func(code string, remarks []message.Message) string {
			for _, remark := range remarks {
				code = strings.ReplaceAll(code+"\n", " "+remark.English+"\n", " "+remark.In(words.Messages)+"\n")
				code = strings.TrimSuffix(code, "\n")
			}
			return code
		},
		"language": func() locale.ID { return words.ID },
		"safe":     text.Safe,
		"points":   points,
		"score":    score,
		"grade":    gradeText,
		"sum":      sumText,
		"mark":     markText,
		"limits":   spellLimits,
		"steps":    spellSteps,
		"count":    text.Count[int],
		"deadline": spellDeadline,
		"clip":     func(s string) string { return firstLines(s, 12) },
		"time":     func(cpu *result.Millis) string { return timeCell(cpu).text },
		"memory":   func(memory *result.KiB) string { return memoryCell(memory).text },
	}
}

// parsePages reads the templates of the pages, to be filled in one language.
func parsePages(words *locale.Catalogue) (*template.Template, error) {
	embedded := template.FuncMap{
		"styles": func(names ...string) (template.CSS, error) {
			styles, err := readPageFiles(names)
			return template.CSS(styles), err
		},
		"scripts": func(names ...string) (template.JS, error) {
			scripts, err := readPageFiles(names)
			return template.JS(scripts), err
		},
		"sides": markSides,
	}
	return template.New("").Funcs(pageFunctions(words)).Funcs(embedded).ParseFS(pageFiles, "pages/*.html")
}

func readPageFiles(names []string) (string, error) {
	var all strings.Builder
	for _, name := range names {
		data, err := fs.ReadFile(pageFiles, "pages/"+name)
		if err != nil {
			return "", err
		}
		all.Write(data)
	}
	return all.String(), nil
}
