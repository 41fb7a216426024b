#include "io/reader.h"

#include <inttypes.h>

#include "base/memory.h"
#include "io/caps.h"

enum { LONGEST_BLANK = 4 };

static void earn_blocks(vv_reader *reader) {
    const vv_source *source = &reader->source;
    reader->canvas.earned = vv_source_stored(source) * (source->inner ? 1 : VV_BLOCKS_PER_BYTE);
}

vivace_status vv_reader_fill(vv_reader *reader, size_t size) {
    vv_source *source = &reader->source;
    VV_TRY(vv_source_fill(source, size));
    if (reader->canvas.drawn) {
        reader->drawn_bytes = source->produced;
        reader->drawn_lines = source->lines;
        reader->canvas.drawn = false;
    }
    if (source->produced - reader->drawn_bytes > VV_MAX_IDLE_TEXT ||
        source->lines - reader->drawn_lines > VV_MAX_IDLE_LINES)
        return VV_FAIL(reader->context, VIVACE_TOO_LARGE,
                       "the file passes the limit of %d MiB or %d lines without a new live cell",
                       VV_MAX_IDLE_TEXT >> 20, VV_MAX_IDLE_LINES);
    uint64_t stored = vv_source_stored(source);
    earn_blocks(reader);
    if (reader->pieces + source->lines > VV_FREE_PIECES + stored * VV_PIECES_PER_BYTE)
        return VV_FAIL(reader->context, VIVACE_TOO_LARGE,
                       "the gzip data passes the limit of %d lines and runs plus %d for each of "
                       "its bytes" VV_UNPACK_FIRST,
                       VV_FREE_PIECES, VV_PIECES_PER_BYTE);
    return VIVACE_OK;
}

bool vv_take_marks(vv_text *text, const char *mark) {
    const char *start = text->at;
    for (vv_text rest = *text; vv_text_take(&rest, mark); vv_text_skip_blanks(&rest))
        *text = rest;
    return text->at != start;
}

vv_text vv_first_line(vv_text text) {
    const char *end = text.at;
    while (end < text.end && !vv_is_line_end(*end))
        end++;
    return (vv_text){text.at, end};
}

vivace_status vv_reader_peek(vv_reader *reader, vv_text *line) {
    VV_TRY(vv_reader_want(reader, VV_LOOKAHEAD));
    *line = vv_first_line(reader->source.text);
    return VIVACE_OK;
}

static vivace_status skip(vv_reader *reader, bool line_ends) {
    vv_text *text = &reader->source.text;
    for (const char *before = NULL; before != text->at;) {
        VV_TRY(vv_reader_want(reader, LONGEST_BLANK));
        const char *at = before = text->at;
        while (at < text->end && (vv_is_blank(*at) || (line_ends && vv_is_line_end(*at))))
            at++;
        text->at = at;
        if (at == before)
            vv_text_skip_blanks(text);
        if (text->at != before)
            before = NULL; /* a refill may put other text at the same address */
    }
    return VIVACE_OK;
}

vivace_status vv_reader_skip_blanks(vv_reader *reader) {
    return skip(reader, false);
}

vivace_status vv_reader_skip_space(vv_reader *reader) {
    return skip(reader, true);
}

vivace_status vv_refuse_comments(vv_context *context) {
    return VV_FAIL(context, VIVACE_TOO_LARGE, "the comments pass the limit of %d MiB",
                   VV_MAX_COMMENTS >> 20);
}

vivace_status vv_buffer_add(vv_context *context, vv_buffer *buffer, vv_text text) {
    size_t size = buffer->size + vv_text_size(text);
    if (size >= buffer->room) {
        size_t room = size + size / 2 + 1;
        char *data = vv_enlarge(context, buffer->data, room, 1);
        if (!data)
            return VIVACE_NO_MEMORY;
        buffer->data = data;
        buffer->room = room;
    }
    memcpy(buffer->data + buffer->size, text.at, vv_text_size(text));
    buffer->size = size;
    return VIVACE_OK;
}

static vivace_status keep(vv_reader *reader, vv_buffer *kept, vv_text text) {
    size_t size = kept->size + vv_text_size(text);
    if (kept == &reader->rule_file)
        VV_TRY(vv_check_rule_file_size(reader->context, size));
    if (size > VV_MAX_COMMENTS)
        return vv_refuse_comments(reader->context);
    return vv_buffer_add(reader->context, kept, text);
}

/* `kept` may be NULL. */
static vivace_status take_line(vv_reader *reader, vv_buffer *kept) {
    vv_text *text = &reader->source.text;
    for (;;) {
        VV_TRY(vv_reader_want(reader, LONGEST_BLANK));
        vv_text part = vv_first_line(*text);
        if (vv_text_is_empty(part))
            break;
        if (kept)
            VV_TRY(keep(reader, kept, part));
        text->at = part.end;
    }
    vv_text_take_line(text);
    return kept ? keep(reader, kept, vv_text_of("\n")) : VIVACE_OK;
}

vivace_status vv_reader_skip_line(vv_reader *reader) {
    return take_line(reader, NULL);
}

vivace_status vv_reader_skip_setting(vv_reader *reader) {
    if (vv_text_size(vv_first_line(reader->source.text)) < VV_LOOKAHEAD)
        return vv_reader_skip_line(reader);
    return VV_FAIL(reader->context, VIVACE_TOO_LARGE,
                   "a line of settings passes the limit of %d KiB", VV_LOOKAHEAD >> 10);
}

vivace_status vv_reader_keep_line(vv_reader *reader, const char *prefix) {
    VV_TRY(keep(reader, &reader->comments, vv_text_of(prefix)));
    return take_line(reader, &reader->comments);
}

vivace_status vv_reader_keep_rule_line(vv_reader *reader) {
    if (reader->rule_file.size == 0)
        reader->rule_file_line = vv_source_line(&reader->source);
    return take_line(reader, &reader->rule_file);
}

vivace_status vv_reader_unexpected(vv_reader *reader, const char *expected) {
    vv_text line;
    VV_TRY(vv_reader_peek(reader, &line));
    return VV_REFUSE(reader, "unexpected %s: %s", vv_quote(line).text, expected);
}

vivace_status vv_reader_count_setting(vv_reader *reader) {
    if (++reader->settings <= VV_MAX_SETTINGS)
        return VIVACE_OK;
    return VV_FAIL(reader->context, VIVACE_TOO_LARGE,
                   "the file passes the limit of %d lines that give a rule or a generation",
                   VV_MAX_SETTINGS);
}

/* A digit could belong to the rule or its grid, so a remark has none. */
static vv_text without_remark(vv_text text) {
    const char *end = text.end;
    for (const char *at = text.end; at-- > text.at && !vv_is_digit(*at);)
        if (text.end - at > 3 && vv_is_blank(at[0]) &&
            (at[1] == '(' || at[1] == '[' ||
             (vv_is_letter(at[1]) && vv_is_letter(at[2]) && vv_is_letter(at[3]))))
            end = at;
    return (vv_text){text.at, end};
}

vivace_status vv_reader_parse_rule(vv_reader *reader, vv_text text, vv_rule *rule) {
    vivace_status status = vv_rule_parse(reader->context, text.at, vv_text_size(text), rule);
    vv_text bare = without_remark(text);
    if (status != VIVACE_BAD_INPUT || bare.end == text.end)
        return status;
    return vv_rule_parse(reader->context, bare.at, vv_text_size(bare), rule);
}

vivace_status vv_reader_set_rule(vv_reader *reader, vv_text rule) {
    VV_TRY(vv_reader_count_setting(reader));
    vv_rule parsed;
    vivace_status status = vv_reader_parse_rule(reader, rule, &parsed);
    if (reader->rule_fixed) {
        if (!reader->begun && reader->rule_line == 0)
            reader->own_states = status == VIVACE_OK ? parsed.states : VV_MAX_STATES;
        return VIVACE_OK;
    }
    vv_rule *current = &reader->pattern->rule;
    reader->rule_line = vv_source_line(&reader->source);
    if (status != VIVACE_OK || (strcmp(parsed.text, current->text) == 0 && current->tree))
        return status;
    if (reader->begun && strcmp(parsed.text, current->text) != 0 &&
        (current->states > 2 || parsed.states > 2 || current->tree))
        return VV_REFUSE(reader, "the rule %s must come before the cells", vv_quote(rule).text);
    *current = parsed;
    return VIVACE_OK;
}

static vivace_status check_state(vv_reader *reader, uint64_t state) {
    const vv_rule *rule = &reader->pattern->rule;
    if (state < rule->states)
        return VIVACE_OK;
    return VV_REFUSE(reader, "a cell has state %" PRIu64 ", but the rule %s has states 0 to %u",
                     state, vv_quote(vv_text_of(rule->text)).text, rule->states - 1);
}

vivace_status vv_reader_load_rule(vv_reader *reader) {
    vv_rule *rule = &reader->pattern->rule;
    const char *text = reader->rule_file.data ? reader->rule_file.data : "";
    vv_rule_file embedded = {{text, text + reader->rule_file.size}, NULL, reader->rule_file_line};
    vv_rule_places places = reader->places;
    places.embedded = &embedded;
    vivace_status status = vv_rule_load(reader->context, places, rule);
    if (status != VIVACE_OK)
        reader->blamed_line =
            vv_opens_rule_file(embedded.text, rule) ? embedded.line : VV_MAX(reader->rule_line, 1);
    else if ((status = check_state(reader, reader->highest_state)) != VIVACE_OK)
        reader->blamed_line = reader->highest_line;
    return status;
}

vivace_status vv_reader_admit_higher(vv_reader *reader, uint64_t state) {
    VV_TRY(check_state(reader, state));
    reader->highest_state = (unsigned)state;
    reader->highest_line = vv_source_line(&reader->source);
    vv_blocks *blocks = &reader->pattern->cells.blocks;
    if (state >> blocks->planes == 0)
        return VIVACE_OK;
    memset(reader->canvas.recent, 0, sizeof reader->canvas.recent);
    return vv_blocks_restate(blocks, reader->highest_state + 1);
}

vivace_status vv_reader_parse_int(vv_reader *reader, vv_text text, vivace_int *number) {
    char copy[VIVACE_INT_TEXT];
    size_t size = vv_text_size(text);
    vivace_status status = VIVACE_TOO_LARGE;
    if (size < sizeof copy) {
        memcpy(copy, text.at, size);
        copy[size] = '\0';
        status = strlen(copy) == size ? vivace_int_parse(number, copy) : VIVACE_BAD_INPUT;
    }
    if (status == VIVACE_TOO_LARGE)
        vv_explain(reader->context, "%s is past the limit of 2^%d", vv_quote(text).text,
                   VIVACE_INT_BITS);
    else if (status != VIVACE_OK)
        vv_explain(reader->context, "%s is not a whole number", vv_quote(text).text);
    return status;
}

static bool take_integer(vv_text *text, vv_text *integer) {
    vv_text_skip_blanks(text);
    integer->at = text->at;
    text->at += vv_text_first(*text) == '-' || vv_text_first(*text) == '+';
    const char *digits = text->at;
    while (vv_is_digit(vv_text_first(*text)))
        text->at++;
    integer->end = text->at;
    vv_text_skip_blanks(text);
    return integer->end > digits;
}

bool vv_take_pair(vv_text *text, vv_text pair[2]) {
    if (!take_integer(text, &pair[0]))
        return false;
    text->at += vv_text_first(*text) == ',';
    return take_integer(text, &pair[1]);
}

static vivace_status locate_far(vv_reader *reader, vv_text text, vivace_int *origin,
                                vv_wide *coordinate) {
    vivace_int world;
    VV_TRY(vv_reader_parse_int(reader, text, &world));
    bool near = vv_int_get_wide(&world, coordinate) && *coordinate >= -VV_REACH / 2 &&
                *coordinate <= VV_REACH / 2;
    if (!near && !reader->positioned) {
        vv_int_copy(origin, &world);
        origin->limbs[0] &= ~(uint64_t)(VV_ZONE - 1);
    }
    vivace_int_subtract(&world, &world, origin);
    if (!vv_int_get_wide(&world, coordinate) || *coordinate < -VV_REACH || *coordinate > VV_REACH)
        return vv_refuse_reach(reader->context);
    return VIVACE_OK;
}

static vivace_status locate(vv_reader *reader, vv_text text, vivace_int *origin,
                            vv_wide *coordinate) {
    vv_text digits = {text.at + !vv_is_digit(*text.at), text.end};
    uint64_t magnitude = 0;
    vv_text_take_number(&digits, &magnitude);
    if (origin->size != 0 || magnitude == UINT64_MAX)
        return locate_far(reader, text, origin, coordinate);
    *coordinate = *text.at == '-' ? -(vv_wide)magnitude : magnitude;
    return VIVACE_OK;
}

vivace_status vv_reader_locate(vv_reader *reader, const vv_text pair[2], vv_point *point) {
    vv_cells *cells = &reader->pattern->cells;
    VV_TRY(locate(reader, pair[0], &cells->origin_x, &point->x));
    VV_TRY(locate(reader, pair[1], &cells->origin_y, &point->y));
    reader->positioned = true;
    return VIVACE_OK;
}

vivace_status vv_reader_begin(vv_reader *reader, vv_point corner, bool on_grid) {
    vv_pattern *pattern = reader->pattern;
    vv_canvas *canvas = &reader->canvas;
    /* While the rule's file is unknown, planes are added as the states call for them. */
    bool known = pattern->rule.family != VV_TREE || pattern->rule.tree;
    pattern->cells.blocks = vv_blocks_empty(reader->context, known ? pattern->rule.states : 2);
    canvas->context = reader->context;
    canvas->blocks = &pattern->cells.blocks;
    canvas->allowed = VV_WITHIN_REACH;
    if (on_grid && pattern->rule.grid.topology != VV_OPEN) {
        canvas->allowed = vv_rect_meet(canvas->allowed, vv_grid_rect(pattern->rule.grid));
        canvas->drain = reader->drain;
        canvas->rule = &pattern->rule;
    }
    earn_blocks(reader);
    reader->begun = true;
    reader->corner = corner;
    return vv_canvas_move(canvas, corner.x, corner.y);
}

vivace_status vv_reader_shift(vv_reader *reader, vv_point offset) {
    vv_blocks *blocks = &reader->pattern->cells.blocks;
    vv_blocks drawn = *blocks;
    *blocks = vv_blocks_empty(reader->context, 1U << drawn.planes);
    vivace_status status = VIVACE_OK;
    for (uint32_t id = 1; id < drawn.directory.end; id++) {
        vv_rect zone = vv_block_rect(&drawn, id);
        for (unsigned plane = 0; plane < drawn.planes && status == VIVACE_OK; plane++)
            status = vv_blocks_add_plane(blocks, plane, zone.left + offset.x, zone.top + offset.y,
                                         vv_block(&drawn, id) + plane * VV_ZONE, VV_ZONE);
    }
    vv_blocks_release(&drawn);
    return status;
}

vivace_status vv_reader_centre(vv_reader *reader) {
    if (reader->pattern->rule.grid.topology == VV_OPEN)
        return VIVACE_OK;
    vv_rect bounds = vv_blocks_bounds(&reader->pattern->cells.blocks);
    return vv_reader_shift(reader, (vv_point){-bounds.left - (bounds.right - bounds.left) / 2,
                                              -bounds.top - (bounds.bottom - bounds.top) / 2});
}
