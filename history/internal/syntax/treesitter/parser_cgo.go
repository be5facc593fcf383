//go:build cgo

package treesitter

// This file calls tree-sitter's C API directly. The binding's progress callback leaks with each parse,
// and copying a tree through the binding's cursor took two thirds as long as parsing it.

/*
#include <stdlib.h>

#include "treesitter.h"

extern void ts_set_allocator(void *, void *, void *, void *);
extern void *ts_parser_new(void);
extern void ts_parser_delete(void *);
extern bool ts_parser_set_language(void *, const void *);
extern void *ts_parser_parse_with_options(void *, const void *, our_TSInput, our_TSParseOptions);
extern void ts_tree_delete(void *);
extern our_TSNode ts_tree_root_node(const void *);
extern our_TSTreeCursor ts_tree_cursor_new(our_TSNode);
extern void ts_tree_cursor_delete(our_TSTreeCursor *);
extern our_TSNode ts_tree_cursor_current_node(const our_TSTreeCursor *);
extern uint16_t ts_tree_cursor_current_field_id(const our_TSTreeCursor *);
extern bool ts_tree_cursor_goto_first_child(our_TSTreeCursor *);
extern bool ts_tree_cursor_goto_next_sibling(our_TSTreeCursor *);
extern bool ts_tree_cursor_goto_parent(our_TSTreeCursor *);
extern uint16_t ts_node_symbol(our_TSNode);
extern uint32_t ts_node_start_byte(our_TSNode);
extern uint32_t ts_node_end_byte(our_TSNode);
extern uint32_t ts_node_descendant_count(our_TSNode);
extern bool ts_node_is_named(our_TSNode);
extern bool ts_node_has_error(our_TSNode);

// While it recovers from errors, the parser may copy all that it has skipped in each single action. Only
// its allocations reveal that work. A parse stays on one thread, so a thread-local counter is exact.
static _Thread_local int64_t bytes_allocated;

// tree-sitter expects an allocator not to return when there is no memory.
static void *counted(void *memory, size_t size) {
	if (size > 0 && !memory) {
		abort();
	}
	bytes_allocated += size;
	return memory;
}

static void *counted_malloc(size_t size) { return counted(malloc(size), size); }
static void *counted_calloc(size_t count, size_t size) { return counted(calloc(count, size), count * size); }
static void *counted_realloc(void *old, size_t size) { return counted(realloc(old, size), size); }

static void count_allocations(void) { ts_set_allocator(counted_malloc, counted_calloc, counted_realloc, free); }

// Text is supplied in short chunks, so that a scanner that reads the same range repeatedly
// must request it again, and is charged for it.
enum { chunk_size = 128 };

// allowance is the work limit of a parse, and the conversion rates to work units.
typedef struct {
	int64_t work, work_per_report, allocated_bytes_per_work;
} allowance;

// metered_text is a text being parsed, and the work that this has taken.
typedef struct {
	const char *bytes;
	uint32_t length;
	allowance allowed;
	int64_t bytes_read, reports;
} metered_text;

static int64_t work_done(const metered_text *text) {
	return text->bytes_read + text->reports * text->allowed.work_per_report +
		bytes_allocated / text->allowed.allocated_bytes_per_work;
}

static const char *read_chunk(void *payload, uint32_t offset, our_TSPoint position, uint32_t *length) {
	metered_text *text = payload;
	if (offset >= text->length) {
		*length = 0;
		return "";
	}
	uint32_t rest = text->length - offset;
	*length = rest < chunk_size ? rest : chunk_size;
	text->bytes_read += *length;
	return text->bytes + offset;
}

// report_progress is called after every 100 actions of the parser, and stops it by returning true.
static bool report_progress(our_TSParseState *state) {
	metered_text *text = state->payload;
	text->reports++;
	return work_done(text) > text->allowed.work;
}

typedef struct {
	bool knows_language;
	void *tree; // NULL if the parser was stopped
	int64_t work;
	uint32_t node_count;
	bool faulty;
} parse_result;

// parse uses a new parser each time. That is cheap, and leaves no state by which one parse could affect the next.
static parse_result parse(const void *language, const char *bytes, uint32_t length, allowance allowed) {
	metered_text text = {.bytes = bytes, .length = length, .allowed = allowed};
	our_TSInput input = {.payload = &text, .read = read_chunk, .encoding = our_TSInputEncodingUTF8};
	our_TSParseOptions options = {.payload = &text, .progress_callback = report_progress};
	void *parser = ts_parser_new();
	parse_result result = {.knows_language = ts_parser_set_language(parser, language)};
	bytes_allocated = 0;
	result.tree = ts_parser_parse_with_options(parser, NULL, input, options);
	result.work = work_done(&text);
	ts_parser_delete(parser);
	if (result.tree) {
		our_TSNode root = ts_tree_root_node(result.tree);
		result.node_count = ts_node_descendant_count(root);
		result.faulty = ts_node_has_error(root);
	}
	return result;
}

typedef struct {
	int32_t start, end, parent;
	uint16_t symbol, field;
	bool named;
} flat_node;

// flatten lists a tree's nodes, parents first, and returns how many it listed.
static int32_t flatten(const void *tree, flat_node *out, int32_t room) {
	our_TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
	int32_t count = 0, parent = -1;
	for (bool more = true; more && count < room; count++) {
		our_TSNode node = ts_tree_cursor_current_node(&cursor);
		bool named = ts_node_is_named(node);
		out[count] = (flat_node){
			.start = ts_node_start_byte(node),
			.end = ts_node_end_byte(node),
			.parent = parent,
			.symbol = ts_node_symbol(node),
			.field = named ? ts_tree_cursor_current_field_id(&cursor) : 0,
			.named = named,
		};
		if (named && ts_tree_cursor_goto_first_child(&cursor)) {
			parent = count;
			continue;
		}
		while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			more = ts_tree_cursor_goto_parent(&cursor);
			if (more) {
				parent = out[parent].parent;
			}
		}
	}
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// CanParse reports whether this build includes tree-sitter.
const CanParse = true

// The binding's Node and TreeCursor each wrap only the C struct. These lines fail to compile if the structs in
// treesitter.h differ from them in size.
var (
	_ [unsafe.Sizeof(sitter.Node{})]byte       = [C.sizeof_our_TSNode]byte{}
	_ [unsafe.Sizeof(sitter.TreeCursor{})]byte = [C.sizeof_our_TSTreeCursor]byte{}
)

// This also replaces the binding's allocator, which routes every malloc through Go and is slow.
var countAllocations = sync.OnceFunc(func() { C.count_allocations() })

// Parser parses one language. It is safe for concurrent use.
type Parser struct {
	language unsafe.Pointer
	// types and fields map IDs to the names of node types and fields.
	types, fields []string
}

// NewParser returns the parser of a grammar, given the Language function of the grammar's Go binding.
func NewParser(binding func() unsafe.Pointer) *Parser {
	countAllocations()
	p := &Parser{language: binding()}
	language := sitter.NewLanguage(p.language)
	for id := range uint16(language.NodeKindCount()) {
		p.types = append(p.types, language.NodeKindForId(id))
	}
	for id := range uint16(language.FieldCount() + 1) {
		p.fields = append(p.fields, language.FieldNameForId(id))
	}
	return p
}

// Parse returns the syntax tree of text, and charges the work to b.
func (p *Parser) Parse(text string, b *Budget) (*Tree, error) {
	bytes := (*C.char)(unsafe.Pointer(unsafe.StringData(text)))
	result := C.parse(p.language, bytes, C.uint32_t(len(text)), C.allowance{
		work:                     C.int64_t(b.Remaining),
		work_per_report:          workPerProgressReport,
		allocated_bytes_per_work: allocatedBytesPerWork,
	})
	b.ChargeWork(int(result.work))
	if !result.knows_language {
		return nil, errors.New("the grammar is incompatible with this version of tree-sitter")
	}
	if result.tree == nil {
		return nil, ErrBudgetExceeded
	}
	defer C.ts_tree_delete(result.tree)
	if b.IsExceeded() {
		return nil, ErrBudgetExceeded
	}
	return &Tree{Nodes: p.copyNodes(result), HasError: bool(result.faulty)}, nil
}

func (p *Parser) copyNodes(parsed C.parse_result) []Node {
	flat := make([]C.flat_node, parsed.node_count)
	count := C.flatten(parsed.tree, &flat[0], C.int32_t(len(flat)))
	nodes := make([]Node, count)
	// In reverse order, each node is prepended to its parent's child list.
	for i, from := range slices.Backward(flat[:count]) {
		n := &nodes[i]
		n.TypeName = ErrorType // the only type whose ID is not in the grammar's list
		if int(from.symbol) < len(p.types) {
			n.TypeName = p.types[from.symbol]
		}
		n.Field = p.fields[from.field]
		n.Named = bool(from.named)
		n.Start = int32(from.start)
		n.End = int32(from.end)
		if from.parent >= 0 {
			n.Parent = &nodes[from.parent]
			n.Next = n.Parent.First
			n.Parent.First = n
		}
	}
	return nodes
}
