package exchange

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/exchange/transfer"
	"gavel/internal/exchange/vpl"
)

// openPackage opens a folder or a zip file so that no link leads out of it, but a header's.
func openPackage(name string, encoding text.Encoding) (fs.FS, io.Closer, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, fault.In(name).Errorf("there is no such folder or zip file; check the path")
	}
	if info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, nil, err
		}
		return folderPackage{inside: root.FS(), dir: name}, root, nil
	}
	if _, isVPL := vpl.Stem(name); isVPL {
		return vpl.LoneFile(name), vpl.LoneFile(name), nil
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, nil, fault.In(name).Errorf(
			"this is neither a folder nor a zip file (%w); unpack it, and name the folder", err)
	}
	var size unit.Bytes
	for _, file := range archive.File {
		// Windows writes names in its code page, and some tools use backslashes.
		decoded, err := encoding.Decode([]byte(file.Name))
		if err != nil {
			return nil, nil, errors.Join(fault.In(name).Errorf("%w", text.NameNotUnicode(file.Name)), archive.Close())
		}
		file.Name = strings.ReplaceAll(string(decoded), `\`, "/")
		size += unit.Bytes(min(file.UncompressedSize64, 1<<40))
	}
	if size > 8*unit.GiB || len(archive.File) > 500_000 {
		tooLarge := fault.In(name).Errorf("it holds more than 8 GiB or 500,000 files; unpack it, and name the folder")
		return nil, nil, errors.Join(tooLarge, archive.Close())
	}
	return linkedZip{archive: archive}, archive, nil
}

// A folderPackage follows a link out of its folder only from one header to another, since contests share those.
type folderPackage struct {
	inside fs.FS
	dir    string
}

func (p folderPackage) Open(name string) (fs.File, error) {
	file, err := p.inside.Open(name)
	if err == nil || !transfer.IsHeader(name) || !fs.ValidPath(name) {
		return file, err
	}
	target, linkErr := filepath.EvalSymlinks(filepath.Join(p.dir, name))
	if linkErr != nil || !transfer.IsHeader(target) {
		return nil, err
	}
	return os.Open(target)
}

// linkedZip follows the links inside a zip file, which stores each as a file that holds its target.
type linkedZip struct{ archive fs.FS }

func (z linkedZip) Open(name string) (fs.File, error) {
	for range 16 {
		file, err := z.archive.Open(name)
		if err != nil {
			return nil, err
		}
		if info, err := file.Stat(); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return file, err
		}
		target, readErr := io.ReadAll(io.LimitReader(file, 4096))
		if err := errors.Join(readErr, file.Close()); err != nil {
			return nil, err
		}
		name = path.Join(path.Dir(name), string(target))
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
}
