package resolve

import "slices"

const scriptPrelude = `
interface Iterable<T> { element_: T }
interface IterableIterator<T> extends Iterable<T> {}
interface AsyncIterable<T> extends Iterable<T> {}
interface Generator<T> extends Iterable<T> {}
interface Array<T> extends Iterable<T> {
  complete_; indexed_: T; length: number; push(...all: T[]): number; unshift(...all: T[]): number;
  at(i): T; pop(): T; shift(): T; slice(...a): T[]; splice(...a): T[]; concat(...a): T[]; reverse(): T[];
  toReversed(): T[]; sort(f?: (a: T, b: T) => number): T[]; toSorted(f?: (a: T, b: T) => number): T[];
  filter(f: (a: T, i: number) => any): T[]; find(f: (a: T, i: number) => any): T; findLast(f: (a: T) => any): T;
  map<U>(f: (a: T, i: number) => U): U[]; flatMap<U>(f: (a: T, i: number) => U[]): U[];
  forEach(f: (a: T, i: number) => any); some(f: (a: T) => any): boolean; every(f: (a: T) => any): boolean;
  findIndex(f: (a: T) => any): number; findLastIndex(f: (a: T) => any): number;
  reduce(f: (sum: any, a: T) => any, ...a);
  entries(): Iterable<[number, T]>; values(): Iterable<T>; keys(); join(...a): string; includes(...a): boolean;
  indexOf(...a): number; lastIndexOf(...a): number; flat; fill; reduceRight; copyWithin; toSpliced; with; toString;
  from<U>(a: Iterable<U>): U[]; isArray; of; prototype;
}
interface ReadonlyArray<T> extends Array<T> {}
interface Set<T> extends Iterable<T> { add(a: T): Set<T>; values(): Iterable<T>; forEach(f: (a: T) => any) }
interface ReadonlySet<T> extends Set<T> {}
interface Map<K, V> extends Iterable<[K, V]> {
  get(k): V; set(k: K, v: V): Map<K, V>; keys(): Iterable<K>; values(): Iterable<V>; entries(): Iterable<[K, V]>;
  forEach(f: (v: V, k: K) => any);
}
interface ReadonlyMap<K, V> extends Map<K, V> {}
interface WeakMap<K, V> extends Map<K, V> {}
interface WeakRef<T> { deref(): T }
interface Promise<T> { then<U>(f: (a: T) => U, ...a): Promise<U>; finally(f): Promise<T>; resolve<U>(a: U): Promise<U> }
interface PromiseLike<T> extends Promise<T> {}
interface Object {
  values<V>(a: Record<string, V>): V[]; entries<V>(a: Record<string, V>): [string, V][]; keys(a): string[];
  freeze<T>(a: T): T; seal<T>(a: T): T; assign<A, B>(a: A, b: B): A & B;
}
interface String {
  complete_; length; at; charAt; charCodeAt; codePointAt; concat; endsWith; includes; indexOf; lastIndexOf;
  localeCompare; match; matchAll; normalize; padEnd; padStart; repeat; search; startsWith; substr; toString; valueOf;
  replace(...a): string; replaceAll(...a): string; slice(...a): string; split(...a): string[]; substring(...a): string;
  toLowerCase(): string; toUpperCase(): string; toLocaleLowerCase; toLocaleUpperCase; trim(): string;
  trimEnd(): string; trimStart(): string; trimLeft; trimRight; fromCharCode; fromCodePoint; prototype;
}
interface Number { complete_; toFixed; toPrecision; toExponential; toLocaleString; toString; valueOf }
interface Boolean { complete_; toString; valueOf }
`

// getModelName returns external unchanged, so that a package's type never matches a same-name built-in.
func (script) getModelName(external string) string { return external }

var scriptPrimitives = map[string]value{
	"string": newExternalType("String"), "number": newExternalType("Number"), "bigint": newExternalType("Number"),
	"boolean": newExternalType("Boolean"), "true": newExternalType("Boolean"), "false": newExternalType("Boolean"),
	"symbol": newExternalType("Symbol"), "this": selfType,
	"null": {kind: null}, "undefined": {kind: null}, "void": {kind: null}, "never": {kind: null},
	"any": {}, "unknown": {}, "object": {},
}

func (j script) resolveType(s *solver, p span) (value, bool) {
	first := p.first()
	if c := p.findFunction(); c.exists() {
		return value{kind: function, body: c}, true
	}
	if ifTrue, ifFalse, found := p.splitTernary(); found && p.find("extends").exists() {
		return newUnion(s.resolveType(ifTrue), s.resolveType(ifFalse)), true
	}
	switch {
	case p.find("|").exists():
		return mapToUnion(p.split("|"), s.resolveType), true
	case p.find("&").exists():
		return value{kind: intersection, parts: mapSlice(p.split("&"), s.resolveType)}, true
	case first.is("asserts"), first.next().is("is") && p.length() > 2:
		return newExternalType("Boolean"), true
	case first.is("keyof"):
		return newExternalType("String"), true
	case first.is("readonly", "?") && p.length() > 1:
		return s.resolveType(p.dropFirst()), true
	case p.last().is("]") && p.last().matchBracket() != first:
		return j.resolveIndexedType(s, p), true
	case first.is("typeof"):
		return s.inferExpr(p.dropFirst()), true
	case p.isBracketed('{'):
		return resolveTypeLiteral(first), true
	case p.isBracketed('['):
		return resolveScriptTuple(s, first.getContents()), true
	case p.length() == 1 && !first.isWord():
		return inferStringLiteral(first), true
	case p.length() == 1 && isDigit(first.bytes()[0]):
		return newExternalType("Number"), true
	}
	if v, found := scriptPrimitives[first.text()]; found && p.length() == 1 {
		return v, true
	}
	return applyUtilityType(s, p.file, s.resolveCommonType(p)), true
}

// resolveIndexedType resolves "A[]", "A['b']" and "A[number]".
func (j script) resolveIndexedType(s *solver, p span) value {
	open := p.last().matchBracket()
	if !open.exists() {
		return value{}
	}
	base := s.resolveType(p.sliceBefore(open))
	if open.getContents().isEmpty() {
		return newExternalType("Array", base)
	}
	return base.mapUnion(func(v value) value { return j.inferIndex(s, v, open.getContents()) })
}

func resolveScriptTuple(s *solver, list span) value {
	all := value{kind: tuple}
	for _, elem := range list.split(",") {
		if elem.first().is("...") {
			return newExternalType("Array", value{})
		}
		if label := elem.find(":"); label.exists() {
			elem = elem.sliceAfter(label)
		}
		all.parts = append(all.parts, s.resolveType(elem))
	}
	return all
}

// applyUtilityType evaluates v if it is a built-in utility type such as Partial.
func applyUtilityType(s *solver, f *file, v value) value {
	if v.kind != external {
		return v
	}
	switch subject := v.getPart(0); v.name {
	case "Partial", "Required", "Readonly", "NonNullable", "NoInfer", "Exclude", "Extract", "$ReadOnly", "$Exact":
		return subject
	case "Awaited":
		return unwrapPromise(s, f, subject)
	case "InstanceType":
		return subject.toInstance()
	case "ReturnType":
		if subject.kind == function {
			return s.inferResult(subject)
		}
		return value{}
	case "Parameters", "ConstructorParameters", "ThisParameterType":
		return value{}
	}
	return v
}

func unwrapPromise(s *solver, f *file, v value) value {
	return v.mapUnion(func(elem value) value {
		for _, a := range s.newTypeGraph(f).Linearize(elem) {
			if a.Type.kind == external && a.Type.name == "Promise" {
				return a.Type.getPart(0)
			}
		}
		return elem
	})
}

// lookupUtilityMember looks up w in v, an external type that is derived from another, such as Omit.
func lookupUtilityMember(s *solver, v value, w lookupKey) (binding, bool) {
	isListed := func(keys value) bool {
		return slices.ContainsFunc(keys.listAlternatives(), func(k value) bool { return k.constant == `"`+w.name+`"` })
	}
	switch {
	case v.name == "Omit" && isListed(v.getPart(1)),
		v.name == "Pick" && !isListed(v.getPart(1)) && v.getPart(1).listAlternatives()[0].constant != "":
		return missingBinding, true
	case v.name == "Omit", v.name == "Pick":
		return s.lookupMember(v.getPart(0), w), true
	case v.name == "Record":
		b := bindExternal("Record." + w.name)
		b.value, b.isAssumed = v.getPart(1), !isListed(v.getPart(0))
		return b, true
	case len(s.findModels(w.site.file, v.name)) == 0:
		// An external generic type may forward the members of its type argument.
		for _, argument := range v.parts {
			if b := s.lookupMember(argument, w); len(b.definitions) > 0 {
				return b.markUnresolved(), true
			}
		}
	}
	return binding{}, false
}

// lookupMappedMember looks up w in "{ [K in Keys]: T[K] }", which has the members of T. A member of any other mapped
// type is unresolved.
func lookupMappedMember(s *solver, v value, clause token, w lookupKey) binding {
	subst := s.buildSubstitution(v, definition{})
	keys := clause.getContents().dropFirst().dropFirst()
	listed := s.substitute(s.resolveType(keys), subst).listAlternatives()
	mayBeName := func(key value) bool { return key.constant == "" || key.constant == `"`+w.name+`"` }
	if !slices.ContainsFunc(listed, mayBeName) {
		return missingBinding
	}
	colon := newInnerSpan(clause.matchBracket(), clause.findOuterBracket().matchBracket()).find(":")
	if !colon.exists() || keys.find("as").exists() {
		return binding{}
	}
	mapped := newSpan(colon.next(), findScriptExprEnd(colon.next()))
	index := mapped.last().matchBracket()
	isIndexedByKey := mapped.last().is("]") && index.getContents().text() == clause.next().text()
	if !isIndexedByKey || parseChain(mapped.last()) != mapped {
		return binding{}
	}
	return s.lookupMember(s.substitute(s.resolveType(mapped.sliceBefore(index)), subst), w)
}

// expandAlias treats "type A = { ... }" as a distinct type.
func (j script) expandAlias(s *solver, d definition) (value, bool) {
	v, isAlias := j.defaultRules.expandAlias(s, d)
	// For "B & { a: T }", the summary already lists the members and B as A's own.
	isOwnBody := func(part value) bool { return part.kind == unnamed && part.body == d.body() }
	if v.kind == intersection && slices.ContainsFunc(v.parts, isOwnBody) &&
		len(v.parts) == 1+len(d.Details.Supertypes) {
		return value{}, false
	}
	return v, isAlias
}
