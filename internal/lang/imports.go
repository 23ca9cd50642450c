package lang

import (
	"cmp"
	"slices"
)

// A Name is a qualified name as its parts, as in java.util.List, std::sort or container/list.
type Name []string

// NameOf splits a qualified name.
func NameOf(name string) Name { return identifier.FindAllString(name, -1) }

// Imports says what the short names in a file stand for.
type Imports struct {
	// aliases maps a short name to the full ones.
	aliases map[string][]Name
	// opened lists the packages of which every member can be named by itself.
	opened []Name
}

func (l *Language) importsIn(files ...File) Imports {
	imports := Imports{aliases: map[string][]Name{}}
	if reader, ok := Ability[ImportReader](l); ok {
		for _, file := range files {
			reader.ReadImports(l.Read(file.Text), &imports)
		}
	}
	return imports
}

// Add takes in one import. With the alias "", it goes by its last part. The alias "*" opens it.
func (i *Imports) Add(name Name, alias string) {
	switch {
	case len(name) == 0:
	case alias == "*":
		i.opened = append(i.opened, name)
	default:
		alias = cmp.Or(alias, name[len(name)-1])
		i.aliases[alias] = append(i.aliases[alias], name)
	}
}

// AddList takes in items below a prefix, with commas between them: a.b, a as b, a: b, a.* or a::{self, b}.
// It returns what follows a brace that closes the list.
func (i *Imports) AddList(prefix Name, tokens Tokens) Tokens {
	for len(tokens) > 0 {
		end := len(tokens.Until(0, ",", "{", "}"))
		item, stop := tokens[:end].Joined(), tokens.At(end).Text
		tokens = tokens[min(end+1, len(tokens)):]
		written := item.Until(0, "as", ":")
		name := slices.Concat(prefix, written.Until(0, "self").Name())
		switch {
		case stop == "{":
			tokens = i.AddList(name, tokens)
		case len(written) < len(item):
			i.Add(name, item.At(len(written)+1).Text)
		case item.Is(len(item)-1, "*"):
			i.Add(name, "*")
		case len(item) > 0:
			i.Add(name, "")
		}
		if stop == "}" {
			break
		}
	}
	return tokens
}
