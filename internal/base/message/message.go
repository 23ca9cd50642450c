// Package message holds what gavel tells a student as a code with arguments, so that a report can word it in any language.
package message

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// Message is a code of english.yaml with its arguments. Embed it, so that JSON has its fields beside the others.
type Message struct {
	// English is for people. Code that asks what happened must use Has.
	English string `json:"message"`
	// Code is "" for text that is shown as it is, such as a tool's words, or a message that an older release stored.
	Code string `json:"code,omitempty"`
	Args Args   `json:"args,omitempty"`
}

// Args is a JSON object with a text, a number or a message for each slot, and any further messages under "clauses".
// It is a string so that messages can be compared.
type Args string

// MarshalJSON implements json.Marshaler.
func (a Args) MarshalJSON() ([]byte, error) { return []byte(a), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (a *Args) UnmarshalJSON(data []byte) error {
	*a = Args(data)
	return nil
}

// Templates has the words of some codes, with a {slot} for each argument.
type Templates map[string]string

//go:embed english.yaml
var englishFile []byte

// English has every code.
var English = sync.OnceValue(func() (templates Templates) {
	if err := yaml.Unmarshal(englishFile, &templates); err != nil {
		panic(err) // The file is built in, and a test reads it.
	}
	return templates
})

var slot = regexp.MustCompile(`\{[a-z]+\}`)

// Plain is a text without a code.
func Plain(text string) Message { return Message{English: text} }

// New takes an argument for each slot of the code's English, in order. What is no code, such as a course's own word, is Plain.
func New(code string, args ...any) Message {
	template, known := English()[code]
	if !known || strings.Count(template, "{") != len(args) {
		return Plain(code)
	}
	named := map[string]any{}
	english := slot.ReplaceAllStringFunc(template, func(name string) string {
		arg := args[len(named)]
		nested, _ := arg.(Message)
		if _, isNumber := arg.(int); !isNumber && nested.Code == "" {
			arg = fmt.Sprint(arg)
		}
		named[strings.Trim(name, "{}")] = arg
		return fmt.Sprint(arg)
	})
	if len(named) == 0 {
		return Message{English: english, Code: code}
	}
	return Message{English: english, Code: code, Args: encode(named)}
}

func encode(v any) Args {
	data, _ := json.Marshal(v) // It is plain data.
	return Args(data)
}

func (m Message) decode() (args map[string]json.RawMessage, clauses []Message) {
	args = map[string]json.RawMessage{}
	// Either may be absent.
	_ = json.Unmarshal([]byte(m.Args), &args)
	_ = json.Unmarshal(args["clauses"], &clauses)
	return args, clauses
}

// And adds a clause, and keeps the code. Either message may be zero.
func (m Message) And(clause Message) Message {
	if m.English == "" || clause.English == "" {
		return cmp.Or(m, clause)
	}
	if m.Code == "" {
		m = New("verbatim", m)
	}
	args, clauses := m.decode()
	args["clauses"] = json.RawMessage(encode(append(clauses, clause)))
	return Message{English: New("clauses", m, clause).English, Code: m.Code, Args: encode(args)}
}

// Has reports whether a code is the message's, or that of an argument or a clause at any depth.
func (m Message) Has(code string) bool {
	return strings.Contains(string(encode(m)), `"code":"`+code+`"`)
}

// Includes is Has for a whole message, with its arguments.
func (m Message) Includes(part Message) bool {
	return strings.Contains(string(encode(m)), string(encode(part)))
}

func (m Message) String() string { return m.English }

// In words the message by some templates. A code that they lack is in English.
func (m Message) In(templates Templates) string {
	if English()[m.Code] == "" {
		return m.English
	}
	args, clauses := m.decode()
	words := templates.fill(m.Code, func(name string) string {
		var nested Message
		if json.Unmarshal(args[name], &nested) != nil {
			nested = Plain(string(args[name]))
			_ = json.Unmarshal(args[name], &nested.English) // A number stays as it is spelt.
		}
		return nested.In(templates)
	})
	for _, clause := range clauses {
		parts := map[string]string{"first": words, "second": clause.In(templates)}
		words = templates.fill("clauses", func(name string) string { return parts[name] })
	}
	return words
}

func (t Templates) fill(code string, argument func(name string) string) string {
	template, found := t[code]
	if !found {
		template = English()[code]
	}
	return slot.ReplaceAllStringFunc(template, func(name string) string { return argument(strings.Trim(name, "{}")) })
}

// Count takes a number as it is to be spelt, and a noun in the singular, which may be a code.
func Count(number, noun string) Message {
	switch {
	case number == "1":
		return New("count_one", number, New(noun))
	case noun == "byte":
		return New("bytes", number)
	}
	return New("count_many", number, New(noun))
}
