package repo

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// minAbbrevLength is the minimum number of digits in an abbreviated hash.
const minAbbrevLength = 4

func (r *Repo) getHexSize() int { return 2 * r.format.Size() }

// resolveName tries, in git's order: a full hash, a ref, the output of git describe, and an abbreviated hash.
func (r *Repo) resolveName(name string) (Hash, error) {
	if hash, ok := r.parseFullHash(name); ok {
		return r.resolveFullHash(hash)
	}
	for _, rule := range plumbing.RefRevParseRules {
		if hash, found, err := r.lookupRef(fmt.Sprintf(rule, name)); found || err != nil {
			return hash, err
		}
	}
	if tag, digits, found := strings.CutLast(name, "-g"); found && tag != "" { // as in v1.0-14-g2414721
		name = digits
	}
	return r.resolveShortHash(strings.ToLower(name))
}

func (r *Repo) resolveFullHash(hash Hash) (Hash, error) {
	exists, err := r.Exists(hash)
	if err != nil {
		return Hash{}, err
	}
	if !exists && !isEmptyTree(hash) {
		return Hash{}, r.diagnoseUnknownHash()
	}
	return hash, nil
}

func (r *Repo) resolveShortHash(prefix string) (Hash, error) {
	isHex := strings.Trim(prefix, "0123456789abcdef") == ""
	if !isHex || len(prefix) < minAbbrevLength || len(prefix) > r.getHexSize() {
		return Hash{}, ErrUnknownRevision
	}
	candidates, err := r.Source.FindByPrefix(prefix)
	switch {
	case err != nil:
		return Hash{}, err
	case len(candidates) == 1:
		return candidates[0], nil
	case len(candidates) > 1:
		return r.disambiguateHash(candidates)
	}
	return Hash{}, r.diagnoseUnknownHash()
}

// diagnoseUnknownHash returns ErrUnknownRevision, unless a corrupt pack may contain the object.
// It reads an object that cannot exist, to distinguish the two cases.
func (r *Repo) diagnoseUnknownHash() error {
	_, err := r.Source.ReadObject(Hash{})
	if err != nil && !errors.Is(err, plumbing.ErrObjectNotFound) {
		return err
	}
	return ErrUnknownRevision
}

// disambiguateHash returns the only candidate that peels to a commit or, if none does, the only one that is a tree-ish.
func (r *Repo) disambiguateHash(candidates []Hash) (Hash, error) {
	var commits, trees []Hash
	for _, hash := range candidates {
		treeish, err := r.peelToTreeish(hash)
		switch {
		case errors.Is(err, ErrNotCommit):
		case err != nil:
			return Hash{}, err
		case treeish.Commit.IsZero():
			trees = append(trees, hash)
		default:
			commits = append(commits, hash)
		}
	}
	if len(commits) == 1 {
		return commits[0], nil
	}
	if len(commits) == 0 && len(trees) == 1 {
		return trees[0], nil
	}
	const format = "%w: the prefix is ambiguous (%d objects match); specify more digits"
	return Hash{}, fmt.Errorf(format, ErrUnknownRevision, len(candidates))
}
