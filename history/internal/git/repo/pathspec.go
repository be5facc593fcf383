package repo

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Pathspec matches paths as git's pathspecs do. The zero value matches all paths.
// As in git log, specs that only exclude start from all files, wherever the repository was opened.
type Pathspec struct {
	include, exclude []pattern
}

// ParsePathspec parses specs, which are relative to the opened directory.
// The result is valid until ctx is canceled. Call its Err method after matching.
func (r *Repo) ParsePathspec(ctx context.Context, specs []string) (Pathspec, error) {
	var ps Pathspec
	for _, spec := range specs {
		m, text, err := parseMagic(spec, r.env)
		if err != nil {
			return Pathspec{}, fmt.Errorf("pathspec %q: %w", spec, err)
		}
		p, err := r.newPattern(ctx, m, text)
		if err != nil {
			return Pathspec{}, fmt.Errorf("pathspec %q: %w", spec, err)
		}
		p.spec = spec
		if m.exclude {
			ps.exclude = append(ps.exclude, p)
		} else {
			ps.include = append(ps.include, p)
		}
	}
	return ps, nil
}

// Match reports whether the file at path matches. For a directory, which is empty or
// ends in a slash, it reports whether any file under it might match.
func (ps Pathspec) Match(path string) bool {
	includes := func(p pattern) bool { return p.matches(path) }
	excludes := includes
	if path == "" || strings.HasSuffix(path, "/") {
		includes = func(p pattern) bool { return p.mayMatchUnder(path) }
		excludes = func(p pattern) bool { return p.matchesAllUnder(path) }
	}
	isIncluded := len(ps.include) == 0 || slices.ContainsFunc(ps.include, includes)
	return isIncluded && !slices.ContainsFunc(ps.exclude, excludes)
}

// Err returns an error if a result of Match may have been wrong.
// That happens only if a spec has attr magic and the git check-attr process failed.
func (ps Pathspec) Err() error {
	for _, p := range slices.Concat(ps.include, ps.exclude) {
		if p.attributes == nil {
			continue
		}
		if err := p.attributes.getError(); err != nil {
			return fmt.Errorf("pathspec %q: %w", p.spec, err)
		}
	}
	return nil
}

// IsEmpty reports whether no spec was given.
func (ps Pathspec) IsEmpty() bool { return len(ps.include)+len(ps.exclude) == 0 }

// HasExclusion reports whether a spec excludes files.
func (ps Pathspec) HasExclusion() bool { return len(ps.exclude) > 0 }

// Exclude returns ps without the files that other matches. other must have no exclusion.
func (ps Pathspec) Exclude(other Pathspec) Pathspec {
	return Pathspec{include: ps.include, exclude: slices.Concat(ps.exclude, other.include)}
}

// Include is a spec that includes files, as opposed to one that excludes them.
type Include struct {
	Spec     string // as the user wrote it
	Pathspec Pathspec
}

// ListIncludes returns each including spec as a separate Pathspec.
func (ps Pathspec) ListIncludes() []Include {
	includes := make([]Include, len(ps.include))
	for n, p := range ps.include {
		includes[n] = Include{Spec: p.spec, Pathspec: Pathspec{include: []pattern{p}}}
	}
	return includes
}
