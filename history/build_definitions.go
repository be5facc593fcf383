package history

import (
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
)

func newDefinition(d *definitions.Definition) Definition {
	path := d.File.Version.Path
	return Definition{
		Name:       d.Name,
		Kind:       string(d.Kind),
		Container:  d.Container,
		Path:       path,
		PathBase64: encodeNonUTF8Path(path),
		Line:       d.Line(),
		EndLine:    d.EndLine(),
		Signature:  d.Signature,
		Public:     d.Public,
		Deprecated: d.Deprecated,
		Prototype:  d.IsPrototype(),
		Modifiers:  newWords(d.ModifierWords),
	}
}

func newDefinitionChange(pair definitions.Pair) DefinitionChange {
	change := DefinitionChange{Aspects: convertStrings[Aspect](pair.ListAspects())}
	if pair.Old != nil {
		change.Old = new(newDefinition(pair.Old))
	}
	if pair.New != nil {
		change.New = new(newDefinition(pair.New))
	}
	return change
}

func newTraceEntry(e *executor.Execution, view *index.View, entry defhistory.Entry) (TraceEntry, error) {
	commit, err := loadCommit(e, view, entry.Commit)
	record := TraceEntry{Commit: commit, DefinitionChange: newDefinitionChange(entry.Change)}
	record.Boundary = entry.IsBoundary
	record.Guessed = entry.IsHeuristic
	if entry.ExtractedFrom != nil {
		record.ExtractedFrom = new(newDefinition(entry.ExtractedFrom))
	}
	if err != nil || entry.RemovedBy == index.NoCommit {
		return record, err
	}
	if !slices.Contains(record.Aspects, AspectMoved) { // even if it was restored to the same location
		record.Aspects = slices.Insert(record.Aspects, 0, AspectMoved)
	}
	removalHash, err := view.GetHash(entry.RemovedBy)
	record.RemovedBy = removalHash.String()
	return record, err
}
