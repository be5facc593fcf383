// The Go binding links tree-sitter in but does not export its header, so the structs that we pass
// to it are declared again here. TestStructsMatchTreeSitter holds each to the real header.

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint32_t context[4];
	const void *id;
	const void *tree;
} our_TSNode;

typedef struct {
	const void *tree;
	const void *id;
	uint32_t context[3];
} our_TSTreeCursor;

typedef struct {
	uint32_t row;
	uint32_t column;
} our_TSPoint;

typedef struct {
	void *payload;
	const char *(*read)(void *payload, uint32_t offset, our_TSPoint position, uint32_t *length);
	int encoding;
	void *decode;
} our_TSInput;

typedef struct {
	void *payload;
	uint32_t current_byte_offset;
	bool has_error;
} our_TSParseState;

typedef struct {
	void *payload;
	bool (*progress_callback)(our_TSParseState *state);
} our_TSParseOptions;

enum { our_TSInputEncodingUTF8 = 0 };
