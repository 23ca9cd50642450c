package intake

import (
	"slices"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
)

func TestAnImportTellsAModuleOfAnOptionalLanguage(t *testing.T) {
	f := newFolder("add")
	all := slices.Concat(builtIn, lang.Optional())
	loader := &f.setting.Problems[0].Loader
	f.setting.Languages, loader.Known, loader.Allowed = all, all, all
	testenv.Must(f.run(download("class", files{
		"101/start.rb": "require_relative 'words'", "101/words.rb": "HELLO = 1",
		"102/start.ml": "let () = print_int Words.hello", "102/words.ml": "let hello = 1",
		"103/start.ts": "import { hello } from './words';", "103/words.ts": "export const hello = 1;",
	})))
	if len(f.programs) != 3 {
		t.Errorf("want three programs, got %v", f.programs)
	}
	for _, program := range f.programs {
		if len(program) != 2 {
			t.Errorf("want two files, got %v", program)
		}
	}
}
