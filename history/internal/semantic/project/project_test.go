package project

import (
	"io/fs"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

type files map[string]string

// unreadable is the content of a file that is listed, but cannot be read.
const unreadable = "(unreadable)"

func newTestTree(texts files, onError ErrorHandler) *Tree {
	return NewTree(slices.Sorted(maps.Keys(texts)), func(file string) (*lex.File, error) {
		if texts[file] == unreadable {
			return nil, fs.ErrPermission
		}
		return lex.NewFile(file, []byte(texts[file])), nil
	}, onError)
}

// newValidTree returns a tree that fails the test if a manifest is malformed.
func newValidTree(t *testing.T, texts files) *Tree {
	return newTestTree(texts, func(file string, err error) { t.Errorf("%s: %v", file, err) })
}

func expectEqual[T any](t *testing.T, name string, expected, actual T) {
	t.Helper()
	if difference := cmp.Diff(expected, actual); difference != "" {
		t.Errorf("%s (-expected +actual):\n%s", name, difference)
	}
}

func resolveCrate(tree *Tree, from, name string) Import {
	crate, found := tree.ResolveCrate(from, name)
	if !found {
		return Import{Target: "(not a crate)"}
	}
	return crate
}

func TestResolveImport(t *testing.T) {
	resolveGo, resolveScript := (*Tree).ResolveGoImport, (*Tree).ResolveScriptImport
	for _, test := range []struct {
		name     string
		resolve  func(tree *Tree, from, name string) Import
		files    files
		from     string
		expected map[string]Import
	}{
		{"Go modules", resolveGo, files{
			"go.mod": "module \"a.org/m\" // comment\n", "disk/a.go": "", "tests/a_test.go": "",
			"sub/go.mod": "module (\n\ta.org/other\n)\n", "sub/a.go": "", "vendor/b.org/v/a.go": "",
			"assets/go.mod": "",
		}, "cmd/main.go", map[string]Import{
			"a.org/m/disk": {Local, "disk"}, "a.org/other": {Local, "sub"}, "../disk": {Local, "disk"},
			"b.org/v": {Local, "vendor/b.org/v"}, "a.org/m/tests": {External, "a.org/m/tests"},
		}},
		{"duplicate Go modules", resolveGo, files{
			"a/go.mod": "module a.org/m", "a/a.go": "", "b/go.mod": "module a.org/m", "b/a.go": "",
		}, "main.go", map[string]Import{"a.org/m": {}}},
		{"inferred Go module", resolveGo, files{
			"main.go": "import (\n\"a.org/m/disk\"\n\"a.org/m/net\"\n)", "disk/a.go": "", "net/a.go": "",
		}, "main.go", map[string]Import{"a.org/m/disk": {Local, "disk"}, "net": {External, "net"}}},
		{"unknown Go module", resolveGo, files{"a.go": "package yaml", "disk/a.go": ""}, "a.go", map[string]Import{
			"a.org/m/disk": {}, "a.org/go-yaml.v3": {}, "a.org/other": {External, "a.org/other"},
		}},
		{"Python", (*Tree).ResolvePythonImport, files{
			"src/shop/__init__.py": "", "libs/a/setup.cfg": "", "libs/a/disk.py": "", "tools/sibling.py": "",
			"namespace/a.py": "", "other/hidden/__init__.py": "",
		}, "tools/run.py", map[string]Import{
			"shop": {Local, "src/shop/__init__.py"}, "disk": {Local, "libs/a/disk.py"}, "os": {External, "os"},
			"sibling": {Local, "tools/sibling.py"}, "namespace": {Local, "namespace/"}, "hidden": {},
		}},
		{"Cargo", resolveCrate, files{
			"Cargo.toml": "[workspace.dependencies]\nshared = { path = 'b' }\n" +
				"[patch.crates-io]\npatched = { path = 'c' }",
			"a/Cargo.toml": "[package]\nname = 'a'\n[dependencies]\nshared.workspace = true\npatched = '1'\n" +
				"json = { package = 'serde-json' }\nb-lib = '1'\ngone = { path = '../gone' }",
			"b/Cargo.toml": "[package]\nname = 'b-lib'\n[lib]\nname = 'disk'\npath = 'disk.rs'", "b/disk.rs": "",
			"c/Cargo.toml": "[project]\nname = 'patched'", "c/src/lib.rs": "",
		}, "a/src/main.rs", map[string]Import{
			"disk": {Local, "b/disk.rs"}, "patched": {Local, "c/src/lib.rs"}, "json": {External, "serde_json"},
			"core": {External, "std"}, "b_lib": {}, "gone": {}, "a": {Target: "(not a crate)"},
		}},
		{"tsconfig", resolveScript, files{
			"base.json":         `{"compilerOptions": {"baseUrl": "src", "paths": {"@app/*": ["app/*",],},},} // end`,
			"web/tsconfig.json": `{/* comment */ "extends": "../base"}`,
			"src/app/a.ts":      "", "src/b/index.ts": "", "web/c.ts": "", "web/c.js": "",
		}, "web/main.ts", map[string]Import{
			"@app/a": {Local, "src/app/a.ts"}, "b": {Local, "src/b/index.ts"}, "./c.js": {Local, "web/c.ts"},
			"./missing": {}, "@/alias": {}, "node:fs": {External, "fs"},
		}},
		{"cyclic tsconfig", resolveScript, files{"tsconfig.json": `{"extends": "./tsconfig.json"}`}, "a.ts",
			map[string]Import{"b": {External, "b"}}},
		{"empty tsconfig", resolveScript, files{"tsconfig.json": "\n"}, "a.ts",
			map[string]Import{"b": {External, "b"}}},
		{"package.json", resolveScript, files{
			"a/package.json": `{"name": "@o/a", "exports": {".": ["./dist/main.js"], "./x/*": {"node": "./x/*.js"}}}`,
			"a/src/main.ts":  "", "a/x/b.js": "",
			"b/package.json": `{"name": "b", "typings": "api.d.ts", "main": false}`, "b/api.d.ts": "",
			"c/package.json": `{"name": "c", "main": "lib/c.js", "types": "c.d.ts"}`,
			"c/lib/c.js":     "", "c/src/c.js": "", "c/c.d.ts": "",
			"fixtures/d/package.json": `{"name": "d"}`, "fixtures/d/index.js": "",
		}, "main.ts", map[string]Import{
			"@o/a": {Local, "a/src/main.ts"}, "@o/a/x/b": {Local, "a/x/b.js"}, "@o/a/missing": {},
			"b": {Local, "b/api.d.ts"}, "c": {Local, "c/lib/c.js"}, "./c": {Local, "c/lib/c.js"}, "d": {External, "d"},
		}},
	} {
		tree, actual := newValidTree(t, test.files), map[string]Import{}
		for name := range test.expected {
			actual[name] = test.resolve(tree, test.from, name)
		}
		expectEqual(t, test.name, test.expected, actual)
	}
}

func TestMalformedManifestIsReportedOnce(t *testing.T) {
	for file, text := range map[string]string{
		"go.mod": "module (", "Cargo.toml": "[package", "tsconfig.json": "{", "jsconfig.json": `{"compilerOptions": 1}`,
		"package.json": `{"name": "a" /* not JSON */}`, "a.csproj": "<Project>", "Directory.Build.props": "",
	} {
		// The reader reports an unreadable file.
		for text, expected := range map[string][]string{text: {file}, unreadable: nil} {
			var reported []string
			tree := newTestTree(files{file: text}, func(file string, _ error) { reported = append(reported, file) })
			for _, from := range []string{"a", "sub/b"} {
				tree.ResolveGoImport(from, "a")
				tree.ResolveCrate(from, "a")
				tree.ResolveScriptImport(from, "a")
				tree.ListCSharpUsings(tree.FindCSharpProject(from))
			}
			expectEqual(t, file+" with "+text, expected, reported)
		}
	}
}

func TestModuleNames(t *testing.T) {
	tree := newValidTree(t, files{
		"go.mod": "module a.org/m", "x/go.mod": "module a.org/nested", "goroot/go.mod": "module std",
		"src/shop/__init__.py": "", "stubs/disk/__init__.pyi": "", "java/module-info.java": "",
		"rust/Cargo.toml": "[package]\nname = 'my-lib'",
	})
	for _, test := range []struct{ expected, actual string }{
		{"a.org/m/disk", tree.GetGoImportPath("disk")},
		{"a.org/nested", tree.GetGoImportPath("x")},
		{"net/http", tree.GetGoImportPath("goroot/net/http")},
		{"b.org/v", tree.GetGoImportPath("x/vendor/b.org/v")},
		{"shop", tree.GetPythonModuleName("src/shop/__init__.py")},
		{"shop.namespace.a", tree.GetPythonModuleName("src/shop/namespace/a.py")},
		{"disk.a", tree.GetPythonModuleName("stubs/disk/a.pyi")},
		{"my_lib", tree.GetCrateName("rust/src/lib.rs")},
		{"java/module-info.java", tree.FindJavaModule("java/com/a/A.java", "com.a")},
		{"", tree.FindJavaModule("java/other/com/a/A.java", "com.a")},
	} {
		expectEqual(t, "name", test.expected, test.actual)
	}
}

func TestListCrates(t *testing.T) {
	for name, test := range map[string]struct {
		files    files
		expected []Crate
	}{
		"manifests": {files{
			"a/Cargo.toml": "[package]\nname = 'a-b'", "a/src/lib.rs": "",
			"c/Cargo.toml": "[package]\nname = 'c'\npublish = false", "c/src/lib.rs": "",
			"examples/Cargo.toml": "[package]\nname = 'example'", "examples/src/lib.rs": "",
		}, []Crate{{"a_b", "a/src/lib.rs", true}, {"c", "c/src/lib.rs", false}}},
		"no manifest": {files{"disk/src/lib.rs": ""}, []Crate{{"disk", "disk/src/lib.rs", false}}},
	} {
		tree := newValidTree(t, test.files)
		actual, _ := tree.ListCrates(tree.HasFile)
		expectEqual(t, name, test.expected, actual)
	}
}

func TestListEntryPoints(t *testing.T) {
	sources := []string{"api.d.ts", "lib/a.js", "scripts/build.js", "src/a.ts", "src/x/b.ts"}
	for fields, expected := range map[string]map[string]string{
		`"main": "lib/a.js"`: {"p": "src/a.ts"},
		`"exports": {"import": "./main.js", "types": "./api.d.ts"}`:  {"p": "api.d.ts"},
		`"exports": {".": "./dist/esm/a.js", "./x/*": "./dist/x/*"}`: {"p": "src/a.ts", "p/x/b": "src/x/b.ts"},
		`"exports": {"./*": "./*"}, "typings": "api.d.ts"`:           {"p": "api.d.ts"},
		`"main": "missing.js"`: {
			"p/api": "api.d.ts", "p/lib/a": "lib/a.js", "p/src/a": "src/a.ts", "p/src/x/b": "src/x/b.ts",
		},
	} {
		tree := newValidTree(t, files{"package.json": `{"name": "p", ` + fields + "}", "src/package.json": "{}"})
		expectEqual(t, fields, expected, tree.ListScriptPackages(sources)[0].ListEntryPoints())
	}
}

func TestListCSharpUsings(t *testing.T) {
	formatProject := func(items string) string { return "<Project><ItemGroup>" + items + "</ItemGroup></Project>" }
	tree := newValidTree(t, files{
		"Directory.Build.props":     formatProject(`<Using Include="Outer"/>`),
		"src/Directory.Build.props": formatProject(`<Using Include="Inner"/>`),
		"src/a/a.csproj":            formatProject(`<Using Include="Own"/><Using Include="Aliased" Alias="A"/>`),
	})
	for file, expected := range map[string][]string{"src/a/b/c.cs": {"Own", "Inner"}, "src/c.cs": {"Outer"}} {
		expectEqual(t, file, expected, tree.ListCSharpUsings(tree.FindCSharpProject(file)))
	}
}

func TestParsePackageName(t *testing.T) {
	for _, test := range []struct {
		file, text, expected string
		isMalformed          bool
	}{
		{"a/Cargo.toml", "[package]\nname = 'a-b'", "a-b", false},
		{"pyproject.toml", "[project]\nname = 'a'", "a", false},
		{"package.json", `{"name": "@o/a", "project": 1}`, "@o/a", false},
		{"package.json", "{", "", true},
	} {
		actual, err := ParsePackageName(test.file, []byte(test.text))
		expectEqual(t, test.text, test.expected, actual)
		expectEqual(t, test.text+" is malformed", test.isMalformed, err != nil)
	}
}

func TestClassifyPaths(t *testing.T) {
	for _, test := range []struct {
		language, file           string
		isLibrary, looksLikeTest bool
	}{
		{"go", "disk/a.go", true, false},
		{"go", "disk/a_test.go", false, true},
		{"go", "testing/a.go", true, true},
		{"go", "vendor/a/a.go", false, false},
		{"go", "_tools/a.go", false, false},
		{"c", "Examples/a.c", false, false},
		{"c", ".github/a.c", false, false},
		{"csharp", "Shop.Specs/A.cs", false, true},
		{"java", "src/main/java/com/example/A.java", true, false},
		{"java", "src/test/java/A.java", false, true},
		{"kotlin", "src/jvmTest/kotlin/A.kt", false, false},
		{"kotlin", "build.gradle.kts", false, false},
		{"javascript", "src/a.spec.ts", false, true},
		{"javascript", "vite.config.ts", false, false},
		{"python", "shop/test/client.py", true, true},
		{"python", "shop/conftest.py", false, false},
		{"ruby", "spec/a.rb", false, true},
		{"rust", "src/bench/a.rs", true, false},
		{"rust", "benches/a.rs", false, false},
	} {
		expectEqual(t, "IsLibrarySource of "+test.file, test.isLibrary, IsLibrarySource(test.language, test.file))
		expectEqual(t, "LooksLikeTest of "+test.file, test.looksLikeTest, LooksLikeTest(test.file))
	}
}
