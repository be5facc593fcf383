module;
#include <cassert>
#define CHECK(condition, ...) assert(condition)
export module shop.cart:lines;
import std;
export import :prices;
namespace fs = std::filesystem;
using std::vector;

export template <class T> concept Priced = requires(T item) { { item.price() } -> std::integral; };
export {
  enum class [[nodiscard]] Unit : unsigned char { Piece, Dozen [[deprecated]] };
  using Lines = vector<Line *>;
}
export class Cart final : public Base<Cart>, Counter {
  Q_OBJECT
signals:
  void changed(int by = 1);
public:
  virtual const Line *first() const & noexcept = 0;
  auto size(this const Cart &self) -> std::size_t { return self.count; }
  operator const char *() const;
  int Line::*key, count{0};
  API const ElfW(Phdr) *find(map<K, V> *nonnull table, T * = nullptr) NOTHROW;
  union { int code; char *text; };
};
template <Priced T, int N = 2, class... Rest> requires (N > 1)
int Cart::total(T (&items)[N], Rest &&...rest) {
  auto [low, high] = bounds(items);
  Lock guard(mutex);
  foreach (const Line &line, lines) emit changed(line.count);
  return [sum = low](int more) -> int { return sum + more; }(high);
}
void (*handler(int signal))(int);
template <class T> void drop(T value) = delete;
