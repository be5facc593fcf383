//go:build cgo

package resolve

import (
	"errors"
	"flag"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	gotoken "go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/symhist/symhist/history/internal/semantic/project"
)

var (
	goSource   = flag.String("gosource", "../../../..", "the Go module to compare with go/types")
	goPackages = flag.String("gopackages",
		"history history/internal/analysis/refhistory history/internal/index/indexer store diff",
		"the directories in -gosource to compare, or all")
)

// goChecker type-checks the packages of a module. Other modules are not loaded, so their types are unknown.
type goChecker struct {
	files    *memoryFiles
	module   string
	set      *gotoken.FileSet
	library  types.Importer
	packages map[string]*types.Package
	info     map[string]*types.Info // by directory
}

func (c *goChecker) Import(importPath string) (*types.Package, error) {
	if rest, isInternal := strings.CutPrefix(importPath+"/", c.module+"/"); isInternal {
		directory := path.Clean(rest)
		return c.checkPackage(directory), nil
	}
	if host, _, _ := strings.Cut(importPath, "/"); strings.Contains(host, ".") {
		return nil, errors.New("another module")
	}
	return c.library.Import(importPath)
}

func (c *goChecker) checkPackage(directory string) *types.Package {
	if checked, found := c.packages[directory]; found {
		return checked
	}
	listed, _ := build.ImportDir(filepath.Join(*goSource, directory), 0)
	var parsed []*ast.File
	for _, name := range slices.Concat(listed.GoFiles, listed.CgoFiles) {
		name = path.Join(directory, name)
		if tree, err := parser.ParseFile(c.set, name, c.files.texts[name], parser.SkipObjectResolution); err == nil {
			parsed = append(parsed, tree)
		}
	}
	c.info[directory] = &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: c, FakeImportC: true, Error: func(error) {}}
	c.packages[directory], _ = config.Check(path.Join(c.module, directory), c.set, parsed, c.info[directory])
	return c.packages[directory]
}

func (c *goChecker) toLocation(position gotoken.Pos) Location {
	at := c.set.PositionFor(position, false)
	return Location{Path: at.Filename, Offset: at.Offset}
}

// newStdlibImporter returns an importer of compiler export data, located by one run of "go list" for all packages.
func newStdlibImporter(t *testing.T, set *gotoken.FileSet, files *memoryFiles) types.Importer {
	t.Helper()
	importPaths := map[string]bool{}
	for name, text := range files.texts {
		tree, err := parser.ParseFile(gotoken.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil || !strings.HasSuffix(name, ".go") || project.IsGoTest(name) {
			continue
		}
		for _, elem := range tree.Imports {
			if importPath := strings.Trim(elem.Path.Value, `"`); !strings.Contains(importPath, ".") {
				importPaths[importPath] = true
			}
		}
	}
	arguments := []string{"list", "-e", "-export", "-f", "{{.ImportPath}}={{.Export}}"}
	listed, err := exec.CommandContext(t.Context(), "go",
		slices.AppendSeq(arguments, maps.Keys(importPaths))...).Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		importPath, export, _ := strings.Cut(strings.TrimSpace(line), "=")
		exports[importPath] = export
	}
	return importer.ForCompiler(set, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

// No result may differ from that of go/types, and at least this fraction of uses must be resolved.
const minResolvedGoRatio = 0.98

func TestGoAgreesWithGoTypes(t *testing.T) {
	files := readDirectory(t, *goSource)
	set := gotoken.NewFileSet()
	c := &goChecker{
		files:    files,
		module:   modfile.ModulePath(files.texts["go.mod"]),
		set:      set,
		library:  newStdlibImporter(t, set, files),
		packages: map[string]*types.Package{},
		info:     map[string]*types.Info{},
	}
	r := newResolver(t, files)
	directories := strings.Fields(*goPackages)
	if *goPackages == "all" {
		directories = nil
		for name := range files.texts {
			directories = append(directories, path.Dir(name))
		}
		slices.Sort(directories)
		directories = slices.Compact(directories)
	}
	counts := map[MatchStatus]int{}
	for _, directory := range directories {
		c.checkPackage(directory)
		for name, object := range c.info[directory].Uses {
			if _, isPackage := object.(*types.PkgName); !isPackage {
				c.compareUse(t, r, c.toLocation(name.Pos()), c.toLocation(object.Pos()), counts)
			}
		}
	}
	ratio := float64(counts[Resolved]) / float64(counts[Resolved]+counts[Unresolved]+counts[Excluded])
	t.Logf("uses of internal names: %d resolved (%.2f%%), %d unresolved", counts[Resolved], 100*ratio,
		counts[Unresolved])
	if !(ratio >= minResolvedGoRatio) || r.Err() != nil {
		t.Errorf("only %.2f%% are resolved; error: %v", 100*ratio, r.Err())
	}
}

func (c *goChecker) compareUse(t *testing.T, r *Resolver, use, definition Location, counts map[MatchStatus]int) {
	number, text := c.files.getLine(use)
	word, m := r.findWord(use).text(), r.Resolve(use)
	if c.files.texts[definition.Path] == nil {
		if m.IsResolved && m.Targets[len(m.Targets)-1].External == "" {
			t.Errorf("%s:%d: %s is external, but got %s, in: %s", use.Path, number, word, formatResolution(m), text)
		}
		return
	}
	defined := r.Resolve(definition)
	if !defined.IsResolved {
		t.Errorf("%s:%d: the definition of %s is unresolved, in: %s", use.Path, number, word, text)
		return
	}
	status := r.MatchTargets(use, defined.Targets[0])
	counts[status]++
	switch status {
	case Excluded:
		t.Errorf("%s:%d: %s is %s, but got %s, in: %s", use.Path, number, word, defined.Targets[0].Key,
			formatResolution(m), text)
	case Unresolved:
		t.Logf("%s:%d: %s is unresolved, in: %s", use.Path, number, word, text)
	case Resolved:
	}
}
