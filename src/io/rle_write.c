/* Writes RLE as Golly does: a tight box, no count of 1, and lines of at most 70 characters. */
#include "io/notes.h"
#include "io/rle.h"

enum { LINE = 70, TABLE_RUNS = 100, CUT_RUN = 512 /* touches fewer squares than its text earns */ };

/* The text of a short run, ready to be stored as one word. */
typedef struct token {
    char text[3];
    uint8_t size;
} token;

typedef struct writer {
    vv_sink *sink;
    ptrdiff_t room; /* left on the line */
    bool has_states;
    token tokens[2][TABLE_RUNS]; /* by kind and length; a length of 0 has no text */
} writer;

static size_t format_run(char *to, vv_wide count, char tag) {
    char *end = count > 1 ? vv_format_wide(to, count) : to;
    *end++ = tag;
    return (size_t)(end - to);
}

/* Ends the run whose text is at the sink's pen. Its line must have `spare` more characters. */
static void close_run(writer *w, size_t size, ptrdiff_t spare) {
    char *at = w->sink->at;
    w->room -= (ptrdiff_t)size;
    if (w->room < spare) {
        memmove(at + 1, at, size);
        *at++ = '\n';
        w->room = LINE - (ptrdiff_t)size;
    }
    w->sink->at = at + size;
}

/* `prefix` is 0 or the first of a state's two letters. With more than two states, Golly leaves room
 * for one in every run. */
static void put_tagged_run(writer *w, vv_wide count, char prefix, char tag) {
    size_t size = format_run(w->sink->at, count, (char)(prefix ? prefix : tag));
    if (prefix)
        w->sink->at[size++] = tag;
    close_run(w, size, w->has_states && !prefix);
}

static void put_run(writer *w, vv_wide count, char tag) {
    if (count != 0)
        put_tagged_run(w, count, 0, tag);
}

static void put_live_run(writer *w, vv_wide count, char prefix, char tag) {
    for (; w->sink->unearned_squares > 0 && count > CUT_RUN; count -= CUT_RUN) {
        put_tagged_run(w, CUT_RUN, prefix, tag);
        (void)vv_sink_make_room(w->sink); /* the sink keeps a failure */
    }
    put_tagged_run(w, count, prefix, tag);
}

static void put_state_run(writer *w, vv_wide count, unsigned state) {
    if (state == 0)
        put_run(w, count, '.');
    else
        put_live_run(
            w, count,
            (char)(state > VV_STATE_LETTERS ? 'p' - 1 + (state - 1) / VV_STATE_LETTERS : 0),
            (char)('A' + (state - 1) % VV_STATE_LETTERS));
}

static vivace_status put_state_row(writer *w, const vv_rows *rows, vv_wide left) {
    size_t planes = rows->blocks->planes;
    vv_wide run_start = left;
    vv_wide end = left; /* of the last word */
    unsigned state = 0; /* of its last cell */
    for (size_t i = 0; i < rows->word_count; i++) {
        VV_TRY(vv_sink_make_room(w->sink));
        vv_wide x = (vv_wide)rows->words[i].zone * VV_ZONE;
        const uint64_t *bits = rows->words[i].planes;
        if (x != end && state) {
            put_state_run(w, end - run_start, state);
            run_start = end;
            state = 0;
        }
        uint64_t edges = 0;
        for (size_t plane = 0; plane < planes; plane++)
            edges |= bits[plane * VV_ZONE] ^ (bits[plane * VV_ZONE] << 1 | (state >> plane & 1));
        for (; edges; edges &= edges - 1) {
            int edge = __builtin_ctzll(edges);
            put_state_run(w, x + edge - run_start, state);
            run_start = x + edge;
            state = 0;
            for (size_t plane = 0; plane < planes; plane++)
                state |= (unsigned)(bits[plane * VV_ZONE] >> edge & 1) << plane;
        }
        end = x + VV_ZONE;
    }
    if (state)
        put_state_run(w, end - run_start, state);
    return VIVACE_OK;
}

/* Writes the runs that end at the edges of one word, where an edge is a cell that differs from the
 * one before it. The first, of the kind `live`, started at bit `from`, which may be negative. */
VV_INLINE void put_short_runs(writer *w, ptrdiff_t from, uint64_t edges, bool live) {
    const token *tokens = w->tokens[live];
    const token *others = w->tokens[!live];
    char *at = w->sink->at;
    char *line_end = at + w->room;
#pragma GCC unroll 2
    for (; edges; edges &= edges - 1) {
        ptrdiff_t to = __builtin_ctzll(edges);
        const token *run = &tokens[to - from];
        size_t size = run->size;
        if (__builtin_expect(at + size > line_end, 0)) {
            *at++ = '\n';
            line_end = at + LINE;
        }
        memcpy(at, run, sizeof *run);
        at += size;
        from = to;
        const token *next = others;
        others = tokens;
        tokens = next;
    }
    w->sink->at = at;
    w->room = line_end - at;
}

static vivace_status put_row(writer *w, const vv_rows *rows, vv_wide left) {
    vv_wide run_start = left;
    vv_wide end = left; /* of the last word */
    bool live = false;  /* its last cell */
    for (size_t i = 0; i < rows->word_count; i++) {
        VV_TRY(vv_sink_make_room(w->sink));
        vv_wide x = (vv_wide)rows->words[i].zone * VV_ZONE;
        uint64_t cells = rows->words[i].cells;
        if (x != end && live) {
            put_live_run(w, end - run_start, 0, 'o');
            run_start = end;
            live = false;
        }
        uint64_t edges = cells ^ (cells << 1 | live);
        if (edges) {
            int first = __builtin_ctzll(edges);
            vv_wide length = x + first - run_start;
            if (length < TABLE_RUNS) {
                put_short_runs(w, first - (ptrdiff_t)length, edges, live);
            } else {
                if (live)
                    put_live_run(w, length, 0, 'o');
                else
                    put_run(w, length, 'b');
                put_short_runs(w, first, edges & (edges - 1), !live);
            }
            run_start = x + 63 - __builtin_clzll(edges);
        }
        live = cells >> 63;
        end = x + VV_ZONE;
    }
    if (live)
        put_live_run(w, end - run_start, 0, 'o');
    return VIVACE_OK;
}

static void put_header(vv_sink *sink, const vv_pattern *pattern, const vv_rows *rows) {
    vivace_box box;
    vv_rect_to_box(rows->bounds, &box);
    vv_cells_to_world(&pattern->cells, &box);
    vv_write_place(sink, "#", pattern, &box);
    if (pattern->comments)
        vv_sink_put_text(sink,
                         (vv_text){pattern->comments, pattern->comments + pattern->comments_size});
    const char *rule = pattern->rule.text;
    vv_sink_put_int(sink, "x = ", &box.width);
    vv_sink_put_int(sink, ", y = ", &box.height);
    vv_sink_put(sink, ", rule = ");
    vv_sink_put(sink, rule);
    vv_sink_put(sink, "\n");
}

vivace_status vv_write_rle(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows) {
    writer w = {.sink = sink, .room = LINE, .has_states = pattern->rule.states > 2};
    for (int live = 0; live < 2; live++)
        for (int count = 1; count < TABLE_RUNS; count++) {
            token *run = &w.tokens[live][count];
            run->size = (uint8_t)format_run(run->text, count, live ? 'o' : 'b');
        }
    put_header(sink, pattern, rows);
    for (vv_wide y = rows->bounds.top; vv_rows_next(rows); y = rows->y) {
        VV_TRY(vv_sink_make_room(sink));
        put_run(&w, rows->y - y, '$');
        VV_TRY(w.has_states ? put_state_row(&w, rows, rows->bounds.left)
                            : put_row(&w, rows, rows->bounds.left));
    }
    VV_TRY(vv_sink_make_room(sink));
    put_run(&w, 1, '!');
    vv_sink_put(sink, "\n");
    vv_write_rule_file(sink, "", &pattern->rule);
    return VIVACE_OK;
}
