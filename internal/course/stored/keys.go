// Package stored holds what is fixed because it is on users' disks: the keys in a course's generated.json
// and the hashes in an output folder.
//
// Each key is the digest of some JSON. The structs here spell that JSON, and nothing else uses them, so the live types
// can be renamed and moved freely. Never change one. To add to a key, add a field that is left out when it is zero.
package stored

import (
	"fmt"

	"gavel/internal/base/content"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

// convert keeps a nil list nil, since its JSON differs from that of an empty one.
func convert[From, To any](list []From, one func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, each := range list {
		converted[i] = one(each)
	}
	return converted
}

func convertMap[Key ~string, From, To any](all map[Key]From, one func(From) To) map[string]To {
	if all == nil {
		return nil
	}
	converted := map[string]To{}
	for key, each := range all {
		converted[string(key)] = one(each)
	}
	return converted
}

// File is a file of a program, as output folders and shards hold it.
type File struct {
	Name     string
	Text     string
	Supplied bool
	IsData   bool   `json:",omitempty"`
	Data     []byte `json:",omitempty"`
	Language string `json:",omitempty"`

	IsUnnamed bool `json:",omitempty"`
}

// Files freezes a program's files.
func Files(files []lang.File) []File {
	return convert(files, func(f lang.File) File {
		return File{
			Name: f.Name, Text: f.Text, Supplied: f.Supplied, IsData: f.IsData, Data: f.Data, Language: string(f.Language),
			IsUnnamed: f.IsUnnamed,
		}
	})
}

// Thaw is the reverse of Files.
func Thaw(files []File) []lang.File {
	return convert(files, func(f File) lang.File {
		return lang.File{
			Name: f.Name, Text: f.Text, Supplied: f.Supplied, IsData: f.IsData, Data: f.Data, Language: lang.ID(f.Language),
			IsUnnamed: f.IsUnnamed,
		}
	})
}

// FilesKey names a program by its files.
func FilesKey(files []lang.File) content.Digest { return content.Key(Files(files)) }

// SuiteKey names all that decides which tests a suite has.
func SuiteKey(s *lang.Suite) content.Digest {
	if f := s.Framework; s.RunsDisabled || s.RunsWhole() {
		return content.Key(FilesKey(s.Files), s.RunsDisabled, f.Command, f.Format, f.Report)
	}
	return FilesKey(s.Files)
}

type signature struct {
	Name    string
	Params  []param
	Result  valueType
	Throws  bool         `json:",omitempty"`
	Methods []*signature `json:",omitempty"`
}

type param struct {
	Name    string
	Type    valueType
	Changed bool `json:",omitempty"`
}

type valueType struct {
	Base   string
	Depth  int
	Of     []valueType `json:",omitempty"`
	Tuples uint64      `json:",omitempty"`
}

func freezeType(t value.Type) valueType {
	return valueType{Base: string(t.Base), Depth: t.Depth, Of: convert(t.Of, freezeType), Tuples: t.Tuples}
}

func freezeSignature(s *value.Signature) *signature {
	if s == nil {
		return nil
	}
	return &signature{
		Name:    s.Name,
		Params:  convert(s.Params, func(p value.Param) param { return param{Name: p.Name, Type: freezeType(p.Type), Changed: p.Changed} }),
		Result:  freezeType(s.Result),
		Throws:  s.Throws,
		Methods: convert(s.Methods, freezeSignature),
	}
}

// Shape is all that decides which inputs are valid for a case. Its texts are YAML in canonical form.
type Shape struct {
	Input, Require string
	Function       *value.Signature
	// Groups are those that hold the case.
	Groups []Group
}

// Group is how one group narrows a Shape.
type Group struct {
	IsNarrowed      bool
	Bounds, Require string
	Methods         []string
}

// drawingMethod must go up with any change to what is drawn.
const drawingMethod = 3

// Keys names the shape under each method of drawing, from today's back to the first.
func (s Shape) Keys() (keys []content.Digest) {
	for method := drawingMethod; method > 0; method-- {
		keys = append(keys, s.key(method))
	}
	return keys
}

func (s Shape) key(method int) content.Digest {
	parts := []any{s.Input, s.Require, freezeSignature(s.Function)}
	if method != 1 {
		parts = append(parts, method)
	}
	for _, g := range s.Groups {
		if g.IsNarrowed {
			parts = append(parts, g.Bounds, g.Require)
		}
		if g.Methods != nil {
			parts = append(parts, g.Methods)
		}
	}
	return content.Key(parts...)
}

type given struct {
	Args  []string    `json:"args,omitempty"`
	Stdin []byte      `json:"stdin,omitempty"`
	Files []givenFile `json:"files,omitempty"`
	// Settings spells all else that the entry says of the case.
	Settings string `json:"settings,omitempty"`
}

type givenFile struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func freezeGiven(in casedata.Input) given {
	files := convert(in.Files, func(f casedata.File) givenFile { return givenFile{Name: f.Name, Data: f.Data} })
	frozen := given{Args: in.Args, Stdin: in.Stdin, Files: files}
	if in.Links != nil || in.Own.Check != nil {
		frozen.Settings = fmt.Sprint(in.Links, in.Own.Check)
	}
	if r := in.Own.Compare; r != nil {
		frozen.Settings += fmt.Sprint(r.Mode, r.IgnoreCase, r.Numbers, r.Absolute, r.Relative)
	}
	return frozen
}

// GivenKey names an entry of tests that spells out its run.
func GivenKey(in casedata.Input) content.Digest { return content.Key(freezeGiven(in)) }

// InputKey names a generated input, by the key of its standard input and what its entry spells out, which may be nil.
func InputKey(stdin content.Digest, in *casedata.Input) content.Digest {
	if in == nil {
		return stdin
	}
	return content.Key(stdin, freezeGiven(*in))
}

// GeneratorKey names one run of a generator.
func GeneratorKey(files []lang.File, args []string) content.Digest {
	return content.Key(Files(files), args)
}

// TestKey tells apart two unit tests whose cases would have the same name.
func TestKey(id, file string) content.Digest { return content.Key(struct{ ID, File string }{id, file}) }

// Case is a test case by its content, as a part of CasesKey.
type Case struct {
	Name   string `json:"name"`
	Input  string `json:"input_sha256"`
	Output string `json:"output_sha256"`
}

// CasesKey names the cases that a class was judged on.
func CasesKey(cases []Case) content.Digest { return content.Key(cases) }
