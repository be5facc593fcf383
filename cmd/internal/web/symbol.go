package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// commitPageSize is the default page size of the sections that list commits or releases.
const commitPageSize = 50

type symbolPage struct {
	View *view
	Name string
	// Of, if set, is a location. The page shows only the symbol that it resolves to, which is Definition.
	Of         string
	Definition *history.Occurrence
	// Absence describes the name's removal, or similar names, if it does not occur in the code.
	Absence absence

	Releases releasesSection
	Trace    section[history.TraceEntry]
	// Candidates replace the trace if the name has several definitions.
	Candidates []history.Definition
	Log        section[history.LogEntry]
	References section[history.Blamed]
	Callers    section[history.Call]
}

// GroupReferences groups the references by file.
func (p *symbolPage) GroupReferences() [][]history.Blamed {
	return render.SplitRuns(p.References.Records, func(b history.Blamed) string { return b.Path })
}

// IsLocal reports whether the page is about an argument or a local, which has no releases, trace or callers.
func (p *symbolPage) IsLocal() bool { return p.Definition != nil && p.Definition.IsLocal() }

// BuildURL returns the URL of section, or of the whole page if section is empty.
func (p *symbolPage) BuildURL(section string) string {
	return p.View.BuildURL("symbol", p.Name, "of", p.Of, "section", section)
}

func (r *request) buildSelection(p *symbolPage) history.Selection {
	return history.Selection{Symbols: []string{p.Name}, Of: p.Of, Unsure: true, Paths: r.getPathFilter()}
}

// handleSymbol serves the page of a name: its releases, its definition's trace, its log and its references.
func (r *request) handleSymbol() error {
	v, err := r.openView(r.http.PathValue("project"))
	if err != nil {
		return err
	}
	name, err := r.remapSelection(v, r.http.PathValue("name"))
	if err != nil {
		return err
	}
	p := &symbolPage{View: v, Name: name, Of: r.getParam("of")}
	if p.Of != "" {
		p.Definition, err = r.resolveDefinition(v, v.Commit.Hash, p.Name, p.Of)
		if err != nil {
			return err
		}
	}
	status, err := r.loadSections(p, r.listSymbolSections(p), func() error { return r.acquireHistorySlot(v.Project) })
	if err != nil {
		return err
	}
	return r.sendPage(status, "symbol", p.Name, p)
}

func (r *request) listSymbolSections(p *symbolPage) []sectionSpec[*symbolPage] {
	return []sectionSpec[*symbolPage]{
		{
			state: &p.Releases.Rows.State, name: "releases", noun: "release", size: commitPageSize,
			isOnDemand: p.IsLocal(), load: r.loadReleases,
		},
		{
			state: &p.Trace.State, name: "definition", noun: "commit", size: commitPageSize,
			isOnDemand: p.IsLocal(), load: r.loadTrace,
		},
		{state: &p.Log.State, name: "log", noun: "commit", size: commitPageSize, load: r.loadLog},
		{state: &p.References.State, name: "references", noun: "occurrence", load: r.loadReferences},
		{state: &p.Callers.State, name: "callers", noun: "caller", isOnDemand: true, load: r.loadCallers},
	}
}

func (r *request) loadLog(ctx context.Context, p *symbolPage) error {
	q := history.LogQuery{Selection: r.buildSelection(p), Revision: p.View.getRevision()}
	return p.Log.addRecords(r, p.View.repo().Log(ctx, q))
}

func (r *request) loadCallers(ctx context.Context, p *symbolPage) error {
	q := history.CallsQuery{Symbol: p.Name, Of: p.Of, Unsure: true, Revision: p.View.getRevision()}
	q.Paths = r.getPathFilter()
	return p.Callers.addRecords(r, p.View.repo().Callers(ctx, q))
}

func (r *request) loadTrace(ctx context.Context, p *symbolPage) error {
	line, err := r.parseIntParam("line", 0)
	if err != nil {
		return err
	}
	q := history.TraceQuery{
		Symbol: p.Name, Revision: p.View.getRevision(), Paths: r.getPathFilter(), Line: line, Of: p.Of, Unsure: true,
	}
	if file := r.getParam("path"); file != "" {
		q.Paths = []string{makeLiteralPathspec(file)}
	}
	err = p.Trace.addRecords(r, p.View.repo().Trace(ctx, q))
	ambiguous, isAmbiguous := errors.AsType[*history.AmbiguousError](err)
	if !isAmbiguous {
		return err
	}
	p.Trace.State.Noun = "definition"
	candidates := section[history.Definition]{State: p.Trace.State}
	for _, candidate := range ambiguous.Candidates {
		candidates.addRecord(candidate)
	}
	p.Trace.State = candidates.State
	p.Candidates = candidates.Records
	return nil
}

// loadReferences counts all references, which is fast, and then blames only the files on the page.
func (r *request) loadReferences(ctx context.Context, p *symbolPage) error {
	v := p.View
	q := history.RefsQuery{Selection: r.buildSelection(p), Revision: v.getRevision()}
	q.SkipLabels = true
	err := r.visitRecords(v.repo().Refs(ctx, q), func(o history.Occurrence) error {
		p.References.addRecord(history.Blamed{Occurrence: o})
		return nil
	})
	if err != nil {
		return err
	}
	if p.References.State.Total == 0 {
		p.Absence = r.explainAbsence(ctx, v, p.Name)
	}
	return r.loadOrigins(ctx, p)
}

func (r *request) loadOrigins(ctx context.Context, p *symbolPage) error {
	pending := p.References.Records
	if len(pending) == 0 {
		return nil
	}
	q := history.BlameQuery{Selection: r.buildSelection(p), Revision: p.View.getRevision(), WithTrail: true}
	q.Paths = nil
	for _, file := range p.GroupReferences() {
		q.Paths = append(q.Paths, makeLiteralPathspec(file[0].Path))
	}
	err := r.visitRecords(p.View.repo().Blame(ctx, q), func(b history.Blamed) error {
		if next := pending[0]; b.Path == next.Path && b.Line == next.Line && b.Column == next.Column {
			pending[0] = b
			pending = pending[1:]
		}
		if len(pending) == 0 {
			return errStopVisiting
		}
		return nil
	})
	if err == nil && len(pending) > 0 {
		err = fmt.Errorf("the origin of %s:%d cannot be determined", pending[0].Path, pending[0].Line)
	}
	return err
}

// isGuessed reports whether any step in the trail of b was matched only by similarity.
func isGuessed(b history.Blamed) bool {
	return slices.ContainsFunc(b.Trail, func(step history.Step) bool { return step.Guessed })
}
