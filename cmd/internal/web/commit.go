package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

type commitPage struct {
	View    *view
	Details history.CommitDetails
	// Body is the message without its subject.
	Body string
	// ShowsFullMerge selects all the merged changes. If not, MergedFileCount files are omitted.
	ShowsFullMerge  bool
	MergedFileCount int
	// Path is the selected file, if any.
	Path string

	// Changes are the commit's changes to Symbol, as counted in its log entry.
	Symbol  string
	Changes section[history.Change]
	Edits   section[history.DefinitionEdit]
	// Suspects and Releases treat the commit as a bug fix.
	Suspects section[history.Suspect]
	Releases section[[]history.ReleaseStatus]
	Patches  patches
}

// IsMerge reports whether the commit has several parents.
func (p *commitPage) IsMerge() bool { return len(p.Details.Parents) > 1 }

// BuildURL returns the URL of the commit page, with pairs as alternating parameter names and values.
func (p *commitPage) BuildURL(pairs ...string) string {
	return p.View.BuildCommitURL(p.Details.Hash, pairs...)
}

func (p *commitPage) listRevisionParams() []string {
	return []string{"path", "line", "old-line", "section", "fix", "introduced", "whole", "of", "of-rev"}
}

func (p *commitPage) pinParams(params url.Values) { params.Del("rev") }

// handleCommit serves the page of one commit: its message, its changes to definitions, and its diff.
func (r *request) handleCommit() error {
	// The revision picker's value overrides the URL path, which names the previously displayed commit.
	r.params.Set("rev", cmp.Or(r.getParam("rev"), r.http.PathValue("rev")))
	v, err := r.openView(r.http.PathValue("project"))
	if err != nil {
		return err
	}
	r.setURLPath(v, v.Commit.Hash)
	p := &commitPage{View: v, Symbol: r.getParam("symbol"), Path: r.getParam("path")}
	p.ShowsFullMerge = r.getBoolParam("whole")
	p.Details, err = v.repo().Describe(r.ctx, v.getRevision())
	if err := r.diagnostics.FilterIncomplete(err); err != nil {
		return err
	}
	_, p.Body, _ = strings.Cut(strings.ReplaceAll(p.Details.Message, "\r\n", "\n"), "\n\n")
	p.Body = strings.TrimRight(p.Body, "\n")
	p.Patches = patches{View: v, From: getDiffBase(p.Details)}
	status, err := r.loadCommitPage(p)
	if err != nil {
		return err
	}
	return r.sendPage(status, "commit", render.ShortenHash(v.Commit.Hash)+" "+v.Commit.Subject, p)
}

// getDiffBase returns the first parent of commit, or the empty tree for a root commit.
func getDiffBase(commit history.CommitDetails) string {
	if len(commit.Parents) == 0 {
		return history.EmptyTree
	}
	return commit.Parents[0]
}

func (r *request) loadCommitPage(p *commitPage) (status int, err error) {
	status = http.StatusOK
	sectionName := r.getParam("section")
	if sectionName != "files" {
		status, err = r.loadSections(p, r.listCommitSections(p), func() error {
			if p.Symbol != "" || r.getBoolParam("fix") || sectionName == "culprit" || sectionName == "affected" {
				return r.acquireHistorySlot(p.View.Project)
			}
			return r.acquireSlot(historyQueue)
		})
	}
	if err != nil || sectionName != "" && sectionName != "files" {
		return status, err
	}
	if err := r.acquireSlot(sourceQueue); err != nil {
		return 0, err
	}
	return http.StatusOK, r.loadDiff(p) // the diff is valid even if the sections failed
}

func (r *request) listCommitSections(p *commitPage) []sectionSpec[*commitPage] {
	hasNoSymbol, isNotFix := p.Symbol == "", !r.getBoolParam("fix")
	return []sectionSpec[*commitPage]{
		{state: &p.Changes.State, name: "changes", noun: "change", isOnDemand: hasNoSymbol, load: r.loadSymbolChanges},
		{state: &p.Suspects.State, name: "culprit", noun: "suspect", isOnDemand: isNotFix, load: r.loadSuspects},
		{state: &p.Releases.State, name: "affected", noun: "run", isOnDemand: isNotFix, load: r.loadAffectedReleases},
		{state: &p.Edits.State, name: "definitions", noun: "definition", load: r.loadEdits},
	}
}

func (r *request) loadEdits(ctx context.Context, p *commitPage) error {
	q := history.ShowQuery{Commits: p.Details.Hash}
	if p.ShowsFullMerge {
		q.Commits += "^!"
	}
	// Discard the notices about merges and files without definitions, since the page shows both.
	return p.Edits.addRecords(r, p.View.repo().Show(history.WithNotices(ctx, func(string) {}), q))
}

// loadSymbolChanges runs the same query as the log, so that a merge's log entry and its page agree.
func (r *request) loadSymbolChanges(ctx context.Context, p *commitPage) error {
	q := history.LogQuery{
		Symbols: []string{p.Symbol}, Unsure: true, Paths: r.getPathFilter(),
		Revision:    history.Revision{Name: p.Details.Hash + "^!"},
		Only:        []history.ChangeKind{history.Added, history.Removed, history.Moved, history.Edited},
		WithChanges: true,
	}
	if location := r.getParam("of"); location != "" {
		// The location refers to the log's revision, of-rev, so the query must start there.
		q.Of = location
		q.Revision.Name = p.Details.Hash + "^.." + r.getParam("of-rev")
		if len(p.Details.Parents) == 0 {
			q.Revision.Name = r.getParam("of-rev")
		}
		q.Since, q.Until = p.Details.CommitDate, p.Details.CommitDate
	}
	return r.visitRecords(p.View.repo().Log(ctx, q), func(entry history.LogEntry) error {
		if entry.Hash == p.Details.Hash {
			for _, change := range entry.Changes {
				p.Changes.addRecord(change)
			}
		}
		return nil
	})
}

// getFixPaths returns the pathspecs that restrict the fix to the selected file.
func (p *commitPage) getFixPaths() []string {
	if p.Path == "" {
		return nil
	}
	return []string{makeLiteralPathspec(p.Path)}
}

func (r *request) loadSuspects(ctx context.Context, p *commitPage) error {
	q := history.CulpritQuery{Fix: p.Details.Hash, Paths: p.getFixPaths()}
	return p.Suspects.addRecords(r, p.View.repo().Culprit(ctx, q))
}

// loadAffectedReleases groups the releases into runs of equal status.
func (r *request) loadAffectedReleases(ctx context.Context, p *commitPage) error {
	q := history.AffectedQuery{Fix: p.Details.Hash, Paths: p.getFixPaths(), Introduced: r.getParam("introduced")}
	all, err := r.collectRecords(p.View.repo().Affected(ctx, q))
	if err != nil {
		return err
	}
	for _, run := range render.SplitRuns(all, func(s history.ReleaseStatus) string {
		if s.Status == history.Affected {
			return fmt.Sprint(s.Status, s.ByContent, s.Path, s.Scope)
		}
		return fmt.Sprint(s.Status, s.ByContent)
	}) {
		p.Releases.addRecord(run)
	}
	return nil
}

func (r *request) loadDiff(p *commitPage) error {
	anchor, err := r.parseDiffAnchor("path")
	if err != nil {
		return err
	}
	if anchor.path == "" && len(p.Changes.Records) > 0 {
		anchor = getChangeAnchor(p.Changes.Records[0])
	}
	files, err := r.listChangedFiles(p.View, history.FilesQuery{Range: history.Range{From: p.Patches.From}})
	if err != nil {
		return err
	}
	if p.IsMerge() && !p.ShowsFullMerge {
		totalCount := len(files)
		files, err = r.excludeMergedFiles(p, files, anchor)
		if err != nil {
			return err
		}
		p.MergedFileCount = totalCount - len(files)
	}
	return r.loadPatches(&p.Patches, files, anchor, "path")
}

func getChangeAnchor(c history.Change) diffAnchor {
	if c.New == nil {
		return diffAnchor{path: c.Old.Path, oldLine: c.Old.Line}
	}
	return diffAnchor{path: c.New.Path, line: c.New.Line}
}

// listChangedFiles runs q with the commit of v as the end of its range.
func (r *request) listChangedFiles(v *view, q history.FilesQuery) ([]history.FileChange, error) {
	q.Range.To = v.Commit.Hash
	files, err := v.repo().ChangedFiles(r.ctx, q)
	return files, r.diagnostics.FilterIncomplete(err)
}

// excludeMergedFiles returns the files that differ from every parent, and the file of anchor.
func (r *request) excludeMergedFiles(
	p *commitPage, files []history.FileChange, anchor diffAnchor,
) ([]history.FileChange, error) {
	for _, parent := range p.Details.Parents[1:] {
		q := history.FilesQuery{Range: history.Range{From: parent}, SkipRenames: true}
		others, err := r.listChangedFiles(p.View, q)
		if err != nil {
			return nil, err
		}
		differs := map[string]bool{}
		for _, file := range others {
			differs[file.Path()] = true
		}
		files = slices.DeleteFunc(files, func(f history.FileChange) bool {
			return !differs[f.Path()] && !anchor.matchesFile(f)
		})
	}
	return files, nil
}

// ListEvidenceCodes returns the legend for the evidence of the suspects on this page.
func (p *commitPage) ListEvidenceCodes() []render.EvidenceCode {
	var evidence []history.Evidence
	for _, suspect := range p.Suspects.Records {
		evidence = append(evidence, suspect.Evidence...)
	}
	return render.ListEvidenceCodes(evidence)
}
