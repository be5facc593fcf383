//go:build cgo

package apidiff

// Each file in testdata is a small project in two versions: ⟦a⇒b⟧ is a in the old one and b in the new. A file that is
// empty in a version does not exist. The sections "api" and "changes" are the expected old API and changes.

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

var (
	update     = flag.Bool("update", false, "update the expected results in testdata")
	editRegexp = regexp.MustCompile(`(?s)⟦(.*?)⇒(.*?)⟧`)
)

func isExpectation(f txtar.File) bool { return f.Name == "api" || f.Name == "changes" }

// extractVersion returns the files of project, where side is "$1" for the old version and "$2" for the new.
func extractVersion(project *txtar.Archive, side string, encode func(string) string) gittest.Files {
	files := gittest.Files{}
	for _, f := range project.Files {
		if text := editRegexp.ReplaceAllString(string(f.Data), side); !isExpectation(f) &&
			strings.TrimSpace(text) != "" {
			files[f.Name] = encode(text)
		}
	}
	return files
}

func formatChanges(changes []Change) (lines []string) {
	for _, c := range changes {
		if c.Reason == "" && slices.Equal(c.Aspects, []diff.Aspect{diff.AspectBody}) {
			continue
		}
		name := c.GetDisplayItem().Name
		if c.Old != nil {
			name = c.Old.Name
		}
		line := fmt.Sprint(name, " ", c.Aspects)
		if c.IsUnclassified {
			line += " unsure"
		}
		if c.Reason != "" {
			line += " BREAKS: " + c.Reason
		}
		if message := c.GetDisplayItem().GetDeprecationMessage(); message != "" {
			line += " (" + message + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

func analyzeProject(t *testing.T, project *txtar.Archive, encode func(string) string) map[string]string {
	t.Helper()
	reader := testrepo.NewReader(t,
		testrepo.NewLinearHistory(t, extractVersion(project, "$1", encode), extractVersion(project, "$2", encode)))
	between, _ := testrepo.DiffHead(t, reader)
	loader := NewLoader(filecache.New(reader), snapshot.MatchAnyPath)
	items, err := loader.List(t.Context(), between.From)
	testrepo.CheckError(t, err)
	changes, err := loader.Compare(t.Context(), between)
	testrepo.CheckError(t, err)
	testrepo.ExpectEqual(t, "warnings", reader.Report.ListWarnings(), nil)
	var names []string
	for _, it := range items {
		names = append(names, it.Name)
	}
	slices.Sort(names)
	return map[string]string{
		"api":     strings.Join(names, "\n") + "\n",
		"changes": strings.Join(formatChanges(changes), "\n") + "\n",
	}
}

func TestProjects(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no files match testdata/*.txtar")
	}
	encodeForWindows := func(text string) string {
		return "\ufeff" + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			project, err := txtar.ParseFile(path)
			testrepo.CheckError(t, err)
			got, gotOnWindows := analyzeProject(t, project, strings.Clone), analyzeProject(t, project, encodeForWindows)
			for n, f := range project.Files {
				switch {
				case !isExpectation(f):
					continue
				case *update:
					project.Files[n].Data = []byte(got[f.Name])
				default:
					testrepo.ExpectEqual(t, f.Name, got[f.Name], string(f.Data))
				}
				testrepo.ExpectEqual(t, f.Name+", with BOM and CRLF", gotOnWindows[f.Name], got[f.Name])
			}
			if *update {
				testrepo.CheckError(t, os.WriteFile(path, txtar.Format(project), 0o600))
			}
		})
	}
}

func TestUnreadableSourceWarnsAndReportsNoChange(t *testing.T) {
	const before = "package a\nfunc Kept() {}\nfunc Other() {}\n"
	for name, corrupt := range map[string]func(*gittest.Repo){
		"a missing file": func(repository *gittest.Repo) {
			repository.Commit(gittest.Files{"a/a.go": before + "// more\n"})
			testrepo.DeleteObject(t, repository, "HEAD:a/a.go")
		},
		"a missing directory": func(repository *gittest.Repo) {
			repository.Commit(gittest.Files{"a/a.go": before + "// more\n"})
			testrepo.DeleteObject(t, repository, "HEAD:a")
		},
		"an unclosed bracket": func(repository *gittest.Repo) {
			repository.Commit(gittest.Files{"a/a.go": "package a\nfunc Kept() { if {\n"})
		},
	} {
		repository := gittest.New(t)
		repository.Commit(gittest.Files{"a/a.go": before})
		corrupt(repository)
		reader := testrepo.NewReader(t, repository)
		between := snapshot.Range{From: testrepo.ResolveSnapshot(t, reader, "HEAD~"),
			To: testrepo.ResolveSnapshot(t, reader, "HEAD")}
		changes, err := NewLoader(filecache.New(reader), snapshot.MatchAnyPath).Compare(t.Context(), between)
		testrepo.CheckError(t, err)
		testrepo.ExpectEqual(t, name+": changes", formatChanges(changes), nil)
		testrepo.ExpectEqual(t, name+": has a warning", len(reader.Report.ListWarnings()) > 0, true)
	}
}

func TestFindAges(t *testing.T) {
	repository := testrepo.NewLinearHistory(
		t,
		gittest.Files{"a.h": "int first(void);\nint back(void);\n"},
		gittest.Files{"a.h": "int first(void);\n", "b.h": "int second(void);\n"},
		gittest.Files{"b.h": "/** @deprecated */\nint first(void);\nint second(void);\nint back(void);\n"},
		gittest.Files{
			"b.h": "/** @deprecated */\nint first(void);\nint second(void);\nint back(void);\nint next(void);\n",
		},
	)
	reader := testrepo.NewReader(t, repository)
	var releases []repo.Treeish
	for _, name := range []string{"HEAD~3", "HEAD~2", "HEAD~1"} {
		releases = append(releases, testrepo.ResolveSnapshot(t, reader, name))
	}
	loader := NewLoader(filecache.New(reader), snapshot.MatchAnyPath)
	items, err := loader.List(t.Context(), testrepo.ResolveSnapshot(t, reader, "HEAD"))
	testrepo.CheckError(t, err)
	ages, err := loader.FindAges(t.Context(), items, releases)
	testrepo.CheckError(t, err)
	testrepo.ExpectEqual(t, "first, second, back and next", ages,
		[]Age{{0, 2}, {1, NoRelease}, {0, NoRelease}, {NoRelease, NoRelease}})
}
