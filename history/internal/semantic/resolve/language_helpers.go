package resolve

// Helpers shared by several languages.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// skipTypeArguments returns the token after word and its type arguments, if any.
func skipTypeArguments(word token) token {
	if closer := word.next().findClosingAngle(); closer.exists() {
		return closer.next()
	}
	return word.next()
}

func isInImport(word token) bool {
	return slices.ContainsFunc(word.file.summary.Imports, func(spec summary.Import) bool {
		return spec.Range.Contains(word.start())
	})
}

func hasAnyShape(t *lex.Tokens, i int, shapes string) bool {
	return strings.IndexByte(shapes, t.Kind(i)) >= 0
}

func isInterfaceType(v value) bool { return v.getTypeKind() == summary.KindInterface }

// findTypeArgumentList returns the < of the "T<A, B>" whose type arguments contain word, if any.
func findTypeArgumentList(word token) token {
	for t := word.previous(); t.index > word.index-maxTypeArgumentTokens && !t.hasShape(";{}") && t.exists(); {
		if t.findClosingAngle().index > word.index {
			return t
		}
		t = t.previous()
	}
	return token{}
}

// isArgumentName reports whether word is the a of "f(a: 1)" or "f(a = 1)", where separator is ":" or "=".
func isArgumentName(word token, separator string) bool {
	hasSeparator := word.next().is(separator) && !word.next().is("::", "==", "=>")
	return hasSeparator && word.previous().hasShape("(,") && word.findOuterBracket().hasShape("([")
}

// mapSlice returns the result of transform for each of all.
func mapSlice[T, R any](all []T, transform func(T) R) []R {
	results := slices.Grow([]R(nil), len(all))
	for _, elem := range all {
		results = append(results, transform(elem))
	}
	return results
}

// filterSlice returns the elements of all that match, in a new slice.
func filterSlice[T any](all []T, matches func(T) bool) (found []T) {
	for _, elem := range all {
		if matches(elem) {
			found = append(found, elem)
		}
	}
	return found
}

// preferMatching returns the definitions in all that match, or all if none does.
func preferMatching(all []definition, matches func(definition) bool) []definition {
	if found := filterSlice(all, matches); len(found) > 0 {
		return found
	}
	return all
}
