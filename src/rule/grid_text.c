#include "rule/grid_text.h"

#include <inttypes.h>
#include <stdio.h>

static const char LETTERS[] = "ptkcs"; /* from VV_PLANE on */

typedef struct side {
    int64_t cells, shift;
    bool twisted;
} side;

static vivace_status read_side(const vv_parser *p, vv_text *text, vv_topology topology,
                               side *read) {
    uint64_t cells = 0;
    if (!vv_text_take_number(text, &cells))
        return vv_malformed(p, "a grid needs a width and a height, as in :T80,50");
    if (cells > VV_MAX_GRID_SIDE)
        return VV_FAIL(p->context, VIVACE_TOO_LARGE, "bad rule %s: a grid's side is at most %d",
                       vv_quote(p->whole).text, VV_MAX_GRID_SIDE);
    *read = (side){(int64_t)cells, 0, vv_take_mark(text, "*")};
    if (read->twisted && topology != VV_KLEIN)
        return vv_malformed(p, "only a Klein bottle has a star, as in :K80*,50");
    int sign = vv_take_mark(text, "+-");
    if (!sign)
        return VIVACE_OK;
    if (topology != VV_TORUS && topology != VV_KLEIN)
        return vv_malformed(p, "only a torus or a Klein bottle has a shift");
    uint64_t shift = 0;
    if (!vv_text_take_number(text, &shift) || shift > INT64_MAX)
        return vv_malformed(p, "a shift needs a number below 2^63, as in :T80+1,50");
    read->shift = (int64_t)(cells ? shift % cells : shift) * (sign == '-' ? -1 : 1);
    return VIVACE_OK;
}

/* Mirroring leaves only two kinds of shift along an even side, and one along an odd side. */
static vivace_status twist(const vv_parser *p, side x, side y, vv_grid *grid) {
    if (x.twisted && y.twisted)
        return vv_malformed(p, "a Klein bottle has one star; a cross-surface, :C, twists both");
    if (x.twisted ? y.shift : x.shift)
        return vv_malformed(p, "a Klein bottle's shift follows its star, as in :K80*+1,50");
    grid->mirrors_x = x.twisted;
    grid->shift_x = x.shift && x.cells % 2 == 0;
    grid->shift_y = y.shift && y.cells % 2 == 0;
    return VIVACE_OK;
}

static vivace_status join(const vv_parser *p, vv_topology topology, side x, side y, vv_grid *grid) {
    bool infinite = x.cells == 0 || y.cells == 0;
    if (infinite && topology > VV_TORUS)
        return vv_malformed(p, "only a plane or a torus can have an infinite side, written 0");
    if (infinite && (x.shift || y.shift))
        return vv_malformed(p, "a grid with an infinite side has no shift");
    if (x.shift && y.shift)
        return vv_malformed(p, "a grid has at most one shift");
    if (topology == VV_SPHERE && x.cells != y.cells)
        return vv_malformed(p, "a sphere is square, as in :S80");
    if (x.cells || y.cells)
        *grid = (vv_grid){topology, x.cells, y.cells, x.shift, y.shift, false};
    return topology == VV_KLEIN ? twist(p, x, y, grid) : VIVACE_OK;
}

vivace_status vv_grid_read(const vv_parser *p, vv_text text, vv_grid *grid) {
    *grid = (vv_grid){.topology = VV_OPEN};
    if (vv_text_is_empty(text))
        return VIVACE_OK;
    int letter = vv_take_mark(&text, LETTERS);
    if (!letter)
        return vv_malformed(p, "a grid is P, T, K, C or S with a size, as in :T80,50");
    vv_topology topology = (vv_topology)(VV_PLANE + (strchr(LETTERS, letter) - LETTERS));
    if (topology <= VV_TORUS && vv_text_is_empty(text))
        return VIVACE_OK;
    side x;
    VV_TRY(read_side(p, &text, topology, &x));
    side y = {.cells = x.cells};
    if (vv_take_mark(&text, ",x"))
        VV_TRY(read_side(p, &text, topology, &y));
    return vv_text_is_empty(text) ? join(p, topology, x, y, grid) : vv_unexpected(p, text);
}

static char *write_side(char *to, int mark, side written) {
    to += sprintf(to, "%c%" PRId64 "%s", mark, written.cells, written.twisted ? "*" : "");
    return written.shift ? to + sprintf(to, "%+" PRId64, written.shift) : to;
}

void vv_grid_write(vv_grid grid, char text[VV_MAX_GRID_TEXT]) {
    *text = '\0';
    if (grid.topology == VV_OPEN)
        return;
    *text++ = ':';
    int letter = LETTERS[grid.topology - VV_PLANE] - 'a' + 'A';
    text = write_side(text, letter, (side){grid.width, grid.shift_x, grid.mirrors_x});
    if (grid.topology != VV_SPHERE)
        write_side(text, ',',
                   (side){grid.height, grid.shift_y, grid.topology == VV_KLEIN && !grid.mirrors_x});
}
