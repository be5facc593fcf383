package web

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
)

// The values of OpenGrok's sort parameter. Files are not ranked, so relevancy sorts by directory.
const (
	sortByRelevancy = "relevancy"
	sortByPath      = "fullpath"
	sortByModified  = "lastmodtime"
)

func (r *request) parseSortOrder() (string, error) {
	order := cmp.Or(r.getParam("sort"), sortByRelevancy)
	if !slices.Contains([]string{sortByRelevancy, sortByPath, sortByModified}, order) {
		return "", wrapFieldError("sort",
			newUsageError("sort must be %s, %s or %s, got %q", sortByRelevancy, sortByPath, sortByModified, order))
	}
	return order, nil
}

// sortFiles sorts files by order. The default order preserves the order of the projects.
func (r *request) sortFiles(files []*matchedFile, order string) {
	slices.SortStableFunc(files, func(a, b *matchedFile) int {
		switch order {
		case sortByPath:
			return cmp.Or(cmp.Compare(a.View.Name(), b.View.Name()), cmp.Compare(a.Path, b.Path))
		case sortByModified:
			return b.modifiedTime.Compare(a.modifiedTime)
		}
		if a.View != b.View {
			return slices.Index(r.views, a.View) - slices.Index(r.views, b.View)
		}
		return render.CompareByDirectory(a.Path, b.Path)
	})
}
