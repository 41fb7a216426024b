/* The runs of an RLE file. Plain short runs, which are nearly all of a large file, are drawn
 * sixteen bytes at a time without a branch. Everything else goes one byte at a time. */
#include "io/notes.h"
#include "io/rle.h"

enum {
    CHUNK = 16,
    LONGEST_LIVE_RUN = sizeof(uint64_t), /* that one store draws */
};

_Static_assert((CHUNK + 2) / 3 * 99 + LONGEST_LIVE_RUN <= VV_STRIP_SLACK, "a chunk must fit");

typedef uint8_t chunk __attribute__((vector_size(CHUNK)));

VV_INLINE chunk load(const char *at) {
    chunk bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* For each byte, the cells of the run that it ends, and 0xFF if they are live. */
typedef struct runs {
    uint8_t length[CHUNK];
    int8_t fill[CHUNK];
} runs;

/* Returns how many bytes come before the first that needs care, and finds the runs among them.
 * A count of one or two digits is found by looking back from its tag. */
VV_INLINE size_t find_runs(const char *at, runs *found) {
    chunk byte = load(at);
    chunk ones = load(at - 1) - '0';
    chunk tens = load(at - 2) - '0';
    chunk has_ones = (chunk)(ones < 10);
    chunk has_tens = (chunk)(tens < 10) & has_ones;
    chunk live = (chunk)(byte == 'o');
    chunk tag = live | (chunk)(byte == 'b');
    chunk length = ((ones & has_ones) + (tens & has_tens) * 10 + (~has_ones & 1)) & tag;
    chunk plain = ((chunk)(length != 0) & ~(live & (chunk)(length > LONGEST_LIVE_RUN))) |
                  ((chunk)(byte - '0' < 10) & ~has_tens) |
                  (((chunk)(byte == '\n') | (chunk)(byte == '\r')) & ~has_ones);
    uint64_t halves[2];
    memcpy(halves, &plain, sizeof halves);
    size_t count = CHUNK;
    if (__builtin_expect((halves[0] & halves[1]) != UINT64_MAX, 0)) {
        count =
            (size_t)(~halves[0] ? __builtin_ctzll(~halves[0]) : 64 + __builtin_ctzll(~halves[1])) /
            8;
        const chunk index = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        length &= (chunk)(index < (uint8_t)count);
    }
    memcpy(found->length, &length, CHUNK);
    memcpy(found->fill, &live, CHUNK);
    return count;
}

/* Each byte stores eight cells at the pen, and the next store mends what went too far. A longer
 * dead run passes over cells that are already 0. */
static void draw_plain_runs(vv_text *text, vv_canvas *canvas) {
    const char *at = text->at;
    const char *end = text->end;
    uint8_t *pen = canvas->strip + canvas->pen;
    for (size_t count = CHUNK;
         count == CHUNK && end - at >= CHUNK && pen < canvas->strip + VV_STRIP; at += count) {
        runs found;
        count = find_runs(at, &found);
        __asm__("" : "+m"(found)); /* byte loads are far cheaper than taking the vectors apart */
#pragma GCC unroll 16
        for (size_t i = 0; i < CHUNK; i++) {
            int64_t cells = (int64_t)found.fill[i];
            memcpy(pen, &cells, sizeof cells);
            pen += found.length[i];
        }
    }
    memset(pen, 0, LONGEST_LIVE_RUN);
    while (vv_is_digit(at[-1])) /* of a count whose tag is still to come */
        at--;
    text->at = at;
    canvas->pen = (size_t)(pen - canvas->strip);
}

typedef struct parser {
    vv_reader *reader;
    vv_wide count;
    bool counted;
    bool finished;
    uint64_t odd_letters; /* bit n: the letter 'A' + n, if it is not usual for a live cell */
} parser;

#define LETTER(letter) (UINT64_C(1) << ((letter) - 'A'))

/* Two states need only b and o, but old files mark live cells with other letters. */
static vivace_status check_letter(parser *p, int letter) {
    vv_reader *reader = p->reader;
    if (letter == 'A' || letter >= 'x')
        return VIVACE_OK;
    if (reader->rule_replaced && letter <= 'X')
        return vv_reader_unexpected(reader, "that is a state of the file's own rule, "
                                            "and the rule in its place has only two");
    p->odd_letters |= LETTER(letter);
    if ((p->odd_letters & LETTER('B')) && (p->odd_letters & LETTER('O')))
        return vv_reader_unexpected(reader,
                                    "B could be dead or live; RLE has b and o in lower case");
    return VIVACE_OK;
}

static vivace_status read_tag(parser *p, int tag) {
    vv_reader *reader = p->reader;
    vv_canvas *canvas = &reader->canvas;
    vv_wide count = p->counted ? p->count : 1;
    if (count == 0)
        return vv_reader_unexpected(reader, "the repeat count before it is 0");
    p->count = 0;
    p->counted = false;
    bool live = tag != 'b' && tag != '.' && tag != '$';
    if (live && tag != 'o')
        VV_TRY(check_letter(p, tag));
    reader->source.text.at++;
    if (tag == '$')
        return vv_canvas_move(canvas, reader->corner.x, canvas->y + count);
    return vv_canvas_run(canvas, count, live);
}

static vivace_status read_end(parser *p) {
    p->finished = true;
    if (vv_text_take(&p->reader->source.text, "!"))
        return VIVACE_OK;
    if (p->counted)
        return VV_REFUSE(p->reader, "the file ends in the middle of a run: it is cut short");
    if (p->odd_letters & (p->odd_letters - 1))
        return VV_REFUSE(p->reader, "there is no \"!\" to tell the runs from the text after them");
    return VIVACE_OK;
}

static vivace_status read_token(parser *p) {
    vv_reader *reader = p->reader;
    vv_text *text = &reader->source.text;
    int byte = vv_text_first(*text);
    if (vv_is_digit(byte)) {
        p->counted = true;
        for (; vv_is_digit(vv_text_first(*text)); text->at++)
            VV_TRY(vv_reader_count(reader, &p->count, *text->at));
        return VIVACE_OK;
    }
    if (vv_is_letter(byte) || byte == '$' || byte == '.')
        return read_tag(p, byte);
    if (byte < 0 || byte == '!')
        return read_end(p);
    if (byte == '#')
        return vv_read_note(reader);
    vv_text rest = *text;
    vv_text_skip_blanks(&rest);
    if (rest.at == text->at && !vv_is_line_end(byte))
        return vv_reader_unexpected(reader, "RLE has counts, b, o, $ and a final !");
    return vv_reader_skip_space(reader);
}

/* Whether plain runs are likely to come next. Trying costs as much as a short run does. */
static bool is_worth_trying(const parser *p, const char *at) {
    return !p->counted && !vv_is_digit(at[-1]) && p->reader->pattern->rule.states == 2 &&
           (vv_is_digit(at[0]) ? !(vv_is_digit(at[1]) && vv_is_digit(at[2]))
                               : at[0] == 'b' || at[0] == 'o');
}

static vivace_status read_runs(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    vv_canvas *canvas = &reader->canvas;
    for (parser p = {.reader = reader}; !p.finished;) {
        if (is_worth_trying(&p, text->at)) {
            draw_plain_runs(text, canvas);
            if (canvas->pen >= VV_STRIP)
                VV_TRY(vv_canvas_flush(canvas));
        }
        VV_TRY(vv_reader_want(reader, CHUNK));
        VV_TRY(read_token(&p));
    }
    return vv_canvas_flush(canvas);
}

/* Golly's choice, for a file that gives no position. */
static vv_point default_corner(vv_grid grid, vv_point size) {
    if (grid.topology == VV_OPEN)
        return (vv_point){0, 0};
    vv_rect cells = vv_grid_rect(grid);
    if (size.x == 0 || size.y == 0 || size.x > cells.right - cells.left ||
        size.y > cells.bottom - cells.top)
        size = (vv_point){grid.width, grid.height};
    return (vv_point){-(size.x / 2), -(size.y / 2)};
}

vivace_status vv_read_rle(vv_reader *reader) {
    vv_point size = {0, 0};
    VV_TRY(vv_read_rle_header(reader, &size));
    vv_point corner =
        reader->positioned ? reader->corner : default_corner(reader->pattern->rule.grid, size);
    VV_TRY(vv_reader_begin(reader, corner, true));
    VV_TRY(read_runs(reader));
    for (;;) {
        VV_TRY(vv_reader_skip_space(reader));
        if (vv_text_is_empty(reader->source.text))
            return VIVACE_OK;
        VV_TRY(vv_read_free_text(reader));
    }
}
