/* The runs of an RLE file. Plain short runs, which are nearly all of a large file, are drawn
 * sixteen bytes at a time without a branch. Everything else goes one byte at a time. */
#include "io/notes.h"
#include "io/rle.h"
#include "pattern/bytes.h"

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

/* For each byte, the cells of the run that it ends, and 0xFF if they are live or, with
 * more than two states, their state. */
typedef struct runs {
    uint8_t length[CHUNK];
    int8_t fill[CHUNK];
} runs;

/* Returns how many bytes come before the first that needs care, and finds the runs among them.
 * A count of one or two digits is found by looking back from its tag. `letters` is 0 for two
 * states, and otherwise how many from A on need no care. */
VV_INLINE size_t find_runs(const char *at, uint8_t letters, runs *found) {
    chunk byte = load(at);
    chunk ones = load(at - 1) - '0';
    chunk tens = load(at - 2) - '0';
    chunk has_ones = (chunk)(ones < 10);
    chunk has_tens = (chunk)(tens < 10) & has_ones;
    chunk live = (chunk)(byte == 'o');
    chunk tag = live | (chunk)(byte == 'b');
    chunk fill = live;
    if (letters) {
        chunk lettered = (chunk)((chunk)(byte - 'A') < letters);
        fill = (live & 1) | ((byte - ('A' - 1)) & lettered);
        live |= lettered;
        tag |= lettered | (chunk)(byte == '.');
    }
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
    memcpy(found->fill, &fill, CHUNK);
    return count;
}

/* Each byte stores eight cells at the pen, and the next store mends what went too far. A longer
 * dead run passes over cells that are already 0. */
VV_INLINE void draw_plain_runs(vv_text *text, vv_canvas *canvas, uint8_t letters) {
    const char *at = text->at;
    const char *end = text->end;
    uint8_t *pen = canvas->strip + canvas->pen;
    for (size_t count = CHUNK;
         count == CHUNK && end - at >= CHUNK && pen < canvas->strip + VV_STRIP; at += count) {
        runs found;
        count = find_runs(at, letters, &found);
        __asm__("" : "+m"(found)); /* byte loads are far cheaper than taking the vectors apart */
#pragma GCC unroll 16
        for (size_t i = 0; i < CHUNK; i++) {
            uint64_t cells =
                letters ? (uint8_t)found.fill[i] * VV_LOW_BITS : (uint64_t)(int64_t)found.fill[i];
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
    bool has_states;      /* so that letters stand for them */
    uint64_t odd_letters; /* bit n: the letter 'A' + n, if it is not usual for a live cell */
} parser;

#define LETTER(letter) (UINT64_C(1) << ((letter) - 'A'))

/* Two states need only b and o, but old files mark live cells with other letters. */
static vivace_status check_letter(parser *p, int letter) {
    vv_reader *reader = p->reader;
    if (letter == 'A' || letter >= 'x')
        return VIVACE_OK;
    p->odd_letters |= LETTER(letter);
    if ((p->odd_letters & LETTER('B')) && (p->odd_letters & LETTER('O')))
        return vv_reader_unexpected(reader,
                                    "B could be dead or live; RLE has b and o in lower case");
    return VIVACE_OK;
}

static bool is_state_letter(int byte) {
    return byte >= 'A' && byte < 'A' + VV_STATE_LETTERS;
}

/* Takes A to X with any prefix. A prefix alone is state 1, as in old files. */
static vivace_status read_state(vv_reader *reader, int tag, unsigned *state) {
    vv_text *text = &reader->source.text;
    bool prefix = tag >= 'p' && tag <= 'y';
    if (!prefix && !is_state_letter(tag) && (tag != 'z' || reader->pattern->rule.states > 2))
        return vv_reader_unexpected(reader, "the states are . and A to X, and then pA to yO");
    *state = is_state_letter(tag) ? (unsigned)(tag - 'A' + 1) : 1;
    text->at++;
    unsigned base = VV_STATE_LETTERS * (unsigned)(tag - 'p' + 1);
    if (prefix && !is_state_letter(vv_text_first(*text)) && base < reader->pattern->rule.states)
        VV_TRY(vv_reader_skip_space(reader)); /* a line may have been wrapped here */
    if (prefix && is_state_letter(vv_text_first(*text)))
        *state = base + (unsigned)(*text->at++ - 'A' + 1);
    return vv_reader_admit(reader, *state);
}

static vivace_status read_tag(parser *p, int tag) {
    vv_reader *reader = p->reader;
    vv_canvas *canvas = &reader->canvas;
    vv_wide count = p->counted ? p->count : 1;
    if (count == 0)
        return vv_reader_unexpected(reader, "the repeat count before it is 0");
    p->count = 0;
    p->counted = false;
    unsigned state = tag != 'b' && tag != '.' && tag != '$';
    bool lettered = state && tag != 'o';
    if (lettered)
        VV_TRY(p->has_states ? read_state(reader, tag, &state) : check_letter(p, tag));
    if (!lettered || !p->has_states)
        reader->source.text.at++;
    if (tag == '$')
        return vv_canvas_move(canvas, reader->corner.x, canvas->y + count);
    return vv_canvas_run(canvas, count, (uint8_t)state);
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
        return vv_reader_unexpected(reader, p->has_states
                                                ? "RLE has counts, ., letters, $ and a final !"
                                                : "RLE has counts, b, o, $ and a final !");
    return vv_reader_skip_space(reader);
}

/* Whether plain runs are likely to come next. Trying costs as much as a short run does. */
static bool is_worth_trying(const parser *p, const char *at) {
    return !p->counted && !vv_is_digit(at[-1]) &&
           (vv_is_digit(at[0]) ? !(vv_is_digit(at[1]) && vv_is_digit(at[2]))
                               : at[0] == 'b' || at[0] == 'o' ||
                                     (p->has_states && (at[0] == '.' || is_state_letter(at[0]))));
}

static vivace_status read_runs(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    vv_canvas *canvas = &reader->canvas;
    bool has_states = reader->pattern->rule.states > 2 || reader->own_states > 2;
    for (parser p = {.reader = reader, .has_states = has_states}; !p.finished;) {
        if (is_worth_trying(&p, text->at)) {
            if (has_states)
                draw_plain_runs(
                    text, canvas,
                    (uint8_t)VV_MAX(VV_MIN(reader->highest_state, VV_STATE_LETTERS), 1));
            else
                draw_plain_runs(text, canvas, 0);
            if (canvas->pen >= VV_STRIP)
                VV_TRY(vv_canvas_flush(canvas));
        }
        VV_TRY(vv_reader_want(reader, CHUNK));
        VV_TRY(read_token(&p));
        reader->pieces++;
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

static vivace_status read_rule_file(vv_reader *reader) {
    reader->rule_file.size = 0;
    do {
        VV_TRY(vv_reader_keep_rule_line(reader));
        VV_TRY(vv_reader_want(reader, 1));
    } while (!vv_text_is_empty(reader->source.text));
    return VIVACE_OK;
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
        VV_TRY(vv_reader_want(reader, VV_LOOKAHEAD));
        bool embedded = vv_opens_rule_file(reader->source.text, &reader->pattern->rule);
        VV_TRY(embedded ? read_rule_file(reader) : vv_read_free_text(reader));
    }
}
