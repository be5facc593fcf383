package javascript

// In JavaScript, most functions, classes and objects are anonymous values, named by the target they are assigned to.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func isFunctionValue(n *treesitter.Node) bool {
	return n.Is("arrow_function", "function_expression", "generator_function")
}

// isStaticName reports whether n is a literal name, and not a pattern or a numeric or computed key.
func isStaticName(n *treesitter.Node) bool {
	return n.Is("identifier", "property_identifier", "private_property_identifier", "string", "default")
}

// unwrapCasts returns the a of "(a as T)!".
func unwrapCasts(value *treesitter.Node) *treesitter.Node {
	for {
		switch {
		case value.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"):
			value = value.GetFirstNamed()
		case value.Is("type_assertion"):
			value = value.GetLastNamed()
		default:
			return value
		}
	}
}

// defineByValue defines name as a function or class if value is one, as in "f = () => {}" and "f = memo(() => {})".
// found reports whether it is.
func defineByValue(r *extract.Reader, name *treesitter.Node, kind summary.Kind, owner,
	value *treesitter.Node) (d *extract.RawDefinition, found bool) {
	if !isStaticName(name) {
		return &extract.RawDefinition{}, false
	}
	inner := unwrapCasts(value)
	if inner.Is("call_expression") {
		inner = findWrappedFunction(r, name, inner)
	}
	body := inner.GetField("body")
	switch {
	case isFunctionValue(inner) && body != nil:
		d = r.DefineName(name, kind, owner, body)
		r.EnterScope(inner.GetField("parameters", "parameter", "body").Start, inner.End, d.Name)
	case inner.Is("class"):
		d = r.DefineClass(name, summary.KindClass, owner, body, "")
	default:
		return &extract.RawDefinition{}, false
	}
	// Include trailing arguments, such as the 100 of "debounce(() => {}, 100)", in the body hash.
	if hasTrailingNodes(inner, value) {
		d.Body.End = value.End
	}
	inner.SetClaim(treesitter.Owned)
	if r.Input.ForSummary {
		describeValue(r, inner, name)
	}
	return d, true
}

// hasTrailingNodes reports whether any named node follows n inside outer.
func hasTrailingNodes(n, outer *treesitter.Node) bool {
	for ; n != outer; n = n.Parent {
		if n.Parent.GetLastNamed() != n {
			return true
		}
	}
	return false
}

// findWrappedFunction returns the function that one or more calls wrap, as in "memo(forwardRef(() => {}))", or nil.
//
// Whether a call returns a function cannot be determined statically. It is assumed to if the inner function's name
// equals name, or if the call is outside any function and the callee is a likely wrapper. Inside functions, most such
// calls compute data, and the scope should remain the enclosing function.
func findWrappedFunction(r *extract.Reader, name, call *treesitter.Node) *treesitter.Node {
	looksWrapped := !r.StartsIn(extract.InBody, name)
	inner := call
	for inner.Is("call_expression") {
		looksWrapped = looksWrapped && isLikelyWrapper(r, inner.GetField("function"))
		inner = unwrapCasts(inner.GetField("arguments").GetFirstNamed())
	}
	if isFunctionValue(inner) && (looksWrapped || r.GetText(inner.GetField("name")) == r.GetText(name)) {
		return inner
	}
	return nil
}

// timerFunctions are the host functions that take a callback as their first argument and do not return a function.
var timerFunctions = []string{"setTimeout", "setInterval", "setImmediate", "requestAnimationFrame",
	"requestIdleCallback"}

// isLikelyWrapper is true for "memo", "React.memo", "_.once" and "connect(a)", but not "items.map" or "ITEMS.map".
func isLikelyWrapper(r *extract.Reader, callee *treesitter.Node) bool {
	if callee.Is("call_expression") {
		callee = callee.GetField("function")
	}
	if callee.Is("identifier") {
		return !slices.Contains(timerFunctions, r.GetText(callee))
	}
	if !callee.GetField("object").Is("identifier") {
		return false
	}
	object := r.GetText(callee.GetField("object"))
	isCapitalized := strings.IndexFunc(object, unicode.IsUpper) == 0 && strings.ContainsFunc(object, unicode.IsLower)
	return isCapitalized || object == "_"
}

// findObjectLiteral returns the object literal in value, ignoring casts, Object.freeze and Object.seal, or nil.
func findObjectLiteral(r *extract.Reader, value *treesitter.Node) *treesitter.Node {
	value = unwrapCasts(value)
	if isObjectMethodCall(r, value, "freeze", "seal") {
		value = unwrapCasts(value.GetField("arguments").GetFirstNamed())
	}
	if value.Is("object") {
		return value
	}
	return nil
}

// isObjectMethodCall reports whether call invokes one of methods on the built-in Object.
func isObjectMethodCall(r *extract.Reader, call *treesitter.Node, methods ...string) bool {
	callee := call.GetField("function")
	object := callee.GetField("object")
	isBuiltin := object.Is("identifier") && r.GetText(object) == "Object"
	return isBuiltin && slices.Contains(methods, r.GetText(callee.GetField("property")))
}

// enterNamedObject makes name the container of the entries of value, if value is an object literal. As in a class, the
// entries are public even if the container is not.
func enterNamedObject(r *extract.Reader, name, value *treesitter.Node) {
	object := findObjectLiteral(r, value)
	if object == nil || name == nil {
		return
	}
	object.SetClaim(treesitter.Owned)
	r.EnterContainer(object.Start, object.End, r.GetUnquotedText(name))
	if r.Input.ForSummary {
		r.AddScope(summary.TypeScope, object, name)
	}
}

// visitObjectEntry handles "key: value". A function is a method in any object. Other values are members only in a
// named object, and not in the objects nested in it.
func visitObjectEntry(r *extract.Reader, n *treesitter.Node) {
	key, value, object := n.GetField("key"), n.GetField("value"), n.Parent
	if object.Claim != treesitter.Owned || !isStaticName(key) {
		if isFunctionValue(value) || value.Is("class") {
			defineByValue(r, key, summary.KindMethod, n, value)
		}
		return
	}
	if d, found := defineByValue(r, key, summary.KindMethod, n, value); found {
		markPublic(d)
		return
	}
	isNested := object.GetParent().Is("pair")
	isShorthand := value.Is("identifier") && r.GetText(value) == r.GetText(key)
	if !isNested && !isShorthand {
		markPublic(r.DefineMember(key, n, value))
		if value.Is("object") {
			enterNamedObject(r, key, value)
		}
	}
}
