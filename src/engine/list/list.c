#include "engine/list/list.h"

#include <math.h>

#include "base/memory.h"
#include "pattern/bytes.h"
#include "rule/tree.h"

enum { BORDER = 2, LEAST_MARGIN = 32, PLACE_BITS = 31, LARGEST_EDIT = VV_ZONE * VV_ZONE };

/* A rectangle of the frame. */
typedef struct part {
    uint32_t left, top, width, height;
} part;

typedef struct change {
    uint32_t place, state;
} change;

typedef struct changes {
    change *items;
    size_t count, capacity;
} changes;

typedef struct sheet {
    vv_rect frame;
    unsigned shift;
    uint8_t *cells;
    part reached;
    changes listed;
    uint64_t population;
} sheet;

typedef struct list {
    vv_engine engine;
    sheet sheet;
    changes found; /* for the next generation; a cell may be there several times */
} list;

static bool runs(const vv_rule *rule) {
    return rule->family == VV_TREE && rule->states > 2 && rule->grid.topology <= VV_PLANE;
}

static double seconds_per_change(const vv_rule *rule) {
    unsigned neighbours = rule->tree->neighbours;
    return neighbours == 4   ? 18e-9
           : neighbours == 8 ? 35e-9
                             : 20 * vv_sieve_seconds(rule->tree->root);
}

/* ---- The sheet ---- */

static vv_rect rect_of(const sheet *s, part p) {
    return vv_rect_at(s->frame.left + p.left, s->frame.top + p.top, p.width, p.height);
}

static part part_of(const sheet *s, vv_rect rect) {
    if (vv_rect_is_empty(rect))
        return (part){0};
    return (part){(uint32_t)(rect.left - s->frame.left), (uint32_t)(rect.top - s->frame.top),
                  (uint32_t)(rect.right - rect.left), (uint32_t)(rect.bottom - rect.top)};
}

static uint32_t place_of(const sheet *s, uint32_t x, uint32_t y) {
    return y << s->shift | x;
}

VV_INLINE part part_at(const sheet *s, uint32_t place) {
    return (part){place & ((1U << s->shift) - 1), place >> s->shift, 1, 1};
}

static bool is_well_inside(const sheet *s, vv_rect rect) {
    return vv_rect_is_empty(rect) || vv_rect_holds(vv_rect_grow(s->frame, -BORDER), rect);
}

static void reach(sheet *s, vv_rect rect) {
    if (!vv_rect_is_empty(rect))
        s->reached =
            part_of(s, s->reached.width ? vv_rect_join(rect_of(s, s->reached), rect) : rect);
}

static void copy_in(sheet *s, const vv_blocks *blocks, part p) {
    vv_array array = {rect_of(s, p), s->cells + place_of(s, p.left, p.top), (size_t)1 << s->shift};
    vv_blocks_to_bytes(blocks, &array);
}

static uint64_t count_cells(const sheet *s, part p) {
    uint64_t count = 0;
    for (uint32_t y = p.top; y < p.top + p.height; y++) {
        const uint8_t *row = s->cells + place_of(s, p.left, y);
        for (uint32_t x = 0; x < p.width; x++)
            count += row[x] != 0;
    }
    return count;
}

static void shrink_reached(sheet *s) {
    part *p = &s->reached;
    if (s->population == 0) {
        *p = (part){0};
        return;
    }
    for (; !count_cells(s, (part){p->left, p->top, p->width, 1}); p->height--)
        p->top++;
    while (!count_cells(s, (part){p->left, p->top + p->height - 1, p->width, 1}))
        p->height--;
    for (; !count_cells(s, (part){p->left, p->top, 1, p->height}); p->width--)
        p->left++;
    while (!count_cells(s, (part){p->left + p->width - 1, p->top, 1, p->height}))
        p->width--;
}

static vivace_status reserve(vv_context *context, changes *c, size_t count) {
    if (count <= c->capacity)
        return VIVACE_OK;
    size_t capacity = count + count / 2;
    change *items = vv_enlarge(context, c->items, capacity, sizeof *items);
    if (!items)
        return VIVACE_NO_MEMORY;
    *c = (changes){items, c->count, capacity};
    return VIVACE_OK;
}

/* Lists the cells of a part that are not 0, and returns how many. There must be room for one more.
 */
static size_t list_cells(sheet *s, part p) {
    change *first = s->listed.items + s->listed.count;
    change *next = first;
    for (uint32_t y = p.top; y < p.top + p.height; y++)
        for (uint32_t place = place_of(s, p.left, y), end = place + p.width; place < end; place++) {
            next->place = place;
            next += s->cells[place] != 0;
        }
    s->listed.count += (size_t)(next - first);
    return (size_t)(next - first);
}

/* Leaves room to grow around the cells, and is a power of two wide. */
static vv_rect frame_for(vv_grid grid, vv_rect live) {
    if (vv_rect_is_empty(live))
        live = vv_rect_at(0, 0, 1, 1);
    vv_wide across = VV_MAX((live.right - live.left) / 4, LEAST_MARGIN);
    vv_wide down = VV_MAX((live.bottom - live.top) / 4, LEAST_MARGIN);
    vv_rect frame = {live.left - across, live.top - down, live.right + across, live.bottom + down};
    frame = vv_rect_meet(frame, vv_rect_grow(vv_grid_rect(grid), BORDER));
    vv_wide width = 1;
    while (width < frame.right - frame.left)
        width *= 2;
    frame.left -= (width - (frame.right - frame.left)) / 2;
    frame.right = frame.left + width;
    return frame;
}

static void release_sheet(vv_context *context, sheet *s) {
    vv_release(context, s->cells);
    vv_release(context, s->listed.items);
}

/* Replaces the sheet by one with these cells, all of them listed, or fails and keeps it. */
static vivace_status lay_out(list *self, const vv_blocks *blocks) {
    vv_context *context = self->engine.context;
    vv_rect live = vv_blocks_bounds(blocks);
    sheet s = {.frame = frame_for(self->engine.rule.grid, live),
               .population = vv_blocks_population(blocks)};
    if (vv_rect_area(s.frame) > ldexp(1, PLACE_BITS) || !vv_rect_holds(VV_EVERYWHERE, s.frame))
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "the pattern is too spread out for the list engine; use auto");
    s.shift = (unsigned)__builtin_ctzll((uint64_t)(s.frame.right - s.frame.left));
    s.cells = vv_allocate(context, (size_t)vv_rect_area(s.frame), 1);
    if (!s.cells || reserve(context, &s.listed, s.population + 1) != VIVACE_OK) {
        release_sheet(context, &s);
        return VIVACE_NO_MEMORY;
    }
    reach(&s, live);
    if (s.population > 0)
        copy_in(&s, blocks, s.reached);
    list_cells(&s, s.reached);
    release_sheet(context, &self->sheet);
    self->sheet = s;
    return VIVACE_OK;
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    return lay_out((list *)engine, &cells->blocks);
}

static void release(vv_engine *engine) {
    list *self = (list *)engine;
    release_sheet(engine->context, &self->sheet);
    vv_release(engine->context, self->found.items);
}

static vivace_status read_cells(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    const sheet *s = &((list *)engine)->sheet;
    part p = part_of(s, vv_rect_meet(rect, rect_of(s, s->reached)));
    if (p.width == 0)
        return VIVACE_OK;
    return vv_blocks_from_bytes(blocks, rect_of(s, p), s->cells + place_of(s, p.left, p.top),
                                (size_t)1 << s->shift, engine->rule.states);
}

static vivace_status write_cells(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    sheet *s = &((list *)engine)->sheet;
    if (vv_rect_area(rect) > LARGEST_EDIT || !is_well_inside(s, rect))
        return VV_FAIL(engine->context, VIVACE_UNSUPPORTED, "the edit is large or far away");
    part p = part_of(s, rect);
    VV_TRY(
        reserve(engine->context, &s->listed, s->listed.count + 2 * (size_t)p.width * p.height + 1));
    s->population -= list_cells(s, p);
    copy_in(s, blocks, p);
    s->population += list_cells(s, p);
    reach(s, rect);
    return VIVACE_OK;
}

/* ---- Stepping ---- */

/* Every outcome is written down, and only those that change a cell are kept. Finding the cells
 * that lie beside several listed ones would cost as much as looking at them again. */
VV_INLINE vivace_status find_changes(list *self, unsigned neighbours) {
    const sheet s = self->sheet;
    const uint32_t *entries = self->engine.rule.tree->entries;
    uint32_t root = self->engine.rule.tree->root;
    size_t stride = (size_t)1 << s.shift;
    size_t count = 0;
    for (size_t i = 0; i < s.listed.count; i++) {
        if (count + 9 > self->found.capacity)
            VV_TRY(reserve(self->engine.context, &self->found, count + 9));
        change *found = self->found.items;
        size_t corner = s.listed.items[i].place - stride - 1;
        _Pragma("GCC unroll 9") for (size_t n = 0; n < 9; n++) {
            if (neighbours == 4 && n % 2 == 0 && n != 4)
                continue;
            size_t place = corner + n / 3 * stride + n % 3;
            uint8_t next =
                vv_rule_tree_next(entries, root, neighbours, s.cells + place - stride - 1, stride);
            found[count] = (change){(uint32_t)place, next};
            count += next != s.cells[place];
        }
    }
    self->found.count = count;
    return VIVACE_OK;
}

/* Extends `reached` over the changes, and undoes those off the grid. Returns false if the frame is
 * too small for them. */
static bool admit_changes(list *self) {
    sheet *s = &self->sheet;
    for (size_t i = 0; i < self->found.count; i++) {
        part cell = part_at(s, self->found.items[i].place);
        if (cell.left - s->reached.left < s->reached.width &&
            cell.top - s->reached.top < s->reached.height)
            continue;
        vv_rect rect = rect_of(s, cell);
        if (!vv_rect_holds(vv_grid_rect(self->engine.rule.grid), rect))
            self->found.items[i].state = 0;
        else if (is_well_inside(s, rect))
            reach(s, rect);
        else
            return false;
    }
    return true;
}

/* The changes become the list, each cell once. */
static void make_changes(list *self) {
    sheet *s = &self->sheet;
    changes made = self->found;
    uint8_t *cells = s->cells;
    uint64_t population = s->population;
    size_t count = 0;
    for (size_t i = 0; i < made.count; i++) {
        change c = made.items[i];
        uint8_t before = cells[c.place];
        cells[c.place] = (uint8_t)c.state;
        population += (uint64_t)((c.state != 0) - (before != 0));
        made.items[count] = c;
        count += before != c.state;
    }
    made.count = count;
    s->population = population;
    self->found = s->listed;
    s->listed = made;
}

static vivace_status move_frame(list *self) {
    vv_blocks blocks = vv_blocks_empty(self->engine.context, self->engine.rule.states);
    vivace_status status = read_cells(&self->engine, VV_EVERYWHERE, &blocks);
    if (status == VIVACE_OK)
        status = lay_out(self, &blocks);
    vv_blocks_release(&blocks);
    return status;
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    list *self = (list *)engine;
    double seconds = seconds_per_change(&engine->rule);
    unsigned neighbours = engine->rule.tree->neighbours;
    while (vv_run_continues(run)) {
        VV_TRY(neighbours == 4   ? find_changes(self, 4)
               : neighbours == 8 ? find_changes(self, 8)
                                 : find_changes(self, VV_SIEVE));
        if (!admit_changes(self)) {
            VV_TRY(move_frame(self));
            continue;
        }
        make_changes(self);
        vv_run_count(run, 1, seconds * (double)(self->sheet.listed.count + 1));
        if (self->sheet.listed.count == 0)
            vv_run_skip_periods(run, 1);
    }
    return VIVACE_OK;
}

/* ---- Questions ---- */

static vivace_status population(vv_engine *engine, vivace_int *count) {
    vv_int_set_wide(count, ((list *)engine)->sheet.population);
    return VIVACE_OK;
}

static vivace_status bounds(vv_engine *engine, vivace_box *box) {
    sheet *s = &((list *)engine)->sheet;
    shrink_reached(s);
    vv_rect_to_box(rect_of(s, s->reached), box);
    return VIVACE_OK;
}

static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    (void)context;
    const double cells_per_tile = 24 * 24;
    double area = vv_rect_area(frame_for(rule->grid, survey->bounds));
    /* A thin pattern, such as a highway, would waste the frame. */
    if (area > VV_MIN(4e6 + 32 * survey->tiles * cells_per_tile, ldexp(1, PLACE_BITS - 1)))
        return (vv_forecast){.per_generation = INFINITY};
    double seconds = seconds_per_change(rule);
    double first_list = survey->tiles * cells_per_tile / 4;
    return (vv_forecast){.per_generation = seconds * (survey->changes + 1),
                         .to_move = 3e-6 + area * 0.3e-9 + first_list * seconds,
                         .bytes = 2 * area + first_list * 4 * sizeof(change)};
}

static void activity(const vv_engine *engine, vv_survey *survey) {
    const sheet *s = &((const list *)engine)->sheet;
    double covered = (double)s->reached.width * s->reached.height / (24 * 24);
    survey->changes = (double)s->listed.count;
    survey->tiles = VV_MIN(covered, (double)s->population / 24) + 1;
    survey->busy = VV_MIN(survey->tiles, survey->changes / 8 + 1);
}

const vv_engine_type vv_list_engine = {
    .name = "list",
    .size = sizeof(list),
    .runs = runs,
    .load = load,
    .release = release,
    .advance = advance,
    .read = read_cells,
    .write = write_cells,
    .population = population,
    .bounds = bounds,
    .forecast = forecast,
    .activity = activity,
};
