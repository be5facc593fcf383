package web

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const (
	// maxFilesForDefinitions avoids parsing every matching file in a search for a common name. The page still links to
	// the definitions.
	maxFilesForDefinitions = 200
	// maxDefinitionsShown keeps the requested references on the first screen.
	maxDefinitionsShown = 8
)

// symbolInfo is the extra content of the search page when the query is a single name.
type symbolInfo struct {
	Name        string
	Definitions []*matchedFile
	// OmittedDefinitionCount is set instead of Definitions if there are more than maxDefinitionsShown.
	OmittedDefinitionCount int
	// Absences has one entry per project, if the search has no matches.
	Absences []absence
}

// absence explains a name that is missing from a project: its removal, or similar names. It may be zero.
type absence struct {
	history.Absence
	View *view
	Name string
}

// explainAbsence reports an error as a notice, since the hint is optional.
func (r *request) explainAbsence(ctx context.Context, v *view, name string) absence {
	result := absence{View: v, Name: name}
	err := catchPanic(func() (err error) {
		// Warnings from the hint do not make the result incomplete.
		result.Absence, err = v.repo().Explain(history.WithGaps(ctx, nil), v.getRevision(), name)
		return err
	})
	if err != nil && ctx.Err() == nil {
		r.diagnostics.AddNotice("Cannot load the details of " + name + ": " + err.Error())
	}
	return result
}

// getSingleName returns the name that fields search for, or "" if the query is more than one name.
func getSingleName(fields map[string]string) string {
	name := strings.TrimSpace(cmp.Or(fields["refs"], fields["defs"], fields["full"]))
	isIdentifier := name != "" && !unicode.IsDigit(rune(name[0])) && strings.TrimFunc(name, isWordRune) == ""
	if !isIdentifier || len(fields) > 1 {
		return ""
	}
	return name
}

// describeSymbol reports errors as notices, since the search result is valid without the symbolInfo.
func (r *request) describeSymbol(p *searchPage, shown []*matchedFile) symbolInfo {
	info := symbolInfo{Name: getSingleName(p.Fields)}
	if info.Name == "" {
		return info
	}
	// If only one file matches, its definition is already visible.
	needsDefinitions := p.Fields["refs"] != "" && p.First == 1 && p.Total > 1 && p.Total <= maxFilesForDefinitions
	var definitions definitionList
	for _, v := range r.views {
		err := catchPanic(func() error {
			switch {
			case p.Total == 0:
				info.Absences = append(info.Absences, r.explainAbsence(r.ctx, v, info.Name))
			case needsDefinitions && len(shown) == p.Total:
				definitions.addFromFiles(v, shown)
			case needsDefinitions:
				return r.addDefinitions(&definitions, v, info.Name)
			}
			return nil
		})
		if err != nil {
			r.diagnostics.AddNotice("Cannot load the details of " + info.Name + ": " + err.Error())
		}
	}
	if definitions.count > maxDefinitionsShown {
		info.OmittedDefinitionCount = definitions.count
	} else {
		info.Definitions = definitions.shown
	}
	return info
}

func (r *request) addDefinitions(definitions *definitionList, v *view, name string) error {
	q := history.RefsQuery{Symbols: []string{name}, Revision: v.getRevision()}
	return r.visitRecords(v.repo().Defs(r.ctx, q), func(o history.Occurrence) error {
		definitions.addOccurrence(v, o)
		return nil
	})
}

// definitionList counts definitions, and stores the first maxDefinitionsShown.
type definitionList struct {
	shown []*matchedFile
	count int
}

// addOccurrence ignores references and locals.
func (d *definitionList) addOccurrence(v *view, o history.Occurrence) {
	if o.Role == history.RoleReference || o.IsLocal() {
		return
	}
	d.count++
	if len(d.shown) < maxDefinitionsShown {
		d.shown = append(d.shown, &matchedFile{View: v, Path: o.Path, Lines: []render.Line{{o}}})
	}
}

// addFromFiles adds the definitions that a search found in those files that belong to v.
func (d *definitionList) addFromFiles(v *view, files []*matchedFile) {
	for _, f := range files {
		if f.View == v {
			d.count += f.definitions.count
			d.shown = append(d.shown, f.definitions.shown...)
		}
	}
}
