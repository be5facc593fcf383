package affected

import (
	"context"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/analysis/szz/tokenblame"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/querylang"
)

const (
	// maxSites limits the files of a change that are examined in each release.
	maxSites = 6
	// maxAnchors limits the words by which one site is followed. Each is a fallback for the previous ones.
	maxAnchors = 6
	// maxCandidateFiles limits the files that may contain an anchor word for them to be searched for moved code.
	maxCandidateFiles = 8
)

// site is the code that a fix changes in one file, through history.
type site struct {
	file *culprit.FileChange
	// anchors are words on and near the changed lines, the most significant first.
	anchors []*tokenblame.History
	// paths has all known paths of the code.
	paths []string
	// offsets has the offset of the first anchor in each file version that precedes the fix.
	offsets map[snapshot.Version]int

	searches  memo.Memo[searchKey, int]
	locations memo.Memo[siteMatch, Location]
}

// findSites follows the main files of a fix back, those with the most evidence first.
func findSites(ctx context.Context, files filehistory.Follower, bug Bug) ([]*site, error) {
	var sites []*site
	var histories []*tokenblame.History
	for _, fileAnchors := range culprit.ChooseAnchors(bug.Fix.Patch, bug.Evidence, maxSites, maxAnchors) {
		revision, err := files.FindRevision(fileAnchors.File.Old.Version.Path, bug.Fix.Base)
		if err != nil {
			return nil, err
		}
		s := &site{file: fileAnchors.File, offsets: map[snapshot.Version]int{}}
		for _, offset := range fileAnchors.Offsets {
			start := tokenblame.Location{Revision: revision, Offset: offset}
			s.anchors = append(s.anchors, &tokenblame.History{Start: start, RecordsLocations: true})
		}
		sites = append(sites, s)
		histories = append(histories, s.anchors...)
	}
	if err := tokenblame.Follow(ctx, files, histories); err != nil {
		return nil, err
	}
	for _, s := range sites {
		s.paths = []string{s.file.New.Version.Path}
		for _, history := range s.anchors {
			for _, location := range history.Locations {
				s.recordLocation(location)
			}
		}
	}
	return sites, nil
}

func (s *site) recordLocation(location tokenblame.Location) {
	if _, isKnown := s.offsets[location.Version]; !isKnown {
		s.offsets[location.Version] = location.Offset
	}
	if !slices.Contains(s.paths, location.Version.Path) {
		s.paths = append(s.paths, location.Version.Path)
	}
}

// notFound is the offset of code that was not found in a file version.
const notFound = -1

// siteMatch is where a release has a site's code. If offset is notFound, version is the expected file, or zero.
type siteMatch struct {
	version snapshot.Version
	offset  int
}

// searchRelease searches for the code of s in its known paths, and then in the files with its rarest words.
func (r *releaseReader) searchRelease(s *site) (siteMatch, error) {
	var candidates []snapshot.Version
	for _, path := range s.paths {
		revision, err := r.files.FindRevision(path, r.release)
		if err != nil {
			return siteMatch{}, err
		}
		if !revision.Version.Blob.IsZero() {
			candidates = append(candidates, revision.Version)
		}
	}
	for _, candidate := range candidates {
		if offset, isKnown := s.offsets[candidate]; isKnown {
			return siteMatch{version: candidate, offset: offset}, nil
		}
	}
	fallback := siteMatch{offset: notFound}
	if len(candidates) > 0 {
		fallback.version = candidates[0]
	}
	if r.isFixAncestor { // the anchor histories cover all such versions
		return fallback, nil
	}
	found, err := r.searchVersions(s, candidates)
	if err != nil || found.offset != notFound {
		return found, err
	}
	others, err := r.findCandidateFiles(s)
	if err != nil {
		return siteMatch{}, err
	}
	found, err = r.searchVersions(s, others)
	if found.offset == notFound {
		return fallback, err
	}
	return found, err
}

// searchKey identifies a search of version for a site's code as it was at forkPoint.
type searchKey struct {
	version   snapshot.Version
	forkPoint index.CommitID
}

func (r *releaseReader) searchVersions(s *site, versions []snapshot.Version) (siteMatch, error) {
	for _, version := range versions {
		key := searchKey{version: version, forkPoint: r.findForkPoint(s)}
		offset, err := s.searches.GetUnsized(key, func() (int, error) { return s.searchVersion(r.files.Cache, key) })
		if err != nil || offset != notFound {
			return siteMatch{version: version, offset: offset}, err
		}
	}
	return siteMatch{offset: notFound}, nil
}

// findForkPoint returns the last commit that the release shares with the history of s, or NoCommit.
func (r *releaseReader) findForkPoint(s *site) index.CommitID {
	bases := r.files.View.Graph.FindMergeBases(r.release, s.anchors[0].Start.Commit)
	if len(bases) == 0 {
		return index.NoCommit
	}
	return bases[0]
}

// findAnchorLocation returns the location of anchor at forkPoint, or its first location if it was added later.
func findAnchorLocation(anchor *tokenblame.History, forkPoint index.CommitID) tokenblame.Location {
	for _, location := range anchor.Locations {
		if location.Commit <= forkPoint {
			return location
		}
	}
	return anchor.Locations[len(anchor.Locations)-1]
}

func (s *site) searchVersion(cache *filecache.Cache, key searchKey) (int, error) {
	target, err := cache.ReadFile(key.version)
	if target == nil {
		return notFound, err
	}
	alignments := map[snapshot.Version]*tokenblame.Alignment{}
	for _, anchor := range s.anchors {
		known := findAnchorLocation(anchor, key.forkPoint)
		if alignments[known.Version] == nil {
			text, err := cache.ReadFile(known.Version)
			if text == nil {
				return notFound, err
			}
			alignments[known.Version] = tokenblame.Align(target.Text, text.Text)
		}
		isOwnFile := slices.Contains(s.paths, key.version.Path)
		if offset, isFound := alignments[known.Version].MapOffset(known.Offset, !isOwnFile); isFound {
			return offset, nil
		}
	}
	return notFound, nil
}

// findCandidateFiles returns the release's other files that contain the longest anchor words, unless too many do.
func (r *releaseReader) findCandidateFiles(s *site) ([]snapshot.Version, error) {
	old := s.file.Old
	var tokens []tokenblame.Token
	for _, anchor := range s.anchors {
		tokens = append(tokens, old.GetLineTokens(old.FindLine(anchor.Start.Offset))...)
	}
	view := r.files.View
	var candidates []snapshot.Version
	for _, word := range tokenblame.FindLongestWords(old.File.Text, tokens, 2) {
		paths, err := view.FindPaths(view.Graph.FindChain(r.release),
			index.Lookup{Words: querylang.NewLiteralSymbols(word).ListLookupKeys()})
		if err != nil {
			return nil, err
		}
		if len(paths) > maxCandidateFiles {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(paths)) {
			revision, err := r.files.FindRevision(path, r.release)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(s.paths, path) && !slices.Contains(candidates, revision.Version) {
				candidates = append(candidates, revision.Version)
			}
		}
	}
	return candidates, nil
}
