package repo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/history/internal/git/pack"
)

// Git can override the stored history in two ways. The ref refs/replace/HASH makes every read of the
// object HASH return another object, of any type. A line "COMMIT PARENT..." in info/grafts overrides a commit's
// parents, after any replacement. Either way the object keeps its hash.

// maxReplaceDepth is the number of lookups after which git rejects a chain of replacements.
const maxReplaceDepth = 5

// ErrCycle is the error for a commit that replace refs or grafts make its own ancestor.
var ErrCycle = errors.New("replace refs or grafts make it its own ancestor")

// WithReplacements returns a copy of r that follows the current replace refs and grafts, and does not see later
// changes to them. It calls warn for each malformed entry, which it ignores as git does.
func (r *Repo) WithReplacements(ctx context.Context, warn func(format string, args ...any)) (*Repo, error) {
	replacements, err := r.readReplaceRefs(ctx, warn)
	if err != nil {
		return nil, err
	}
	grafts, err := r.readGrafts(warn)
	if err != nil {
		return nil, err
	}
	if len(replacements)+len(grafts) == 0 {
		return r, nil
	}
	replaced := *r
	replaced.Objects = Objects{Source: replacingSource{Source: r.Source, replacements: replacements}, grafts: grafts}
	replaced.replacements = replacements
	replaced.ReplacementDigest = digestReplacements(replacements, grafts)
	return &replaced, nil
}

// readReplaceRefs maps each replaced object to its replacement, which is the zero hash if the ref is broken.
func (r *Repo) readReplaceRefs(ctx context.Context, warn func(string, ...any)) (map[Hash]Hash, error) {
	if r.env("GIT_NO_REPLACE_OBJECTS") != "" {
		return nil, nil
	}
	refs, err := r.ListRefs(ctx, cmp.Or(r.env("GIT_REPLACE_REF_BASE"), "refs/replace/"))
	if err != nil || len(refs) == 0 {
		return nil, err
	}
	all, err := r.readAllSettings(ctx)
	if err != nil {
		return nil, err
	}
	if isEnabled, err := all.getBool("core.usereplacerefs", true); !isEnabled {
		return nil, err
	}
	replacements := make(map[Hash]Hash, len(refs))
	for _, ref := range refs {
		original, isHash := r.parseFullHash(path.Base(ref.Name))
		if !isHash {
			warn("the replace ref %s is ignored: its name is not a full hash", ref.Name)
			continue
		}
		if _, isDuplicate := replacements[original]; isDuplicate {
			return nil, fmt.Errorf("%s is a second replace ref for the object %s", ref.Name, original)
		}
		replacements[original] = ref.Hash
	}
	return replacements, nil
}

// readGrafts maps each grafted commit to its parents. The first line for a commit takes precedence.
func (r *Repo) readGrafts(warn func(string, ...any)) (map[Hash][]Hash, error) {
	if r.storageRefs != nil {
		return nil, nil
	}
	file := r.getPathOrDefault("GIT_GRAFT_FILE", r.CommonDir, "info", "grafts")
	content, _, err := readIfPresent(file)
	if err != nil {
		return nil, err
	}
	grafts := map[Hash][]Hash{}
	for index, line := range strings.Split(string(content), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || line[0] == '#' {
			continue
		}
		var commits []Hash
		for _, field := range fields {
			if commit, isHash := r.parseFullHash(field); isHash {
				commits = append(commits, commit)
			}
		}
		if len(commits) < len(fields) {
			warn("%s:%d is ignored: a graft is a list of full commit hashes", file, index+1)
		} else if _, isDuplicate := grafts[commits[0]]; isDuplicate {
			warn("%s:%d is ignored: an earlier line grafts the same commit", file, index+1)
		} else {
			grafts[commits[0]] = commits[1:]
		}
	}
	return grafts, nil
}

// parseFullHash is ParseHash for the repository's object format only.
func (r *Repo) parseFullHash(text string) (Hash, bool) {
	hash, isHash := ParseHash(text)
	return hash, isHash && len(text) == r.getHexSize()
}

func digestReplacements(replacements map[Hash]Hash, grafts map[Hash][]Hash) string {
	digest := sha256.New()
	for _, original := range oid.SortUnique(slices.Collect(maps.Keys(replacements))) {
		fmt.Fprintln(digest, "replace", original, replacements[original])
	}
	for _, commit := range oid.SortUnique(slices.Collect(maps.Keys(grafts))) {
		fmt.Fprintln(digest, "graft", commit, grafts[commit])
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// replacingSource reads each replaced object's replacement instead.
type replacingSource struct {
	Source
	replacements map[Hash]Hash
}

func (s replacingSource) ReadObject(hash Hash) (pack.Object, error) {
	replacement, err := s.findReplacement(hash)
	if err != nil {
		return nil, err
	}
	object, err := s.Source.ReadObject(replacement)
	if replacement != hash && errors.Is(err, plumbing.ErrObjectNotFound) {
		return nil, fmt.Errorf("the replacement %s of the object %s is %w", replacement, hash, ErrMissing)
	}
	return object, err
}

func (s replacingSource) Has(hash Hash) error {
	replacement, err := s.findReplacement(hash)
	if err != nil {
		return err
	}
	return s.Source.Has(replacement)
}

// findReplacement returns the end of the chain of replacements that starts at hash.
func (s replacingSource) findReplacement(hash Hash) (Hash, error) {
	current := hash
	for range maxReplaceDepth {
		next, isReplaced := s.replacements[current]
		if !isReplaced {
			return current, nil
		}
		if next.IsZero() {
			return Hash{}, fmt.Errorf("the replace ref of the object %s is corrupt", current)
		}
		current = next
	}
	return Hash{}, fmt.Errorf("the replace refs of the object %s form a chain of %d or more", hash, maxReplaceDepth)
}
