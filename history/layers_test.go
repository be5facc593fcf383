package history

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages of docs/architecture.md from top to bottom. A name that ends in a slash is a prefix.
var layers = strings.Fields(`cmd/symhist cmd/internal/bench cmd/internal/web cmd/internal/mcp cmd/internal/ops
	cmd/internal/render cmd/internal/diagnostics history executor analysis/ revwalk
	semantic/reffilter semantic/resolve semantic/hierarchy semantic/project match/ filecache index index/
	querylang checkconfig git/revision git/snapshot git/repo git/pack git/oid git/xdiff
	syntax/languages syntax/lang/ syntax/outline syntax/extract syntax/treesitter syntax/summary syntax/lex
	diagnostics memo parallel spill diff store`)

func findLayer(name string) int {
	return slices.IndexFunc(layers, func(layer string) bool {
		return name == layer || strings.HasSuffix(layer, "/") && strings.HasPrefix(name, layer)
	})
}

func TestImportsFollowLayers(t *testing.T) {
	const module = "github.com/symhist/symhist/"
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	checkErrors(t, err)
	for line := range strings.Lines(string(output)) {
		var names []string
		for path := range strings.FieldsSeq(line) {
			if name, isOwn := strings.CutPrefix(path, module); isOwn {
				names = append(names, strings.TrimPrefix(name, "history/internal/"))
			}
		}
		importer := names[0]
		if importer == "testrepo" || importer == "syntax/syntaxtest" {
			continue
		}
		if findLayer(importer) < 0 {
			t.Errorf("package %s is in no layer", importer)
		}
		for _, imported := range names[1:] {
			if findLayer(imported) < findLayer(importer) {
				t.Errorf("%s imports %s, which is not in a lower layer", importer, imported)
			}
			if strings.HasPrefix(imported, "syntax/lang/") && importer != "syntax/languages" {
				t.Errorf("%s imports %s, which only syntax/languages may import", importer, imported)
			}
		}
	}
}
