package defhistory

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
)

// errUnreadable means that a definition may have a match in an unreadable file version. It has been reported.
var errUnreadable = errors.New("the file version is unreadable")

// direction is whether a search looks for an older or a newer match.
type direction bool

const (
	backward direction = true
	forward  direction = false
)

// orderByAge returns own and other, which belong to the definition's commit and the other commit, older first. It is
// its own inverse.
func orderByAge[T any](d direction, own, other T) (before, after T) {
	if d == backward {
		return other, own
	}
	return own, other
}

// searchScope is the set of files in which a search looks for a match.
type searchScope int

const (
	// ownFile finds only a match that the definition's own file determines.
	ownFile searchScope = iota
	wholeCommit
)

// search is a request for the match of a definition in another commit.
type search struct {
	from      definitionAtCommit
	target    index.CommitID
	direction direction
}

// findPair returns the pair that contains the searched definition, and its match. Both are zero if there is none.
func (s search) findPair(pairs []definitions.Pair) (definitions.Pair, *definitions.Definition) {
	for _, pair := range pairs {
		own, match := orderByAge(s.direction, pair.Old, pair.New)
		if s.from.definition.IsSame(own) {
			return pair, match
		}
	}
	return definitions.Pair{}, nil
}

// findMatch returns the definition that a comparison of the two commits would pair with s.from, or nil. It first
// compares only the same-name definitions in the same file, and more files only if necessary.
func (t *tracer) findMatch(ctx context.Context, s search, scope searchScope) (*definitions.Definition, error) {
	d := s.from.definition
	versions, err := t.view.FindPathHistory(s.from.getPath())
	if err != nil {
		return nil, err
	}
	otherVersion := snapshot.Version{Path: s.from.getPath(), Blob: versions.FindBlob(s.target)}
	if otherVersion == d.File.Version {
		return d, nil
	}
	other, err := definitions.ParseByName(t.cache, otherVersion, d.Name, d.Local)
	if err != nil {
		return nil, err
	}
	if other.IsUnreadable() {
		return nil, errUnreadable
	}
	own, err := definitions.ParseByName(t.cache, d.File.Version, d.Name, d.Local)
	if err != nil {
		return nil, err
	}
	before, after := orderByAge(s.direction, own, other)
	pair, match := s.findPair(definitions.PairDefinitions(t.cache.Report, before.ListDefinitions(),
		after.ListDefinitions()))
	if pair.IsStable() && !pair.WasRewritten() {
		return match, nil
	}
	if scope == ownFile {
		return nil, nil
	}
	match, err = t.findMatchInAnyFile(ctx, s)
	if match != nil || err != nil {
		return match, err
	}
	return nil, t.checkAbsence(s, otherVersion)
}

// checkAbsence returns errUnreadable if version, in which no match was found, may hide one.
func (t *tracer) checkAbsence(s search, version snapshot.Version) error {
	d := s.from.definition
	other, err := t.parseAll(version, d)
	if err != nil {
		return err
	}
	own, err := t.parseAll(d.File.Version, d)
	if err != nil {
		return err
	}
	if !other.MayHide(&definitions.Definition{Definition: d.Definition, File: own}) {
		return nil
	}
	side := definitions.NewSide
	if s.direction == backward {
		side = definitions.OldSide
	}
	other.ReportSyntaxError(t.cache.Report, side)
	return errUnreadable
}

func (t *tracer) findMatchInAnyFile(ctx context.Context, s search) (*definitions.Definition, error) {
	changes, err := t.listFamilyChanges(ctx, s)
	if err != nil {
		return nil, err
	}
	// Files with the same base name are paired first, so they suffice if a commit moves a whole directory.
	sameNameFiles := slices.DeleteFunc(slices.Clone(changes), func(change repo.Change) bool {
		return path.Base(change.Path) != path.Base(s.from.getPath())
	})
	pair, match, err := t.findMatchInChanges(ctx, s, sameNameFiles)
	if err != nil {
		return nil, err
	}
	// A commit that only adds files has no possible match.
	existsInOther := func(change repo.Change) bool {
		_, otherBlob := orderByAge(s.direction, change.Old, change.New)
		return !otherBlob.IsZero()
	}
	if !pair.IsStable() && slices.ContainsFunc(changes, existsInOther) {
		_, match, err = t.findMatchInChanges(ctx, s, changes)
	}
	if match == nil || err != nil {
		return nil, err
	}
	return t.loadText(match)
}

// loadText restores the text of d that a comparison released. The next step and the patch need it.
func (t *tracer) loadText(d *definitions.Definition) (*definitions.Definition, error) {
	file, err := definitions.ParseByName(t.cache, d.File.Version, d.Name, d.Local)
	return &definitions.Definition{Definition: d.Definition, File: file}, err
}

// listFamilyChanges returns the files that differ between the commits of s and are in the same language family.
func (t *tracer) listFamilyChanges(ctx context.Context, s search) ([]repo.Change, error) {
	before, after := orderByAge(s.direction, s.from.commit, s.target)
	return t.view.DiffCommits(ctx, before, after, s.from.canMoveToPath)
}

func (t *tracer) findMatchInChanges(ctx context.Context, s search,
	changes []repo.Change) (definitions.Pair, *definitions.Definition, error) {
	pairs, err := t.pairDefinitions(ctx, s, changes)
	pair, match := s.findPair(pairs)
	return pair, match, err
}

func (t *tracer) pairDefinitions(ctx context.Context, s search, changes []repo.Change) ([]definitions.Pair, error) {
	open := definitions.NewDiffOpener(t.cache)
	if d := s.from.definition; d.Local { // the diff opener skips local definitions
		open = t.newOpener(d)
	}
	comparison, err := definitions.Compare(ctx, t.cache.Report, changes, open)
	if err != nil {
		return nil, err
	}
	return comparison.Pairs, nil
}
