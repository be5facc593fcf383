package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Errors for a revision that does not resolve to a commit.
var (
	ErrUnknownRevision = errors.New("unknown revision")
	ErrNoCommits       = errors.New("no commits")
	ErrNotCommit       = errors.New("not a commit")
)

// ResolveCommit resolves revision to a commit as git does. Names, hashes, ~, ^, ^{tree}
// and :path are resolved here; any other syntax is delegated to git rev-parse.
func (r *Repo) ResolveCommit(ctx context.Context, revision string) (Hash, error) {
	return r.resolveAndPeel(ctx, revision, r.PeelToCommit)
}

// Treeish is a commit and its root tree, or a tree that was named without a commit.
type Treeish struct {
	Tree   Hash
	Commit Hash // zero if there is none
}

// ResolveTreeish is ResolveCommit for a revision that may also name a tree.
func (r *Repo) ResolveTreeish(ctx context.Context, revision string) (Treeish, error) {
	return r.resolveAndPeel(ctx, revision, r.peelToTreeish)
}

func (r *Repo) resolveAndPeel[T any](ctx context.Context, revision string, peel func(Hash) (T, error)) (T, error) {
	var zero T
	object, err := r.resolveObject(ctx, revision)
	if err != nil {
		return zero, r.wrapRevisionError(ctx, revision, err)
	}
	peeled, err := peel(object)
	if err != nil {
		return zero, r.wrapRevisionError(ctx, revision, err)
	}
	return peeled, nil
}

// peelToTreeish peels object to a commit or a tree.
func (r *Repo) peelToTreeish(object Hash) (Treeish, error) {
	hash, kind, err := r.peelTags(object)
	switch {
	case err != nil:
		return Treeish{}, err
	case kind == plumbing.TreeObject:
		return Treeish{Tree: hash}, nil
	case kind != plumbing.CommitObject:
		return Treeish{}, fmt.Errorf("it is a %s, %w or a tree", kind, ErrNotCommit)
	}
	header, err := r.ReadCommitHeader(hash)
	return Treeish{Tree: header.Tree, Commit: hash}, err
}

// wrapRevisionError adds revision to err, the error from resolving it.
func (r *Repo) wrapRevisionError(ctx context.Context, revision string, err error) error {
	switch {
	case errors.Is(err, ErrNotCommit):
		return fmt.Errorf("%w %q: %w", ErrUnknownRevision, revision, err)
	case !errors.Is(err, ErrUnknownRevision):
		return fmt.Errorf("revision %q: %w", revision, err)
	case parseRevision(revision).name == "HEAD" && r.isUnborn(ctx):
		return fmt.Errorf("the current branch has %w yet", ErrNoCommits)
	}
	detail := strings.TrimPrefix(err.Error(), ErrUnknownRevision.Error())
	return fmt.Errorf("%w %q%s", ErrUnknownRevision, revision, detail)
}

// isUnborn reports whether HEAD is known to name a branch that does not exist yet.
func (r *Repo) isUnborn(ctx context.Context) bool {
	if r.usesReftable {
		_, err := r.resolveWithGit(ctx, "HEAD")
		_, hasGitMessage := errors.AsType[*gitExitError](err)
		return errors.Is(err, ErrUnknownRevision) && !hasGitMessage
	}
	_, found, err := r.lookupRef("HEAD")
	return !found && err == nil
}

// resolveObject resolves revision to an object of any type.
func (r *Repo) resolveObject(ctx context.Context, revision string) (Hash, error) {
	if revision == "" || revision[0] == '-' || strings.ContainsAny(revision, "\x00\n") {
		return Hash{}, ErrUnknownRevision
	}
	if path, isStaged := parseStagedPath(revision); isStaged {
		return r.findStagedObject(path)
	}
	parsed := parseRevision(revision)
	if parsed.needsGit() || r.usesReftable {
		return r.resolveWithGit(ctx, revision)
	}
	return r.evaluate(parsed)
}

func (r *Repo) evaluate(parsed parsedRevision) (Hash, error) {
	object, err := r.resolveName(parsed.name)
	if err != nil {
		return Hash{}, err
	}
	object, err = r.followParents(object, parsed.steps)
	if err != nil || !parsed.selectsTree {
		return object, err
	}
	treeish, err := r.peelToTreeish(object)
	if err != nil {
		return Hash{}, err
	}
	entry, err := r.LookupPath(treeish.Tree, strings.TrimSuffix(parsed.path, "/"))
	if errors.Is(err, fs.ErrNotExist) {
		return Hash{}, fmt.Errorf("%w: the path does not exist in that tree", ErrUnknownRevision)
	}
	return entry.Hash, err
}

func (r *Repo) followParents(object Hash, steps []ancestryStep) (Hash, error) {
	if len(steps) == 0 {
		return object, nil
	}
	shallow, err := r.ReadShallowBoundary()
	if err != nil {
		return Hash{}, err
	}
	commit, err := r.PeelToCommit(object)
	if err != nil {
		return Hash{}, err
	}
	for _, s := range steps {
		for range s.count {
			header, err := r.ReadCommitHeader(commit)
			switch {
			case err != nil:
				return Hash{}, err
			case s.parent > len(header.Parents):
				return Hash{}, fmt.Errorf("%w: commit %.12s has no such parent", ErrUnknownRevision, commit)
			case shallow[commit]:
				const format = "%w: this shallow clone ends at %.12s; deepen it with git fetch"
				return Hash{}, fmt.Errorf(format, ErrUnknownRevision, commit)
			}
			commit = header.Parents[s.parent-1]
		}
	}
	return commit, nil
}

func (r *Repo) findStagedObject(path string) (Hash, error) {
	area, err := r.readStagingArea()
	if err != nil {
		return Hash{}, err
	}
	for _, entry := range area.entries {
		if entry.path == path && !entry.isUnmerged {
			return entry.hash, nil
		}
	}
	return Hash{}, fmt.Errorf("%w: no such file is staged", ErrUnknownRevision)
}

func (r *Repo) resolveWithGit(ctx context.Context, revision string) (Hash, error) {
	command, err := r.newGitCommand(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if err != nil {
		return Hash{}, fmt.Errorf("this syntax requires git, but %w", err)
	}
	if parseRevision(revision).hasRelativePath() {
		command.Dir = filepath.Join(r.baseDir, r.Prefix)
	}
	out, err := runCommand(ctx, command, "rev-parse")
	exitErr, isExitError := errors.AsType[*gitExitError](err)
	switch {
	case isExitError && exitErr.message == "":
		return Hash{}, ErrUnknownRevision
	case isExitError:
		return Hash{}, fmt.Errorf("%w: %w", ErrUnknownRevision, err)
	case err != nil:
		return Hash{}, err
	}
	hash, ok := ParseHash(strings.TrimSpace(out))
	if !ok {
		return Hash{}, ErrUnknownRevision // such as "^main", which excludes a commit
	}
	return hash, nil
}
