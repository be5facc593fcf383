package resolve

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// file is a summary and its tokens, indexed for lookup.
type file struct {
	path     string
	language language
	traits   *traits
	tokens   *lex.Tokens
	summary  *summary.Summary
	// isPrelude reports that the file is a model of a standard library, not a repository file.
	isPrelude bool
	// partResolver is set if summary covers only a part of the file (parts.go). It loads the other parts.
	partResolver *Resolver
	// project is the directory of the file's project, in languages that have project files.
	project string

	byName         map[string][]definition
	byScope        map[scopedName][]definition
	byToken        map[int]definition
	bodies         map[*summary.Definition]int // index of the scope that each definition owns
	importsByScope map[int][]summary.Import    // by scope index
	unparsed       []summary.Range             // lines with syntax errors, where a definition may have been missed
	// synthetic caches, by token index, the definitions that a language adds to the summary's.
	synthetic sync.Map
}

type scopedName struct {
	scope int
	name  string
}

// loadFile returns the file at path, or nil if it cannot be read or parsed or its language is unsupported.
func (r *Resolver) loadFile(path string) *file {
	f, err := r.files.GetUnsized(path, func() (*file, error) {
		text, err := r.source.ReadFile(path)
		if err != nil || !SupportsLanguage(text.Program().Lang) {
			return nil, err
		}
		summary, err := r.source.GetSummary(path)
		if err != nil {
			return nil, err
		}
		f := newFile(path, text.Program(), summary)
		if f.traits.findProject != nil {
			f.project = f.traits.findProject(r.tree(), path)
		}
		return f, nil
	})
	r.recordPanic(err)
	return f
}

func newFile(path string, text *lex.File, fileSummary *summary.Summary) *file {
	f := &file{
		path:           path,
		language:       languagesByName[text.Lang.Name],
		tokens:         text.Tokens(),
		summary:        fileSummary,
		byName:         map[string][]definition{},
		byScope:        map[scopedName][]definition{},
		byToken:        map[int]definition{},
		bodies:         map[*summary.Definition]int{},
		importsByScope: map[int][]summary.Import{},
		unparsed:       findLineRanges(text.Text, fileSummary.UnparsedLines),
	}
	f.traits = f.language.traits()
	for n := range fileSummary.Definitions {
		d := f.getDefinition(n)
		if d.isImplementation() {
			continue
		}
		key := scopedName{scope: d.Details.ScopeIndex, name: d.getLookupName()}
		f.byName[d.word()] = append(f.byName[d.word()], d)
		f.byScope[key] = append(f.byScope[key], d)
		f.byToken[d.token().index] = d
	}
	for n, elem := range fileSummary.Scopes {
		if elem.Owner != summary.NoIndex {
			f.bodies[&fileSummary.Definitions[elem.Owner]] = n
		}
	}
	for _, elem := range fileSummary.Imports {
		f.importsByScope[elem.ScopeIndex] = append(f.importsByScope[elem.ScopeIndex], elem)
	}
	return f
}

// findLineRanges returns the byte ranges of the lines of text with the given ascending, 1-based numbers.
func findLineRanges(text []byte, numbers []int) (lines []summary.Range) {
	start, number := 0, 0
	for line := range bytes.Lines(text) {
		number++
		if len(lines) == len(numbers) {
			break
		}
		if numbers[len(lines)] == number {
			lines = append(lines, summary.Range{Start: start, End: start + len(line)})
		}
		start += len(line)
	}
	return lines
}

func (f *file) getFileScope() scope { return scope{file: f} }

// scope is a lexical scope in a file. The zero value is no scope.
type scope struct {
	file  *file
	index int
}

func (c scope) exists() bool { return c.file != nil }

func (c scope) getEntry() *summary.Scope { return &c.file.summary.Scopes[c.index] }

func (c scope) kind() summary.ScopeKind { return c.getEntry().Kind }

func (c scope) details() *summary.Details { return c.file.summary.GetScopeDetails(c.index) }

func (c scope) span() span { return c.file.toSpan(c.getEntry().Range) }

func (c scope) parent() scope {
	if c.index == 0 {
		return scope{}
	}
	return scope{file: c.file, index: c.getEntry().Parent}
}

// walkScopes yields c and its enclosing scopes, innermost first.
func (c scope) walkScopes() iter.Seq[scope] {
	return func(yield func(scope) bool) {
		for c.exists() && yield(c) {
			c = c.parent()
		}
	}
}

// findScope returns the innermost scope of kind that is or encloses c.
func (c scope) findScope(kind summary.ScopeKind) scope {
	for elem := range c.walkScopes() {
		if elem.kind() == kind {
			return elem
		}
	}
	return scope{}
}

func (c scope) owner() definition {
	if !c.exists() || c.getEntry().Owner == summary.NoIndex {
		return definition{}
	}
	d := c.file.getDefinition(c.getEntry().Owner)
	if d.isImplementation() {
		return definition{}
	}
	return d
}

// lookupLocal returns the definitions of name declared directly in c.
func (c scope) lookupLocal(name string) []definition {
	if !c.exists() {
		return nil
	}
	if c.file.partResolver != nil {
		return c.lookupInParts(name)
	}
	return c.file.byScope[scopedName{scope: c.index, name: name}]
}

// listNames returns the names declared directly in c, in unspecified order.
func (c scope) listNames() (names []string) {
	if !c.exists() {
		return nil
	}
	if c.file.partResolver != nil {
		c = c.loadFullScope()
	}
	for key := range c.file.byScope {
		if key.scope == c.index {
			names = append(names, key.name)
		}
	}
	return names
}

// definition is a summary's definition and its file. The zero value is no definition.
type definition struct {
	file *file
	*summary.Definition
	Details *summary.Details
}

// getDefinition returns the definition at index n of f's summary.
func (f *file) getDefinition(n int) definition {
	d := &f.summary.Definitions[n]
	return definition{file: f, Definition: d, Details: &f.summary.Details[d.DetailsIndex]}
}

// filterDefinitions returns the definitions in f's summary that match, in source order.
func (f *file) filterDefinitions(matches func(definition) bool) (found []definition) {
	for n := range f.summary.Definitions {
		if d := f.getDefinition(n); matches(d) {
			found = append(found, d)
		}
	}
	return found
}

func (d definition) exists() bool { return d.file != nil }

func (d definition) getKey() string { return d.file.language.getKey(d) }

// scope returns the scope in which d's name is visible.
func (d definition) scope() scope { return scope{file: d.file, index: d.Details.ScopeIndex} }

// body returns the scope that d owns, if any.
func (d definition) body() scope {
	if index, found := d.file.bodies[d.Definition]; found {
		return scope{file: d.file, index: index}
	}
	return scope{}
}

// sigils may prefix a name, as in "#size" and "~K", but are not part of its word.
const sigils = "#@~"

func (d definition) word() string { return strings.TrimLeft(d.Name, sigils) }

// getLookupName returns the name under which d is looked up.
func (d definition) getLookupName() string {
	if d.file.traits.hasPrivateNames && d.token().shape() == lex.Word {
		return d.token().name()
	}
	return d.Name
}

func (d definition) token() token {
	t := d.file.findToken(d.NameStart)
	if strings.IndexByte(sigils, t.shape()) >= 0 {
		return t.next()
	}
	return t
}

func (d definition) hasModifier(modifier string) bool {
	return slices.Contains(d.Details.Modifiers, modifier)
}

func (d definition) isFunction() bool { return d.Kind.IsFunction() }

func (d definition) isType() bool {
	switch d.Kind {
	case summary.KindClass, summary.KindStruct, summary.KindUnion, summary.KindInterface, summary.KindEnum,
		summary.KindType:
		return true
	}
	return false
}

// isImplementation reports whether d is the T of Rust's "impl T for K", a reference that summaries list anyway.
func (d definition) isImplementation() bool {
	return d.Kind == summary.KindInterface && d.hasReceiver()
}

// isTypeParameter reports whether d is a local type whose declaration consists only of its name.
func (d definition) isTypeParameter() bool {
	return d.Kind == summary.KindType && d.Local && d.Start == d.NameStart && d.End == d.token().end()
}

// isMember reports whether d is accessed through a value or a type.
func (d definition) isMember() bool {
	isInType := d.scope().kind() == summary.TypeScope && !d.isTypeParameter()
	return isInType || d.Kind == summary.KindMethod || d.Kind == summary.KindMember
}

// hasKind reports whether d exists and is of one of kinds.
func (d definition) hasKind(kinds ...summary.Kind) bool {
	return d.exists() && slices.Contains(kinds, d.Kind)
}

func (d definition) hasReceiver() bool { return d.Details.Receiver.Text != "" }

// initializer returns the tokens of d's initializer or, for a macro, of its body.
func (d definition) initializer() span { return d.file.toSpan(d.Details.Initializer.Range) }
