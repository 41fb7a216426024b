#include <inttypes.h>

#include "base/memory.h"
#include "io/caps.h"
#include "io/macrocell.h"
#include "io/notes.h"
#include "pattern/bytes.h"

typedef struct square {
    uint64_t cells; /* a word below the level of the store's leaves, and from there an id */
    unsigned level;
} square;

typedef struct parser {
    vv_reader *reader;
    vv_tree *tree;
    square *squares; /* by number */
    size_t end, capacity;
    unsigned highest_level;
} parser;

static const char LEAF_FORM[] = "a leaf has at most 8 rows of at most 8 . or *, each ended by $";
static const char NODE_FORM[] = "a node is a level and four numbers, such as 4 1 0 0 2";

bool vv_is_macrocell_header(vv_text line) {
    vv_text_take(&line, "[code]");
    return vv_text_take(&line, "[M2]");
}

static bool is_at_line_end(vv_text *text) {
    if (!vv_text_is_empty(*text) && !vv_is_line_end(*text->at)) {
        vv_text_skip_blanks(text);
        vv_text_take(text, "[/code]");
    }
    return vv_text_is_empty(*text) || vv_is_line_end(*text->at);
}

static vivace_status read_leaf(vv_reader *reader, square *leaf) {
    vv_text text = reader->source.text;
    *leaf = (square){0, VV_WORD_LEVEL};
    for (unsigned y = 0; y < VV_WORD_SIDE; y++) {
        for (unsigned x = 0; x < VV_WORD_SIDE && text.at < text.end; x++, text.at++) {
            if ((*text.at | ('.' ^ '*')) != '.')
                break;
            leaf->cells |= (uint64_t)(*text.at == '*') << (y * VV_WORD_SIDE + x);
        }
        if (vv_text_first(text) != '$')
            break;
        text.at++;
    }
    while (vv_text_first(text) == '$')
        text.at++;
    if (!is_at_line_end(&text))
        return vv_reader_unexpected(reader, LEAF_FORM);
    reader->source.text = text;
    return VIVACE_OK;
}

static vivace_status join_states(parser *p, const uint64_t states[4], uint64_t *cells) {
    bool bytes = vv_nodes_hold_bytes(p->tree->store);
    *cells = 0;
    for (int i = 0; i < 4; i++) {
        VV_TRY(vv_reader_admit(p->reader, states[i]));
        *cells |= states[i] << (bytes ? 8 * i : i / 2 * VV_WORD_SIDE + i % 2);
    }
    return VIVACE_OK;
}

static uint8_t state_in(uint64_t word, int x, int y) {
    return (uint8_t)(word >> 8 * (y % 2 * 2 + x % 2));
}

/* Turns a two-state leaf into a node of a store that holds bytes. */
static vivace_status widen(vv_nodes *store, square *word) {
    vv_quad quad;
    for (int i = 0; i < 4; i++) {
        vv_leaf leaf = {0};
        uint64_t cells = word->cells >> (i / 2 * VV_WORD_SIDE + i % 2) * VV_BYTE_LEAF_SIDE;
        for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++)
            for (int x = 0; x < VV_BYTE_LEAF_SIDE; x++)
                leaf.states[y][x] = cells >> (y * VV_WORD_SIDE + x) & 1;
        VV_TRY(vv_nodes_leaf(store, &leaf, &quad.child[i]));
    }
    uint32_t id = 0;
    VV_TRY(vv_nodes_join(store, quad, &id));
    word->cells = id;
    return VIVACE_OK;
}

static vivace_status find_child(parser *p, uint64_t number, unsigned level, uint64_t *cells) {
    if (number >= p->end)
        return VV_REFUSE(p->reader, "node %zu uses node %" PRIu64 ", which does not come before it",
                         p->end, number);
    if (number != 0 && p->squares[number].level != level - 1)
        return VV_REFUSE(p->reader,
                         "node %zu has level %u, but its child %" PRIu64 " has level %u, not %u",
                         p->end, level, number, p->squares[number].level, level - 1);
    *cells = p->squares[number].cells;
    return VIVACE_OK;
}

static vivace_status join(vv_nodes *store, const uint64_t children[4], square *parent) {
    uint32_t id = 0;
    if (parent->level > store->leaf_level) {
        vv_quad quad;
        for (int i = 0; i < 4; i++)
            quad.child[i] = (uint32_t)children[i];
        VV_TRY(vv_nodes_join(store, quad, &id));
    } else if (vv_nodes_hold_bytes(store)) {
        vv_leaf leaf = {0};
        for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++)
            for (int x = 0; x < VV_BYTE_LEAF_SIDE; x++)
                leaf.states[y][x] = state_in(children[y / 2 * 2 + x / 2], x, y);
        VV_TRY(vv_nodes_leaf(store, &leaf, &id));
    } else if (parent->level == VV_LEAF_LEVEL) {
        vv_leaf leaf;
        for (int y = 0; y < VV_LEAF_SIDE; y++) {
            const uint64_t *pair = children + y / VV_WORD_SIDE * 2;
            int shift = y % VV_WORD_SIDE * VV_WORD_SIDE;
            leaf.rows[y] = (uint8_t)(pair[0] >> shift) | (uint8_t)(pair[1] >> shift) << 8;
        }
        VV_TRY(vv_nodes_leaf(store, &leaf, &id));
    }
    parent->cells = id;
    for (int i = 0; i < 4 && parent->level < store->leaf_level; i++)
        parent->cells |= children[i] << ((i / 2 * VV_WORD_SIDE + i % 2) << (parent->level - 1));
    return VIVACE_OK;
}

static vivace_status read_node(parser *p, square *node) {
    vv_reader *reader = p->reader;
    vv_text text = reader->source.text;
    uint64_t numbers[5];
    for (int i = 0; i < 5; i++) {
        text.at += vv_text_first(text) == ' ';
        if (!vv_is_digit(vv_text_first(text)))
            vv_text_skip_blanks(&text);
        if (!vv_text_take_number(&text, &numbers[i]))
            return vv_reader_unexpected(reader, NODE_FORM);
    }
    if (numbers[0] == 0 || !is_at_line_end(&text))
        return vv_reader_unexpected(reader, NODE_FORM);
    if (numbers[0] > VV_MAX_TREE_LEVEL)
        return VV_FAIL(reader->context, VIVACE_TOO_LARGE,
                       "the node's level is past the limit of %d", VV_MAX_TREE_LEVEL);
    node->level = (unsigned)numbers[0];
    reader->source.text = text;
    uint64_t *children = numbers + 1;
    if (node->level == 1)
        return join_states(p, children, &node->cells);
    for (int i = 0; i < 4; i++)
        VV_TRY(find_child(p, children[i], node->level, &children[i]));
    return join(p->tree->store, children, node);
}

static vivace_status make_room(parser *p) {
    if (p->end < p->capacity)
        return VIVACE_OK;
    size_t capacity = p->capacity + p->capacity / 2 + 1024;
    if (p->end > VV_FREE_NODES + vv_source_stored(&p->reader->source))
        return VV_FAIL(
            p->reader->context, VIVACE_TOO_LARGE,
            "the file passes the limit of %d nodes plus one for each of its bytes" VV_UNPACK_FIRST,
            VV_FREE_NODES);
    square *squares = vv_enlarge(p->reader->context, p->squares, capacity, sizeof *squares);
    if (!squares)
        return VIVACE_NO_MEMORY;
    p->squares = squares;
    p->capacity = capacity;
    return VIVACE_OK;
}

/* The kind of store depends on the rule, so it is made after the notes. */
static vivace_status begin(vv_reader *reader) {
    if (reader->begun)
        return VIVACE_OK;
    vv_cells *cells = &reader->pattern->cells;
    VV_TRY(vv_reader_load_rule(reader));
    vv_cells_init(cells, reader->context, reader->pattern->rule.states);
    reader->begun = true;
    return vv_tree_create(&cells->tree, reader->context, reader->pattern->rule.states);
}

static vivace_status read_square(parser *p) {
    VV_TRY(begin(p->reader));
    VV_TRY(make_room(p));
    square *next = &p->squares[p->end];
    bool is_node = vv_is_digit(*p->reader->source.text.at);
    VV_TRY(is_node ? read_node(p, next) : read_leaf(p->reader, next));
    if (!is_node && vv_nodes_hold_bytes(p->tree->store))
        VV_TRY(widen(p->tree->store, next));
    p->reader->canvas.drawn |= next->cells != 0;
    p->highest_level = VV_MAX(p->highest_level, next->level);
    p->end++;
    return VIVACE_OK;
}

static vivace_status read_lines(parser *p) {
    vv_reader *reader = p->reader;
    vv_text *text = &reader->source.text;
    for (;;) {
        VV_TRY(vv_reader_want(reader, VV_LOOKAHEAD));
        int first = vv_text_first(*text);
        const char *start = text->at;
        if (first < 0)
            return VIVACE_OK;
        if (vv_is_line_end(first)) {
            text->at++;
        } else if (vv_is_digit(first) || first == '.' || first == '*' || first == '$') {
            VV_TRY(read_square(p));
        } else if (first == '#') {
            VV_TRY(vv_read_note(reader));
        } else {
            (void)is_at_line_end(text); /* which takes an indent */
            if (text->at == start)
                return vv_reader_unexpected(reader,
                                            "a macrocell line is a node, a leaf or a # note");
        }
    }
}

/* A root that is no node of the store becomes blocks. */
static vivace_status place_small_root(vv_cells *cells, square root) {
    uint64_t rows[VV_LEAF_SIDE];
    int side = 1 << root.level;
    for (int y = 0; y < side; y++)
        rows[y] = root.level == VV_LEAF_LEVEL
                      ? vv_leaf_at(cells->tree.store, (uint32_t)root.cells)->rows[y]
                      : (uint8_t)(root.cells >> y * VV_WORD_SIDE);
    vv_tree_release(&cells->tree);
    return vv_blocks_add_patch(&cells->blocks, -side / 2, VV_TREE_TOP - side / 2, rows, side);
}

static vivace_status place_small_states(vv_cells *cells, square root) {
    int side = 1 << root.level;
    vv_leaf leaf = {0};
    if (root.level == VV_BYTE_LEAF_LEVEL)
        leaf = *vv_leaf_at(cells->tree.store, (uint32_t)root.cells);
    for (int i = 0; i < 4 && root.level == 1; i++)
        leaf.states[i / 2][i % 2] = state_in(root.cells, i % 2, i / 2);
    vv_tree_release(&cells->tree);
    return vv_blocks_from_bytes(&cells->blocks,
                                vv_rect_at(-side / 2, VV_TREE_TOP - side / 2, side, side),
                                (const uint8_t *)&leaf, VV_BYTE_LEAF_SIDE, VV_MAX_STATES);
}

static vivace_status place_root(parser *p) {
    VV_TRY(begin(p->reader));
    square root = p->squares[p->end - 1];
    if (root.level < p->highest_level && !p->reader->timeline)
        return VV_REFUSE(p->reader,
                         "the file is cut short: its last node has level %u, an earlier one %u",
                         root.level, p->highest_level);
    vv_cells *cells = &p->reader->pattern->cells;
    if (root.level <= p->tree->store->leaf_level)
        return vv_nodes_hold_bytes(p->tree->store) ? place_small_states(cells, root)
                                                   : place_small_root(cells, root);
    p->tree->root = (uint32_t)root.cells;
    p->tree->level = root.level;
    return vv_tree_expand(p->tree, VV_LEAST_TREE_LEVEL);
}

vivace_status vv_read_macrocell(vv_reader *reader) {
    reader->macrocell = true;
    VV_TRY(vv_reader_skip_line(reader));
    parser p = {.reader = reader, .tree = &reader->pattern->cells.tree, .end = 1};
    vivace_status status = make_room(&p);
    if (status == VIVACE_OK)
        status = read_lines(&p);
    if (status == VIVACE_OK)
        status = place_root(&p);
    vv_release(reader->context, p.squares);
    return status;
}
