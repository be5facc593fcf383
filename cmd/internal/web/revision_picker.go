package web

import (
	"context"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/symhist/symhist/cmd/internal/render"
)

// maxPickerRefs limits the branches, and separately the tags, in the revision picker, which is on every page.
const maxPickerRefs = 500

// picker contains the options of the revision picker. It is rendered once per index update, and cached.
type picker struct {
	Options template.HTML
	names   []string
	// Notice describes the revisions that are missing from Options. They can still be typed.
	Notice string
}

func (p *Project) getPicker(ctx context.Context) *picker {
	if current := p.picker.Load(); current != nil {
		return current
	}
	return p.newPicker(ctx)
}

func (p *Project) newPicker(ctx context.Context) *picker {
	var branches, tags []string
	err := catchPanic(func() (err error) {
		branches, tags, err = p.repo.RefNames(ctx)
		return err
	})
	slices.Reverse(tags) // the newest first
	names := slices.Concat(branches[:min(len(branches), maxPickerRefs)], tags[:min(len(tags), maxPickerRefs)])
	result := &picker{Options: renderOptions(names), names: names}
	if refCount := len(branches) + len(tags); err != nil {
		result.Notice = "The branches and tags cannot be listed: " + err.Error()
	} else if len(names) < refCount {
		result.Notice = fmt.Sprintf("%s of %s refs are listed; enter any other by name",
			render.FormatNumber(len(names)), render.FormatNumber(refCount))
	}
	return result
}

func renderOptions(names []string) template.HTML {
	var options strings.Builder
	for _, name := range names {
		options.WriteString(`<option value="` + template.HTMLEscapeString(name) + `"></option>`)
	}
	return template.HTML(options.String())
}

// mergePickers merges the revisions of projects round-robin, so that truncation affects all of them equally.
func mergePickers(ctx context.Context, projects []*Project) *picker {
	if len(projects) == 1 {
		return projects[0].getPicker(ctx)
	}
	const maxNames = 4 * maxPickerRefs
	merged := &picker{}
	var lists [][]string
	for _, p := range projects {
		projectPicker := p.getPicker(ctx)
		lists = append(lists, projectPicker.names)
		if projectPicker.Notice != "" {
			merged.Notice = "Not all refs are listed; enter any other by name"
		}
	}
	isListed := map[string]bool{}
	for n := range 2 * maxPickerRefs {
		for _, names := range lists {
			if n < len(names) && !isListed[names[n]] {
				isListed[names[n]] = true
				merged.names = append(merged.names, names[n])
			}
		}
	}
	if len(merged.names) > maxNames {
		merged.Notice = fmt.Sprintf("Only %s refs are listed; enter any other by name", render.FormatNumber(maxNames))
	}
	merged.Options = renderOptions(merged.names[:min(maxNames, len(merged.names))])
	return merged
}
