package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// cargoManifest is the part of a Cargo.toml that affects name resolution and the public API.
type cargoManifest struct {
	// Project is Cargo's deprecated name for Package.
	Package, Project struct {
		Name string
		// Edition is a year, or a table that refers to the workspace's. Build is a path, or false.
		Edition, Build, Publish any
	}
	Lib                       cargoTarget
	Bin, Test, Bench, Example []cargoTarget
	cargoDependencies
	Target    map[string]cargoDependencies
	Workspace cargoDependencies
	Patch     map[string]map[string]any

	directory string
	// library is the package's library crate, whose root may not exist.
	library Crate
}

type cargoTarget struct{ Name, Path string }

// cargoDependencies maps each dependency's name to a version or a table.
type cargoDependencies struct {
	Dependencies      map[string]any
	DevDependencies   map[string]any `toml:"dev-dependencies"`
	BuildDependencies map[string]any `toml:"build-dependencies"`
}

// Crate is a library crate.
type Crate struct {
	// Name is its name in code, and Root is its root file.
	Name, Root  string
	IsPublished bool
}

func parseCargoManifest(directory string, text []byte) (*cargoManifest, error) {
	m := &cargoManifest{directory: directory}
	err := toml.Unmarshal(text, m)
	if m.Package.Name == "" {
		m.Package = m.Project
	}
	m.library = Crate{
		Name:        toCrateName(cmp.Or(m.Lib.Name, m.Package.Name)),
		Root:        path.Join(directory, cmp.Or(m.Lib.Path, "src/lib.rs")),
		IsPublished: m.Package.Publish != false,
	}
	return m, err
}

func toCrateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// findCargoPackage returns the manifest of file's package, or nil if there is none or it is malformed.
func (t *Tree) findCargoPackage(file string) *cargoManifest {
	if files := t.findManifests(path.Dir(file), "Cargo.toml"); len(files) > 0 {
		if m, isValid := t.loadManifest(files[0], parseCargoManifest); isValid && m.Package.Name != "" {
			return m
		}
	}
	return nil
}

// loadCargoManifests returns the valid manifests among files.
func (t *Tree) loadCargoManifests(files ...string) (manifests []*cargoManifest) {
	for _, file := range files {
		if m, isValid := t.loadManifest(file, parseCargoManifest); isValid {
			manifests = append(manifests, m)
		}
	}
	return manifests
}

// IsRustEdition2015 reports whether file uses the 2015 edition, in which "use" paths start at the crate root.
func (t *Tree) IsRustEdition2015(file string) bool {
	m := t.findCargoPackage(file)
	return m != nil && (m.Package.Edition == nil || m.Package.Edition == "2015")
}

// IsCrateRoot reports whether file is a declared or default crate root.
func (t *Tree) IsCrateRoot(file string) bool {
	m := t.findCargoPackage(file)
	if m == nil {
		return isOneOf(path.Base(file), "lib.rs", "main.rs")
	}
	build, _ := m.Package.Build.(string)
	targets := slices.Concat(m.Bin, m.Test, m.Bench, m.Example, []cargoTarget{{Path: build}, {Path: "src/main.rs"}})
	isMatch := func(target cargoTarget) bool { return path.Join(m.directory, target.Path) == file }
	return file == m.library.Root || slices.ContainsFunc(targets, isMatch)
}

// cargoTargetPatterns match the targets that Cargo discovers automatically.
var cargoTargetPatterns = strings.Fields(`build.rs src/main.rs src/bin/*.rs src/bin/*/main.rs
	tests/*.rs tests/*/main.rs benches/*.rs benches/*/main.rs examples/*.rs examples/*/main.rs`)

// MayBeCrateRoot also accepts files such as tests/a.rs, which is a crate unless another file has "mod a;".
func (t *Tree) MayBeCrateRoot(file string) bool {
	m := t.findCargoPackage(file)
	matches := func(pattern string) bool {
		isMatch, err := path.Match(pattern, strings.TrimPrefix(file, m.directory+"/"))
		return isMatch && err == nil
	}
	return t.IsCrateRoot(file) || m != nil && slices.ContainsFunc(cargoTargetPatterns, matches)
}

// GetCrateName returns the name of the crate whose root file is root.
func (t *Tree) GetCrateName(root string) string {
	if m := t.findCargoPackage(root); m != nil && root == m.library.Root {
		return m.library.Name
	}
	return strings.TrimSuffix(root, ".rs") // code cannot refer to a binary crate
}

// ListCrates returns the library crates outside auxiliary directories. If no manifest declares one, each lib.rs is a
// crate that is named after its directory. It also returns the directories of all crates, including binaries.
// hasRoot reports whether a declared root file exists, since t may omit the sources in auxiliary directories.
func (t *Tree) ListCrates(hasRoot func(file string) bool) (crates []Crate, directories []string) {
	for _, root := range t.FindLibraryFiles("main.rs") {
		directories = append(directories, path.Dir(strings.TrimSuffix(root, "src/main.rs")))
	}
	for _, file := range t.FindLibraryFiles("Cargo.toml") {
		m, _ := t.loadManifest(file, parseCargoManifest) // the name in a malformed manifest is better than none
		isLibrary := hasRoot(m.library.Root)
		isProgram := len(m.Bin) > 0 || len(t.listDescendants(path.Join(m.directory, "src/bin"))) > 0
		if m.library.Name != "" && (isLibrary || isProgram || !m.library.IsPublished) {
			directories = append(directories, m.directory, path.Dir(m.library.Root))
		}
		if m.library.Name != "" && isLibrary {
			crates = append(crates, m.library)
		}
	}
	if len(crates) > 0 {
		return crates, directories
	}
	for _, root := range t.FindLibraryFiles("lib.rs") {
		directory := strings.TrimSuffix("/"+path.Dir(root), "/src")
		crates = append(crates, Crate{Name: cmp.Or(strings.Trim(path.Base(directory), "./"), "crate"), Root: root})
		directories = append(directories, path.Dir(strings.TrimSuffix(root, "src/lib.rs")))
	}
	return crates, directories
}

// ResolveCrate resolves name, in the file from, to the root file of a crate. found is false if name is not a crate.
func (t *Tree) ResolveCrate(from, name string) (crate Import, found bool) {
	switch name {
	case "std", "core", "alloc": // std re-exports the other two under the same paths
		return Import{External, "std"}, true
	case "proc_macro":
		return Import{External, name}, true
	}
	if m := t.findCargoPackage(from); m != nil {
		crate, found = t.loadDependencies(m)[name]
	}
	return crate, found && (crate.Origin != Local || t.HasFile(crate.Target))
}

// loadDependencies returns the crates that m can refer to, keyed by their names in code.
func (t *Tree) loadDependencies(m *cargoManifest) map[string]Import {
	return t.computeOnce("cargo dependencies", m.directory, func() map[string]Import {
		byName := map[string]Import{m.library.Name: {Local, m.library.Root}}
		groups := []cargoDependencies{m.cargoDependencies}
		for _, target := range slices.Sorted(maps.Keys(m.Target)) {
			groups = append(groups, m.Target[target])
		}
		for _, g := range groups {
			for _, entries := range []map[string]any{g.BuildDependencies, g.DevDependencies, g.Dependencies} {
				for key, entry := range entries {
					name, crate := t.resolveDependency(m.directory, key, entry)
					byName[name] = crate
				}
			}
		}
		return byName
	})
}

// resolveDependency resolves an entry such as `a = { path = "../b", package = "b" }` of the manifest in the directory
// base, and returns it with its name in code. An unreadable path dependency is Unknown, as is a registry crate that is
// named like a repository package.
func (t *Tree) resolveDependency(base, key string, entry any) (string, Import) {
	table, _ := entry.(map[string]any)
	manifests := t.loadCargoManifests(t.findManifests(base, "Cargo.toml")...)
	for _, outer := range manifests {
		if shared, found := outer.Workspace.Dependencies[key]; found && table["workspace"] == true {
			table, _ = shared.(map[string]any)
			base = outer.directory
		}
	}
	renamed, _ := table["package"].(string)
	packageName := cmp.Or(renamed, key)
	for _, outer := range manifests {
		if patch, found := outer.Patch["crates-io"][packageName].(map[string]any); found && table["path"] == nil {
			table, base = patch, outer.directory
		}
	}

	name := toCrateName(key)
	if directory, hasPath := table["path"].(string); hasPath {
		local, isValid := t.loadManifest(path.Join(base, directory, "Cargo.toml"), parseCargoManifest)
		if !isValid {
			return name, Import{}
		}
		if renamed == "" {
			name = local.library.Name
		}
		return name, Import{Local, local.library.Root}
	}
	all := t.computeOnce("cargo manifests", "", func() []*cargoManifest {
		return t.loadCargoManifests(t.byBase["Cargo.toml"]...)
	})
	if slices.ContainsFunc(all, func(other *cargoManifest) bool { return other.Package.Name == packageName }) {
		return name, Import{}
	}
	return name, Import{External, toCrateName(packageName)}
}
