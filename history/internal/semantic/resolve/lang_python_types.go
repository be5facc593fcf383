package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

const pythonPrelude = `
class Iterable[T]:
    element_: T
class Iterator[T](Iterable[T]): ...
class Generator[T](Iterator[T]): ...
class AsyncIterable[T](Iterable[T]): ...
class AsyncIterator[T](Iterator[T]): ...
class AsyncGenerator[T](Iterator[T]): ...
class Collection[T](Iterable[T]): ...
class Sequence[T](Iterable[T]):
    indexed_: T
class MutableSequence[T](Sequence[T]):
    def pop(self, *a) -> T: ...
    def copy(self) -> list[T]: ...
class list[T](MutableSequence[T]): ...
class deque[T](MutableSequence[T]):
    def popleft(self) -> T: ...
class set[T](Iterable[T]):
    def pop(self) -> T: ...
class frozenset[T](Iterable[T]): ...
class Mapping[K, V](Iterable[K]):
    indexed_: V
    def get(self, *a) -> V: ...
    def pop(self, *a) -> V: ...
    def setdefault(self, *a) -> V: ...
    def copy(self) -> dict[K, V]: ...
    def keys(self) -> Iterable[K]: ...
    def values(self) -> Iterable[V]: ...
    def items(self) -> Iterable[tuple[K, V]]: ...
class MutableMapping[K, V](Mapping[K, V]): ...
class dict[K, V](Mapping[K, V]): ...
class defaultdict[K, V](Mapping[K, V]): ...
class OrderedDict[K, V](Mapping[K, V]): ...
class Callable[P, R]:
    def call_(self, *a) -> R: ...
class ContextManager[T]:
    def __enter__(self) -> T: ...
class AbstractContextManager[T](ContextManager[T]): ...
class str:
    complete_ = capitalize = casefold = center = count = decode = encode = endswith = expandtabs = find = any
    format = format_map = index = isalnum = isalpha = isascii = isdecimal = isdigit = isidentifier = islower = any
    isnumeric = isprintable = isspace = istitle = isupper = join = ljust = lower = lstrip = maketrans = partition = any
    removeprefix = removesuffix = replace = rfind = rindex = rjust = rpartition = rsplit = rstrip = split = any
    splitlines = startswith = strip = swapcase = title = translate = upper = zfill = hex = any
class bytes(str):
    complete_ = any
class int:
    complete_ = bit_length = bit_count = to_bytes = from_bytes = real = imag = numerator = denominator = any
class bool(int):
    complete_ = any
def list[T](a: Iterable[T]) -> list[T]: ...
def set[T](a: Iterable[T]) -> set[T]: ...
def tuple[T](a: Iterable[T]) -> Sequence[T]: ...
def sorted[T](a: Iterable[T]) -> list[T]: ...
def reversed[T](a: Iterable[T]) -> Iterator[T]: ...
def iter[T](a: Iterable[T]) -> Iterator[T]: ...
def next[T](a: Iterable[T]) -> T: ...
def filter[T](f, a: Iterable[T]) -> Iterator[T]: ...
def enumerate[T](a: Iterable[T]) -> Iterator[tuple[int, T]]: ...
def zip[A, B](a: Iterable[A], b: Iterable[B]) -> Iterator[tuple[A, B]]: ...
def copy[T](a: T) -> T: ...
def deepcopy[T](a: T) -> T: ...
def open() -> IO: ...
`

// pythonLibrary lists the modules whose names the prelude and the typing rules model.
var pythonLibrary = []string{"", "typing", "typing_extensions", "collections", "collections.abc", "contextlib", "copy"}

// pythonTypingAliases lists the deprecated aliases in typing for built-in types.
var pythonTypingAliases = []string{"List", "Set", "FrozenSet", "Dict", "DefaultDict", "Deque", "Tuple", "Type"}

func (python) getModelName(external string) string {
	name := getLastName(external)
	switch {
	case !slices.Contains(pythonLibrary, strings.TrimSuffix(strings.TrimSuffix(external, name), ".")):
		return external
	case slices.Contains(pythonTypingAliases, name):
		return strings.ToLower(name)
	}
	return name
}

func (p python) resolveType(s *solver, typeExpr span) (value, bool) {
	if parts := typeExpr.split("|"); len(parts) > 1 {
		return mapToUnion(parts, s.resolveType), true
	}
	l := parseNode(typeExpr.last())
	switch {
	case parseChain(typeExpr.last()) != typeExpr:
	case typeExpr.first().is("None"):
		return value{kind: null}, true
	case l.kind == stringNode:
		return p.resolveQuotedType(s, typeExpr.first(), strings.Trim(typeExpr.text(), `"'`)), true
	case l.kind == nameNode, l.kind == memberNode:
		return p.instantiateType(s, s.bindWord(typeExpr.last()), nil), true
	case l.kind == indexNode && l.receiver.isWord():
		list := l.tokens.first().getContents()
		arguments := s.resolveTypeList(list)
		if list.last().shape() == '.' && len(arguments) == 2 && strings.EqualFold(l.receiver.text(), "tuple") {
			return newExternalType("Sequence", arguments[0]), true
		}
		return p.instantiateType(s, s.bindWord(l.receiver), arguments), true
	}
	return value{}, false
}

// resolveQuotedType resolves the string annotation text, which has no tokens, in the scope of site.
func (p python) resolveQuotedType(s *solver, site token, text string) value {
	if len(text) > maxTypeArgumentTokens {
		return value{}
	}
	var alternatives []value
	for _, elem := range splitTopLevel(text, '|') {
		name, list, _ := strings.Cut(strings.TrimSuffix(elem, "]"), "[")
		arguments := mapSlice(splitTopLevel(list, ','), func(t string) value { return p.resolveQuotedType(s, site, t) })
		if name != "None" {
			b := s.lookupDotted(site.scope(), name, lookupKey{site: site})
			alternatives = append(alternatives, p.instantiateType(s, b, arguments))
		}
	}
	return newUnion(alternatives...)
}

// splitTopLevel splits text at each separator that is outside brackets.
func splitTopLevel(text string, separator byte) (parts []string) {
	start, depth := 0, 0
	for n := range len(text) {
		switch {
		case strings.IndexByte("[(<{", text[n]) >= 0:
			depth++
		case strings.IndexByte("])>}", text[n]) >= 0:
			depth--
		case text[n] == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:n])), n+1
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		parts = append(parts, rest)
	}
	return parts
}

// instantiateType returns an instance of the type bound by b, with the type arguments in arguments.
func (p python) instantiateType(s *solver, b binding, arguments []value) value {
	argumentTuple := newTuple(arguments...)
	switch d := b.getDefinition(); {
	case !b.isBound():
		return value{}
	case !d.exists():
	case d.isType():
		return s.instantiateType(d, arguments)
	case d.file.isPrelude:
		b.external = d.Name
	case p.findTypeVarCall(s, d).exists():
		return value{kind: parameter, definition: d}
	case len(b.definitions) == 1 && d.Kind == summary.KindVariable: // an alias
		aliased := s.resolveType(d.initializer())
		return s.substitute(aliased, newSubstitution(collectTypeVariables(aliased), arguments))
	}
	if b.external == "" {
		return value{}
	}
	switch p.getModelName(b.external) {
	case "Any", "object":
		return value{}
	case "Self":
		return selfType
	case "Optional", "Union":
		return newUnion(arguments...)
	case "ClassVar", "Final", "Annotated", "Awaitable", "Required", "NotRequired", "InitVar":
		return argumentTuple.getPart(0)
	case "Coroutine":
		return argumentTuple.getPart(2)
	case "type":
		return argumentTuple.getPart(0).mapUnion(value.toType)
	case "tuple":
		return argumentTuple
	case "Literal":
		return newExternalType("str")
	}
	return newExternalType(b.external, arguments...)
}

// findTypeVarCall returns the parenthesis of `TypeVar("T")`, if that is the initializer of d.
func (p python) findTypeVarCall(s *solver, d definition) token {
	call := d.initializer()
	if l := parseNode(call.last()); !call.isEmpty() && l.kind == callNode && l.receiver.isWord() {
		if name := p.getModelName(s.bindWord(l.receiver).external); name == "TypeVar" || name == "ParamSpec" {
			return l.tokens.first()
		}
	}
	return token{}
}

func (p python) resolveBounds(s *solver, parameter definition) []ancestor {
	open := p.findTypeVarCall(s, parameter)
	if !open.exists() {
		return p.defaultRules.resolveBounds(s, parameter)
	}
	for _, argument := range open.getContents().split(",") {
		if argument.first().is("bound") {
			return []ancestor{{Type: s.resolveType(argument.dropFirst().dropFirst())}}
		}
	}
	return nil
}

// collectTypeVariables returns the type parameters that types mention, in order.
func collectTypeVariables(types ...value) (found []definition) {
	for _, v := range types {
		mentioned := collectTypeVariables(v.parts...)
		if v.kind == parameter && v.definition.exists() {
			mentioned = []definition{v.definition}
		}
		for _, elem := range mentioned {
			if !slices.Contains(found, elem) {
				found = append(found, elem)
			}
		}
	}
	return found
}

// getTypeParameters also supports the TypeVar syntax, in which a class or function has those that it mentions.
func (p python) getTypeParameters(s *solver, v value) []definition {
	if declared := p.defaultRules.getTypeParameters(s, v); len(declared) > 0 || !v.definition.exists() {
		return declared
	}
	var mentioned []value
	for _, elem := range v.details().Supertypes {
		base := s.resolveTypeExpr(v.file(), elem.Type)
		if name := getLastName(base.name); name == "Generic" || name == "Protocol" && len(base.parts) > 0 {
			return collectTypeVariables(base)
		}
		mentioned = append(mentioned, base)
	}
	if v.kind != function {
		return collectTypeVariables(mentioned...)
	}
	for _, elem := range v.details().Parameters {
		mentioned = append(mentioned, s.resolveTypeExpr(v.file(), elem.Type))
	}
	var classParameters []definition
	if class := v.definition.scope().owner(); class.exists() && class.isType() {
		classParameters = p.getTypeParameters(s, value{kind: named, definition: class})
	}
	isOwn := func(d definition) bool { return !slices.Contains(classParameters, d) }
	return filterSlice(collectTypeVariables(mentioned...), isOwn)
}
