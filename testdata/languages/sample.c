#include <stdio.h>
#define TWICE(n) ((n) + helper(n))
#ifdef WIDE
#define WIDTH 2
static long scale(long by) {
#else
#define WIDTH 1
static int scale(int by) {
#endif
	return by * WIDTH;
}

typedef struct node { struct node *next; unsigned flag : 1; } node_t;
typedef struct { int x, y; } point;
typedef void (*visit_fn)(node_t *item);
enum color { RED, GREEN = 2 };
union value;
extern int shared;
API_EXPORT int NORETURN fail(const char *format, ...) PRINTF_LIKE(1, 2);
LIST_OF(point) *points(void);
REGISTER(scale)
static const char *names[] = { "first", 0 };
EXPORT_SYMBOL(scale);

int old_style(count, text)
	int count;
	char *text;
{
	return count + *text; // continued \
	still_comment
}

TEST(suite, "title") {
	check(1'000 + '"');
}

static int walk(node_t *head, int depth UNUSED) {
	int total = 0, *last;
	for_each(head, next) {
		point here;
		total += TWICE(depth);
	}
	switch (depth) {
	case RED:
		goto out;
	}
#define STEP(k) total += k
	STEP(1)
	for (int i = 0; i < 2; i++) printf("%d", i);
out:
	return total;
}
