#include "analysis/plot.h"

#include <math.h>

#include "base/bits.h"
#include "pattern/intern.h"

enum {
    MIDDLE = VV_PLOT_SIDE / 2 + 8, /* which centres 16x16 cells in a tile */
    REACH = 2,                     /* cells this close have a neighbour in common */
    MAX_SHIP_ROWS = 14,
    FLIGHT_STRIDE = 4 /* rounds */
};

static const uint64_t INNER = UINT64_MAX << VV_PLOT_MARGIN & UINT64_MAX >> VV_PLOT_MARGIN;

static vv_extent grown(vv_extent box, int32_t margin) {
    return (vv_extent){box.left - margin, box.top - margin, box.right + margin,
                       box.bottom + margin};
}

/* The strips, or the tiles of a strip, whose cores overlap these coordinates. */
static inline uint64_t tiles_between(int32_t low, int32_t high) {
    if (high < VV_HALO || low >= VV_PLOT_SIDE + VV_HALO)
        return 0;
    uint32_t first = (uint32_t)VV_MAX(low - VV_HALO, 0) / VV_CORE;
    uint32_t last = (uint32_t)VV_MIN(high - VV_HALO, VV_PLOT_SIDE - 1) / VV_CORE;
    return UINT64_MAX << first & UINT64_MAX >> (VV_PLOT_TILES - 1 - last);
}

static inline uint32_t lowest_strip(const vv_plot *plot, uint64_t strips) {
    return plot->number * VV_PLOT_TILES + (uint32_t)__builtin_ctzll(strips);
}

static inline uint32_t lowest_tile(uint32_t strip, uint64_t tiles) {
    return strip * VV_PLOT_TILES + (uint32_t)__builtin_ctzll(tiles);
}

static inline uint64_t strips_in_use(const vv_plot *plot) {
    return plot->field->used_strips[plot->number] | plot->field->awake_strips[plot->number];
}

static inline uint64_t tiles_in_use(const vv_plot *plot, uint32_t strip) {
    return plot->field->used[strip] | plot->field->awake[strip];
}

/* Wakes the tiles whose windows overlap a box. Returns false if one is in the margin. */
static bool wake(vv_plot *plot, vv_extent box) {
    box = grown(box, VV_HALO);
    uint64_t strips = tiles_between(box.left, box.right);
    uint64_t tiles = tiles_between(box.top, box.bottom);
    plot->spilled |= !strips || !tiles || (strips | tiles) & ~INNER;
    if (plot->spilled)
        return false;
    plot->field->awake_strips[plot->number] |= strips;
    for (; strips; strips &= strips - 1)
        plot->field->awake[lowest_strip(plot, strips)] |= tiles;
    return true;
}

static inline void put_cells(const vv_plot *plot, uint32_t *buffer, const vv_cell *cells,
                             size_t count, vv_cell offset, bool live) {
    unsigned ways = plot->field->ways;
    buffer += (size_t)plot->number * VV_PLOT_TILES * VV_STRIP_WORDS;
    for (size_t i = 0; i < count; i++) {
        uint32_t x = (uint32_t)vv_cell_x(cells[i] + offset) - VV_HALO;
        uint32_t *word =
            buffer + vv_field_index(ways, x / VV_CORE, (unsigned)vv_cell_y(cells[i] + offset));
        uint32_t bit = 1U << (x % VV_CORE + VV_HALO);
        *word = live ? *word | bit : *word & ~bit;
    }
}

void vv_plot_sow(vv_plot *plot, const vv_cell *cells, size_t count) {
    plot->round = 0;
    vv_extent box = {0};
    for (size_t i = 0; i < count; i++) {
        int32_t x = vv_cell_x(cells[i]);
        int32_t y = vv_cell_y(cells[i]);
        box = (vv_extent){VV_MIN(box.left, x), VV_MIN(box.top, y), VV_MAX(box.right, x),
                          VV_MAX(box.bottom, y)};
    }
    wake(plot,
         (vv_extent){box.left + MIDDLE, box.top + MIDDLE, box.right + MIDDLE, box.bottom + MIDDLE});
    put_cells(plot, plot->field->cells, cells, count, vv_cell_offset(MIDDLE, MIDDLE), true);
}

/* ---- Ships ---- */

static inline vv_cell offset_at(const vv_ship *ship, int32_t round) {
    return vv_cell_offset((int64_t)ship->dx * round, (int64_t)ship->dy * round);
}

/* The cells that a ship can affect in the rounds from `first` to `last`. */
static inline vv_extent path_of(const vv_ship *ship, int32_t first, int32_t last) {
    return (vv_extent){ship->box.left + ship->dx * (ship->dx < 0 ? last : first),
                       ship->box.top + ship->dy * (ship->dy < 0 ? last : first),
                       ship->box.right + ship->dx * (ship->dx < 0 ? first : last),
                       ship->box.bottom + ship->dy * (ship->dy < 0 ? first : last)};
}

/* Whether the tiles that a box overlaps have empty windows. Those found to be go out of use. */
static bool is_clear(vv_plot *plot, vv_extent box) {
    vv_soup_field *field = plot->field;
    uint64_t strips = tiles_between(box.left, box.right) & strips_in_use(plot);
    uint64_t rows = tiles_between(box.top, box.bottom);
    for (; strips; strips &= strips - 1) {
        uint32_t strip = lowest_strip(plot, strips);
        for (uint64_t tiles = tiles_in_use(plot, strip) & rows; tiles; tiles &= tiles - 1) {
            if (!plot->kernels->is_empty(field->cells, lowest_tile(strip, tiles)))
                return false;
            plot->kernels->clear(field->spare, lowest_tile(strip, tiles));
            field->used[strip] &= ~(tiles & -tiles);
            field->awake[strip] &= ~(tiles & -tiles);
        }
    }
    return true;
}

void vv_plot_watch(vv_plot *plot) {
    for (uint64_t rest = plot->near; rest;) {
        size_t index = 63 - (size_t)__builtin_clzll(rest);
        rest ^= UINT64_C(1) << index;
        vv_ship *ship = &plot->ships[index];
        vv_extent path = path_of(ship, plot->round, plot->round);
        if (is_clear(plot, path) || !wake(plot, grown(path, -REACH)))
            continue;
        put_cells(plot, plot->field->cells, ship->cells, ship->count, offset_at(ship, plot->round),
                  true);
        size_t last = --plot->ship_count;
        *ship = plot->ships[last];
        plot->near &= ~((~plot->near >> last & 1) << index | UINT64_C(1) << last);
    }
}

/* The cells of a tile's window, of which there are few enough. */
static vv_shape read_window(const vv_plot *plot, const uint32_t *buffer, uint32_t tile,
                            vv_cell *cells) {
    uint32_t rows[VV_WINDOW];
    plot->kernels->read(buffer, tile, rows);
    uint32_t filled = 0;
    for (int y = 0; y < VV_WINDOW; y++)
        filled |= (uint32_t)(rows[y] != 0) << y;
    vv_shape shape = {cells, 0, false};
    vv_cell corner = vv_cell_at(tile / VV_PLOT_TILES % VV_PLOT_TILES * (int64_t)VV_CORE,
                                tile % VV_PLOT_TILES * (int64_t)VV_CORE, 1);
    for (; filled; filled &= filled - 1)
        for (uint32_t y = (uint32_t)__builtin_ctz(filled), rest = rows[y]; rest; rest &= rest - 1)
            cells[shape.count++] = corner + vv_cell_offset(__builtin_ctz(rest), y);
    return shape;
}

/* Fills in the rest of a ship whose cells are where they are now. */
static void chart(vv_ship *ship, const vv_entry *entry, int32_t round) {
    ship->course = entry->course;
    const int32_t moves[] = {ship->dx, ship->dy};
    const int32_t first[] = {vv_cell_x(ship->cells[0]), vv_cell_y(ship->cells[0])};
    int32_t low[2];
    int32_t high[2];
    for (int axis = 0; axis < 2; axis++) {
        ship->course.low[axis] += first[axis] - moves[axis] * round;
        ship->course.high[axis] += first[axis] - moves[axis] * round;
        low[axis] = (int32_t)floor(ship->course.low[axis]) + VV_MIN(moves[axis], 0);
        high[axis] = (int32_t)ceil(ship->course.high[axis]) + VV_MAX(moves[axis], 0);
    }
    ship->box = grown((vv_extent){low[0], low[1], high[0], high[1]}, REACH);
    for (size_t i = 0; i < ship->count; i++)
        ship->cells[i] -= offset_at(ship, round);
}

static vv_course course_at(const vv_ship *ship, int32_t round) {
    vv_course course = ship->course;
    for (int axis = 0; axis < 2; axis++) {
        course.low[axis] += course.speed[axis] * VV_HALO * round;
        course.high[axis] += course.speed[axis] * VV_HALO * round;
    }
    return course;
}

/* A ship has few rows, and changes nearly all of them. */
static inline bool may_be_ship(vv_glance seen) {
    uint64_t rows = seen.filled;
    VV_COUNT_IN_FIELDS(rows);
    uint32_t unchanged = seen.filled & ~seen.changed;
    unchanged &= unchanged - 1;
    return ((unchanged & (unchanged - 1)) == 0) & (seen.changed != 0) &
           (vv_sum_of_fields(rows) - 2 < MAX_SHIP_ROWS - 1);
}

static void try_lifting(vv_plot *plot, uint32_t tile, vv_guide *guide) {
    vv_soup_field *field = plot->field;
    vv_ship *ship = &plot->ships[plot->ship_count];
    unsigned count = plot->kernels->count(field->cells, tile);
    if (count > VV_MAX_SHIP_CELLS || count != plot->kernels->count(field->spare, tile))
        return;
    vv_cell earlier[VV_MAX_SHIP_CELLS];
    vv_shape before = read_window(plot, field->spare, tile, earlier);
    vv_shape now = read_window(plot, field->cells, tile, ship->cells);
    if (!vv_shape_recurs(before, now, &ship->dx, &ship->dy) || (!ship->dx && !ship->dy))
        return;
    const vv_entry *entry = vv_guide_look_up(guide, now, VV_HALO);
    int32_t period = (int32_t)entry->period;
    if (period == 0 || VV_HALO % period != 0 || entry->dx * VV_HALO != ship->dx * period ||
        entry->dy * VV_HALO != ship->dy * period)
        return;
    ship->count = now.count;
    chart(ship, entry, plot->round);
    vv_course course = course_at(ship, plot->round);
    for (const vv_ship *other = plot->ships; other < ship; other++) {
        vv_course others = course_at(other, plot->round);
        if (vv_courses_part(&course, &others, REACH) >= 0)
            return;
    }
    if (!wake(plot, grown(path_of(ship, plot->round, plot->round), -REACH)))
        return;
    put_cells(plot, field->cells, ship->cells, ship->count, offset_at(ship, plot->round), false);
    put_cells(plot, field->spare, before.cells, before.count, 0, false);
    plot->ship_count++;
}

vv_activity vv_plot_look(vv_plot *plot, vv_guide *guide) {
    vv_soup_field *field = plot->field;
    vv_activity activity = {0};
    for (uint64_t strips = field->awake_strips[plot->number]; strips; strips &= strips - 1) {
        uint32_t strip = lowest_strip(plot, strips);
        plot->spilled |= ((strips | field->awake[strip]) & ~INNER) != 0;
        for (uint64_t tiles = field->awake[strip]; tiles && !plot->spilled; tiles &= tiles - 1) {
            uint32_t tile = lowest_tile(strip, tiles);
            vv_glance seen = plot->kernels->glance(field, tile);
            activity.tiles++;
            activity.signature += vv_fold(seen.texture, (uint64_t)seen.changed << 32 |
                                                            tile % (VV_PLOT_TILES * VV_PLOT_TILES));
            if (may_be_ship(seen) && plot->ship_count < VV_MAX_SHIPS)
                try_lifting(plot, tile, guide);
        }
    }
    plot->near = 0;
    for (size_t i = 0; i < plot->ship_count && !plot->spilled; i++) {
        /* In the last round a tile's own halo is the margin. */
        vv_extent path =
            path_of(&plot->ships[i], plot->round, plot->round + VV_ROUNDS_PER_LOOK - 1);
        plot->near |= (uint64_t)!is_clear(plot, grown(path, VV_HALO * (VV_ROUNDS_PER_LOOK - 1)))
                      << i;
    }
    return activity;
}

/* Whether something moving this way from these coordinates has left all these tiles behind. */
static bool is_past(int32_t low, int32_t high, int32_t move, uint64_t tiles) {
    return !(tiles_between(move < 0 ? INT32_MIN / 2 : low, move > 0 ? INT32_MAX / 2 : high) &
             tiles);
}

bool vv_plot_is_done(vv_plot *plot) {
    for (uint64_t strips = plot->field->awake_strips[plot->number]; strips; strips &= strips - 1)
        if (plot->field->awake[lowest_strip(plot, strips)])
            return false;
    uint64_t rows = 0;
    for (uint64_t strips = strips_in_use(plot); strips; strips &= strips - 1)
        rows |= tiles_in_use(plot, lowest_strip(plot, strips));
    for (const vv_ship *ship = plot->ships; ship < plot->ships + plot->ship_count; ship++)
        for (int32_t round = plot->round;; round += FLIGHT_STRIDE) {
            vv_extent path = path_of(ship, round, round + FLIGHT_STRIDE - 1);
            if (is_past(path.left, path.right, ship->dx, strips_in_use(plot)) ||
                is_past(path.top, path.bottom, ship->dy, rows))
                break;
            if (!is_clear(plot, path))
                return false;
        }
    return true;
}

/* ---- The plot as a whole ---- */

size_t vv_plot_list_tiles(vv_plot *plot) {
    vv_soup_field *field = plot->field;
    size_t count = 0;
    for (uint64_t strips = strips_in_use(plot); strips; strips &= strips - 1) {
        uint32_t strip = lowest_strip(plot, strips);
        for (uint64_t tiles = tiles_in_use(plot, strip); tiles; tiles &= tiles - 1) {
            field->tiles[count] = lowest_tile(strip, tiles);
            count += !plot->kernels->is_empty(field->cells, field->tiles[count]);
        }
    }
    return count;
}

bool vv_plot_exceeds(vv_plot *plot, vv_activity activity, uint64_t population) {
    if (activity.tiles * VV_CORE * VV_CORE <= population)
        return false;
    uint64_t cells = 0;
    for (size_t i = vv_plot_list_tiles(plot); i-- > 0;)
        cells += plot->kernels->count(plot->field->cells, plot->field->tiles[i]);
    return cells > population;
}

vv_shape vv_plot_shape(vv_plot *plot, vv_lab *lab) {
    size_t tiles = vv_plot_list_tiles(plot);
    vv_shape shape = vv_shape_with_room(
        lab, tiles * VV_WINDOW * VV_WINDOW + plot->ship_count * VV_MAX_SHIP_CELLS, false);
    for (size_t i = 0; i < tiles; i++)
        shape.count +=
            read_window(plot, plot->field->cells, plot->field->tiles[i], shape.cells + shape.count)
                .count;
    for (const vv_ship *ship = plot->ships; ship < plot->ships + plot->ship_count; ship++)
        for (size_t i = 0; i < ship->count; i++)
            shape.cells[shape.count++] = ship->cells[i] + offset_at(ship, plot->round);
    return vv_shape_tidy(lab, shape);
}

void vv_plot_clear(vv_plot *plot) {
    vv_soup_field *field = plot->field;
    for (uint64_t strips = strips_in_use(plot); strips; strips &= strips - 1) {
        uint32_t strip = lowest_strip(plot, strips);
        for (uint64_t tiles = tiles_in_use(plot, strip); tiles; tiles &= tiles - 1) {
            plot->kernels->clear(field->cells, lowest_tile(strip, tiles));
            plot->kernels->clear(field->spare, lowest_tile(strip, tiles));
        }
        field->used[strip] = field->awake[strip] = 0;
    }
    field->used_strips[plot->number] = field->awake_strips[plot->number] = 0;
    plot->near = plot->ship_count = 0;
    plot->spilled = false;
}
