package grade

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gavel/internal/fault"
	"gavel/internal/result"
)

// earlierResults are those of the last run into a folder.
type earlierResults map[resultKey]result.Graded

type resultKey struct {
	student string
	problem string
}

func keyOf(r *result.Graded) resultKey { return resultKey{student: r.Student, problem: r.Problem} }

// earlierResults reads results.json, if it is there. To save memory, only the student named keeps the cases.
func (f folder) earlierResults(casesOf string) (earlierResults, error) {
	earlier := earlierResults{}
	name := filepath.Join(f.out, resultsFile)
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return earlier, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = eachResult(file, func(r result.Graded) {
		if r.Student != casesOf {
			r.Cases = nil
		}
		r.Detail = nil
		r.Groups = nil
		r.Explanation = nil
		earlier[keyOf(&r)] = r
	})
	if err != nil {
		return nil, fault.In(name).Errorf("cannot read it: %w; restore it, or move it away", err)
	}
	return earlier, nil
}

// eachResult reads the results in a results.json one at a time.
func eachResult(file io.Reader, use func(result.Graded)) error {
	in := json.NewDecoder(file)
	found, err := enterList(in, "results")
	if err != nil {
		return err
	}
	for found && in.More() {
		var r result.Graded
		if err := in.Decode(&r); err != nil {
			return err
		}
		use(r)
	}
	return nil
}

// enterList reads an object up to the first element of the list under a key.
func enterList(in *json.Decoder, wanted string) (found bool, err error) {
	if _, err := in.Token(); err != nil {
		return false, err
	}
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return false, err
		}
		if key == wanted {
			_, err := in.Token()
			return true, err
		}
		if err := in.Decode(new(json.RawMessage)); err != nil {
			return false, err
		}
	}
	return false, nil
}
