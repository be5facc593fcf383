package callgraph

import (
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Node is an endpoint of an edge: a definition, the top-level code of a file, or a bare name.
type Node struct {
	Name string
	// Definition is nil for top-level code and for a bare name. Path is empty only for a bare name.
	Definition *definitions.Definition
	Path       string
	// ExternalName is the full name of a callee that resolves to something outside the repository.
	ExternalName string

	// key is equal for all nodes of the same target.
	key    string
	target resolve.Target
}

func (n *Node) isDefined() bool { return n.Definition != nil }

func (n *Node) toResolverDefinition() resolve.Definition {
	return resolve.Definition{Path: n.Path, Definition: n.Definition.Definition}
}

// newUnresolvedNode returns the callee node for a word that cannot be resolved.
func newUnresolvedNode(word string) *Node { return &Node{Name: word, key: "unknown " + word} }

// sourceFile is a file's text, with a summary of the whole file or of one region.
type sourceFile struct {
	path    string
	text    *lex.File
	summary *summary.Summary
	lines   *definitions.File
	// isResolvable means that the resolver supports the file's language.
	isResolvable bool
}

// wholeFile is the offset that requests the summary of the entire file.
const wholeFile = -1

// loadFile returns the file at path with a summary that covers offset and its enclosing definitions; for some languages
// the resolver parses no more than that. It returns nil if the file is unreadable or unparsable, which has already been
// reported.
func (g *Graph) loadFile(path string, offset int) *sourceFile {
	f, err := g.files.GetUnsized(path, func() (sourceFile, error) { return g.readFile(path) })
	if g.snap.Files.RecordError(err) != nil {
		return nil
	}
	if f.isResolvable && offset != wholeFile {
		f.summary = g.snap.Resolver.FindSummary(resolve.Location{Path: path, Offset: offset})
	} else {
		f.summary, _ = g.snap.Files.GetSummary(path) // Files records the error
	}
	if f.summary == nil {
		return nil
	}
	return &f
}

func (g *Graph) readFile(path string) (sourceFile, error) {
	version, text, err := g.snap.Files.Open(path)
	if err != nil {
		return sourceFile{}, err
	}
	isResolvable := resolve.SupportsLanguage(text.Program().Lang)
	return sourceFile{path: path, text: text, lines: definitions.NewEmptyFile(version, text),
		isResolvable: isResolvable}, nil
}

// isCall reports whether the word at [start, end) is called. For a language without an outline, it tests for "(".
func (f *sourceFile) isCall(start, end int) bool {
	if !languages.SupportsLanguage(f.text.Program().Lang) {
		return end < len(f.text.Text) && f.text.Text[end] == '('
	}
	_, found := slices.BinarySearch(f.summary.CallOffsets, start)
	return found
}

func (f *sourceFile) readWord(offset int) string {
	start, end := f.text.Lang.FindNextWord(f.text.Text, offset)
	return string(lex.ToUTF8(f.text.Text[start:end]))
}

// findEnclosingDefinition returns the innermost function that contains offset. Outside all functions, it returns the
// innermost other definition, such as a variable that the call initializes, or nil.
func (f *sourceFile) findEnclosingDefinition(offset int) (found *summary.Definition) {
	for n := range f.summary.Definitions {
		d := &f.summary.Definitions[n]
		if offset < d.Start || d.End <= offset || d.Kind.IsLocal() || d.Kind == summary.KindNamespace {
			continue
		}
		isInner := found != nil && d.Start >= found.Start
		if found == nil || isFunction(d) && !isFunction(found) || isInner && isFunction(d) == isFunction(found) {
			found = d
		}
	}
	return found
}

func isFunction(d *summary.Definition) bool { return d.Kind.IsFunction() }

// findCallerNode returns the node that contains the call at offset.
func (g *Graph) findCallerNode(f *sourceFile, offset int) *Node {
	if d := f.findEnclosingDefinition(offset); d != nil {
		return g.newNode(f, d)
	}
	return &Node{Name: path.Base(f.path), Path: f.path, key: "file " + f.path}
}

// newNode returns the node for the definition d of f.
func (g *Graph) newNode(f *sourceFile, d *summary.Definition) *Node {
	node := &Node{Name: d.Name, Path: f.path, Definition: &definitions.Definition{Definition: d, File: f.lines}}
	node.target = g.snap.Resolver.FindTarget(node.toResolverDefinition())
	node.key = node.target.Key
	if !f.isResolvable {
		node.key = "unresolved " + f.path + " " + d.Container + "." + d.Name
	}
	return node
}

// getCalleeNode returns the node for target: its first body or, if it has none, its first prototype.
func (g *Graph) getCalleeNode(target resolve.Target) *Node {
	node, err := g.callees.GetUnsized(target.Key, func() (*Node, error) {
		all := g.snap.Resolver.ListDefinitions(target)
		hasBody := func(d resolve.Definition) bool { return d.Role == summary.Defines }
		if len(all) > 0 {
			d := all[max(0, slices.IndexFunc(all, hasBody))]
			if f := g.loadFile(d.Path, d.NameStart); f != nil {
				return g.newNode(f, d.Definition), nil
			}
		}
		return &Node{Name: target.Name, ExternalName: target.External, key: target.Key, target: target}, nil
	})
	if g.snap.Files.RecordError(err) != nil {
		return newUnresolvedNode(target.Name)
	}
	return node
}

// newEdge returns the edge for the single call at offset.
func (g *Graph) newEdge(f *sourceFile, offset int, callee *Node, isUnresolved bool) Edge {
	return Edge{
		Caller: g.findCallerNode(f, offset), Callee: callee, IsUnresolved: isUnresolved,
		Line: f.lines.FindLine(offset), offset: offset,
	}
}

// resolveEdge is newEdge with the callee found by the resolver. A call through a local variable is always unresolved.
func (g *Graph) resolveEdge(f *sourceFile, offset int) Edge {
	resolution := g.snap.Resolver.Resolve(resolve.Location{Path: f.path, Offset: offset})
	isLocal := func(d resolve.Definition) bool { return d.Kind.IsLocal() }
	if !resolution.IsResolved || slices.ContainsFunc(resolution.Targets[0].Definitions, isLocal) {
		return g.newEdge(f, offset, newUnresolvedNode(f.readWord(offset)), true)
	}
	return g.newEdge(f, offset, g.getCalleeNode(resolution.Targets[0]), false)
}
