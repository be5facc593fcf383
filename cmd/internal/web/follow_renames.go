package web

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// A path or a line number is valid only at one commit. The revision picker therefore also sends the previously
// displayed commit as the parameter seen, and the page maps the file or definition to the new revision.

// openFile is openPath for a file page. If the file does not exist, it follows renames from the seen commit.
func (r *request) openFile() (*view, string, error) {
	v, file, err := r.openPath()
	if err != nil {
		return nil, "", err
	}
	if !errors.Is(r.checkFileExists(v, file), history.ErrNotFound) {
		return v, file, nil
	}
	previous := history.Revision{Name: r.getParam("seen")}
	if r.checkFileExists(&view{Project: v.Project, Commit: history.Commit{Hash: previous.Name}}, file) != nil {
		return v, file, nil // the page reports "not found", or shows the history of a deleted directory
	}
	if err := r.acquireHistorySlot(v.Project); err != nil {
		return nil, "", err
	}
	newPath, err := v.repo().FollowFile(r.ctx, previous, file, v.getRevision())
	if err := r.diagnostics.FilterIncomplete(err); err != nil {
		return nil, "", err
	}
	r.diagnostics.AddNotice(fmt.Sprintf("At this revision, %s is named %s.", file, newPath))
	r.setURLPath(v, newPath)
	return v, newPath, nil
}

// checkFileExists returns the error from opening file, if any.
func (r *request) checkFileExists(v *view, file string) error {
	_, err := r.getFileSize(v, file)
	return err
}

func (r *request) getFileSize(v *view, file string) (int64, error) {
	content, size, err := v.repo().OpenFile(r.ctx, v.getRevision(), file)
	if err == nil {
		_ = content.Close() // nothing was read
	}
	return size, err
}

// remapSelection maps the selected definition of a symbol page to the commit of v, and returns its name there.
func (r *request) remapSelection(v *view, name string) (string, error) {
	previousCommit := r.getParam("seen")
	r.params.Del("seen")
	if previousCommit == "" || previousCommit == v.Commit.Hash || r.getParam("of", "path") == "" {
		return name, nil
	}
	if err := r.acquireHistorySlot(v.Project); err != nil {
		return "", err
	}
	definition, err := r.findSelectedDefinition(v, name, previousCommit)
	if definition != nil {
		definition, err = r.remapDefinition(v, *definition, previousCommit)
	}
	if err != nil {
		return "", err
	}
	hadLocation := r.getParam("of") != ""
	r.params = r.copyParamsExcept("of", "path", "line")
	switch {
	case definition == nil:
		r.diagnostics.AddNotice("The selected " + name + " does not exist at this revision, so results match by name.")
		return name, nil
	case hadLocation:
		r.params.Set("of", fmt.Sprintf("%s:%d", definition.Path, definition.Line))
	default:
		r.params.Set("path", definition.Path)
		r.params.Set("line", strconv.Itoa(definition.Line))
	}
	if definition.Name != name {
		r.diagnostics.AddNotice(fmt.Sprintf("At this revision, %s is named %s.", name, definition.Name))
		r.setURLPath(v, definition.Name)
	}
	return definition.Name, nil
}

// findSelectedDefinition returns the definition that the parameters select at commit, or nil if none or a local.
func (r *request) findSelectedDefinition(v *view, name, commit string) (*history.Definition, error) {
	file := r.getParam("path")
	line, err := r.parseIntParam("line", 0)
	if err != nil {
		return nil, err
	}
	if location := r.getParam("of"); location != "" {
		resolved, err := r.resolveDefinition(v, commit, name, location)
		if resolved == nil || resolved.IsLocal() {
			return nil, err
		}
		file, line = resolved.Path, resolved.Line
	}
	all, err := r.findFileDefinitions(v, commit, file, []string{name})
	for _, d := range slices.Backward(all) { // the innermost first
		if line == 0 || d.Line <= line && line <= max(d.Line, d.EndLine) {
			return &d, err
		}
	}
	return nil, err
}

func (r *request) findFileDefinitions(v *view, commit, file string, names []string) ([]history.Definition, error) {
	source, err := v.repo().Source(r.ctx, history.Revision{Name: commit}, file)
	hasOtherName := func(d history.Definition) bool {
		return !slices.Contains(names, d.Name) && !slices.Contains(names, render.FormatFullName(&d))
	}
	return slices.DeleteFunc(source.Definitions, hasOtherName), r.diagnostics.FilterIncomplete(err)
}

// remapDefinition returns the definition in v that corresponds to d at previousCommit, or nil. Two definitions
// correspond if tracing each back through the commits that the other side lacks reaches the same definition.
func (r *request) remapDefinition(v *view, d history.Definition, previousCommit string) (*history.Definition, error) {
	base, err := r.traceToMergeBase(v, d, previousCommit, v.Commit.Hash)
	if base == nil {
		return nil, err
	}
	candidates, err := r.listCandidates(v, *base, previousCommit)
	if err != nil {
		return nil, err
	}
	for _, candidate := range candidates {
		candidateBase, err := r.traceToMergeBase(v, candidate, v.Commit.Hash, previousCommit)
		if err != nil {
			return nil, err
		}
		if candidateBase != nil && countDifferences(*candidateBase, *base) == 0 {
			return &candidate, nil
		}
	}
	return nil, nil
}

// traceToMergeBase returns d as it was before the commits in other..commit, or nil if one of them added it.
func (r *request) traceToMergeBase(v *view, d history.Definition, commit, other string) (*history.Definition, error) {
	q := history.TraceQuery{
		Symbol: d.Name, Revision: history.Revision{Name: other + ".." + commit},
		Paths: []string{makeLiteralPathspec(d.Path)}, Line: d.Line,
	}
	base := &d
	err := r.visitRecords(v.repo().Trace(r.ctx, q), func(entry history.TraceEntry) error {
		base = entry.Old
		return nil
	})
	if err != nil {
		return nil, err
	}
	return base, nil
}

// listCandidates returns the definitions in v that may correspond to d, the most similar first.
func (r *request) listCandidates(v *view, d history.Definition, previousCommit string) ([]history.Definition, error) {
	names := []string{d.Name}
	renames := history.CompareQuery{
		Range: history.Range{From: previousCommit, To: v.Commit.Hash}, Only: []history.Aspect{history.AspectRenamed},
	}
	files, err := r.findDefiningFiles(v, names)
	if err == nil && len(files) == 0 {
		err = r.visitRecords(v.repo().Compare(r.ctx, renames), func(c history.DefinitionChange) error {
			if c.Old.Name == d.Name {
				names = append(names, c.New.Name)
				files = appendUnique(files, c.New.Path)
			}
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	var all []history.Definition
	for _, file := range files {
		found, err := r.findFileDefinitions(v, v.Commit.Hash, file, names)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b history.Definition) int {
		return countDifferences(a, d) - countDifferences(b, d)
	})
	return all, nil
}

func (r *request) findDefiningFiles(v *view, names []string) (files []string, err error) {
	q := history.RefsQuery{Symbols: names, Revision: v.getRevision()}
	err = r.visitRecords(v.repo().Defs(r.ctx, q), func(o history.Occurrence) error {
		if !o.IsLocal() {
			files = appendUnique(files, o.Path)
		}
		return nil
	})
	return files, err
}

// countDifferences counts the attributes in which a and b differ, ignoring line numbers.
func countDifferences(a, b history.Definition) (count int) {
	for _, differs := range []bool{
		a.Path != b.Path, a.Container != b.Container, a.Name != b.Name,
		a.Signature != b.Signature, a.Prototype != b.Prototype,
	} {
		if differs {
			count++
		}
	}
	return count
}
