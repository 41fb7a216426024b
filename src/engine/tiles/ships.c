/* Ships in free flight. tiles.h explains the idea. */
#include <stdlib.h>

#include "base/bits.h"
#include "base/memory.h"
#include "engine/tiles/tiles.h"

enum {
    GAP = 2 * VV_HALO, /* cells that are farther apart share no descendant in a step */
    SIGHT = 32,        /* steps that a ship looks ahead */
    MOST_SHIPS = 4096, /* as each is compared with all the others */
    MOST_CELLS = 32,   /* in a tile that is worth a close look */
    SHORTEST_FLIGHT = 256,
};

/* What a search for ships costs, in visits, and how many times as long the next one is put off. */
static const double TILE_COST = 0.25, CLOSE_LOOK_COST = 12, LIFT_COST = 60, PAIR_COST = 0.3;
static const double PATIENCE = 32;

static const int64_t NEVER = INT64_MAX;

static bool overlap(vv_rect a, vv_rect b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/* The steps from `from` to `to`, both included. */
typedef struct period {
    vv_wide from, to;
} period;

/* Keeps the steps at which `speed` has covered more than `least` and less than `most`. */
static period narrow(period steps, vv_wide least, vv_wide most, int speed) {
    vv_wide near = speed < 0 ? -most : least;
    vv_wide far = speed < 0 ? -least : most;
    if (far <= 0 || (speed == 0 && near >= 0))
        return (period){1, 0};
    if (speed == 0)
        return steps;
    return (period){VV_MAX(steps.from, vv_floor_divide(near, abs(speed)) + 1),
                    VV_MIN(steps.to, vv_floor_divide(far - 1, abs(speed)))};
}

/* The steps until a moving rectangle first overlaps one at rest. */
static int64_t meeting(vv_rect moving, int dx, int dy, vv_rect still) {
    period steps = {0, NEVER};
    steps = narrow(steps, still.left - moving.right, still.right - moving.left, dx);
    steps = narrow(steps, still.top - moving.bottom, still.bottom - moving.top, dy);
    return steps.from <= steps.to ? (int64_t)steps.from : NEVER;
}

static vv_rect reach_of(const vv_fleet *fleet, const vv_ship *ship) {
    return vv_rect_grow(vv_ship_box(fleet, ship), GAP);
}

/* ---- In flight ---- */

/* Finds when the ship must look again, or that it must land now. */
static void look_ahead(vv_tiles *tiles, vv_ship *ship) {
    vv_rect reach = reach_of(&tiles->fleet, ship);
    vv_rect path = vv_rect_join(
        reach, vv_rect_move(reach, (vv_wide)SIGHT * ship->dx, (vv_wide)SIGHT * ship->dy));
    vv_rect keys = vv_tiles_keys_over(tiles, vv_rect_grow(path, VV_HALO));
    ship->first = (vv_key){(int64_t)keys.left, (int64_t)keys.top};
    ship->last = (vv_key){(int64_t)keys.right - 1, (int64_t)keys.bottom - 1};
    int64_t clear = SIGHT;
    for (vv_key key = ship->first; key.y <= ship->last.y; key.y++)
        for (key.x = ship->first.x; key.x <= ship->last.x; key.x++) {
            uint32_t id = vv_directory_find(&tiles->directory, key);
            if (!id)
                continue;
            int64_t steps = meeting(reach, ship->dx, ship->dy, vv_tile_extent(key));
            if (steps == 0 && !vv_tile_is_empty(&tiles->tiling, tiles->tiling.phase, id))
                ship->lands = true;
            clear = VV_MIN(clear, VV_MAX(steps, 1));
        }
    ship->due = tiles->fleet.clock + clear;
}

static bool is_way_changed(const vv_fleet *fleet, const vv_ship *ship) {
    bool changed = fleet->made_count > VV_COUNT(fleet->made);
    for (size_t i = 0; i < fleet->made_count && !changed; i++) {
        vv_key key = fleet->made[i];
        changed = key.x >= ship->first.x && key.x <= ship->last.x && key.y >= ship->first.y &&
                  key.y <= ship->last.y;
    }
    return changed;
}

/* Either fails and changes no cell, or moves the ship into the tiles. */
static vivace_status land(vv_tiles *tiles, vv_ship *ship) {
    vv_fleet *fleet = &tiles->fleet;
    vv_rect box = vv_ship_box(fleet, ship);
    vv_blocks cells = vv_blocks_empty(tiles->engine.context, 2);
    vivace_status status =
        vv_blocks_add_patch(&cells, box.left, box.top, ship->rows, (int)(box.bottom - box.top));
    if (status == VIVACE_OK)
        status = vv_tiles_put(tiles, box, &cells);
    vv_blocks_release(&cells);
    if (status == VIVACE_OK)
        *ship = fleet->ships[--fleet->count];
    return status;
}

/* A ship may be only part of an object, so all that are near it land with it. */
static vivace_status land_marked(vv_tiles *tiles) {
    vv_fleet *fleet = &tiles->fleet;
    for (size_t i = 0; i < fleet->count;) {
        if (!fleet->ships[i].lands) {
            i++;
            continue;
        }
        vv_rect reach = reach_of(fleet, &fleet->ships[i]);
        VV_TRY(land(tiles, &fleet->ships[i]));
        for (size_t j = 0; j < fleet->count; j++)
            if (overlap(reach, vv_ship_box(fleet, &fleet->ships[j]))) {
                fleet->ships[j].lands = true;
                i = VV_MIN(i, j);
            }
        fleet->wait += PATIENCE * (LIFT_COST + PAIR_COST * (double)fleet->count);
    }
    return VIVACE_OK;
}

vivace_status vv_fleet_land(vv_tiles *tiles) {
    vv_fleet *fleet = &tiles->fleet;
    /* Should this fail half way, the rest must not fly on without those that have landed. */
    for (size_t i = 0; i < fleet->count; i++)
        fleet->ships[i].lands = true;
    while (fleet->count > 0)
        VV_TRY(land(tiles, &fleet->ships[fleet->count - 1]));
    return VIVACE_OK;
}

vivace_status vv_fleet_before_step(vv_tiles *tiles, unsigned generations) {
    vv_fleet *fleet = &tiles->fleet;
    if (generations != VV_HALO)
        return vv_fleet_land(tiles);
    if (fleet->count > 0 && fleet->clock == fleet->tidy_due)
        vv_tiles_tidy(tiles);
    bool any_lands = false;
    for (size_t i = 0; i < fleet->count; i++) {
        vv_ship *ship = &fleet->ships[i];
        if (ship->due <= fleet->clock || is_way_changed(fleet, ship))
            look_ahead(tiles, ship);
        any_lands |= ship->lands;
    }
    fleet->made_count = 0;
    return any_lands ? land_marked(tiles) : VIVACE_OK;
}

/* ---- Taking off ---- */

/* Awake, with few cells, and beside nothing that is at rest. */
static bool is_promising(const vv_tiles *tiles, uint32_t id) {
    const vv_tiling *tiling = &tiles->tiling;
    const uint8_t *awake = tiling->flags[tiling->phase];
    if (!awake[id])
        return false;
    uint64_t cells = vv_tiles_count(tiles, vv_tile_buffers(tiling, tiling->phase, id), 1);
    bool promising = cells > 0 && cells <= MOST_CELLS;
    for (unsigned i = 0; i < 2 * VV_LINKS && promising; i++) {
        uint32_t other = tiling->tiles[id].links[i / VV_LINKS][i % VV_LINKS];
        promising = awake[other] || vv_tile_is_empty(tiling, tiling->phase, other);
    }
    return promising;
}

/* If the last step only moved everything within GAP of a tile's cells, then the next moves all that
 * they can affect in the same way, and so on for as long as nothing else comes near. */
static bool find_ship(const vv_tiles *tiles, uint32_t id, vv_ship *ship) {
    enum { MARGIN = GAP + VV_HALO, SIDE = VV_CORE + 2 * MARGIN };
    unsigned phase = tiles->tiling.phase;
    vv_rect core = vv_tile_core(tiles->directory.keys[id], phase);
    vv_core cells;
    vv_tiles_get_core(tiles, phase, id, &cells);
    vv_rect box = vv_patch_bounds(core.left, core.top, cells.rows[0], VV_CORE);
    int height = (int)(box.bottom - box.top);
    uint64_t now[SIDE];
    uint64_t before[SIDE];
    vv_tiles_get_patch(tiles, phase, vv_rect_grow(box, MARGIN), now);
    vv_tiles_get_patch(tiles, !phase, vv_rect_grow(box, MARGIN), before);
    uint64_t columns = vv_bit_range(VV_HALO, box.right - box.left + MARGIN + GAP);
    for (int dy = -VV_HALO; dy <= VV_HALO; dy++)
        for (int dx = -VV_HALO; dx <= VV_HALO; dx++) {
            uint64_t differs = !dx && !dy;
            /* The top row of the box goes first, as it rules out the most. */
            for (int i = 0; i < height + 2 * GAP && !differs; i++) {
                int y = i < height + GAP ? MARGIN + i : MARGIN + height + GAP - 1 - i;
                differs = (now[y] ^ before[y - dy] << VV_HALO >> (VV_HALO - dx)) & columns;
            }
            if (differs)
                continue;
            vv_wide clock = tiles->fleet.clock;
            *ship =
                (vv_ship){.start = vv_rect_move(box, -clock * dx, -clock * dy), .dx = dx, .dy = dy};
            for (int y = 0; y < height; y++)
                ship->rows[y] = cells.rows[0][box.top - core.top + y] >> (box.left - core.left);
            return true;
        }
    return false;
}

/* At one velocity only their boxes matter, as reading or landing a ship overwrites all of its own.
 */
static bool would_collide(const vv_fleet *fleet, const vv_ship *ship) {
    vv_rect reach = reach_of(fleet, ship);
    for (size_t i = 0; i < fleet->count; i++) {
        const vv_ship *other = &fleet->ships[i];
        int dx = ship->dx - other->dx;
        int dy = ship->dy - other->dy;
        if (dx || dy ? meeting(reach, dx, dy, vv_ship_box(fleet, other)) != NEVER
                     : overlap(ship->start, other->start))
            return true;
    }
    return false;
}

/* Returns what it cost beyond a glance at each tile. A lack of memory only ends the search. */
static double launch(vv_tiles *tiles, uint64_t generations_left) {
    vv_fleet *fleet = &tiles->fleet;
    vv_context *context = tiles->engine.context;
    size_t flying = fleet->count;
    double cost = CLOSE_LOOK_COST;
    /* A flight saves a visit or two a step, which must repay a look at every other ship. */
    double most = VV_MIN(MOST_SHIPS, (double)generations_left / VV_HALO / PAIR_COST);
    for (uint32_t id = 1; id < tiles->directory.end && (double)fleet->count < most; id++) {
        if (!is_promising(tiles, id))
            continue;
        cost += CLOSE_LOOK_COST;
        vv_ship ship;
        if (!find_ship(tiles, id, &ship))
            continue;
        cost += PAIR_COST * (double)fleet->count;
        if (would_collide(fleet, &ship))
            continue;
        size_t room = (size_t)1 << (64 - __builtin_clzll(fleet->count | 15));
        vv_ship *ships = vv_enlarge(context, fleet->ships, room, sizeof ship);
        if (!ships)
            break;
        fleet->ships = ships;
        ships[fleet->count++] = ship;
    }
    vv_blocks nothing = vv_blocks_empty(context, 2);
    for (; flying < fleet->count; flying++) {
        (void)vv_tiles_put(tiles, vv_ship_box(fleet, &fleet->ships[flying]), &nothing);
        fleet->tidy_due = fleet->clock + 2;
    }
    return cost;
}

void vv_fleet_after_step(vv_tiles *tiles, const vv_run *run) {
    vv_fleet *fleet = &tiles->fleet;
    fleet->clock++;
    fleet->wait -= (double)tiles->awake;
    if (fleet->wait < -PATIENCE * TILE_COST * tiles->directory.end &&
        vv_run_limit(run) >= SHORTEST_FLIGHT && tiles->tiling.generations == VV_HALO &&
        tiles->tiling.program.planes == 1 && tiles->engine.rule.grid.topology == VV_OPEN)
        fleet->wait = PATIENCE * launch(tiles, run->near);
}
