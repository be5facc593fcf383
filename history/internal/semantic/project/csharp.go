package project

import (
	"encoding/xml"
	"path"
	"slices"
)

// msbuildImports are the files that MSBuild imports into a project, each from the nearest directory that has it.
var msbuildImports = []string{"Directory.Build.props", "Directory.Build.targets"}

func isCSharpProject(file string) bool { return path.Ext(file) == ".csproj" }

// FindCSharpProject returns the nearest ancestor directory of file that has a .csproj file, or else ".".
func (t *Tree) FindCSharpProject(file string) string {
	for directory := range iterateAncestors(path.Dir(file)) {
		if slices.ContainsFunc(t.byDirectory[directory], isCSharpProject) {
			return directory
		}
	}
	return "."
}

// ListCSharpUsings returns the namespaces that the <Using> items of the project in directory import.
func (t *Tree) ListCSharpUsings(directory string) []string {
	return t.computeOnce("csharp usings", directory, func() (namespaces []string) {
		files := filterPaths(t.byDirectory[directory], isCSharpProject)
		for _, name := range msbuildImports {
			if imported := t.findManifests(directory, name); len(imported) > 0 {
				files = append(files, imported[0])
			}
		}
		for _, file := range files {
			if usings, isValid := t.loadManifest(file, parseMSBuildUsings); isValid {
				namespaces = append(namespaces, usings...)
			}
		}
		return namespaces
	})
}

func parseMSBuildUsings(_ string, text []byte) (namespaces []string, err error) {
	var decoded struct {
		Usings []struct {
			Include, Alias string `xml:",attr"`
		} `xml:"ItemGroup>Using"`
	}
	err = xml.Unmarshal(text, &decoded)
	for _, using := range decoded.Usings {
		if using.Alias == "" {
			namespaces = append(namespaces, using.Include)
		}
	}
	return namespaces, err
}
