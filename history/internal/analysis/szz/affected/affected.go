// Package affected determines which releases contain a bug, given its fix and its bug-introducing commit.
//
// Ancestry gives a first result: a release is affected if it descends from that commit and not from the fix. Then its
// files are matched against patch signatures (signature.go), since either commit may have been backported or reverted:
//
//	v1.0 ---- bug ---- v2.0 --- fix --- v3.0 -- fix reverted -- v4.0      v1.0 is unaffected,
//	    \                  \                                              v2.1 and v3.0 are fixed,
//	     bug backport       backport ---- v2.1                            and the rest are affected.
//	          \
//	           v1.1
//
// A backport is adapted to its branch, so a partial match suffices on a side branch. Overriding ancestry on the branch
// of the two commits requires an exact match. A site is the code that the fix changes in one file. It is located in
// each release by following it back from the fix (sites.go), so it may be in another file.
package affected

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/parallel"
)

// Status is the state of a release with respect to a bug.
type Status string

// The statuses.
const (
	Unaffected Status = "unaffected"
	Affected   Status = "affected"
	Fixed      Status = "fixed"
)

// Bug is a fix and its assumed bug-introducing commit.
type Bug struct {
	Fix                 culprit.Fix
	FixedBy, Introduced index.CommitID
	// Evidence, if any, ranks the hunks of the fix.
	Evidence []culprit.Evidence
}

// Result is the status of one release.
type Result struct {
	Status Status
	// IsByContent is set if ancestry alone would give a different status.
	IsByContent bool
	Location
}

type classifier struct {
	files filehistory.Follower
	bug   Bug
	sites []*site
	// fixSignatures has the fix's signature for each site, and bugSignatures those of the bug-introducing commit.
	fixSignatures, bugSignatures []*signature

	hasFix, hasBug               func(index.CommitID) bool
	isBugAncestor, isFixAncestor func(index.CommitID) bool
}

// ClassifyReleases returns the result for each of releases.
func ClassifyReleases(ctx context.Context, files filehistory.Follower, bug Bug,
	releases []index.CommitID) ([]Result, error) {
	view := files.View
	last := slices.Max(releases)
	c := &classifier{
		files:         files,
		bug:           bug,
		hasFix:        newDescendantTest(view, bug.FixedBy, last),
		hasBug:        newDescendantTest(view, bug.Introduced, last),
		isBugAncestor: view.NewAncestorTest(bug.Introduced),
		isFixAncestor: view.NewAncestorTest(bug.Fix.Base),
	}
	var err error
	if c.sites, err = findSites(ctx, files, bug); err != nil {
		return nil, err
	}
	for _, s := range c.sites {
		c.fixSignatures = append(c.fixSignatures, newSignature(s.file, s))
	}
	if err := c.loadBugSignatures(ctx); err != nil {
		return nil, err
	}
	results := make([]Result, len(releases))
	advance := files.Cache.Report.StartProgress(len(releases), diagnostics.UnitCommits)
	return results, parallel.ForEach(ctx, len(releases), func(n int) (err error) {
		defer advance(1)
		results[n], err = c.classifyRelease(releases[n])
		return err
	})
}

// newDescendantTest returns a predicate for ancestor and its descendants. It is valid for IDs up to last.
func newDescendantTest(view *index.View, ancestor, last index.CommitID) func(index.CommitID) bool {
	descends := make([]bool, max(ancestor, last)+1)
	test := func(id index.CommitID) bool { return descends[id] }
	descends[ancestor] = true
	for id := ancestor + 1; id <= last; id++ {
		descends[id] = slices.ContainsFunc(view.Graph.Parents(id), test)
	}
	return test
}

// loadBugSignatures reads the bug-introducing commit's changes in the sites' paths, or else all its changes.
func (c *classifier) loadBugSignatures(ctx context.Context) error {
	view, commit := c.files.View, c.bug.Introduced
	changes, err := view.DiffCommits(ctx, view.GetFirstParent(commit), commit, snapshot.MatchAnyPath)
	if err != nil {
		return err
	}
	findSite := func(path string) *site {
		for _, s := range c.sites {
			if slices.Contains(s.paths, path) {
				return s
			}
		}
		return nil
	}
	inSites := slices.DeleteFunc(slices.Clone(changes), func(change repo.Change) bool {
		return findSite(change.Path) == nil
	})
	if len(inSites) > 0 {
		changes = inSites
	}
	patch, err := culprit.ReadPatch(ctx, c.files.Cache, changes)
	for _, file := range patch.Files[:min(len(patch.Files), maxSites)] {
		c.bugSignatures = append(c.bugSignatures, newSignature(file, findSite(file.New.Version.Path)))
	}
	// The fix's base has the bug. If the change is already reverted there, reverting it does not indicate a fix.
	base := c.newReleaseReader(c.bug.Fix.Base)
	if base.scoreChange(c.bugSignatures).matchesOld() {
		c.bugSignatures = nil
	}
	return cmp.Or(err, base.err)
}

func (c *classifier) newReleaseReader(release index.CommitID) *releaseReader {
	return &releaseReader{files: c.files, release: release, isFixAncestor: c.isFixAncestor(release),
		found: map[*site]siteMatch{}}
}

func (c *classifier) classifyRelease(release index.CommitID) (Result, error) {
	byAncestry := Unaffected
	if c.hasFix(release) {
		byAncestry = Fixed
	} else if c.hasBug(release) {
		byAncestry = Affected
	}
	r := c.newReleaseReader(release)
	status := c.classifyByContent(r, byAncestry)
	location := r.findPatchLocation(c.sites, status)
	return Result{Status: status, IsByContent: status != byAncestry, Location: location}, r.err
}

func (c *classifier) classifyByContent(r *releaseReader, byAncestry Status) Status {
	switch {
	case byAncestry == Fixed:
		if r.certainlyLacks(c.fixSignatures) && r.hasAnySite(c.sites) && !r.certainlyLacks(c.bugSignatures) {
			return Affected
		}
		return Fixed
	case byAncestry == Affected:
		return c.classifyAfterBug(r)
	case r.isFixAncestor && c.isBugAncestor(r.release): // the commit may have reintroduced an old bug
		if r.certainlyHas(c.bugSignatures) && r.certainlyLacks(c.fixSignatures) {
			return Affected
		}
		return Unaffected
	}
	bugScore := r.scoreChange(c.bugSignatures)
	switch {
	case r.scoreChange(c.fixSignatures).matchesNew() && !bugScore.matchesOld():
		return Fixed
	case bugScore.matchesNew():
		return Affected
	}
	return Unaffected
}

// classifyAfterBug classifies a release that descends from the bug-introducing commit but not from the fix.
func (c *classifier) classifyAfterBug(r *releaseReader) Status {
	isBackported := !r.isFixAncestor && r.scoreChange(c.fixSignatures).matchesNew()
	if isBackported || r.certainlyLacks(c.bugSignatures) || !r.isFixAncestor && r.hasRemovedSites(c.sites) {
		return Fixed
	}
	return Affected
}
