package resolve

// cppPrelude models the standard library (prelude.go). Iterators are modeled as pointers.
const cppPrelude = `
template <class A, class B> struct pair { A first; B second; };
template <class T> struct range_ {
	typedef T value_type;
	typedef T *iterator;
	typedef T *const_iterator;
	typedef T *reverse_iterator;
	typedef T *const_reverse_iterator;
	T *begin(); T *end(); T *cbegin(); T *cend(); T *rbegin(); T *rend();
	T *find(int key); T *lower_bound(int key); T *upper_bound(int key); T *erase(int at);
};
template <class T> struct vector : range_<T> {
	T operator[](int at); T at(int at); T front(); T back(); T top(); T emplace_back(...); T *data();
};
template <class T> struct array : vector<T> {};
template <class T> struct deque : vector<T> {};
template <class T> struct list : vector<T> {};
template <class T> struct forward_list : vector<T> {};
template <class T> struct span : vector<T> {};
template <class T> struct initializer_list : vector<T> {};
template <class T> struct queue : vector<T> {};
template <class T> struct priority_queue : vector<T> {};
template <class T> struct stack : vector<T> {};
template <class T> struct set : range_<T> { pair<T *, bool> insert(T element); };
template <class T> struct multiset : range_<T> {};
template <class T> struct unordered_set : set<T> {};
template <class K, class V> struct map : range_<pair<K, V>> {
	typedef V mapped_type;
	V operator[](K key); V at(K key);
	pair<pair<K, V> *, bool> insert(...);
	pair<pair<K, V> *, bool> emplace(...);
	pair<pair<K, V> *, bool> try_emplace(...);
};
template <class K, class V> struct unordered_map : map<K, V> {};
template <class K, class V> struct multimap : range_<pair<K, V>> {};
template <class T> struct unique_ptr { T *operator->(); T operator*(); T *get(); T *release(); };
template <class T> struct shared_ptr : unique_ptr<T> {};
template <class T> struct auto_ptr : unique_ptr<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional { T *operator->(); T operator*(); T value(); };
template <class T> struct reference_wrapper { T get(); };
template <class T> struct atomic { T load(...); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T next(T iterator, ...);
template <class T> T prev(T iterator, ...);
template <class T> T find(T first, T last, ...);
template <class T> T find_if(T first, T last, ...);
template <class T> T lower_bound(T first, T last, ...);
template <class T> T upper_bound(T first, T last, ...);
`
