package history

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/testdata/gittest"
)

func (s *testRepository) findBaselineText(q BaselineQuery) string {
	baseline, err := s.FindBaseline(s.t.Context(), q)
	if errors.Is(err, ErrNoRelease) {
		return "none"
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return baseline.Tag
}

// createTaggedPackages commits a tree, and then makes one empty commit for each list of tags.
func createTaggedPackages(t *testing.T, tree files, tagLists ...[]string) *testRepository {
	t.Helper()
	repository := gittest.New(t)
	for _, tags := range tagLists {
		repository.Commit(tree)
		for _, tag := range tags {
			repository.RunGit("tag", tag)
		}
	}
	return openRepository(t, repository.Dir, "")
}

func TestBaselineIsInSelectedSeries(t *testing.T) {
	s := createTaggedPackages(t,
		files{
			"core/a.c": "", "core/src/util/a.c": "", "util/src/a.c": "", "sdk/metric/a.go": "", "docs/a.md": "",
			"crates/cli/Cargo.toml": "[package]\nname = \"grep_cli\"\n", "web/package.json": `{"name": "@acme/ui"}`,
		},
		[]string{"core-1.0.0", "util-0.1.0", "grep-cli-0.1.0", "@acme/ui@0.3.0", "sdk/metric/v0.9.0"},
		[]string{"core-1.1.0"}, []string{"util-0.1.1"}, []string{"core-1.2.0"},
		[]string{"util-0.2.0"}, []string{"core-1.3.0", "util-0.3.0"}, nil,
	)
	for _, test := range []struct {
		query    BaselineQuery
		expected string
	}{
		{BaselineQuery{}, "core-1.3.0"},
		{BaselineQuery{Revision: "HEAD~2"}, "util-0.1.1"},
		{BaselineQuery{Revision: "HEAD~"}, "core-1.2.0"},
		{BaselineQuery{Revision: "util-0.3.0"}, "util-0.2.0"},
		{BaselineQuery{Revision: "refs/tags/util-0.3.0"}, "util-0.2.0"},
		{BaselineQuery{Revision: "util-0.1.0"}, "none"},
		{BaselineQuery{Revision: "util-0.2.0", Paths: []string{"core"}}, "core-1.2.0"},
		{BaselineQuery{Revision: "util-0.2.0", Tags: []string{"core-*"}}, "core-1.2.0"},
		{BaselineQuery{Paths: []string{"util"}}, "util-0.3.0"},
		{BaselineQuery{Paths: []string{"util/src/*.c"}}, "util-0.3.0"},
		{BaselineQuery{Paths: []string{"core/src/util"}}, "core-1.3.0"},
		{BaselineQuery{Paths: []string{"util", "sdk"}}, "core-1.3.0"},
		{BaselineQuery{Paths: []string{"docs"}}, "core-1.3.0"},
		{BaselineQuery{Paths: []string{"sdk/metric"}}, "sdk/metric/v0.9.0"},
		{BaselineQuery{Paths: []string{"crates/cli"}}, "grep-cli-0.1.0"},
		{BaselineQuery{Paths: []string{"web"}}, "@acme/ui@0.3.0"},
	} {
		expectEqual(t, fmt.Sprintf("%+v", test.query), s.findBaselineText(test.query), test.expected)
	}
}

func TestBaselineHasPathsOfTaggedPackage(t *testing.T) {
	s := createTaggedPackages(t,
		files{"core/a.c": "", "util/a.c": "", "crates/cli/Cargo.toml": "[package]\nname = \"grep-cli\"\n"},
		[]string{"core-1.0.0"}, []string{"util-0.1.0", "grep-cli-0.1.0", "gone-0.1.0"}, []string{"core-1.1.0"},
		[]string{"core-1.2.0", "util-0.2.0", "grep-cli-0.2.0", "gone-0.2.0"}, nil,
	)
	for revision, expected := range map[string][]string{
		"util-0.2.0":     {":(top,literal)util"},
		"grep-cli-0.2.0": {":(top,literal)crates/cli"},
		"core-1.2.0":     {":(top,literal,exclude)util"},
		"gone-0.2.0":     nil,
		"HEAD":           nil,
	} {
		baseline, err := s.FindBaseline(t.Context(), BaselineQuery{Revision: revision})
		if difference := cmp.Diff(expected, baseline.PackagePaths); err != nil || difference != "" {
			t.Errorf("%s: %v (-expected +actual):\n%s", revision, err, difference)
		}
	}
}

func TestBaselineDistinguishesPackagesFromPrefixChange(t *testing.T) {
	tags := [][]string{{"a-1.0.0"}, {"b-1.1.0"}, {"a-1.2.0"}, {"b-1.3.0"}}
	packages := createTaggedPackages(t, files{"a/a.c": "", "b/b.c": ""}, tags...)
	expectEqual(t, "two packages", packages.findBaselineText(BaselineQuery{}), "b-1.1.0")
	expectEqual(t, "first release", packages.findBaselineText(BaselineQuery{Revision: "b-1.1.0"}), "none")
	renamed := createTaggedPackages(t, files{"src/b/b.c": ""}, tags...)
	expectEqual(t, "one project", renamed.findBaselineText(BaselineQuery{Paths: []string{"src"}}), "a-1.2.0")
}

// describeVerdict commits base with the tag v0.3.0, then change, and describes the verdict for q.
func describeVerdict(t *testing.T, base, change files, q CompareQuery) string {
	t.Helper()
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(base)
	repository.RunGit("tag", "v0.3.0")
	repository.RunGit("branch", "1.5.0")
	repository.Commit(change)
	s := openRepository(t, repository.Dir, "")
	if q.Range.From == "" {
		q.Range = ParseRange("v0.3.0..HEAD")
	}
	changes, err := collectRecords(s.CompareAPI(t.Context(), q))
	switch {
	case errors.Is(err, ErrIncomplete):
		return "incomplete"
	case err != nil:
		return err.Error()
	}
	verdict, err := s.ComputeVerdict(t.Context(), q.Range, changes)
	if err != nil {
		t.Fatal(err)
	}
	return verdict.Bump + " " + verdict.NextVersion
}

func TestUndeterminedAPIIsIncomplete(t *testing.T) {
	const goSource, cargo = "package m\nfunc A() {}\n", "[package]\nname = \"m\"\n"
	const umd = "(function (root) { root.f = function () {} })(this)\n"
	for name, test := range map[string]struct {
		base     files
		changed  string
		expected string
	}{
		"Rust without a manifest":  {nil, "a.rs", "incomplete"},
		"Rust without its root":    {files{"Cargo.toml": cargo}, "src/a.rs", "incomplete"},
		"Rust beside a crate":      {files{"m/Cargo.toml": cargo, "m/src/lib.rs": ""}, "n/a.rs", "incomplete"},
		"Rust program":             {files{"Cargo.toml": cargo, "src/main.rs": ""}, "src/a.rs", "patch v0.3.1"},
		"Rust program in src/bin":  {files{"Cargo.toml": cargo, "src/bin/p.rs": ""}, "src/a.rs", "patch v0.3.1"},
		"Rust build script":        {files{"Cargo.toml": cargo, "src/lib.rs": ""}, "build.rs", "patch v0.3.1"},
		"Swift":                    {nil, "A.swift", "incomplete"},
		"Swift beside Go":          {files{"a.go": goSource}, "A.swift", "incomplete"},
		"Swift test":               {files{"a.go": goSource}, "Tests/A.swift", "patch v0.3.1"},
		"Lua":                      {nil, "a.lua", "incomplete"},
		"shell script beside Go":   {files{"a.go": goSource}, "a.sh", "patch v0.3.1"},
		"unrecognized language":    {nil, "a.nim", "incomplete"},
		"data beside Go":           {files{"a.go": goSource}, "a.dat", "patch v0.3.1"},
		"documentation":            {files{"A.swift": ""}, "README.md", "patch v0.3.1"},
		"package without exports":  {files{"package.json": `{"name": "m"}`, "index.js": umd}, "b.js", "incomplete"},
		"script of a Go project":   {files{"a.go": goSource}, "static/page.js", "patch v0.3.1"},
		"script that is a program": {files{"package.json": `{"name": "m", "bin": "a.js"}`}, "a.js", "patch v0.3.1"},
	} {
		base := files{test.changed: "// old\n"}
		maps.Copy(base, test.base)
		expectEqual(t, name, describeVerdict(t, base, files{test.changed: "// new\n"}, CompareQuery{}), test.expected)
	}
}

func TestNextVersion(t *testing.T) {
	goLibrary := files{"a.go": "package m\nfunc A() {}\n"}
	goAddition := files{"b.go": "package m\nfunc B() {}\n"}
	expectEqual(t, "break", describeVerdict(t, goLibrary, files{"a.go": "package m\n"}, CompareQuery{}), "major v0.4.0")
	expectEqual(t, "Rust", describeVerdict(t, files{"lib.rs": ""}, files{"lib.rs": "pub fn f() {}"}, CompareQuery{}),
		"minor v0.3.1")
	for text, expected := range map[string]string{
		"v0.3.0..HEAD": "minor v0.4.0", "v0.3.0...HEAD": "minor v0.4.0", "HEAD^!": "minor ", "1.5.0..HEAD": "minor ",
	} {
		expectEqual(t, text, describeVerdict(t, goLibrary, goAddition, CompareQuery{Range: ParseRange(text)}), expected)
	}
}

func TestGenericMethodChanges(t *testing.T) {
	declare := func(method string) files {
		return files{"a.go": "package m\ntype S[K any] struct{}\nfunc " + method + " { panic(0) }\n"}
	}
	base := declare("(s S[K]) Get[T any](key K, limit *T) T")
	for method, expected := range map[string]string{
		"(o S[J]) Get[U any](key J, limit *U) U":        "patch v0.3.1",
		"(s *S[K]) Get[T any](key K, limit *T) T":       "major v0.4.0",
		"(s S[K]) Get[T any](key T, limit *T) T":        "major v0.4.0",
		"(s S[K]) Get[T any](key K, limit *T) K":        "major v0.4.0",
		"(s S[K]) Get[T comparable](key K, limit *T) T": "major v0.4.0",
		"(s S[K]) Get[T, U any](key K, limit *T) T":     "major v0.4.0",
		"(s S[K]) Get(key K, limit *int) int":           "major v0.4.0",
	} {
		expectEqual(t, method, describeVerdict(t, base, declare(method), CompareQuery{}), expected)
	}
}

func TestGo127CallsResolve(t *testing.T) {
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(files{
		"go.mod": "module example.com/m\n",
		"a.go": `package m
type Base struct{ ID int }
type File struct{ Base }
type Other struct{ ID int }
func (File) Close() {}
func (Other) Close() {}
type Store struct{}
func (s *Store) Load[T any](key string) T { panic(0) }
func (s *Store) Echo[T any](value T) T { return value }
`,
		"b.go": `package m
import "example.org/dependency"
func use(s *Store, c dependency.Cache) {
	s.Load[File]("").Close()
	s.Load[Other]("").Close()
	s.Echo(File{ID: 1}).Close()
	s.Echo(Other{ID: 1}).Close()
	c.Echo(File{}).Close()
	_ = (*Store).Load[int]
}
`,
	})
	s := openRepository(t, repository.Dir, "")
	for symbol, expected := range map[string]string{
		"Store.Load": "4 5 9", "Store.Echo": "6 7", "File.Close": "4 6 8?", "Base.ID": "6",
	} {
		q := RefsQuery{Symbols: []string{symbol}, Paths: []string{"b.go"}, Unsure: true}
		expectEqual(t, symbol, formatRecords(s.Refs(t.Context(), q), func(o Occurrence) string {
			return fmt.Sprint(o.Line) + map[bool]string{true: "?"}[o.Unsure]
		}), expected)
	}
}
