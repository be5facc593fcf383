package resolve

// A Java type is located by its file name, and its package by the file's package declaration. Directories only break
// ties: if several modules define the same qualified name, the one nearest to the referencing file wins.

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// javaLang lists the common types of java.lang. Others are recognized by their suffix.
var javaLang = strings.Fields(`Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue
	Cloneable Comparable Deprecated Double Enum Error Exception Float FunctionalInterface InheritableThreadLocal Integer
	Iterable Long Math Module Number Object Override Package Process ProcessBuilder ProcessHandle Readable Record
	Runnable Runtime SafeVarargs SecurityManager Short StackTraceElement StackWalker StrictMath String StringBuffer
	StringBuilder SuppressWarnings System Thread ThreadGroup ThreadLocal Throwable Void`)

func newJavaPackage(name string) value { return value{kind: module, name: name} }

func isCapitalized(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }

// bindQualifiedName binds full, such as "a.b.Outer.Inner".
func (java) bindQualifiedName(s *solver, f *file, full string) binding {
	return memoize(s, queryKey{kind: "full name", tokens: span{file: f}, name: full}, func() binding {
		names := strings.Split(full, ".")
		b := bindModule(newJavaPackage(names[0]))
		for _, name := range names[1:] {
			b = s.lookupMember(s.inferBinding(b), f.newKey(name).withUsage(asType))
		}
		b.isAssumed = false
		return b.endLookup()
	})
}

// bindImportWord binds the last word of p, a prefix of an import. A static import may name a field and a method.
func (j java) bindImportWord(s *solver, p span) binding {
	word := p.last()
	if !p.first().previous().is("static") || word.next().shape() == '.' || p.length() == 1 {
		return j.bindQualifiedName(s, p.file, p.text())
	}
	class := s.inferBinding(j.bindQualifiedName(s, p.file, p.sliceBefore(word.previous()).text()))
	field := s.lookupMember(class, lookupKey{name: word.text(), site: word})
	method := s.lookupMember(class, lookupKey{name: word.text(), usage: asCall, site: word})
	switch {
	case !method.getDefinition().exists():
		return field
	case !field.getDefinition().exists():
		return method
	}
	return method.addSecondary(field)
}

func (j java) resolveImport(s *solver, f *file, spec summary.Import) binding {
	return j.bindQualifiedName(s, f, strings.TrimSuffix(spec.Path+"."+spec.Name, "."))
}

func (j java) lookupMember(s *solver, v value, w lookupKey) (binding, bool) {
	if v.kind != module {
		return binding{}, false
	}
	return j.lookupInModule(s, v, w), true // depends on the referencing file, so it bypasses the cache
}

func (java) lookupInModule(s *solver, m value, w lookupKey) binding {
	if b := s.lookupJavaType(w.site.file, m.name, w.name); !b.isMissing() {
		return b
	}
	full := strings.TrimPrefix(m.name+"."+w.name, ".")
	if isCapitalized(w.name) {
		return bindExternal(full)
	}
	return bindModule(newJavaPackage(full))
}

// lookupJavaType looks up the top-level type name in packageName.
func (s *solver) lookupJavaType(from *file, packageName, name string) binding {
	directory := path.Dir(from.path)
	return memoize(s, queryKey{kind: "java type", name: directory + "\n" + packageName + "\n" + name}, func() binding {
		found, isAllParsed := s.findJavaTypes(s.tree().FindByName(name+".java"), packageName, name)
		if len(found) == 0 && isCapitalized(name) && !slices.Contains(javaLang, name) {
			found, _ = s.findJavaTypes(s.findJavaDeclaringFiles(directory, packageName, name), packageName, name)
		}
		if len(found) == 0 && !isAllParsed {
			return binding{}
		}
		paths := project.FindNearestPaths(mapSlice(found, func(d definition) string { return d.file.path }), from.path)
		return bindMatching(found, func(d definition) bool { return slices.Contains(paths, d.file.path) })
	})
}

func (s *solver) findJavaTypes(paths []string, packageName, name string) (found []definition, isAllParsed bool) {
	isAllParsed = true
	for _, elem := range paths {
		if !bytes.Contains(s.readText(elem), []byte(packageName)) {
			continue
		}
		f := s.loadFile(elem)
		isAllParsed = isAllParsed && f != nil
		if f != nil && f.summary.Package == packageName {
			found = append(found, filterSlice(f.getFileScope().lookupLocal(name), definition.isType)...)
		}
	}
	return found, isAllParsed
}

// findJavaDeclaringFiles returns the files that may declare the type name although they are not named after it.
func (s *solver) findJavaDeclaringFiles(from, packageName, name string) (paths []string) {
	directories := s.tree().FindJavaDirectories(packageName)
	if len(directories) == 0 && packageName != "" {
		return nil
	}
	for _, elem := range s.searchWord(name) {
		directory := path.Dir(elem)
		isSource := strings.HasSuffix(elem, ".java") || strings.HasSuffix(elem, ".kt")
		if isSource && (directory == from || slices.Contains(directories, directory)) &&
			followsKeyword(s.readText(elem), name, "class", "interface", "enum", "record", "object") {
			paths = append(paths, elem)
		}
	}
	return paths
}

// followsKeyword reports whether name follows one of keywords anywhere in text.
func followsKeyword(text []byte, name string, keywords ...string) bool {
	for before := range bytes.SplitSeq(text, []byte(name)) {
		before = bytes.TrimSpace(before)
		for _, keyword := range keywords {
			if bytes.HasSuffix(before, []byte(keyword)) {
				return true
			}
		}
	}
	return false
}

func (j java) lookupGlobal(s *solver, f *file, w lookupKey) binding {
	if w.usage == asLabel {
		return missingBinding
	}
	if w.usage != asCall {
		if b := s.lookupJavaType(f, f.summary.Package, w.name); !b.isMissing() {
			return b
		}
	}
	internal, assumed := j.lookupInWildcards(s, f, w)
	isThrowable := strings.HasSuffix(w.name, "Exception") || strings.HasSuffix(w.name, "Error")
	switch {
	case !internal.isMissing():
		return internal
	case w.usage != asCall && (slices.Contains(javaLang, w.name) || isThrowable && assumed.isMissing()):
		return bindExternal("java.lang." + w.name)
	case startsQualifiedType(w.site):
		return bindModule(newJavaPackage(w.name))
	}
	return assumed
}

// lookupInWildcards returns the repository binding, and the assumed external one, from f's wildcard imports.
func (j java) lookupInWildcards(s *solver, f *file, w lookupKey) (internal, assumed binding) {
	internal, assumed = missingBinding, missingBinding
	for _, spec := range f.summary.Imports {
		if !spec.IsWildcard {
			continue
		}
		var b binding
		switch container := s.inferBinding(j.bindQualifiedName(s, f, spec.Path)); {
		case container.kind != module:
			b = s.lookupMember(container, w)
		case w.usage == asCall:
			continue
		default:
			b = s.lookupJavaType(f, container.name, w.name)
			if b.isMissing() && isCapitalized(w.name) && len(s.tree().FindJavaDirectories(container.name)) == 0 {
				b = bindExternal(container.name + "." + w.name)
			}
		}
		switch {
		case b.external == "":
			internal = mergeBindings(internal, b)
		case assumed.isMissing():
			assumed = b
		default:
			if b.value.isType && strings.HasPrefix(b.external, "java.") && len(s.findModels(f, b.external)) > 0 {
				assumed = b
			}
			assumed.isInexact = true
		}
	}
	return internal, assumed
}

// startsQualifiedType reports whether word is like the a of "a.b.C".
func startsQualifiedType(word token) bool {
	for t := word; t.isWord() && !isCapitalized(t.text()) && t.next().shape() == '.'; t = t.advance(2) {
		if isCapitalized(t.advance(2).text()) {
			return true
		}
	}
	return false
}
