/* Writes a tree depth first, so that equal patterns give equal files whatever store they are in.
 *
 * The store may fill most of the budget, and mostly with garbage. So a first walk marks the tree's
 * own items, at one bit each, and only they get a place for their line's number. The file's 8x8
 * leaves, or 2x2 with states, are not items: a hash table, in the memory that is left, finds those
 * already written. */
#include "base/memory.h"
#include "io/macrocell.h"
#include "io/notes.h"
#include "pattern/intern.h"

/* 32 items of a table. */
typedef struct group {
    uint32_t marks;
    uint32_t first; /* the place in `numbers` of the first marked one */
} group;

typedef struct __attribute__((packed)) known_word {
    uint64_t cells;
    uint32_t number;
} known_word;

typedef struct writer {
    vv_sink *sink;
    const vv_nodes *store;
    group *groups[2]; /* of nodes and of leaves */
    size_t marked[2];
    uint32_t *numbers; /* 0 until written */
    known_word *words;
    size_t word_slots, word_room;
    uint32_t lines;
    bool with_states;
} writer;

enum { GROUP = 32, LONGEST_COMMENT = 9000 /* Golly cuts lines at 10,000 bytes */ };

static group *group_of(const writer *w, uint32_t id) {
    return &w->groups[id >> 31][(id & ~VV_LEAF) / GROUP];
}

static void mark(writer *w, vv_quad quad) {
    for (int i = 0; i < 4; i++) {
        uint32_t id = quad.child[i];
        if (id == 0 || group_of(w, id)->marks >> id % GROUP & 1)
            continue;
        group_of(w, id)->marks |= 1U << id % GROUP;
        w->marked[id >> 31]++;
        if (!(id & VV_LEAF))
            mark(w, vv_node_at(w->store, id)->quad);
    }
}

static uint32_t *number_of(const writer *w, uint32_t id) {
    const group *own = group_of(w, id);
    return &w->numbers[own->first + __builtin_popcount(own->marks & ((1U << id % GROUP) - 1))];
}

static vivace_status prepare(writer *w, vv_quad root) {
    vv_context *context = w->sink->context;
    size_t counts[2] = {w->store->nodes.end / GROUP + 1, w->store->leaves.end / GROUP + 1};
    if (!(w->groups[0] = vv_allocate(context, counts[0] + counts[1], sizeof(group))))
        return VIVACE_NO_MEMORY;
    w->groups[1] = w->groups[0] + counts[0];
    mark(w, root);
    if (w->marked[0] + w->marked[1] * 5 >= UINT32_MAX)
        return VV_FAIL(context, VIVACE_TOO_LARGE, "the pattern passes the limit of 2^32 nodes");
    uint32_t places = 0;
    for (size_t i = 0; i < counts[0] + counts[1]; i++) {
        w->groups[0][i].first = places;
        places += (uint32_t)__builtin_popcount(w->groups[0][i].marks);
    }
    if (!(w->numbers = vv_allocate(context, places, sizeof *w->numbers)))
        return VIVACE_NO_MEMORY;
    /* Six slots a leaf are enough if all of its four words are new. */
    for (w->word_slots = w->marked[1] * 6 + 1; w->word_slots > 0; w->word_slots /= 2)
        if ((w->words = vv_allocate(context, w->word_slots, sizeof *w->words)))
            break;
    w->word_room = w->word_slots * 3 / 4;
    return w->words ? VIVACE_OK : VIVACE_NO_MEMORY;
}

static known_word *home_of(const writer *w, uint64_t cells) {
    return w->words + (size_t)((unsigned __int128)vv_fold(cells, cells) * w->word_slots >> 64);
}

static void put_word(vv_sink *sink, uint64_t cells) {
    static const char NIBBLES[] = "....*....*..**....*.*.*..**.***."
                                  "...**..*.*.***.*..***.**.*******";
    char *at = sink->at;
    for (; cells; cells >>= VV_WORD_SIDE) {
        unsigned row = (uint8_t)cells;
        memcpy(at, NIBBLES + row % 16 * 4, 4);
        memcpy(at + 4, NIBBLES + row / 16 * 4, 4);
        at += 31 - __builtin_clz(row << 1 | 1);
        *at++ = '$';
    }
    *at++ = '\n';
    sink->at = at;
}

static uint32_t put_node(writer *w, unsigned level, vv_quad numbers) {
    char *at = vv_format_wide(w->sink->at, level);
    for (int i = 0; i < 4; i++) {
        *at++ = ' ';
        at = vv_format_wide(at, numbers.child[i]);
    }
    *at++ = '\n';
    w->sink->at = at;
    return ++w->lines;
}

/* Once the table is full, new words are written as often as they occur, which is still valid. */
static uint32_t write_word(writer *w, uint64_t cells) {
    if (cells == 0)
        return 0;
    known_word *slot = home_of(w, cells);
    for (; slot->cells != 0; slot = slot + 1 < w->words + w->word_slots ? slot + 1 : w->words)
        if (slot->cells == cells)
            return slot->number;
    if (w->with_states) {
        put_node(w, 1,
                 (vv_quad){{(uint8_t)cells, (uint8_t)(cells >> 8), (uint8_t)(cells >> 16),
                            (uint8_t)(cells >> 24)}});
    } else {
        put_word(w->sink, cells);
        w->lines++;
    }
    if (w->word_room > 0) {
        w->word_room--;
        *slot = (known_word){cells, w->lines};
    }
    return w->lines;
}

static uint64_t state_at(const writer *w, const vv_leaf *leaf, int x, int y) {
    return vv_nodes_hold_bytes(w->store) ? leaf->states[y][x] : leaf->rows[y] >> x & 1;
}

/* Writes the square at (x, y) of a leaf down to level 1. */
static uint32_t write_states(writer *w, const vv_leaf *leaf, unsigned level, int x, int y) {
    vv_quad numbers;
    uint64_t cells = 0;
    for (int i = 0, half = 1 << (level - 1); i < 4; i++)
        if (level == 1)
            cells |= state_at(w, leaf, x + i % 2, y + i / 2) << 8 * i;
        else
            cells |= numbers.child[i] =
                write_states(w, leaf, level - 1, x + i % 2 * half, y + i / 2 * half);
    (void)vv_sink_make_room(w->sink);
    return level == 1 ? write_word(w, cells) : cells ? put_node(w, level, numbers) : 0;
}

/* Four words and a node fit VV_SINK_ROOM. Kept out of the recursion's frames. */
__attribute__((noinline)) static uint32_t write_leaf(writer *w, const vv_leaf *leaf) {
    if (w->with_states)
        return write_states(w, leaf, w->store->leaf_level, 0, 0);
    uint64_t words[4] = {0};
    for (int i = 0; i < 4; i++) {
        for (int y = 0; y < VV_WORD_SIDE; y++)
            words[i] |= (uint64_t)(uint8_t)(leaf->rows[i / 2 * VV_WORD_SIDE + y] >> i % 2 * 8)
                        << y * VV_WORD_SIDE;
        __builtin_prefetch(home_of(w, words[i]));
    }
    (void)vv_sink_make_room(w->sink);
    vv_quad numbers;
    for (int i = 0; i < 4; i++)
        numbers.child[i] = write_word(w, words[i]);
    return put_node(w, VV_LEAF_LEVEL, numbers);
}

/* Returns the number of the node's line, unless the sink has failed. */
static uint32_t write_node(writer *w, vv_quad quad, unsigned level) {
    for (int i = 0; i < 4 && w->sink->status == VIVACE_OK; i++) {
        uint32_t id = quad.child[i];
        if (id == 0)
            continue;
        uint32_t *number = number_of(w, id);
        if (*number == 0)
            *number = id & VV_LEAF ? write_leaf(w, vv_leaf_at(w->store, id))
                                   : write_node(w, vv_node_at(w->store, id)->quad, level - 1);
        quad.child[i] = *number;
    }
    return vv_sink_make_room(w->sink) == VIVACE_OK ? put_node(w, level, quad) : 0;
}

static void put_comments(vv_sink *sink, vv_text rest) {
    for (const char *mark = ""; !vv_text_is_empty(rest);) {
        size_t most = VV_MIN(vv_text_size(rest), LONGEST_COMMENT - strlen(mark));
        vv_text part = vv_first_line((vv_text){rest.at, rest.at + most});
        vv_sink_put(sink, mark);
        vv_sink_put_text(sink, part);
        vv_sink_put(sink, "\n");
        rest.at = part.end;
        mark = vv_text_take(&rest, "\n") ? "" : "#C ";
    }
}

static void put_header(vv_sink *sink, const vv_pattern *pattern) {
    const char *rule = pattern->rule.text;
    vv_sink_put(sink, "[M2] (vivace " VIVACE_VERSION ")\n#R ");
    vv_sink_put(sink, rule);
    if (pattern->generation.size != 0)
        vv_sink_put_int(sink, "\n#G ", &pattern->generation);
    vv_sink_put(sink, "\n");
    if (pattern->comments)
        put_comments(sink,
                     (vv_text){pattern->comments, pattern->comments + pattern->comments_size});
    vv_write_rule_file(sink, "#@ ", &pattern->rule);
}

vivace_status vv_write_macrocell(vv_sink *sink, const vv_pattern *pattern, const vv_tree *tree) {
    unsigned level = 0;
    vv_quad root = vv_tree_core(tree, &level);
    if (level > VV_MAX_TREE_LEVEL)
        return VV_FAIL(sink->context, VIVACE_TOO_LARGE,
                       "the pattern lies past the macrocell limit of 2^%d from (0, 0)",
                       VV_MAX_TREE_LEVEL - 1);
    /* Golly runs only binary rules on an algorithm that takes 8x8 leaves. */
    writer w = {
        .sink = sink, .store = tree->store, .with_states = pattern->rule.family != VV_BINARY};
    vivace_status status = prepare(&w, root);
    if (status == VIVACE_OK)
        put_header(sink, pattern);
    if (status == VIVACE_OK && tree->root != 0)
        write_node(&w, root, level);
    vv_release(sink->context, w.groups[0]);
    vv_release(sink->context, w.numbers);
    vv_release(sink->context, w.words);
    return status;
}
