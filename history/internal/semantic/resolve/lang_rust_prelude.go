package resolve

import "strings"

const (
	// rustAnyType models the members that standard traits provide for nearly every type.
	rustAnyType = "any_"
	// rustPointerMarker marks the model of a type that dereferences to its first type argument.
	rustPointerMarker = "pointer_"
)

func (rust) getModelName(external string) string {
	switch name := getLastName(external); name {
	case "Arc", "Rc":
		return "Shared"
	case "Ref", "RefMut", "MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "LazyLock", "LazyCell", "ManuallyDrop":
		return "Guard"
	case "BTreeMap":
		return "HashMap"
	case "BTreeSet", "HashSet", "BinaryHeap":
		return "Set"
	case "VecDeque":
		return "Vec"
	case "OnceCell":
		return "OnceLock"
	case "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator":
		return "Iterator"
	case "Iter", "IterMut", "IntoIter", "Drain":
		if strings.HasPrefix(external, "std::slice::") || strings.HasPrefix(external, "std::vec::") {
			return "Iterator"
		}
		return ""
	case "Mutex", "RwLock": // those of other crates do not return a Result
		if !strings.HasPrefix(external, "std::") {
			return ""
		}
		return "Mutex"
	case "take", "replace":
		if !strings.HasPrefix(external, "std::mem::") {
			return ""
		}
		return "take"
	default:
		return name
	}
}

const rustPrelude = `
trait any_ {
	fn clone(&self) -> Self; fn to_owned(&self) -> Self; fn to_string(&self) -> String; fn default() -> Self;
	fn from(a: _) -> Self; fn into(self); fn try_into(self); fn eq(&self); fn ne(&self); fn cmp(&self);
	fn partial_cmp(&self); fn hash(&self); fn fmt(&self);
}
fn Some<T>(a: T) -> Option<T>;
fn Ok<T>(a: T) -> Result<T>;
fn take<T>(a: T) -> T;
trait Option<T> {
	const element_: T;
	fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T; fn unwrap_or_else(self) -> T;
	fn unwrap_or_default(self) -> T; fn get_or_insert(self) -> T; fn get_or_insert_with(self) -> T;
	fn insert(self) -> T; fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn take(self) -> Self;
	fn replace(self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self; fn or(self) -> Self;
	fn or_else(self) -> Self; fn filter(self, f: fn(T)) -> Self; fn ok_or(self) -> Result<T>;
	fn ok_or_else(self) -> Result<T>; fn map<U>(self, f: fn(T) -> U) -> Option<U>;
	fn and_then<U>(self, f: fn(T) -> U) -> U; fn map_or<U>(self, a: _, f: fn(T) -> U) -> U;
	fn map_or_else<U>(self, a: _, f: fn(T) -> U) -> U; fn is_some_and(self, f: fn(T)) -> bool;
	fn is_none_or(self, f: fn(T)) -> bool; fn is_some(self) -> bool; fn is_none(self) -> bool;
	fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>;
}
trait Result<T, E> {
	fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T; fn unwrap_or_else(self, f: fn(E)) -> T;
	fn unwrap_or_default(self) -> T; fn unwrap_err(self) -> E; fn expect_err(self) -> E; fn ok(self) -> Option<T>;
	fn err(self) -> Option<E>; fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn is_ok(self) -> bool;
	fn is_err(self) -> bool; fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
	fn map_err<U>(self, f: fn(E) -> U) -> Result<T, U>; fn and_then<U>(self, f: fn(T) -> U) -> U;
	fn map_or<U>(self, a: _, f: fn(T) -> U) -> U; fn or_else(self, f: fn(E)) -> Result<T>;
}
trait Iterator<T> {
	const element_: T;
	fn next(self) -> Option<T>; fn next_back(self) -> Option<T>; fn last(self) -> Option<T>;
	fn nth(self) -> Option<T>; fn peek(self) -> Option<T>; fn max(self) -> Option<T>; fn min(self) -> Option<T>;
	fn find(self, f: fn(T)) -> Option<T>; fn max_by_key(self, f: fn(T)) -> Option<T>;
	fn min_by_key(self, f: fn(T)) -> Option<T>; fn position(self, f: fn(T)) -> Option<usize>;
	fn rev(self) -> Iterator<T>; fn skip(self) -> Iterator<T>; fn take(self) -> Iterator<T>;
	fn chain(self) -> Iterator<T>; fn cloned(self) -> Iterator<T>; fn copied(self) -> Iterator<T>;
	fn peekable(self) -> Iterator<T>; fn by_ref(self) -> Self; fn into_iter(self) -> Iterator<T>;
	fn filter(self, f: fn(T)) -> Iterator<T>; fn take_while(self, f: fn(T)) -> Iterator<T>;
	fn skip_while(self, f: fn(T)) -> Iterator<T>; fn enumerate(self) -> Iterator<(usize, T)>;
	fn zip(self) -> Iterator<(T, _)>; fn map<U>(self, f: fn(T) -> U) -> Iterator<U>;
	fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>; fn flat_map(self, f: fn(T));
	fn find_map<U>(self, f: fn(T) -> U) -> U; fn any(self, f: fn(T)) -> bool; fn all(self, f: fn(T)) -> bool;
	fn for_each(self, f: fn(T)); fn fold<U>(self, a: U, f: fn(U, T)) -> U; fn collect<C>(self) -> C;
	fn count(self) -> usize;
}
trait slice<T> {
	const element_: T; const indexed_: T;
	fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>;
	fn first(self) -> Option<T>; fn last(self) -> Option<T>; fn last_mut(self) -> Option<T>;
	fn first_mut(self) -> Option<T>; fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>;
	fn to_vec(self) -> Vec<T>; fn len(self) -> usize; fn is_empty(self) -> bool; fn contains(self) -> bool;
	fn sort_by(self, f: fn(T, T)); fn sort_by_key(self, f: fn(T)); fn binary_search_by_key(self, a: _, f: fn(T));
	fn windows(self) -> Iterator<slice<T>>; fn chunks(self) -> Iterator<slice<T>>;
}
trait Vec<T>: slice<T> {
	fn new() -> Vec<T>; fn with_capacity() -> Vec<T>; fn push(self); fn clear(self); fn pop(self) -> Option<T>;
	fn pop_front(self) -> Option<T>; fn pop_back(self) -> Option<T>; fn front(self) -> Option<T>;
	fn back(self) -> Option<T>; fn remove(self) -> T; fn swap_remove(self) -> T; fn drain(self) -> Iterator<T>;
	fn retain(self, f: fn(T)); fn as_slice(self) -> slice<T>; fn as_mut_slice(self) -> slice<T>;
}
trait Set<T> {
	const element_: T;
	fn new() -> Set<T>; fn iter(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>; fn get(self) -> Option<T>;
	fn pop(self) -> Option<T>; fn len(self) -> usize; fn is_empty(self) -> bool;
}
trait HashMap<K, V> {
	const element_: (K, V); const indexed_: V;
	fn new() -> HashMap<K, V>; fn get(self) -> Option<V>; fn get_mut(self) -> Option<V>; fn insert(self) -> Option<V>;
	fn remove(self) -> Option<V>; fn keys(self) -> Iterator<K>; fn values(self) -> Iterator<V>;
	fn values_mut(self) -> Iterator<V>; fn into_values(self) -> Iterator<V>; fn iter(self) -> Iterator<(K, V)>;
	fn iter_mut(self) -> Iterator<(K, V)>; fn into_iter(self) -> Iterator<(K, V)>; fn entry(self) -> entry_<V>;
	fn len(self) -> usize; fn is_empty(self) -> bool;
}
trait entry_<V> { fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V; }
trait str { fn parse<T>(self) -> Result<T>; fn len(self) -> usize; fn is_empty(self) -> bool; }
trait String: str { fn new() -> String; }
trait Box<T> { const pointer_: T; fn new<U>(a: U) -> Box<U>; fn as_ref(self) -> T; fn as_mut(self) -> T;
	fn clone(self) -> Self; fn fmt(self); fn eq(self); }
trait Shared<T> { const pointer_: T; fn new<U>(a: U) -> Shared<U>; fn as_ref(self) -> T; fn clone(self) -> Self;
	fn fmt(self); fn eq(self); }
trait Guard<T> { const pointer_: T; fn fmt(self); }
trait Pin<T> { const pointer_: T; fn new<U>(a: U) -> Pin<U>; fn as_mut(self) -> Self; fn as_ref(self) -> Self;
	fn get_mut(self) -> T; fn get_ref(self) -> T; fn get_unchecked_mut(self) -> T; fn set(self); }
trait Cow<T> { const pointer_: T; fn to_mut(self) -> T; fn into_owned(self) -> T; fn as_ref(self) -> T;
	fn clone(self) -> Self; fn fmt(self); fn eq(self); }
trait RefCell<T> {
	fn new<U>(a: U) -> RefCell<U>; fn borrow(self) -> Ref<T>; fn borrow_mut(self) -> Ref<T>; fn get_mut(self) -> T;
	fn into_inner(self) -> T;
}
trait Cell<T> { fn new<U>(a: U) -> Cell<U>; fn get(self) -> T; fn take(self) -> T; fn replace(self) -> T; }
trait Mutex<T> {
	fn new<U>(a: U) -> std::Mutex<U>; fn lock(self) -> Result<Ref<T>>; fn read(self) -> Result<Ref<T>>;
	fn write(self) -> Result<Ref<T>>; fn into_inner(self) -> Result<T>;
}
trait NonNull<T> { fn as_ref(self) -> T; fn as_mut(self) -> T; }
trait OnceLock<T> { fn get(self) -> Option<T>; fn get_or_init(self) -> T; }
`
