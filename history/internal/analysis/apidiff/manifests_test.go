package apidiff

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestManifestsDetermineAPI(t *testing.T) {
	for name, test := range map[string]struct {
		files           gittest.Files
		expected        []string
		expectsWarnings bool
	}{
		"a local package is found by name, not by directory": {files: gittest.Files{
			"a/package.json":    `{"name": "a"}`,
			"a/index.js":        "export * from 'disk';\nexport * from 'impl';\n",
			"impl/package.json": `{"name": "disk"}`,
			"impl/index.js":     "export function open() {}\n",
		}, expected: []string{"a.impl.*", "a.open", "disk.open"}},
		"setup.py marks a source root": {files: gittest.Files{
			"a/setup.py":         "setup()\n",
			"a/disk/__init__.py": "class File:\n    def close(self): pass\n",
			"b/log/__init__.py":  "import disk\nclass Log(disk.File): pass\n",
		}, expected: []string{"disk.File", "disk.File.close", "log.Log", "log.Log.close"}},
		"a stub package is a package": {files: gittest.Files{
			"disk/__init__.pyi": "\n",
			"disk/tool.py":      "#!/usr/bin/python\ndef run(): pass\n",
		}, expected: []string{"disk.tool.run"}},
		"a C# project imports namespaces": {files: gittest.Files{
			"A/A.csproj": `<Project><ItemGroup><Using Include="Disk"/></ItemGroup></Project>`,
			"A/Log.cs":   "public interface ILog : IFile {}\n",
			"A/Disk.cs":  "namespace Disk { public interface IFile { void Close(); } }\n",
			"A/Net.cs":   "namespace Net { public interface IFile {} }\n",
		}, expected: []string{"Disk.IFile", "Disk.IFile.Close", "ILog", "ILog.Close", "Net.IFile"}},
		"a malformed Cargo.toml makes the result incomplete": {files: gittest.Files{
			"Cargo.toml": "[package]\nname = 'disk'\n[lib",
			"src/lib.rs": "pub fn open() {}\n",
		}, expected: []string{"disk::open"}, expectsWarnings: true},
	} {
		t.Run(name, func(t *testing.T) {
			reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, test.files))
			loader := NewLoader(filecache.New(reader), snapshot.MatchAnyPath)
			items, err := loader.List(t.Context(), testrepo.ResolveSnapshot(t, reader, "HEAD"))
			testrepo.CheckError(t, err)
			var actual []string
			for _, it := range items {
				actual = append(actual, it.Name)
			}
			slices.Sort(actual)
			if difference := cmp.Diff(test.expected, actual); difference != "" {
				t.Errorf("API (-expected +actual):\n%s", difference)
			}
			if warnings := reader.Report.ListWarnings(); len(warnings) > 0 != test.expectsWarnings {
				t.Errorf("warnings = %q, but expectsWarnings = %t", warnings, test.expectsWarnings)
			}
		})
	}
}
