#include "io/mcell.h"

#include <inttypes.h>
#include <stdio.h>

#include "io/notes.h"

typedef struct parser {
    vv_reader *reader;
    char rule[VV_MAX_RULE_TEXT + 2]; /* of the first rule line; too long stays too long */
    uint64_t rule_line;
    bool other_game; /* whose rules are in no notation of Golly's */
    bool renumbered; /* the states are those of the extended HistoricalLife */
    bool wraps;
    vv_point board; /* 0 without one */
    vv_wide count;
    unsigned prefix; /* the states that the letters a to j have added */
} parser;

/* MCell's rule tables for Life with a trail, and without. The longer form adds marked cells. */
static const char HISTORICAL_LIFE[] =
    "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
static const char PLAIN_LIFE[] = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

bool vv_is_mcell_header(vv_text line) {
    return vv_text_take(&line, "#MCell");
}

/* Takes a keyword and the blanks after it. */
static bool take_keyword(vv_text *line, const char *keyword) {
    vv_text rest = *line;
    if (!vv_text_take(&rest, keyword) ||
        (vv_text_size(vv_text_trim(rest)) == vv_text_size(rest) && !vv_text_is_empty(rest)))
        return false;
    *line = vv_text_trim(rest);
    return true;
}

static void note_rule(parser *p, vv_text rule) {
    if (p->rule_line != 0)
        return;
    if (vv_text_take(&rule, HISTORICAL_LIFE)) {
        p->renumbered = vv_text_first(rule) == ',';
        rule = vv_text_of("LifeHistory");
    } else if (vv_text_is(rule, PLAIN_LIFE)) {
        rule = vv_text_of("B3/S23");
    }
    (void)snprintf(p->rule, sizeof p->rule, "%.*s", (int)vv_text_size(rule), rule.at);
    p->rule_line = vv_source_line(&p->reader->source);
}

static vivace_status read_board(parser *p, vv_text text) {
    vv_text rest = text;
    uint64_t width = 0;
    uint64_t height = 0;
    vv_text_take_number(&rest, &width);
    vv_text_skip_blanks(&rest);
    bool crossed = vv_text_take(&rest, "x");
    vv_text_skip_blanks(&rest);
    if (!crossed || !vv_text_take_number(&rest, &height) || !vv_text_is_empty(rest) ||
        VV_MAX(width, height) > VV_MAX_GRID_SIDE)
        return VV_REFUSE(p->reader, "bad board %s: it looks like #BOARD 80x60",
                         vv_quote(text).text);
    p->board = width && height ? (vv_point){width, height} : (vv_point){0, 0};
    return VIVACE_OK;
}

static vivace_status read_setting(parser *p, vv_text line) {
    vv_text value = line;
    if (take_keyword(&value, "#RULE") || take_keyword(&value, "#GOLLY"))
        note_rule(p, value);
    else if (take_keyword(&value, "#BOARD"))
        VV_TRY(read_board(p, value));
    else if (take_keyword(&value, "#WRAP"))
        p->wraps = vv_text_is(value, "1");
    else if (take_keyword(&value, "#GAME"))
        p->other_game = !vv_text_is(value, "Life") && !vv_text_is(value, "Generations") &&
                        !vv_text_is(value, "Larger than Life");
    else
        return VIVACE_OK;
    if (!p->reader->begun)
        return VIVACE_OK;
    return VV_REFUSE(p->reader, "%s must come before the cells", vv_quote(line).text);
}

static vivace_status set_rule(parser *p) {
    vv_reader *reader = p->reader;
    bool foreign = p->other_game && vv_is_digit(p->rule[0]) && !strchr(p->rule, '/');
    if (reader->rule_fixed && (foreign || !p->rule[0])) {
        reader->own_states = VV_MAX_STATES;
        return VIVACE_OK;
    }
    if (foreign)
        return VV_FAIL(reader->context, VIVACE_UNSUPPORTED,
                       "the rule %s belongs to an MCell game that is not supported; a #GOLLY line "
                       "before it can name a rule file",
                       vv_quote(vv_text_of(p->rule)).text);
    char text[sizeof p->rule + sizeof ":T2000000000,2000000000"];
    int size = snprintf(text, sizeof text, "%s", p->rule[0] ? p->rule : "B3/S23");
    if (p->board.x != 0 && !strchr(text, ':'))
        (void)snprintf(text + size, sizeof text - (size_t)size, ":%c%" PRId64 ",%" PRId64,
                       p->wraps ? 'T' : 'P', (int64_t)p->board.x, (int64_t)p->board.y);
    return vv_reader_set_rule(reader, vv_text_of(text));
}

static vivace_status begin(parser *p) {
    vv_reader *reader = p->reader;
    if (reader->begun)
        return VIVACE_OK;
    reader->blamed_line = p->rule_line;
    VV_TRY(set_rule(p));
    reader->blamed_line = 0;
    if (!reader->rule_fixed)
        reader->rule_line = p->rule_line;
    VV_TRY(vv_reader_load_rule(reader));
    return vv_reader_begin(reader, (vv_point){-(p->board.x / 2), -(p->board.y / 2)}, false);
}

/* MCell also uses states as colours of live cells, so one that the file's rule lacks means 1. */
static vivace_status draw(parser *p, vv_wide count, unsigned state) {
    vv_reader *reader = p->reader;
    if (p->renumbered)
        state = state == 8 ? 4 : state == 3 ? 5 : state == 5 ? 3 : state;
    if (state >= (reader->rule_fixed ? reader->own_states : reader->pattern->rule.states))
        state = 1;
    VV_TRY(vv_reader_admit(reader, state));
    return vv_canvas_run(&reader->canvas, count, (uint8_t)state);
}

static vivace_status read_byte(parser *p, int byte) {
    vv_reader *reader = p->reader;
    vv_wide count = VV_MAX(p->count, 1);
    if (vv_is_digit(byte) && !p->prefix)
        return vv_reader_count(reader, &p->count, byte);
    if (byte >= 'a' && byte <= 'j' && !p->prefix) {
        p->prefix = VV_STATE_LETTERS * (unsigned)(byte - 'a' + 1);
        return VIVACE_OK;
    }
    if (byte >= 'A' && byte <= 'X')
        VV_TRY(draw(p, count, p->prefix + (unsigned)(byte - 'A' + 1)));
    else if (byte == '.' && !p->prefix)
        VV_TRY(vv_canvas_run(&reader->canvas, count, 0));
    else if (byte == '$' && !p->prefix)
        VV_TRY(vv_canvas_move(&reader->canvas, reader->corner.x, reader->canvas.y + count));
    else
        return vv_reader_unexpected(reader,
                                    "MCell has counts, ., $ and the states A to X and aA to jO");
    p->count = p->prefix = 0;
    return VIVACE_OK;
}

static vivace_status read_cells(parser *p) {
    vv_text *text = &p->reader->source.text;
    VV_TRY(begin(p));
    for (;; text->at++, p->reader->pieces++) {
        if (vv_text_size(*text) < 2 || *text->at <= ' ' || *text->at > '~')
            VV_TRY(vv_reader_skip_blanks(p->reader));
        if (vv_text_is_empty(*text) || vv_is_line_end(*text->at) || vv_text_take(text, "[/code]"))
            return VIVACE_OK;
        VV_TRY(read_byte(p, *text->at));
    }
}

static vivace_status read_line(parser *p, vv_text line) {
    vv_reader *reader = p->reader;
    vv_text *text = &reader->source.text;
    if (vv_take_marks(text, "[/code]"))
        return VIVACE_OK;
    if (*line.at != '#')
        return vv_reader_unexpected(reader, "every line of an MCell file starts with #");
    if (take_keyword(&(vv_text){line.at, line.end}, "#L") && vv_text_take(text, "#L"))
        return read_cells(p);
    if (take_keyword(&(vv_text){line.at, line.end}, "#D") && vv_text_take(text, "#D"))
        return vv_read_remark(reader);
    VV_TRY(read_setting(p, vv_text_trim(line)));
    return vv_reader_skip_setting(reader);
}

vivace_status vv_read_mcell(vv_reader *reader) {
    parser p = {.reader = reader};
    for (;;) {
        VV_TRY(vv_reader_skip_space(reader));
        vv_text line;
        VV_TRY(vv_reader_peek(reader, &line));
        if (vv_text_is_empty(line))
            break;
        VV_TRY(read_line(&p, line));
    }
    if (p.count || p.prefix)
        return VV_REFUSE(reader, "the file ends in the middle of a run: it is cut short");
    VV_TRY(begin(&p));
    VV_TRY(vv_canvas_flush(&reader->canvas));
    vv_rect bounds = vv_blocks_bounds(reader->canvas.blocks);
    if (p.board.x == 0 || vv_rect_is_empty(bounds))
        return VIVACE_OK;
    return vv_reader_shift(reader, (vv_point){(p.board.x + 1 - (bounds.right - bounds.left)) >> 1,
                                              (p.board.y + 1 - (bounds.bottom - bounds.top)) >> 1});
}
