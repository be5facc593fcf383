package resolve

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Call is a call site and the resolution of its callee.
type Call struct {
	Location
	Name string
	Resolution
}

// ListCalls returns, in source order, the calls for which FindCaller returns caller.
func (r *Resolver) ListCalls(caller Definition) (calls []Call) {
	d := r.findDefinition(caller)
	if d.exists() && d.file.partResolver != nil {
		part := r.loadPart(caller.Path, summary.Range{Start: d.Start, End: d.End})
		if part == nil {
			return nil
		}
		d = part.findToken(d.token().start()).definition()
	}
	if !d.exists() {
		return nil
	}
	for _, offset := range sliceOffsets(d.file.summary.CallOffsets, d.Start, d.End) {
		if word := d.file.findToken(offset); word.findCaller() == d {
			location := Location{Path: caller.Path, Offset: offset}
			calls = append(calls, Call{Location: location, Name: word.text(), Resolution: r.Resolve(location)})
		}
	}
	return calls
}

// FindSummary returns a summary that covers at least location and its enclosing definitions. It returns nil if the file
// is unreadable or its language is unsupported.
func (r *Resolver) FindSummary(location Location) *summary.Summary {
	if f := r.loadCoveringFile(location.Path, location.Offset); f != nil {
		return f.summary
	}
	return nil
}

// IsCall reports whether the word at location is the callee of a call.
func (r *Resolver) IsCall(location Location) bool {
	f := r.loadCoveringFile(location.Path, location.Offset)
	if f == nil {
		return false
	}
	_, found := slices.BinarySearch(f.summary.CallOffsets, location.Offset)
	return found
}

// FindCaller returns the innermost named function that encloses location. If there is none, it returns the innermost
// other definition, such as the variable whose initializer contains location.
func (r *Resolver) FindCaller(location Location) (Definition, bool) {
	if word := r.findWord(location); word.exists() {
		if d := word.findCaller(); d.exists() {
			return d.toPublic(), true
		}
	}
	return Definition{}, false
}

func (t token) findCaller() (enclosing definition) {
	for c := range t.scope().walkScopes() {
		if owner := c.owner(); c.kind() == summary.FunctionScope && owner.exists() && owner.isFunction() {
			return owner
		}
	}
	for n := range t.file.summary.Definitions {
		d := t.file.getDefinition(n)
		encloses := d.Start <= t.start() && t.start() < d.End && !d.Kind.IsLocal()
		if encloses && (!enclosing.exists() || d.Start > enclosing.Start) {
			enclosing = d
		}
	}
	return enclosing
}
