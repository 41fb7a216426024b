#include "edits.h"

#include <string.h>

#include "files.h"

static const double LARGEST_SOUP = 0x1p30; /* cells */

/* Edits are made on a copy, which this puts in place if they went well. */
static bool finish(stage *s, call *c, vivace_universe *edited, vivace_status status) {
    NEED(call_check(c, edited, status));
    stage_replace(s, edited, EDITED);
    return true;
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
    NEED(shelf_copy(&s->shelf, c, s->document.universe, NULL, &edited));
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
    NEED(shelf_copy(&s->shelf, c, lifted ? s->beneath : s->document.universe,
                    outside ? selection : NULL, &edited));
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
    NEED(shelf_copy(&s->shelf, c, s->document.universe, NULL, &edited));
    return finish(s, c, edited,
                  vivace_randomize(edited, rect, (double)percent / 100, (uint64_t)seed));
}

static bool put_down(stage *s, call *c, vivace_universe *piece, vivace_universe *beneath) {
    vivace_universe *edited = NULL;
    NEED(shelf_copy(&s->shelf, c, beneath, NULL, &edited));
    NEED(finish(s, c, edited, vivace_paste(edited, piece, 0, 0, VIVACE_PASTE_OVER)));
    s->piece = shelf_keep(&s->shelf, piece);
    s->beneath = shelf_keep(&s->shelf, beneath);
    return true;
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
    NEED(shelf_copy(&s->shelf, c, lifted ? s->piece : whole, &rect, &piece));
    NEED(call_check(c, piece, vivace_transform(piece, (vivace_turn)turn, dx, dy)));
    NEED(shelf_copy(&s->shelf, c, lifted ? s->beneath : whole, NULL, &beneath));
    NEED(lifted || call_check(c, beneath, vivace_clear(beneath, &rect)));
    return put_down(s, c, piece, beneath);
}

/* How far to move a stretch of cells for its middle to be at `*place`, or as near as a stretch of
 * the grid allows. A grid's side of 0 is endless. */
static bool find_move(const vivace_int *start, const vivace_int *length, int64_t edge,
                      uint64_t side, int64_t *place) {
    int64_t size = 0;
    NEED(vivace_int_get(length, &size));
    int64_t first = *place - size / 2;
    if (side > 0 && first > edge + (int64_t)side - size)
        first = edge + (int64_t)side - size;
    vivace_int move;
    vivace_int_set(&move, side > 0 && first < edge ? edge : first);
    vivace_int_subtract(&move, &move, start);
    return vivace_int_get(&move, place);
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
    vivace_rect grid = {0};
    vivace_grid(piece, &grid);
    if (!find_move(&box.x, &box.width, grid.x, grid.width, &x) ||
        !find_move(&box.y, &box.height, grid.y, grid.height, &y))
        return call_fail(c, "that pattern is too wide or too far away to paste; open it instead");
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
    NEED(shelf_copy(&s->shelf, c, s->document.universe, &(vivace_rect){0}, &piece));
    NEED(place(c, pasted, piece));
    shelf_drop(&s->shelf, pasted);
    NEED(shelf_copy(&s->shelf, c, s->document.universe, NULL, &beneath));
    return put_down(s, c, piece, beneath);
}

bool command_rule(stage *s, call *c) {
    vivace_universe *edited = NULL;
    NEED(shelf_copy(&s->shelf, c, s->document.universe, NULL, &edited));
    return finish(s, c, edited, vivace_set_rule(edited, call_text(c, "rule")));
}

bool command_undo(stage *s, call *c) {
    (void)c;
    stage_travel(s, false);
    return true;
}

bool command_redo(stage *s, call *c) {
    (void)c;
    stage_travel(s, true);
    return true;
}
