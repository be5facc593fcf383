package release

// A directory belongs to a series if its manifest declares that package name, or if it is the shallowest directory
// whose path ends in that name: crates/util for util-0.3.0, and sdk/metric for sdk/metric/v1.2.0.

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/semantic/project"
)

// packageLayout relates the directories of one commit to tag series.
type packageLayout struct {
	cache             *filecache.Cache
	files, manifests  []snapshot.Version
	tagsBySeries      map[string][]Tag
	directoryBySeries map[string]string
	// hasManifest contains the series that findSeriesOfPaths found by a manifest.
	hasManifest map[string]bool
}

func (c Selector) findPackages(
	ctx context.Context, tip repo.Hash, tagsBySeries map[string][]Tag,
) (packageLayout, error) {
	layout := packageLayout{
		cache: c.Cache, tagsBySeries: tagsBySeries,
		directoryBySeries: map[string]string{}, hasManifest: map[string]bool{},
	}
	tipSnapshot, err := c.Cache.ReadTreeish(tip)
	if err != nil {
		return layout, err
	}
	layout.files, err = c.Cache.ListTreeFiles(ctx, tipSnapshot, snapshot.MatchAnyPath)
	directories := map[string]bool{}
	for _, file := range layout.files {
		if project.DeclaresPackageName(file.Path) {
			layout.manifests = append(layout.manifests, file)
		}
		for parent := path.Dir(file.Path); parent != "." && !directories[parent]; parent = path.Dir(parent) {
			directories[parent] = true
		}
	}
	compareDepth := func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	}
	for _, directory := range slices.SortedFunc(maps.Keys(directories), compareDepth) {
		for suffix := directory; suffix != ""; _, suffix, _ = strings.Cut(suffix, "/") {
			if name := normalizePrefix(suffix); layout.hasSeries(name) {
				layout.directoryBySeries[name] = cmp.Or(layout.directoryBySeries[name], directory)
				break
			}
		}
	}
	return layout, err
}

func (l packageLayout) hasSeries(name string) bool {
	return name != "" && len(l.tagsBySeries[name]) > 0
}

// areSeparate reports whether series and other belong to different packages. Unless a manifest declares series, their
// directories must be siblings, since a directory name may match by coincidence.
func (l packageLayout) areSeparate(series, other string) bool {
	a, b := l.directoryBySeries[series], l.directoryBySeries[other]
	areSiblings := a != "" && b != "" && path.Dir(a) == path.Dir(b)
	return other != series && other != "" && (areSiblings || l.hasManifest[series])
}

// listPackagePaths returns the pathspecs that series covers, or nil if they are unknown. The main series may cover
// several directories, so for it (isMain) the other packages' directories are excluded instead.
func (l packageLayout) listPackagePaths(series string, isMain bool) (paths []string, err error) {
	if isMain {
		for _, other := range slices.Sorted(maps.Keys(l.directoryBySeries)) {
			if l.areSeparate(series, other) {
				paths = append(paths, ":(top,literal,exclude)"+l.directoryBySeries[other])
			}
		}
		return paths, nil
	}
	for _, file := range l.manifests {
		if directory := path.Dir(file.Path); directory != "." {
			name, err := l.readPackageName(directory)
			if err != nil || name != "" && normalizePrefix(name) == series {
				return []string{":(top,literal)" + directory}, err
			}
		}
	}
	if directory := l.directoryBySeries[series]; directory != "" {
		paths = []string{":(top,literal)" + directory}
	}
	return paths, nil
}

// findSeriesOfPaths returns the series of the innermost package that contains every file that paths match.
func (l packageLayout) findSeriesOfPaths(paths repo.Pathspec) (series string, isFound bool, err error) {
	common := ""
	for _, file := range l.files {
		if !paths.IsEmpty() && paths.Match(file.Path) {
			common = cmp.Or(common, path.Dir(file.Path))
			for common != "." && !strings.HasPrefix(file.Path, common+"/") {
				common = path.Dir(common)
			}
		}
	}
	for directory := path.Clean(common); directory != "."; directory = path.Dir(directory) {
		name, err := l.readPackageName(directory)
		if err != nil {
			return "", false, err
		}
		if series := normalizePrefix(name); l.hasSeries(series) {
			l.hasManifest[series] = true
			return series, true, nil
		}
		for series, seriesDirectory := range l.directoryBySeries {
			if seriesDirectory == directory {
				return series, true, nil
			}
		}
	}
	return "", false, nil
}

// readPackageName returns the package name that a manifest in directory declares, or "".
func (l packageLayout) readPackageName(directory string) (string, error) {
	for _, file := range l.manifests {
		if path.Dir(file.Path) != directory {
			continue
		}
		text, err := l.cache.ReadFile(file)
		if text == nil {
			return "", err
		}
		name, err := project.ParsePackageName(file.Path, text.Text)
		if err != nil {
			l.cache.Report.AddNotice("%s is ignored when selecting the tag series: %v", file.Path, err)
		}
		if name != "" {
			return name, nil
		}
	}
	return "", nil
}
