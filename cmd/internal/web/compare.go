package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// defaultChangePageSize covers most releases, and is small enough for a browser to render quickly.
const defaultChangePageSize = 2000

// comparePage compares an old commit with the view's.
type comparePage struct {
	// View is nil if the new revision cannot be resolved. Error describes that, or any other failure.
	View  *view
	Error string
	// From is the old revision as requested, and FromHash its hash.
	From, FromHash string
	// NoBaselineReason is set if no old revision was requested and there is no release to default to.
	NoBaselineReason string
	// SwapURL is the URL of the reverse comparison.
	SwapURL string

	// If Symbol is set, the page has Changes. Otherwise, the show parameter selects Definitions, API or Patches.
	Symbol      string
	Changes     section[history.Change]
	Absence     absence
	Definitions section[history.DefinitionChange]
	API         section[history.APIChange]
	Patches     patches

	// Summary counts all the Definitions, and OmittedBodyCount those with body-only changes.
	Summary          string
	OmittedBodyCount int
	BodiesURL        string
	Verdict          history.Verdict
	// baseline is zero if the request specifies the old revision.
	baseline history.Baseline
}

func (p *comparePage) pinParams(params url.Values) {
	params.Del("rev")
	params.Set("from", p.FromHash)
	params.Set("to", p.View.Commit.Hash)
	if params.Get("show") == "api" && p.Symbol == "" && len(p.baseline.PackagePaths) > 0 {
		params["path"] = p.baseline.PackagePaths // a hash does not select a package
	}
}

// GetRange returns the two compared commits, for the templates that render a change.
func (p *comparePage) GetRange() patches { return patches{View: p.View, From: p.FromHash} }

// GroupDefinitions groups the changed definitions by file.
func (p *comparePage) GroupDefinitions() [][]history.DefinitionChange {
	getPath := func(c history.DefinitionChange) string { return render.GetShownDefinition(c).Path }
	return render.SplitRuns(p.Definitions.Records, getPath)
}

// handleCompare serves the comparison page. After most errors, it still renders the form.
func (r *request) handleCompare() error {
	p := &comparePage{Symbol: r.getParam("symbol")}
	status := http.StatusOK
	if err := r.loadComparePage(p); err != nil {
		status = getHTTPStatus(err)
		if status == http.StatusServiceUnavailable {
			return err
		}
		*p = comparePage{View: p.View, Symbol: p.Symbol, FromHash: p.FromHash, Error: r.reportFormError(err)}
	}
	return r.sendPage(status, "compare", "Compare", p)
}

func (r *request) loadComparePage(p *comparePage) (err error) {
	revRange := history.ParseRange(strings.TrimSpace(r.getParam("from")))
	if revRange.MergeBase {
		return wrapFieldError("from", newUsageError("this page compares two commits, and does not accept A...B"))
	}
	r.params.Set("to", cmp.Or(revRange.To, r.getParam("to", "rev")))
	r.params.Set("rev", r.getParam("to")) // the view is at the new revision
	p.View, err = r.openView(r.http.PathValue("project"))
	if field, ok := errors.AsType[*fieldError](err); ok && field.name == "rev" {
		field.name = "to"
	}
	if err != nil {
		return err
	}
	p.From = revRange.From
	if commit, isSingleCommit := strings.CutSuffix(p.From, "^!"); isSingleCommit {
		p.From = commit + "^"
	}
	r.params.Set("from", p.From)
	if p.From == "" {
		paths, tags := r.getParamList("path"), r.getParamList("tags")
		baseline := history.BaselineQuery{Revision: p.View.Commit.Hash, Paths: paths, Tags: tags}
		if p.View.At == "" {
			baseline.Revision = p.View.Rev // of several tags on one commit, this one selects the series
		}
		p.baseline, err = p.View.repo().FindBaseline(r.ctx, baseline)
		p.From = p.baseline.Tag
	}
	if errors.Is(err, history.ErrNoRelease) {
		p.NoBaselineReason = err.Error()
		return nil
	}
	if err != nil {
		return wrapFieldError(r.findInvalidFilter(p.View), err)
	}
	p.FromHash, err = r.resolveOldRevision(p.View, p.From)
	if err != nil {
		return wrapFieldError("from", err)
	}
	p.SwapURL = r.buildSwapURL(p)
	return r.loadComparison(p)
}

// findInvalidFilter returns the field that made FindBaseline fail: "path" if that fails alone, or else "tags".
func (r *request) findInvalidFilter(v *view) string {
	baseline := history.BaselineQuery{Revision: v.Commit.Hash, Paths: r.getParamList("path")}
	if _, err := v.repo().FindBaseline(r.ctx, baseline); errors.Is(err, history.ErrPattern) {
		return "path"
	}
	return "tags"
}

// resolveOldRevision resolves name, and returns the empty tree for the parent of a root commit.
func (r *request) resolveOldRevision(v *view, name string) (hash string, err error) {
	if name == history.EmptyTree {
		return name, nil
	}
	commit, err := v.repo().Resolve(r.ctx, history.Revision{Name: name})
	isParent := name == v.Commit.Hash+"^" || name == cmp.Or(v.Rev, "HEAD")+"^"
	if isParent && errors.Is(err, history.ErrUnknownRevision) {
		r.diagnostics.AddNotice("All files of this commit are shown as added: " + err.Error())
		return history.EmptyTree, nil
	}
	return commit.Hash, err
}

// buildSwapURL returns "" if the old revision is the empty tree.
func (r *request) buildSwapURL(p *comparePage) string {
	if p.FromHash == history.EmptyTree {
		return ""
	}
	params := r.copyParamsExcept("rev", "at", "tags", "pin", "start", "section", "file", "line", "old-line")
	params.Set("from", cmp.Or(p.View.Rev, "HEAD"))
	if p.View.At != "" {
		params.Set("from", p.View.Commit.Hash)
	}
	params.Set("to", p.From)
	return appendParams(r.urlPath, params)
}

func (r *request) loadComparison(p *comparePage) error {
	revRange := history.Range{From: p.FromHash, To: p.View.Commit.Hash}
	q := history.CompareQuery{Range: revRange, Paths: r.getParamList("path")}
	// The paths are validated first, so that a later pattern error can be attributed to the symbol.
	files, err := r.listChangedFiles(p.View, history.FilesQuery{
		Range: q.Range, Paths: q.Paths, SkipRenames: r.getParam("show") != "files",
	})
	if err != nil {
		return wrapFieldError("path", err)
	}
	// An internal error in the page's only section preserves the records loaded so far.
	loadSection := func(state *sectionState, noun string, load func(*comparePage, history.CompareQuery) error) error {
		if err := r.initSection(state, "changes", noun, defaultChangePageSize); err != nil {
			return err
		}
		err := load(p, q)
		if err != nil && !isInternalError(err) {
			return err
		}
		r.finishSection(state, err)
		return nil
	}
	switch show := r.getParam("show"); {
	case p.Symbol != "":
		return wrapFieldError("symbol", loadSection(&p.Changes.State, "change", r.loadChanges))
	case show == "" || show == "bodies":
		return loadSection(&p.Definitions.State, "definition", r.loadDefinitionChanges)
	case show == "api":
		return wrapFieldError("path", loadSection(&p.API.State, "change", r.loadAPIChanges))
	case show == "files":
		anchor, err := r.parseDiffAnchor("file")
		if err != nil {
			return err
		}
		p.Patches = p.GetRange()
		return r.loadPatches(&p.Patches, files, anchor, "file")
	}
	return wrapFieldError("show", newUsageError("expected bodies, api or files, got %q", r.getParam("show")))
}

func (r *request) loadChanges(p *comparePage, q history.CompareQuery) error {
	v := p.View
	selection := history.Selection{Symbols: []string{p.Symbol}, Paths: q.Paths, Unsure: true}
	err := p.Changes.addRecords(r, v.repo().Diff(r.ctx, history.DiffQuery{Selection: selection, Range: q.Range}))
	if err == nil && p.Changes.State.Total == 0 {
		p.Absence = r.explainAbsence(r.ctx, v, p.Symbol)
	}
	return err
}

func (r *request) loadDefinitionChanges(p *comparePage, q history.CompareQuery) error {
	q.Public = r.getBoolParam("public")
	q.Only = []history.Aspect{
		history.AspectAdded, history.AspectRemoved, history.AspectRenamed, history.AspectMoved,
		history.AspectSignature, history.AspectModifiers, history.AspectDeprecated, history.AspectBody,
	}
	includesBodies := r.getParam("show") == "bodies"
	var aspects []history.DefinitionChange
	err := r.visitRecords(p.View.repo().Compare(r.ctx, q), func(c history.DefinitionChange) error {
		if isBodyOnly := c.Aspects[0] == history.AspectBody; isBodyOnly && !includesBodies {
			p.OmittedBodyCount++
			return nil
		}
		aspects = append(aspects, history.DefinitionChange{Aspects: c.Aspects})
		p.Definitions.addRecord(c)
		return nil
	})
	p.Summary = render.FormatSummary(aspects)
	params := r.copyParamsExcept("rev", "start")
	params.Set("show", "bodies")
	p.BodiesURL = appendParams(r.urlPath, params)
	return err
}

// loadAPIChanges lists the breaking changes first. The query buffers all the changes anyway.
func (r *request) loadAPIChanges(p *comparePage, q history.CompareQuery) error {
	ops.LimitToPackage(&q, p.baseline, r.diagnostics.AddNotice)
	all, err := r.collectRecords(p.View.repo().CompareAPI(r.ctx, q))
	for _, isBreaking := range []bool{true, false} {
		for _, change := range all {
			if change.Breaking == isBreaking {
				p.API.addRecord(change)
			}
		}
	}
	var verdictErr error
	p.Verdict, verdictErr = p.View.repo().ComputeVerdict(r.ctx, history.Range{From: p.From, To: q.Range.To}, all)
	return cmp.Or(err, verdictErr)
}
