// Package locale puts what students read in their language.
// A language is one file in catalogues/.
package locale

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"gavel/internal/base/message"

	"gopkg.in/yaml.v3"
)

// ID is a language's tag, such as ko. The zero ID is English.
type ID string

// English needs no catalogue.
const English ID = "en"

//go:embed catalogues/*.yaml
var catalogueFiles embed.FS

// IDs lists the languages.
func IDs() []ID {
	ids := []ID{English}
	names, _ := fs.Glob(catalogueFiles, "catalogues/*.yaml")
	for _, name := range names {
		ids = append(ids, ID(strings.TrimSuffix(path.Base(name), ".yaml")))
	}
	return ids
}

// A Catalogue holds one language's messages.
type Catalogue struct {
	ID ID `yaml:"-"`
	// Readme is that of a student's repository. It is "" for English.
	Readme string `yaml:"readme"`
	// Guide is that repository's page on reading feedback. It is "" for English.
	Guide string `yaml:"guide"`
	// Words has the fixed words of pages, by their English.
	Words    map[string]string `yaml:"words"`
	Messages message.Templates `yaml:"messages"`
}

// Catalogue reads a language's messages. A language that this gavel lacks is English.
func (id ID) Catalogue() *Catalogue {
	data, err := catalogueFiles.ReadFile("catalogues/" + string(id) + ".yaml")
	if err != nil {
		return &Catalogue{ID: English}
	}
	c := &Catalogue{ID: id}
	if err := yaml.Unmarshal(data, c); err != nil {
		panic(err) // The file is built in, and a test reads it.
	}
	return c
}

// Translate formats some fixed words of a page. Those that the catalogue lacks stay English.
func (c *Catalogue) Translate(format string, args ...any) string {
	return fmt.Sprintf(cmp.Or(c.Words[format], format), args...)
}
