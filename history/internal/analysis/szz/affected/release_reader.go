package affected

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Location is where a release has the code that a fix changes. Line (1-based) and Scope are set if it was found.
type Location struct {
	Path  string
	Line  int
	Scope string
}

// releaseReader reads the files of one release lazily. It stores its first error in err, after which its results are
// invalid.
type releaseReader struct {
	files   filehistory.Follower
	release index.CommitID
	// isFixAncestor is set if the fix descends from the release.
	isFixAncestor bool
	found         map[*site]siteMatch
	err           error
}

func (r *releaseReader) locateSite(s *site) siteMatch {
	found, isCached := r.found[s]
	if !isCached {
		var err error
		found, err = r.searchRelease(s)
		r.err = cmp.Or(r.err, err)
		r.found[s] = found
	}
	return found
}

// certainlyLacks reports whether the release exactly matches the old side of change. It stops at a counterexample.
func (r *releaseReader) certainlyLacks(change []*signature) bool {
	hasSome := func(sig *signature) bool { return r.scoreChange([]*signature{sig}).after > 0 }
	if slices.ContainsFunc(change, hasSome) {
		return false
	}
	sum := r.scoreChange(change)
	return 2*sum.exactlyBefore > sum.total
}

// certainlyHas reports whether the release exactly matches the new side of change.
func (r *releaseReader) certainlyHas(change []*signature) bool {
	lacksSome := func(sig *signature) bool { return r.scoreChange([]*signature{sig}).before > 0 }
	if slices.ContainsFunc(change, lacksSome) {
		return false
	}
	sum := r.scoreChange(change)
	return 2*sum.exactlyAfter > sum.total
}

// scoreChange sums the match scores of change over those of its files that the release has.
func (r *releaseReader) scoreChange(change []*signature) (sum matchScore) {
	for _, sig := range change {
		version := r.findVersion(sig)
		if version.Blob.IsZero() {
			continue
		}
		score, err := sig.scores.GetUnsized(version, func() (matchScore, error) {
			file, err := r.files.Cache.ReadFile(version)
			if file == nil {
				return matchScore{}, err
			}
			return sig.scoreText(culprit.NewText(version, file, sig.file.Old.HasComments)), nil
		})
		r.err = cmp.Or(r.err, err)
		sum.add(score)
	}
	return sum
}

func (r *releaseReader) findVersion(sig *signature) snapshot.Version {
	if sig.site != nil {
		return r.locateSite(sig.site).version
	}
	revision, err := r.files.FindRevision(sig.file.New.Version.Path, r.release)
	r.err = cmp.Or(r.err, err)
	return revision.Version
}

// hasAnySite reports whether the release contains the code of any of sites.
func (r *releaseReader) hasAnySite(sites []*site) bool {
	return slices.ContainsFunc(sites, func(s *site) bool { return r.locateSite(s).offset != notFound })
}

// hasRemovedSites reports whether the release's branch started with code of sites, and now has none of it.
func (r *releaseReader) hasRemovedSites(sites []*site) bool {
	existedAtFork := func(s *site) bool { return s.anchors[0].Origin() <= r.findForkPoint(s) }
	return !r.hasAnySite(sites) && slices.ContainsFunc(sites, existedAtFork)
}

// findPatchLocation returns the location of the first site found. For an affected release, a path alone suffices.
func (r *releaseReader) findPatchLocation(sites []*site, status Status) Location {
	var pathOnly Location
	for _, s := range sites {
		found := r.locateSite(s)
		if found.offset != notFound {
			location, err := s.locations.GetUnsized(found, func() (Location, error) {
				return resolveLocation(r.files.Cache, found)
			})
			r.err = cmp.Or(r.err, err)
			return location
		}
		if status == Affected && pathOnly.Path == "" {
			pathOnly.Path = found.version.Path
		}
	}
	return pathOnly
}

func resolveLocation(cache *filecache.Cache, found siteMatch) (Location, error) {
	location := Location{Path: found.version.Path}
	file, err := cache.ReadFile(found.version)
	if file == nil {
		return location, err
	}
	location.Line = 1 + bytes.Count(file.Text[:found.offset], []byte("\n"))
	if treesitter.CanParse {
		words := languages.NewWords(file, []int{found.offset})
		location.Scope = cache.ComputeScopes(found.version.Path, words)[0].Scope
	}
	return location, nil
}
