package resolve

// Repository types flow through external collections: "files.get(0)" is a File if files is a List<File>. So a language
// may have a prelude: source code in that language that models the relevant parts of its standard library. It is
// summarized like any file, and provides only types. Its definitions remain external, and a member that it omits is
// still assumed to exist.
//
//	interface List<E> { E element_; E get(int i); }

import (
	"strings"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// The special members that describe the behavior of a modeled type.
const (
	elementMember = "element_" // the element type in a loop
	indexedMember = "indexed_" // the type of v[i]
	calledMember  = "call_"    // the function that a call invokes
	// completeMember marks a model that lists all members of its type, except those that start with "__".
	completeMember = "complete_"
)

// preludes caches the preludes by path. They are the same for every revision.
var preludes memo.Memo[string, *file]

// findModels returns the definitions of externalName in the prelude of f's language.
func (s *solver) findModels(f *file, externalName string) []definition {
	t := f.traits
	if t.prelude == "" || externalName == "" {
		return nil
	}
	prelude, err := preludes.GetUnsized(t.preludePath, func() (*file, error) {
		text := lex.NewFile(t.preludePath, []byte(t.prelude))
		summary, err := filecache.SummarizeText(text)
		created := newFile(t.preludePath, text, summary)
		created.isPrelude = true
		return created, err
	})
	if err != nil {
		s.recordError(err)
		return nil
	}
	return prelude.getFileScope().lookupLocal(f.language.getModelName(externalName))
}

// findModelType returns the prelude's type for the external type v, if any.
func (s *solver) findModelType(f *file, v value) value {
	models := s.findModels(f, v.name)
	if v.isInexact || len(models) == 0 || !models[0].isType() {
		return value{}
	}
	return value{kind: named, definition: models[0], parts: v.parts}
}

// lookupExternalMember looks up w in the external type, module or value v.
func (s *solver) lookupExternalMember(v value, w lookupKey) binding {
	f := w.site.file
	if !f.language.mayBeExternal(w.name) {
		return missingBinding
	}
	b := binding{status: bound, external: w.name, isInexact: v.isInexact}
	if v.name != "" {
		b.external = v.name + f.traits.selectors[len(f.traits.selectors)-1] + w.name
	}
	if model := s.findModelType(f, v); model.isKnown() {
		if modeled := bindDefinitions(model.getMemberScope().lookupLocal(w.name)...); !modeled.isMissing() {
			modeled.subst = s.buildSubstitution(model, definition{}).addArgument(definition{}, v.toInstance())
			b.value = s.inferBinding(modeled)
			return b
		}
		if len(model.getMemberScope().lookupLocal(completeMember)) > 0 && !v.isType &&
			!strings.HasPrefix(w.name, "__") {
			return missingBinding
		}
	}
	b.isAssumed = true
	switch {
	case w.usage == asType, v.isType && f.traits.isDynamic:
		b.value = bindExternal(b.external).value
	case v.isFullyExternal() && !f.traits.isDynamic:
		b.value = value{kind: external, name: b.external, isInexact: true}
	}
	return b
}

// callExternal returns the value of a call of the external callee.
func (s *solver) callExternal(f *file, callee value, arguments []span) value {
	models := s.findModels(f, callee.name)
	switch functions := filterSlice(models, definition.isFunction); {
	case len(models) == 0:
	case len(functions) > 0:
		return s.callFunction(f, s.applyTypeArguments(newFunctionValue(functions), callee.parts), arguments)
	case callee.isType:
		return callee.toInstance()
	case !callee.isInexact:
		return s.callFunction(f, s.toFunction(f, callee), arguments)
	}
	return f.language.inferExternalCall(s, callee, arguments)
}
