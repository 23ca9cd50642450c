package transfer

import (
	"bytes"
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/course"
)

var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp"}

// IsPicture reports a file that browsers show as a picture.
func IsPicture(file string) bool {
	return slices.Contains(pictureExtensions, strings.ToLower(path.Ext(file)))
}

// IsPDF reports a PDF by its name.
func IsPDF(file string) bool { return strings.EqualFold(path.Ext(file), ".pdf") }

// addPicture carries over a picture that a statement in dir names, and gives its path in the problem's folder.
func (d *Draft) addPicture(dir, name string) (placed string, found bool) {
	// A twin in a format that browsers show is better than the PDF or EPS that was named.
	if IsPDF(name) || path.Ext(name) == ".eps" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	extensions := slices.Concat([]string{""}, pictureExtensions, []string{".PNG", ".JPG", ".pdf", ".PDF"})
	file := d.findWithExtension(dir, name, extensions, func(f string) bool { return IsPicture(f) || IsPDF(f) })
	if file == "" {
		return "", false
	}
	placed = strings.TrimPrefix(file, dir+"/")
	picture := d.Source(file)
	if IsPDF(file) {
		if png, err := drawPDF(picture); err == nil {
			placed += ".png"
			picture = content.Bytes(png)
		} else {
			d.Note("%s is shown as a link, since pdftoppm could not draw it (%v); "+
				"install poppler-utils and import again, or save it as PNG", file, err)
		}
	}
	d.Files[d.CoursePath(course.ProblemsDir, placed)] = picture
	return placed, true
}

// drawPDF makes a PNG of the first page.
func drawPDF(pdf content.Source) ([]byte, error) {
	data, err := pdf.ReadAll()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	draw := exec.CommandContext(ctx, "pdftoppm", "-png", "-singlefile", "-cropbox", "-scale-to", "900", "-")
	draw.Stdin = bytes.NewReader(data)
	return draw.Output()
}
