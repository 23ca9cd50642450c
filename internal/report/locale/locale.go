// Package locale puts what students read in their language.
//
// Results are stored in English, since programs read them and merge has nothing else. So a catalogue takes a finished
// English message apart by its pattern, and puts the parts together again. A language is one file in catalogues/.
package locale

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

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
	// Messages has each English pattern with its translation.
	Messages map[string]string `yaml:"messages"`

	patterns []pattern
	// translated remembers finished messages, since a class has the same ones again and again.
	translated sync.Map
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
	c.patterns = compile(c.Messages)
	return c
}

// clauseBreak parts the clauses of a message that are each a message too.
const clauseBreak = "; "

// Translate gives a message in the catalogue's language. A clause that it does not know stays English.
func (c *Catalogue) Translate(message string) string {
	if c.Messages == nil || message == "" {
		return message
	}
	if known, found := c.translated.Load(message); found {
		return known.(string)
	}
	translation, found := c.Lookup(message)
	if !found {
		clauses := strings.Split(message, clauseBreak)
		for i, clause := range clauses {
			if known, found := c.Lookup(clause); found {
				clauses[i] = known
			}
		}
		translation = strings.Join(clauses, clauseBreak)
	}
	c.translated.Store(message, translation)
	return translation
}

// Lookup translates a message, if the catalogue knows all of it.
func (c *Catalogue) Lookup(message string) (translation string, found bool) {
	m := matcher{catalogue: c, known: map[string]*string{}}
	return m.translate(message)
}
