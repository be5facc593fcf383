package diff

import "slices"

// Aspect is one way in which a definition changed.
type Aspect string

// The aspects, in the order in which they are listed.
const (
	AspectAdded      Aspect = "added"
	AspectRemoved    Aspect = "removed"
	AspectRenamed    Aspect = "renamed"
	AspectMoved      Aspect = "moved"
	AspectSignature  Aspect = "signature"
	AspectModifiers  Aspect = "modifiers"
	AspectDeprecated Aspect = "deprecated"
	AspectBody       Aspect = "body"
)

// ListAspects returns the ways in which after differs from before. Either may be nil.
func ListAspects(before, after *Definition) (aspects []Aspect) {
	switch {
	case before == nil:
		return []Aspect{AspectAdded}
	case after == nil:
		return []Aspect{AspectRemoved}
	}
	addIf := func(aspect Aspect, condition bool) {
		if condition {
			aspects = append(aspects, aspect)
		}
	}
	isRenamed := before.Name != after.Name
	hasOtherModifiers := !slices.Equal(cloneSorted(before.Modifiers), cloneSorted(after.Modifiers))
	// In Go and Python the name determines visibility, so "open" to "Open" is only a rename.
	hasOtherVisibility := before.Public != after.Public && !isRenamed

	addIf(AspectRenamed, isRenamed)
	addIf(AspectMoved, before.Path != after.Path || before.Container != after.Container)
	addIf(AspectSignature, !slices.Equal(before.Signature, after.Signature))
	addIf(AspectModifiers, hasOtherModifiers || hasOtherVisibility)
	addIf(AspectDeprecated, after.Deprecated && !before.Deprecated)
	addIf(AspectBody, !hasSameBody(before, after))
	return aspects
}

// hasSameBody reports whether two bodies are equal, except for a renamed function's recursive calls.
func hasSameBody(before, after *Definition) bool {
	return slices.EqualFunc(before.Body, after.Body, func(oldToken, newToken uint64) bool {
		isSelfReference := oldToken == before.NameToken && newToken == after.NameToken
		return oldToken == newToken || isSelfReference
	})
}
