package apidiff

// Two types are equal if their tokens are, before or after alias expansion. Two names are equal if they resolve to the
// same definition, which is identified across revisions by a name that it has in both APIs.

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// equals reports whether p and other are the same type, before or after alias expansion.
func (p parsedType) equals(other parsedType) bool {
	return slices.EqualFunc(p, other, typeToken.equals) ||
		slices.EqualFunc(p.expandAliases(), other.expandAliases(), typeToken.equals)
}

func (p parsedType) equalsAny(others []parsedType) bool { return slices.ContainsFunc(others, p.equals) }

func (t typeToken) equals(other typeToken) bool {
	switch {
	case t.parameterID != "" || other.parameterID != "":
		return t.parameterID == other.parameterID ||
			t.word == other.word && cmp.Or(t.api, other.api).language.isStructural
	case t.external != "" || other.external != "":
		return t.getExternalName() == other.getExternalName()
	case !t.isName() || !other.isName():
		return t.word == other.word || t.hasConstantValue(other.word) || other.hasConstantValue(t.word)
	case t.hasSameImport(other):
		return true
	}
	local, external := t.api.resolveType(t)
	otherLocal, otherExternal := other.api.resolveType(other)
	if !local.exists() && !otherLocal.exists() && t.word == other.word && t.qualifier+other.qualifier == "" &&
		len(t.file.findImports(t.word))+len(other.file.findImports(t.word)) == 0 { // a built-in type
		return true
	}
	isSameName := trimQualifier(t.getResolvedName(local, external)) ==
		trimQualifier(other.getResolvedName(otherLocal, otherExternal))
	names, otherNames := t.api.namesByDefinition[local], other.api.namesByDefinition[otherLocal]
	switch {
	case len(names) > 0 && len(otherNames) > 0:
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(otherNames, name) })
	case !local.exists() && external == "", !otherLocal.exists() && otherExternal == "":
		return isSameName
	case t.api.language.hasCanonicalNames:
		return isSameName && external == otherExternal
	}
	return isSameName && !areInDifferentStdModules(external, otherExternal)
}

func (t typeToken) getExternalName() string {
	if !t.isName() {
		return t.external
	}
	_, external := t.api.resolveType(t)
	return external
}

// hasSameImport reports whether t and other have the same spelling, imports and directory.
func (t typeToken) hasSameImport(other typeToken) bool {
	if t.word != other.word || t.qualifier != other.qualifier ||
		path.Dir(t.file.getPath()) != path.Dir(other.file.getPath()) {
		return false
	}
	qualified := t.qualifier + t.word
	first := qualified[:strings.IndexAny(qualified+".", `.:\`)]
	return slices.Equal(t.file.findImports(first), other.file.findImports(first))
}

// hasConstantValue reports whether t names a constant equal to number, as an array length may.
func (t typeToken) hasConstantValue(number string) bool {
	if _, err := strconv.Atoi(number); err != nil || !t.isName() {
		return false
	}
	found, _ := t.api.resolveName(t.file, t.offset)
	return slices.ContainsFunc(found, func(d definition) bool { return t.api.getValue(d).text == number })
}

// maxDisplayLength is the maximum length in bytes of a type that is quoted in a reason.
const maxDisplayLength = 80

// formatTypeChange returns " from A to B", or "". It uses qualified names if the two types print the same.
func formatTypeChange(before, after parsedType) string {
	from, to := before.String(), after.String()
	if from == to {
		from, to = before.qualifyNames().String(), after.qualifyNames().String()
	}
	if from == to || len(from) > maxDisplayLength || len(to) > maxDisplayLength {
		return ""
	}
	return " from " + from + " to " + to
}

func (p parsedType) qualifyNames() parsedType {
	p = slices.Clone(p)
	for n, t := range p {
		if !t.isName() {
			continue
		}
		local, external := t.api.resolveType(t)
		if local.exists() {
			p[n] = typeToken{word: t.api.getShortestName(local)}
		} else if external != "" {
			p[n] = typeToken{word: external}
		}
	}
	return p
}

func (t typeToken) getResolvedName(local definition, external string) string {
	if local.exists() {
		return local.Name
	}
	return cmp.Or(external, t.word)
}

// trimQualifier returns the c of "a.b.c" and "a::c".
func trimQualifier(qualified string) string {
	return qualified[strings.LastIndexAny(qualified, `.:\#`)+1:]
}

// maxExpandedTokens limits the size of a type during alias expansion, since an alias may be recursive.
const maxExpandedTokens = 400

// expandAliases returns p with each alias replaced by its target.
func (p parsedType) expandAliases() parsedType {
	p = slices.Clone(p)
	for n, steps := 0, 0; n < len(p) && len(p)+steps < maxExpandedTokens; {
		end := n + 1
		if closer := p.findCloser(end); p.getWord(end) == "<" && closer > 0 {
			end = closer + 1
		}
		target := p[n:end].resolveAlias()
		if len(target) == 0 {
			n++
			continue
		}
		p = slices.Replace(p, n, end, target...)
		steps++
	}
	return p
}

// findCloser returns the index of the token that closes the bracket at index open, or -1.
func (p parsedType) findCloser(open int) int {
	depth := 0
	for n := open; n < len(p); n++ {
		depth += p.getDepthDelta(n)
		if depth == 0 {
			return n
		}
	}
	return -1
}

// isNamed reports whether p is a single name, with or without type arguments.
func (p parsedType) isNamed() bool {
	return len(p) == 1 || p.getWord(1) == "<" && p.findCloser(1) == len(p)-1
}

// resolveAlias returns the target of the alias p with its arguments applied, a type parameter's default, or nil.
func (p parsedType) resolveAlias() parsedType {
	if len(p) == 1 && p[0].parseDefault != nil {
		return p[0].parseDefault()
	}
	if !p.isNamed() || !p[0].isName() {
		return nil
	}
	instance := p[0].api.resolveAncestor(p, &ancestor{})
	switch {
	case !instance.exists():
		return expandIOResult(p)
	case !instance.isAlias(), len(p) == 1 && slices.ContainsFunc(listTypeParameters(instance.Details), isRequired):
		return nil
	}
	return p[0].api.newTypeParser(instance.definition, instance).parse(instance.Details.Type)
}

// isAlias reports whether d is a type alias. In Go, "type A B" defines a new type instead.
func (d definition) isAlias() bool {
	return d.Kind == summary.KindType && d.Details.Type.Text != "" &&
		(d.file.text.Lang.Name != "go" || d.hasModifier("alias"))
}

// eraseParameters returns the erased parameter types of the function d, which distinguish overloads: "List" for
// "java.util.List<String>", and the bound for a type parameter.
func (a *api) eraseParameters(d definition, from *ancestor) (types []string) {
	parser := a.newTypeParser(d, from)
	for _, parameter := range d.Details.Parameters {
		erased := eraseType(parser.parse(parameter.Type), d)
		if parameter.Flags&summary.Variadic != 0 {
			erased += "[]"
		}
		types = append(types, erased)
	}
	return types
}

func eraseType(p parsedType, d definition) string {
	erased, depth := "", 0
	for n, t := range p {
		switch {
		case matchesAny(t.word, "<", ">"):
			depth += p.getDepthDelta(n)
		case depth > 0:
		case t.parameterID != "":
			erased += findFirstBound(t.word, d)
		default:
			erased += t.word
		}
	}
	return erased
}

// findFirstBound returns the erasure of the type parameter name, declared by d or by its enclosing type.
func findFirstBound(name string, d definition) string {
	for _, p := range slices.Concat(d.Details.TypeParameters, d.getScopeDetails().TypeParameters) {
		if p.Name == name && p.Type.Text != "" {
			bound, _, _ := strings.Cut(strings.ReplaceAll(p.Type.Text, "&", "<"), "<")
			return trimQualifier(strings.TrimSpace(bound))
		}
	}
	return "Object"
}
