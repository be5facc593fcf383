#include "shelf.h"
using namespace std::literals;
namespace store::detail {
class EXPORT_API Shelf final : public Base {
  Q_OBJECT
  int secret;
public:
  explicit Shelf(int size) : size_{size}, secret(0) {}
  ~Shelf() override;
  Shelf(const Shelf &) = delete;
  bool operator==(const Shelf &other) const { return other.size_ == size_; }
  operator bool() const;
  [[deprecated("use fit")]] virtual int room() const = 0;
  enum class Mode { Fast, Safe };
  enum Extension {
#define ITEM(x) x,
    ITEM(first)
    ITEM(second)
#undef ITEM
  };
  static Registry registry;
  int size_ = 0;
};

template <class T, int N> T largest(const T (&items)[N]);
using Map = std::map<int, Shelf>;
Registry Shelf::registry;
namespace { int hidden; }

template <> inline void Table<Op, Name>::init() {
#define ENTRY(x) add(x);
  ENTRY(Nop)
  ENTRY(Undef)
}

Result Shelf::fit(Label label, const env::Target &target,
                  bool isWide) {
  const bool isShort = label == S16;
  env::Target copy(target);
  env::Target looked(env::lookup(label));
  if (auto found = target.find<Entry>())
    return use(found, R"tag(raw )" isWide)tag");
  for (const auto &[key, entry] : table)
    entry.touch(new Shelf(key));
  auto twice = [&, step = 2](int n) { int inner = n * step; return inner; };
  struct Local { void run() { isWide(); } };
  try { risky(); } catch (const Error &error) { report(error); }
  return isShort;
}
} // namespace store::detail
extern "C" int legacy(int new_size);
