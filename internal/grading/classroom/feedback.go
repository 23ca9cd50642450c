package classroom

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"
)

// PageName ends the name of a page of feedback in an LMS's bulk upload.
const PageName = "feedback.html"

// Feedback is what one student is told, in two forms.
type Feedback struct {
	Page []byte
	Text string
	// LineComment starts a comment in the student's language. It is "" if that is not known.
	LineComment string
}

// CanvasAttachment is the name that a student gave the file at a path in a Canvas download, or "" for another path.
// prefix is the Upload's.
func CanvasAttachment(prefix, filePath string) string {
	for part := range strings.SplitSeq(filePath, "/") {
		if name, has := strings.CutPrefix(part, prefix); has && LMSOf(part) == Canvas {
			return name
		}
	}
	return ""
}

// ForCanvas puts the feedback in the form of a student's attachment, since Canvas gives it that file's name, whatever
// it was called in the upload. isText says that the attachment is a source file. There is no such form for a PDF,
// and then no data.
func (f Feedback) ForCanvas(attachment string, isText bool) (name string, data []byte, err error) {
	extension := strings.ToLower(path.Ext(attachment))
	var out bytes.Buffer
	switch {
	case slices.Contains([]string{".html", ".htm"}, extension):
		out.Write(f.Page)
	// The programs that open the other two go by a file's content.
	case slices.Contains([]string{".zip", ".7z", ".rar"}, extension):
		err = f.writeZip(&out)
	case extension == ".tar":
		err = f.writeTar(&out)
	case extension == ".gz" || extension == ".tgz":
		packed := gzip.NewWriter(&out)
		err = errors.Join(f.writeTar(packed), packed.Close())
	case extension == ".ipynb":
		err = f.writeNotebook(&out)
	case isText || extension == ".txt" || extension == ".md":
		f.writeAsComments(&out)
	default:
		return "", nil, nil
	}
	return "feedback" + extension, out.Bytes(), err
}

func (f Feedback) writeZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: PageName, Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return err
	}
	_, err = entry.Write(f.Page)
	return errors.Join(err, archive.Close())
}

func (f Feedback) writeTar(w io.Writer) error {
	archive := tar.NewWriter(w)
	if err := archive.WriteHeader(&tar.Header{Name: PageName, Mode: 0o644, ModTime: time.Now(), Size: int64(len(f.Page))}); err != nil {
		return err
	}
	_, err := archive.Write(f.Page)
	return errors.Join(err, archive.Close())
}

// writeNotebook follows nbformat 4.4, and has one raw cell, which Jupyter shows as it is.
func (f Feedback) writeNotebook(w io.Writer) error {
	type object = map[string]any
	cell := object{"cell_type": "raw", "metadata": object{}, "source": f.Text}
	return json.NewEncoder(w).Encode(object{"nbformat": 4, "nbformat_minor": 4, "metadata": object{}, "cells": []object{cell}})
}

// writeAsComments leaves nothing to run, since a double click runs a file such as main.py.
func (f Feedback) writeAsComments(out *bytes.Buffer) {
	// Java reads an escape such as \u000a even in a comment.
	for line := range strings.Lines(strings.ReplaceAll(f.Text, `\u`, `\ u`)) {
		if f.LineComment != "" {
			line = f.LineComment + " " + line
		}
		out.WriteString(line)
	}
}
