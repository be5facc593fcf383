package resolve

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

const javaPrelude = `
class Object {
  int complete_; String toString(); int hashCode(); boolean equals(Object o); Class getClass(); Object clone();
  void finalize(); void notify(); void notifyAll(); void wait();
}
class Enum<E> extends Object {
  int complete_; String name(); int ordinal(); int compareTo(E e); Class getDeclaringClass();
  E[] values(); E valueOf(String name);
}
class Array<E> { E element_; E indexed_; int length; E[] clone(); }
class Class<T> { T cast(Object o); T newInstance(); T[] getEnumConstants(); }
interface Iterable<E> { E element_; Iterator<E> iterator(); void forEach(Consumer<E> c); }
interface Iterator<E> { E next(); }
interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { E nextElement(); }
interface Collection<E> extends Iterable<E> { Stream<E> stream(); boolean removeIf(Predicate<E> p); }
interface List<E> extends Collection<E> {
  E get(int i); E set(int i, E e); E remove(int i); E getFirst(); E getLast(); List<E> subList(int a, int b);
  ListIterator<E> listIterator(); void sort(Comparator<E> c); <T> List<T> of(T... all);
}
interface Queue<E> extends Collection<E> { E peek(); E poll(); E remove(); E element(); E take(); }
interface Deque<E> extends Queue<E> {
  E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast();
  E removeFirst(); E removeLast();
}
interface Set<E> extends Collection<E> { E first(); E last(); <T> Set<T> of(T... all); }
interface Map<K, V> {
  V get(Object k); V put(K k, V v); V remove(Object k); V getOrDefault(Object k, V v); V putIfAbsent(K k, V v);
  V computeIfAbsent(K k, Function<K, V> f); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  void forEach(BiConsumer<K, V> c);
}
interface Entry<K, V> { K getKey(); V getValue(); }
class ArrayList<E> implements List<E> {}
class LinkedList<E> implements List<E>, Deque<E> {}
class Stack<E> implements List<E>, Deque<E> {}
class ArrayDeque<E> implements Deque<E> {}
class PriorityQueue<E> implements Queue<E> {}
class BlockingQueue<E> implements Queue<E> {}
class HashSet<E> implements Set<E> {}
class LinkedHashSet<E> implements Set<E> {}
class SortedSet<E> implements Set<E> {}
class TreeSet<E> implements Set<E> {}
class EnumSet<E> implements Set<E> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class SortedMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class ConcurrentMap<K, V> implements Map<K, V> {}
class ConcurrentHashMap<K, V> implements Map<K, V> {}
class Optional<T> {
  T get(); T orElse(T t); T orElseGet(Supplier<T> s); T orElseThrow(); void ifPresent(Consumer<T> c);
  Optional<T> filter(Predicate<T> p); <R> Optional<R> map(Function<T, R> f);
  <R> Optional<R> of(R r); <R> Optional<R> ofNullable(R r);
}
interface Stream<T> {
  Stream<T> filter(Predicate<T> p); <R> Stream<R> map(Function<T, R> f);
  <R> Stream<R> flatMap(Function<T, Stream<R>> f);
  Stream<T> sorted(Comparator<T> c); Stream<T> distinct(); Stream<T> limit(long n); Stream<T> skip(long n);
  Stream<T> peek(Consumer<T> c); void forEach(Consumer<T> c); Optional<T> findFirst(); Optional<T> findAny();
  boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p); boolean noneMatch(Predicate<T> p);
  IntStream mapToInt(Predicate<T> f); LongStream mapToLong(Predicate<T> f); List<T> toList();
}
interface Supplier<T> { T get(); T call_(); }
interface Callable<T> { T call(); T call_(); }
interface Consumer<T> { void call_(T t); }
interface BiConsumer<A, B> { void call_(A a, B b); }
interface Predicate<T> { boolean call_(T t); }
interface Comparator<T> { int call_(T a, T b); }
interface Function<T, R> { R apply(T t); R call_(T t); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BiFunction<A, B, R> { R apply(A a, B b); R call_(A a, B b); }
interface Future<T> { T get(); }
class CompletableFuture<T> { T get(); T join(); }
class ThreadLocal<T> { T get(); }
class AtomicReference<T> { T get(); T getAndSet(T t); }
class WeakReference<T> { T get(); }
class SoftReference<T> { T get(); }
class Objects { <T> T requireNonNull(T t); }
class Arrays { <T> List<T> asList(T... all); <T> Stream<T> stream(T[] all); }
`

// getModelName does not map the types of other libraries to same-name types of the standard library.
func (java) getModelName(external string) string {
	if strings.HasPrefix(external, "java.") {
		return getLastName(external)
	}
	return strings.TrimPrefix(external, "Map.")
}

var javaPrimitives = []string{"boolean", "byte", "char", "short", "int", "long", "float", "double"}

func (java) resolveType(s *solver, p span) (value, bool) {
	first := p.first()
	switch {
	case first.is("@"):
		rest := first.advance(2)
		for rest.shape() == '.' {
			rest = rest.advance(2)
		}
		if rest.shape() == '(' {
			rest = rest.skipGroup()
		}
		return s.resolveType(p.sliceFrom(rest)), true
	case first.is("?"): // "? extends T"
		return s.resolveType(p.dropFirst().dropFirst()), true
	case p.length() > 1 && p.last().definition().exists(): // the "int a" of "int a[]"
		return s.resolveType(p.sliceBefore(p.last())), true
	case p.find("&").exists():
		return value{kind: intersection, parts: mapSlice(p.split("&"), s.resolveType)}, true
	case p.length() == 1 && first.is("void"):
		return value{kind: null}, true
	case p.length() == 1 && first.is(javaPrimitives...):
		return newExternalType(first.text()), true
	}
	return value{}, false
}

// parseNode parses "A.@Marked B" and the body of an anonymous class, and treats "(A) (b)" as a cast, not a call.
func (java) parseNode(last token) (chainNode, bool) {
	if last.isWord() && last.advance(-2).is("@") && last.advance(-2).followsDot() {
		return chainNode{kind: memberNode, tokens: newSpan(last, last), receiver: last.advance(-4), selector: "."}, true
	}
	open := last.matchBracket()
	if !last.hasShape(")}") || open.previous().shape() != ')' {
		return chainNode{}, false
	}
	if last.shape() == ')' {
		return chainNode{kind: groupNode, tokens: newSpan(open, last)}, true
	}
	c := open.scope()
	isAnonymous := c.kind() == summary.TypeScope && c.span().first() == open
	return chainNode{kind: customNode, tokens: newSpan(open, last), receiver: open.previous()}, isAnonymous
}

func (java) inferNode(s *solver, l chainNode) (value, bool) {
	first := l.tokens.first()
	switch {
	case l.kind == customNode:
		return resolveTypeLiteral(first), true
	case l.kind == memberNode && first.is("class"):
		return newExternalType("java.lang.Class", s.resolveType(parseChain(l.receiver))), true
	case l.kind == memberNode && first.is("this", "super"):
		return inferJavaQualifiedThis(s, l), true
	case l.kind == callNode && l.receiver.isWord():
		if d := s.bindWord(l.receiver).getDefinition(); d.exists() && isRecordComponent(d) {
			return s.inferOperand(l.receiver), true
		}
	}
	return value{}, false
}

// inferJavaQualifiedThis infers "Outer.this", "Outer.super" and "Interface.super".
func inferJavaQualifiedThis(s *solver, l chainNode) value {
	class := s.resolveNamedType(l.receiver, nil)
	if class.kind != named || class.definition.Kind == summary.KindInterface && l.tokens.first().is("super") {
		return class
	}
	self := s.getScopeType(class.definition.body())
	self.isSuper = l.tokens.first().is("super")
	return self
}

func (java) inferExpr(s *solver, p span) (value, bool) {
	first := p.first()
	if equals := p.find("="); equals.isAssignment() {
		return s.inferExpr(p.sliceBefore(equals)), true
	}
	if ifTrue, ifFalse, found := p.splitTernary(); found {
		// For two different types, the compiler uses a common supertype, which is not computed here.
		if v := s.inferUnion(ifTrue, ifFalse); v.kind != union {
			return v, true
		}
		return value{}, true
	}
	operand := p
	isCast := isJavaCast(first) && p.contains(first.skipGroup())
	if isCast {
		operand = p.sliceAfter(first.matchBracket())
	}
	switch {
	case operand.findFunction().exists():
	case operand.find("::").exists():
		if v := s.inferOperand(p.last()); v.kind == function && !isCast {
			return v, true
		}
	case hasJavaOperator(operand):
		return opaqueExternal, true
	}
	switch {
	case isCast:
		return s.resolveType(first.getContents()), true
	case first.is("new") && p.find("[").exists() && !p.find("(").exists():
		return newExternalType(p.file.traits.listType, resolveJavaElementType(s, p.dropFirst())), true
	case first.is("new"):
		return s.inferExpr(p.dropFirst()), true
	}
	return value{}, operand.find("::").exists()
}

// hasJavaOperator reports whether p has an operator that can only yield a number, a string or a boolean.
func hasJavaOperator(p span) bool {
	return p.findFunc(func(t token) bool {
		return t.hasShape("+-*/%!=<>&|^~") && !t.findClosingAngle().exists() || t.is("instanceof")
	}).exists()
}

// resolveJavaElementType returns the element type of "T[2]" or "T[]{a}", or unknown for nested arrays.
func resolveJavaElementType(s *solver, p span) value {
	open := p.find("[")
	if open.skipGroup().is("[") {
		return value{}
	}
	return s.resolveType(p.sliceBefore(open))
}

// findCallTarget returns the single abstract method of the functional interface v.
func (j java) findCallTarget(s *solver, f *file, v value) value {
	for _, a := range s.listAncestors(f, v) {
		if a.Type.kind == external {
			return j.defaultRules.findCallTarget(s, f, a.Type)
		}
		var abstract []definition
		for _, name := range a.Type.getMemberScope().listNames() {
			abstract = append(abstract, filterSlice(a.Type.getMemberScope().lookupLocal(name), func(d definition) bool {
				return d.Kind == summary.KindMethod && d.Role == summary.Declares
			})...)
		}
		if len(abstract) > 0 {
			return s.specializeType(newFunctionValue(abstract), a.Type)
		}
	}
	return value{}
}

// inferResult infers the result of a lambda with an expression body.
func (java) inferResult(s *solver, callee value) (value, bool) {
	if callee.definition.exists() {
		return value{}, false
	}
	lambda := callee.body.span()
	if arrow := lambda.find("->"); arrow.exists() {
		return s.inferExpr(lambda.sliceAfter(arrow.next())), true
	}
	return value{}, true
}

func (j java) inferExternalCall(s *solver, callee value, arguments []span) value {
	if callee.isType {
		return callee.toInstance()
	}
	return j.defaultRules.inferExternalCall(s, callee, arguments)
}
