package sandbox

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// A run's starting files reach the helper as an archive. The helper writes them, so that they belong to the
// program's own user and lie in its own file system at every level.

// packSeed writes files to a stream that has no name.
func packSeed(files []File) (*os.File, error) {
	stream, err := NewStream()
	if err != nil {
		return nil, err
	}
	archive := tar.NewWriter(stream)
	for _, file := range files {
		if err = addToSeed(archive, file); err != nil {
			break
		}
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		return nil, errors.Join(err, stream.Close())
	}
	return stream, nil
}

func addToSeed(archive *tar.Writer, file File) (err error) {
	data := file.Data
	if file.Path != "" {
		if data, err = os.ReadFile(file.Path); err != nil {
			return err
		}
	}
	header := &tar.Header{Name: file.Name, Size: int64(len(data)), Format: tar.FormatPAX, Mode: 0o666}
	// Neither version control nor an archive is sure to keep a mode, so a program is known by its start.
	if bytes.HasPrefix(data, []byte("#!")) || bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		header.Mode = 0o777
	}
	if file.SameAs != "" {
		header.Typeflag, header.Linkname = tar.TypeLink, file.SameAs
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = archive.Write(data)
	return err
}

// descriptor reads a file that stays its owner's to close.
type descriptor int

func (fd descriptor) ReadAt(p []byte, offset int64) (int, error) {
	n, err := unix.Pread(int(fd), p, offset)
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return max(n, 0), err
}

// seed unpacks an archive into the folder. A later file takes the place of an earlier one of the same name.
func (s *scratch) seed(fd int) error {
	root, err := os.OpenRoot(s.path)
	if err != nil {
		return err
	}
	defer root.Close()
	archive := tar.NewReader(io.NewSectionReader(descriptor(fd), 0, 1<<62))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = writeSeedFile(root, header, archive)
		}
		if err != nil {
			return err
		}
	}
}

func writeSeedFile(root *os.Root, header *tar.Header, data io.Reader) error {
	if err := root.MkdirAll(path.Dir(header.Name), 0o700); err != nil {
		return err
	}
	if header.Typeflag == tar.TypeLink {
		return root.Link(header.Linkname, header.Name)
	}
	file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, header.FileInfo().Mode())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, data)
	return errors.Join(err, file.Close())
}
