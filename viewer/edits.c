#include "edits.h"

#include <string.h>

#include "files.h"

static const double LARGEST_SOUP = 0x1p30; /* cells */

/* Edits are made on a copy, which this puts in place or drops. */
static bool finish(stage *s, call *c, vivace_universe *edited, vivace_status status) {
    if (call_check(c, edited, status))
        return stage_replace(s, c, edited, EDITED);
    vivace_destroy(edited);
    return false;
}

static bool is_on_grid(const vivace_universe *universe, int64_t x, int64_t y) {
    vivace_rect grid;
    return !vivace_grid(universe, &grid) ||
           ((!grid.width || (uint64_t)(x - grid.x) < grid.width) &&
            (!grid.height || (uint64_t)(y - grid.y) < grid.height));
}

bool command_draw(stage *s, call *c) {
    int64_t x = 0;
    int64_t y = 0;
    int64_t state = 0;
    vivace_universe *edited = NULL;
    NEED(call_coordinate(c, "x", &x) && call_coordinate(c, "y", &y));
    NEED(call_number(c, "state", 0, vivace_states(s->document.universe) - 1, &state));
    NEED(stage_copy(s, c, s->document.universe, NULL, &edited));
    vivace_status status = VIVACE_OK;
    int32_t offset[2];
    for (size_t at = 0; at + sizeof offset <= c->body.size && !status; at += sizeof offset) {
        memcpy(offset, c->body.data + at, sizeof offset);
        if (is_on_grid(edited, x + offset[0], y + offset[1]))
            status = vivace_set_cell(edited, x + offset[0], y + offset[1], (uint8_t)state);
    }
    return finish(s, c, edited, status);
}

static bool is_lifted(const stage *s, const call *c) {
    return s->piece && call_has(c, "lifted");
}

bool command_erase(stage *s, call *c) {
    vivace_rect room;
    const vivace_rect *selection = NULL;
    vivace_universe *edited = NULL;
    NEED(call_selection(c, &room, &selection));
    bool outside = selection && call_has(c, "outside");
    bool lifted = selection && !outside && is_lifted(s, c);
    NEED(stage_copy(s, c, lifted ? s->beneath : s->document.universe, outside ? selection : NULL,
                    &edited));
    return finish(s, c, edited, outside || lifted ? VIVACE_OK : vivace_clear(edited, selection));
}

bool command_fill(stage *s, call *c) {
    vivace_rect rect;
    int64_t percent = 0;
    int64_t seed = 0;
    vivace_universe *edited = NULL;
    NEED(call_rect(c, &rect) && call_number(c, "percent", 0, 100, &percent) &&
         call_number(c, "seed", 0, INT64_MAX, &seed));
    if ((double)rect.width * (double)rect.height > LARGEST_SOUP)
        return call_fail(c, "a random fill may cover at most 2^30 cells");
    NEED(stage_copy(s, c, s->document.universe, NULL, &edited));
    return finish(s, c, edited,
                  vivace_randomize(edited, rect, (double)percent / 100, (uint64_t)seed));
}

/* Takes over both universes, either of which may be NULL if `ready` is false. */
static bool put_down(stage *s, call *c, bool ready, vivace_universe *piece,
                     vivace_universe *beneath) {
    vivace_universe *edited = NULL;
    if (ready && stage_copy(s, c, beneath, NULL, &edited) &&
        finish(s, c, edited, vivace_paste(edited, piece, 0, 0, VIVACE_PASTE_OVER))) {
        s->piece = piece;
        s->beneath = beneath;
        return true;
    }
    vivace_destroy(piece);
    vivace_destroy(beneath);
    return false;
}

bool command_turn(stage *s, call *c) {
    vivace_rect rect;
    int64_t turn = 0;
    int64_t dx = 0;
    int64_t dy = 0;
    NEED(call_rect(c, &rect) && call_number(c, "turn", 0, VIVACE_SWAP_XY_FLIPPED, &turn));
    NEED(call_number(c, "dx", -INT64_MAX, INT64_MAX, &dx) &&
         call_number(c, "dy", -INT64_MAX, INT64_MAX, &dy));
    bool lifted = is_lifted(s, c);
    vivace_universe *whole = s->document.universe;
    vivace_universe *piece = NULL;
    vivace_universe *beneath = NULL;
    bool ready = stage_copy(s, c, lifted ? s->piece : whole, &rect, &piece) &&
                 stage_copy(s, c, lifted ? s->beneath : whole, NULL, &beneath) &&
                 (lifted || call_check(c, beneath, vivace_clear(beneath, &rect))) &&
                 call_check(c, piece, vivace_transform(piece, (vivace_turn)turn, dx, dy));
    return put_down(s, c, ready, piece, beneath);
}

/* How far to move a stretch for its middle to be at `place`. */
static bool distance_to(int64_t place, const vivace_int *start, const vivace_int *length,
                        int64_t *distance) {
    vivace_int middle;
    vivace_int target;
    vivace_int_shift(&middle, length, -1);
    vivace_int_add(&middle, &middle, start);
    vivace_int_set(&target, place);
    vivace_int_subtract(&target, &target, &middle);
    return vivace_int_get(&target, distance);
}

/* Adds the pasted cells to an empty piece. */
static bool place(call *c, vivace_universe *pasted, vivace_universe *piece) {
    int64_t x = 0;
    int64_t y = 0;
    vivace_box box;
    NEED(call_coordinate(c, "x", &x) && call_coordinate(c, "y", &y));
    NEED(call_check(c, pasted, vivace_bounds(pasted, &box)));
    if (box.width.size == 0)
        return call_fail(c, "the pasted pattern has no cells");
    if (!distance_to(x, &box.x, &box.width, &x) || !distance_to(y, &box.y, &box.height, &y))
        return call_fail(c, "that pattern is too far away to paste; open it instead");
    NEED(call_check(c, piece, vivace_paste(piece, pasted, x, y, VIVACE_PASTE_OVER)));
    NEED(call_check(c, piece, vivace_bounds(piece, &box)));
    return call_put(c, "bounds", json_of_bounds(&box)) &&
           call_put(c, "rule", json_string(vivace_rule(pasted)));
}

bool command_paste(stage *s, call *c) {
    vivace_universe *pasted = NULL;
    vivace_universe *piece = NULL;
    vivace_universe *beneath = NULL;
    NEED(read_body(s, c, "clipboard", &pasted));
    bool ready = stage_copy(s, c, s->document.universe, &(vivace_rect){0}, &piece) &&
                 stage_copy(s, c, s->document.universe, NULL, &beneath) && place(c, pasted, piece);
    vivace_destroy(pasted);
    return put_down(s, c, ready, piece, beneath);
}

bool command_rule(stage *s, call *c) {
    vivace_universe *edited = NULL;
    NEED(stage_copy(s, c, s->document.universe, NULL, &edited));
    return finish(s, c, edited, vivace_set_rule(edited, call_text(c, "rule")));
}

static bool travel(stage *s, call *c, bool forwards) {
    history *h = &s->history;
    s->player.playing = s->player.under_way = false;
    if (h->done == (forwards ? h->count : 0))
        return true;
    vivace_universe *copy = NULL; /* which is rid of the engine and its memory */
    NEED(stage_copy(s, c, s->document.universe, NULL, &copy));
    vivace_destroy(s->document.universe);
    s->document.universe = copy;
    history_travel(h, &s->document, forwards);
    for (size_t i = 0; i < h->count; i++)
        s->unsaved |= h->moments[i].deed == EDITED;
    s->edition++;
    stage_touch(s);
    return true;
}

bool command_undo(stage *s, call *c) {
    return travel(s, c, false);
}

bool command_redo(stage *s, call *c) {
    return travel(s, c, true);
}
