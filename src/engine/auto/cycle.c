#include "engine/auto/cycle.h"

#include "pattern/intern.h"

enum {
    UNIT = 24,        /* of gaps: a multiple of the commonest periods, and of every tile stride */
    THINNING = 2048,  /* gaps grow with the clock, so fingerprints grow only as its logarithm */
    LEAST_SPREAD = 16 /* different gaps */
};

static const int64_t FARTHEST = INT64_C(1) << 61; /* so that differences fit */

static bool is_near(vv_rect rect) {
    return vv_rect_holds(vv_rect_grow(vv_rect_at(0, 0, 1, 1), FARTHEST), rect);
}

static uint64_t fingerprint_of(const vv_blocks *cells) {
    uint64_t sum = 0;
    for (uint32_t id = 1; id < cells->directory.end; id++) {
        vv_key zone = cells->directory.keys[id];
        uint64_t hash = vv_fold((uint64_t)zone.x, (uint64_t)zone.y);
        for (unsigned row = 0; row < cells->planes * VV_ZONE; row++)
            hash = vv_fold(hash, vv_block(cells, id)[row]);
        sum += hash; /* blocks come in no set order */
    }
    return sum;
}

static void look_after(vv_cycle *cycle, uint64_t generations) {
    cycle->due = generations;
    cycle->clock += generations;
}

static void plan_fingerprint(vv_cycle *cycle) {
    double gap = VV_MAX(cycle->gap, (double)cycle->clock / THINNING);
    uint64_t spread = (uint64_t)VV_MIN(2 * gap / UNIT, 0x1p40) + LEAST_SPREAD;
    look_after(cycle, UNIT * (1 + vv_fold(cycle->clock, 0) % spread));
}

void vv_cycle_watch(vv_cycle *cycle, double gap) {
    cycle->gap = gap;
    if (gap > 0 && !cycle->due && !cycle->period)
        plan_fingerprint(cycle);
}

/* Takes over the cells if their fingerprint is not new. Returns false without memory. */
static bool take_fingerprint(vv_cycle *cycle, vv_blocks *cells) {
    cycle->seen.context = cells->directory.context;
    cycle->seen.item_size = sizeof cycle->clock;
    uint32_t id = vv_directory_add(&cycle->seen, (vv_key){(int64_t)fingerprint_of(cells), 0});
    if (!id)
        return false;
    uint64_t *taken = vv_directory_item(&cycle->seen, id);
    cycle->suspected = *taken ? cycle->clock - *taken : 0;
    *taken = cycle->clock;
    if (cycle->suspected) {
        cycle->before = *cells;
        *cells = (vv_blocks){0};
        look_after(cycle, cycle->suspected);
    } else {
        plan_fingerprint(cycle);
    }
    return true;
}

/* On the open plane, the cells are moved so that their bounds start at (0, 0), or at (1, 0): some
 * neighbourhoods depend on whether x + y is odd. */
static bool read_cells(vv_engine *engine, vv_blocks *cells, vv_key *corner) {
    if (engine->type->read(engine, vv_grid_rect(engine->rule.grid), cells) != VIVACE_OK)
        return false;
    if (engine->rule.grid.topology != VV_OPEN)
        return true;
    vv_rect bounds = vv_blocks_bounds(cells);
    if (vv_rect_is_empty(bounds) || !is_near(bounds))
        return vv_rect_is_empty(bounds);
    *corner = (vv_key){(int64_t)bounds.left, (int64_t)bounds.top};
    corner->x -= (corner->x + corner->y) & 1;
    vv_blocks placed = *cells;
    *cells = vv_blocks_empty(engine->context, engine->rule.states);
    vivace_status status =
        vv_blocks_move(cells, &placed, (vv_motion){VIVACE_NO_TURN, -corner->x, -corner->y});
    vv_blocks_release(&placed);
    return status == VIVACE_OK;
}

void vv_cycle_look(vv_cycle *cycle, vv_engine *engine) {
    vv_blocks now = vv_blocks_empty(engine->context, engine->rule.states);
    vv_key corner = {0};
    vv_key earlier = cycle->corner;
    bool read = (cycle->suspected || cycle->gap > 0) && read_cells(engine, &now, &corner);
    cycle->corner = corner;
    if (!read || cycle->suspected || !take_fingerprint(cycle, &now)) {
        bool proven = read && cycle->suspected && vv_blocks_equal(&cycle->before, &now);
        uint64_t period = cycle->suspected;
        vv_cycle_release(cycle);
        if (proven) {
            cycle->period = period;
            cycle->travel = (vv_key){corner.x - earlier.x, corner.y - earlier.y};
        }
    }
    vv_blocks_release(&now);
}

/* Returns false, with the cells unchanged, if that fails. */
static bool move_cells(vv_engine *engine, int64_t dx, int64_t dy) {
    vv_blocks cells = vv_blocks_empty(engine->context, engine->rule.states);
    vv_blocks moved = cells;
    bool done = engine->type->read(engine, VV_EVERYWHERE, &cells) == VIVACE_OK;
    vv_rect before = vv_blocks_bounds(&cells);
    vv_rect both = vv_rect_join(before, vv_rect_move(before, dx, dy));
    done = done && is_near(both) &&
           vv_blocks_move(&moved, &cells, (vv_motion){VIVACE_NO_TURN, dx, dy}) == VIVACE_OK &&
           engine->type->write(engine, both, &moved) == VIVACE_OK;
    vv_blocks_release(&cells);
    vv_blocks_release(&moved);
    return done;
}

void vv_cycle_skip(const vv_cycle *cycle, vv_run *run, vv_engine *engine, vv_cells *cells) {
    if (cycle->period == 0 || run->near < cycle->period)
        return;
    /* The origin can move only by whole zones, which may take several periods. */
    vv_key travel = cycle->travel;
    int64_t times = VV_ZONE >> __builtin_ctzll((uint64_t)(travel.x | travel.y | VV_ZONE));
    uint64_t lap = cycle->period * (uint64_t)times;
    vivace_int left;
    vv_run_left(run, &left);
    vv_int_add_share(&cells->origin_x, &left, lap, travel.x * times);
    vv_int_add_share(&cells->origin_y, &left, lap, travel.y * times);
    vv_run_skip_periods(run, lap);
    int64_t rest = (int64_t)(run->near / cycle->period);
    if (rest > 0 && move_cells(engine, travel.x * rest, travel.y * rest))
        vv_run_skip_periods(run, cycle->period);
}

void vv_cycle_release(vv_cycle *cycle) {
    vv_directory_release(&cycle->seen);
    vv_blocks_release(&cycle->before);
    *cycle = (vv_cycle){0};
}
