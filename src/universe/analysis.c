/* Identifying and settling a universe's pattern. */
#include <inttypes.h>

#include "analysis/identify.h"
#include "analysis/settle.h"
#include "base/memory.h"
#include "universe/universe.h"

enum { POPULATION_GAIN = 100000, MAX_CELLS = 100000000 };

const char *vivace_kind_name(vivace_kind kind) {
    static const char *const NAMES[] = {"unknown",   "dies out", "still life",   "oscillator",
                                        "spaceship", "gun",      "linear growth"};
    return NAMES[(size_t)kind < VV_COUNT(NAMES) ? kind : VIVACE_UNKNOWN];
}

vivace_status vv_universe_limits(vivace_universe *universe, const vivace_limits *given,
                                 vivace_limits *limits) {
    *limits = given ? *given : (vivace_limits){0};
    if (limits->generations == 0)
        limits->generations = VIVACE_DEFAULT_GENERATION_LIMIT;
    if (limits->generations <= VV_MAX_GENERATION_LIMIT)
        return VIVACE_OK;
    return VV_FAIL(&universe->context, VIVACE_TOO_LARGE,
                   "analysis runs for at most %d generations, not %" PRIu64,
                   VV_MAX_GENERATION_LIMIT, limits->generations);
}

void vv_universe_close_lab(vivace_universe *universe) {
    if (universe->lab)
        vv_lab_release(universe->lab);
    vv_release(&universe->context, universe->lab);
    universe->lab = NULL;
}

typedef struct request {
    vivace_universe *universe;
    const vivace_rect *selection;
    vivace_limits limits;
    void *answer;
} request;

/* History and Super only add marks to a two-state rule, unless a cell is in state 6, which kills.
 * A ship's trail of marks would keep it from ever recurring. All of Investigator's marks act. */
static vv_shape drop_marks(vv_lab *lab, vv_shape shape) {
    if (!vv_lab_has_marks(lab))
        return shape;
    vv_shape live = vv_shape_with_room(lab, shape.count, shape.odd);
    for (size_t i = 0; i < shape.count; i++) {
        unsigned state = vv_cell_state(shape.cells[i]);
        if (lab->rule.family == VV_INVESTIGATOR ? state > 1 : state == 6)
            return shape;
        if (state % 2)
            live.cells[live.count++] = vv_cell_place(shape.cells[i]) + 1;
    }
    vv_lab_drop_states(lab);
    return live;
}

/* A tree can have more cells than memory, which reading them would take long to show. */
static void check_population(vv_lab *lab, vivace_universe *universe) {
    vivace_int population;
    vv_lab_check(lab, vivace_population(universe, &population));
    if (vv_int_to_double(&population) > MAX_CELLS)
        vv_lab_check(lab, VV_FAIL(lab->context, VIVACE_TOO_LARGE,
                                  "the pattern has too many cells to analyse: the limit is %d",
                                  MAX_CELLS));
}

/* Sets the limit on the population too. */
static vv_shape copy_cells(vv_lab *lab, request *asked) {
    vivace_universe *universe = asked->universe;
    vv_rect rect = VV_EVERYWHERE;
    bool fits = true;
    if (asked->selection) {
        rect = vv_rect_meet(rect, vv_universe_local_rect(universe, *asked->selection));
    } else {
        check_population(lab, universe);
        vivace_box box;
        vv_engine *engine = universe->driver.engine;
        vv_lab_check(lab, engine ? engine->type->bounds(engine, &box)
                                 : vv_cells_bounds(&universe->driver.pattern.cells, &box));
        fits = vv_rect_of_box(&box, &rect) && rect.right - rect.left <= VV_SHAPE_REACH / 8 &&
               rect.bottom - rect.top <= VV_SHAPE_REACH / 8 && vv_rect_holds(VV_EVERYWHERE, rect);
    }
    if (fits)
        vv_lab_check(lab, vv_driver_read(&universe->driver, rect, &lab->blocks));
    rect = lab->blocks.directory.count ? vv_blocks_bounds(&lab->blocks) : VV_NOWHERE;
    bool open = lab->rule.grid.topology == VV_OPEN;
    vv_wide x = open ? rect.left : 0;
    vv_wide y = open ? rect.top : 0;
    if (!fits || !vv_rect_holds(vv_rect_grow(vv_rect_at(x, y, 0, 0), VV_SHAPE_REACH / 8), rect))
        vv_lab_check(lab, VV_FAIL(lab->context, VIVACE_TOO_LARGE,
                                  "the pattern is too wide to analyse: the limit is %d cells",
                                  VV_SHAPE_REACH / 8));
    vv_shape shape = vv_shape_of_blocks(lab, &lab->blocks, x, y);
    shape.odd = lab->rule.alternates && vv_int_bit(&universe->driver.pattern.generation, 0);
    if (asked->limits.population == 0)
        asked->limits.population = shape.count + POPULATION_GAIN;
    return drop_marks(lab, shape);
}

static vivace_status analyse(request asked, const vivace_limits *limits,
                             void (*work)(vv_lab *, void *)) {
    vivace_universe *universe = asked.universe;
    VV_TRY(vv_universe_limits(universe, limits, &asked.limits));
    vv_universe_close_lab(universe);
    vv_lab *lab = universe->lab = vv_allocate(&universe->context, 1, sizeof *lab);
    if (!lab)
        return VIVACE_NO_MEMORY;
    vivace_status status = vv_lab_init(lab, &universe->context, &universe->driver.pattern.rule);
    if (asked.selection)
        lab->rule.grid = (vv_grid){0};
    lab->engine = vv_universe_side_engine(universe);
    lab->progress = universe->driver.progress;
    lab->user = universe->driver.user;
    if (status == VIVACE_OK)
        status = vv_lab_run(lab, work, &asked);
    if (status != VIVACE_OK)
        vv_universe_close_lab(universe);
    return status;
}

static void identify(vv_lab *lab, void *job) {
    request *asked = job;
    vv_shape shape = copy_cells(lab, asked);
    *(vivace_identity *)asked->answer = vv_identify(lab, shape, asked->limits);
}

vivace_status vivace_identify(vivace_universe *universe, const vivace_rect *selection,
                              const vivace_limits *limits, vivace_identity *identity) {
    return analyse((request){universe, selection, .answer = identity}, limits, identify);
}

static void settle(vv_lab *lab, void *job) {
    request *asked = job;
    if (lab->rule.grid.topology != VV_OPEN)
        vv_lab_check(lab, VV_FAIL(lab->context, VIVACE_UNSUPPORTED,
                                  "no ship escapes on the bounded grid of %.200s: use the rule "
                                  "without its grid, or identify the pattern to find its cycle",
                                  lab->rule.text));
    vv_shape shape = copy_cells(lab, asked);
    *(vivace_settlement *)asked->answer = vv_settle(lab, shape, asked->limits);
}

vivace_status vivace_settle(vivace_universe *universe, const vivace_rect *selection,
                            const vivace_limits *limits, vivace_settlement *settlement) {
    return analyse((request){universe, selection, .answer = settlement}, limits, settle);
}
