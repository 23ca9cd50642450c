package harden

import (
	"context"
	"path"

	"gavel/internal/base/content"
	"gavel/internal/course"
)

// write adds the new cases as files that gen leaves alone.
func (h *hardening) write(ctx context.Context) error {
	p := h.oracle.Problem
	files := content.Files{}
	for _, c := range h.found {
		if c.Name == "" {
			continue
		}
		parts, err := h.partsOf(ctx, c)
		if err != nil {
			return err
		}
		for _, part := range parts {
			name, data, err := course.AsStored(path.Join(p.CaseFolder().Dir(), part.FileName(c.Name)), part)
			if err != nil {
				return err
			}
			files[name] = data
			h.Written = append(h.Written, p.Course.Show(name))
		}
	}
	return files.Create(p.Course.Dir)
}

// partsOf gives the files of a new case.
func (h *hardening) partsOf(ctx context.Context, c *foundCase) ([]course.Part, error) {
	p := h.oracle.Problem
	parts := []course.Part{course.StdinPart(content.Bytes(c.probe.Input))}
	if !p.Traits.Records {
		return parts, nil
	}
	expected, err := h.oracle.Expected(ctx, c.probe)
	if err != nil {
		return nil, err
	}
	answer, err := p.CaseFolder().SplitAnswer(content.Bytes(expected))
	return append(parts, answer...), err
}
