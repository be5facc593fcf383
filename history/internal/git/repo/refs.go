package repo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A ref is either a loose file or a line of packed-refs. Refs are read here and not by go-git,
// which parses all of packed-refs for each candidate name, drops the peeled hashes, fails on
// an unrelated file, and falls back on a stale packed ref if the loose file is unreadable.

// Ref is a full ref name and the object that it points to, peeled if that is known.
type Ref struct {
	Name string
	Hash Hash
	// Err is non-nil for a broken ref, which points to no object.
	Err error
}

// maxSymrefDepth is the number of refs in a symbolic ref chain after which git assumes a cycle.
const maxSymrefDepth = 5

var errBadRefName = errors.New("invalid ref name")

// lookupRef resolves name, a full ref name or a pseudoref such as HEAD, to an object.
func (r *Repo) lookupRef(name string) (hash Hash, found bool, err error) {
	if !isValidRefName(name) {
		return Hash{}, false, nil
	}
	if r.storageRefs != nil {
		return r.storageRefs.lookup(name)
	}
	current := name
	for range maxSymrefDepth {
		loose, err := r.readLooseRef(current)
		switch {
		case err != nil:
			return Hash{}, false, err
		case loose == nil:
			return r.lookupPackedRef(current)
		case loose.target == "":
			return loose.hash, true, nil
		}
		current = loose.target
	}
	return Hash{}, false, fmt.Errorf("the ref %s is corrupt: too many levels of symbolic refs", name)
}

// ListRefs returns the refs under prefixes, such as "refs/tags/", sorted by name.
// Like git, it omits a dangling symbolic ref, which origin/HEAD often is.
func (r *Repo) ListRefs(ctx context.Context, prefixes ...string) ([]Ref, error) {
	if r.storageRefs != nil {
		return r.storageRefs.list(prefixes)
	}
	if r.usesReftable {
		return r.listRefsWithGit(ctx, prefixes)
	}
	// Read loose refs first, since git packs a ref before it deletes its file.
	byName, err := r.readLooseRefs(prefixes)
	if err != nil {
		return nil, err
	}
	packed, err := r.readPackedRefs()
	if err != nil {
		return nil, err
	}
	for _, ref := range packed {
		if !hasAnyPrefix(ref.name, prefixes) {
			continue
		}
		if _, isReplaced := r.replacements[ref.hash]; isReplaced {
			ref.peeled = ref.hash // packed-refs has the target of the original tag
		}
		if _, isLoose := byName[ref.name]; !isLoose {
			byName[ref.name] = ref.toRef()
		}
	}
	var refs []Ref
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if ref := byName[name]; ref != nil {
			refs = append(refs, *ref)
		}
	}
	return refs, nil
}

// readLooseRefs reads the loose refs under prefixes. A dangling one is nil, and still shadows its packed ref.
func (r *Repo) readLooseRefs(prefixes []string) (map[string]*Ref, error) {
	names, err := r.listLooseRefNames(prefixes)
	if err != nil {
		return nil, err
	}
	byName := map[string]*Ref{}
	for _, name := range names {
		hash, found, err := r.lookupRef(name)
		switch {
		case !isValidRefName(name):
			byName[name] = &Ref{Name: name, Err: errBadRefName}
		case found || err != nil:
			byName[name] = &Ref{Name: name, Hash: hash, Err: err}
		default:
			byName[name] = nil
		}
	}
	return byName, nil
}

func (r *Repo) listRefsWithGit(ctx context.Context, prefixes []string) ([]Ref, error) {
	args := slices.Concat([]string{"for-each-ref", "--format=%(objectname) %(refname)", "--"}, prefixes)
	listing, err := r.runGit(ctx, args...)
	if err != nil {
		return nil, fmt.Errorf("reading refs from a reftable requires git 2.45 or later: %w", err)
	}
	var refs []Ref
	for line := range strings.Lines(listing) {
		hex, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		hash, ok := ParseHash(hex)
		if !ok {
			return nil, fmt.Errorf("git for-each-ref printed %q", line)
		}
		refs = append(refs, Ref{Name: name, Hash: hash})
	}
	return refs, nil
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// isValidRefName matches git check-ref-format --allow-onelevel. A valid name cannot escape the git directory.
func isValidRefName(name string) bool {
	hasForbiddenCharacter := strings.ContainsFunc(name, func(c rune) bool {
		return c <= ' ' || strings.ContainsRune("\x7f~^:?*[\\", c)
	})
	hasForbiddenPair := strings.Contains(name, "..") || strings.Contains(name, "@{")
	if hasForbiddenCharacter || hasForbiddenPair || name == "@" || strings.HasSuffix(name, ".") {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || isIgnoredRefFile(part) {
			return false
		}
	}
	return true
}

// isIgnoredRefFile reports whether git silently skips a file with this name under refs/.
func isIgnoredRefFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".lock")
}
