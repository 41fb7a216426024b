#include "trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "range_rules.h"
#include "support.h"
#include "tables.h"
#include "universe/universe.h"

typedef struct tally {
    uint64_t cases, threaded, short_of_memory, moves;
} tally;

typedef struct run {
    const trial *limits;
    tally *tally;
    uint64_t seed;
    char label[40];
    reference world;
    vivace_universe *universe;
    vivace_options options;
    int64_t left; /* generations */
} run;

static int pick(run *r, int64_t low, int64_t high) {
    return (int)random_between(&r->seed, low, high);
}

static void check(run *r, vivace_status status) {
    if (status != VIVACE_OK)
        fail_msg("%s: %s on %s: %s", r->label, vivace_rule(r->universe), r->options.engine,
                 vivace_message(r->universe));
}

/* ---- Worlds ---- */

static int reach_of(const reference *world) {
    return world->range ? world->range->reach : 1;
}

static int random_side(run *r) {
    int side = pick(r, r->limits->least_side, r->limits->most_side);
    if (pick(r, 0, 3) == 0 && side > 64) /* the edge of a whole word */
        side = side / 64 * 64 + pick(r, -1, 1);
    return r->world.range ? side - 1 + 2 * r->world.range->range : side;
}

/* Where an infinite side lies: mostly at home, and otherwise across a place where a narrow integer
 * would wrap, or at the end of 64 bits. */
static int64_t random_start(run *r, int64_t length) {
    static const int BITS[] = {15, 16, 31, 32, 37, 38, 53, 62};
    int kind = pick(r, 0, 9);
    if (kind < 6)
        return -(length / 2);
    if (kind < 8)
        return kind == 6 ? INT64_MIN : INT64_MAX - length;
    int64_t place = INT64_C(1) << BITS[pick(r, 0, COUNT(BITS) - 1)];
    return (kind == 8 ? place : -place) - pick(r, 0, length);
}

/* Half of the grids are those that every engine runs. */
static void choose_grid(run *r) {
    reference *world = &r->world;
    bool plain = world->range || pick(r, 0, 1);
    world->topology = "\0\0PTPTTTKKKCS"[pick(r, r->limits->finite ? 2 : 0, plain ? 3 : 12)];
    int64_t width = random_side(r);
    int64_t height = world->topology == 'S' ? width : random_side(r);
    bool along_x = world->twisted_x = pick(r, 0, 1);
    int variant = !plain && world->topology ? pick(r, 0, 2) : 0;
    bool strip = variant == 1 && strchr("PT", world->topology) && !r->limits->finite;
    world->infinite_x = !world->topology || (strip && along_x);
    world->infinite_y = !world->topology || (strip && !along_x);
    if (variant == 2 && strchr("KT", world->topology)) {
        int64_t most = (along_x ? width : height) - 1;
        *(along_x ? &world->shift_x : &world->shift_y) = pick(r, -most, most);
    }
    int64_t margins = 2 * (r->left + 1) * reach_of(world);
    width += world->infinite_x * margins;
    height += world->infinite_y * margins;
    world->area.x = world->infinite_x ? random_start(r, width) : -(width / 2);
    world->area.y = world->infinite_y ? random_start(r, height) : -(height / 2);
    world->area.width = (uint64_t)width;
    world->area.height = (uint64_t)height;
    world->cells = calloc(world->area.width, world->area.height);
}

/* The cells from which nothing can reach the end of an infinite side. */
static vivace_rect safe_area(const run *r) {
    vivace_rect area = r->world.area;
    int64_t across = r->world.infinite_x * (r->left + 1) * reach_of(&r->world);
    int64_t down = r->world.infinite_y * (r->left + 1) * reach_of(&r->world);
    return (vivace_rect){area.x + across, area.y + down, area.width - 2 * (uint64_t)across,
                         area.height - 2 * (uint64_t)down};
}

static void make_world(run *r, uint64_t number) {
    static rule_maker *const FAMILIES[] = {random_life_like, random_two_state, random_generations,
                                           random_history,   random_super,     random_investigator};
    reference *world = &r->world;
    rule_maker *make_rule = r->limits->make_rule;
    *world = (reference){.states = 2, .generation = (uint64_t)pick(r, 0, 3)};
    (make_rule ? make_rule : FAMILIES[number % COUNT(FAMILIES)])(&r->seed, world);
    r->left = VV_MAX(r->limits->most_generations / reach_of(world) / reach_of(world), 2);
    choose_grid(r);
    vivace_rect soup = safe_area(r);
    if (r->limits->least_side == 1 && pick(r, 0, 1))
        soup = random_part(&r->seed, soup);
    random_cells(&r->seed, world, soup);
    if (world->range)
        range_draw_counts(&r->seed, world, soup);
}

static void load_world(run *r) {
    const table *file = r->world.table;
    char empty[sizeof file->text + 100];
    (void)snprintf(empty, sizeof empty, "#CXRLE Gen=%d\nx = 0, y = 0, rule = %s\n!\n%s",
                   (int)r->world.generation, file ? "Random" : "Life", file ? file->text : "");
    load_text(r->universe, empty);
    copy_reference(r->universe, &r->world);
}

/* ---- Events ---- */

/* One that runs the rule on the CPU. */
static const vv_engine_type *random_engine(run *r) {
    const vv_engine_type *fit[16];
    int count = 0;
    const vv_engine_type *type = NULL;
    for (size_t i = 0; (type = vv_engine_type_at(i)); i++)
        if (vv_engine_runs(type, &r->universe->driver.pattern.rule) && !type->accepts &&
            !(r->limits->threaded && type->changes))
            fit[count++] = type;
    assert_int_not_equal(count, 0);
    return fit[pick(r, 0, count - 1)]; // NOLINT(*UndefReturn): a failed assertion does not return
}

static void choose_options(run *r) {
    r->options.engine = pick(r, 0, 3) ? random_engine(r)->name : "auto";
    r->options.simd = (vivace_simd)pick(r, VIVACE_SIMD_BASELINE, VIVACE_SIMD_AVX512);
    r->options.threads = (unsigned)pick(r, r->limits->threaded ? 2 : 1, 5);
    check(r, vivace_configure(r->universe, &r->options));
}

/* `auto` moves by the clock, and seldom in a run this short. */
static void move_auto(run *r) {
    vv_driver *driver = &r->universe->driver;
    if (driver->forced || !driver->engine)
        return;
    const vv_engine_type *next = random_engine(r);
    if (!next->forecast && next != &vv_hash_engine)
        return;
    driver->next = next;
    r->tally->moves += driver->next != driver->engine->type;
}

static void edit(run *r) {
    vivace_rect rect = random_part(&r->seed, safe_area(r));
    if (pick(r, 0, 3) == 0)
        rect.width = rect.height = 1;
    random_cells(&r->seed, &r->world, rect);
    check(r, vivace_set_cells(r->universe, rect, reference_cell(&r->world, rect.x, rect.y),
                              r->world.area.width));
}

static void clear(run *r) {
    vivace_rect rect = random_part(&r->seed, r->world.area);
    for (int64_t y = 0; y < (int64_t)rect.height; y++)
        memset(reference_cell(&r->world, rect.x, rect.y + y), 0, rect.width);
    check(r, vivace_clear(r->universe, &rect));
}

static void save_and_resume(run *r) {
    static const char *const FORMATS[] = {"rle", "mc", "rle.gz", "cells", "lif"};
    const char *format = FORMATS[pick(r, 0, r->world.states == 2 ? 4 : 2)];
    char *saved = NULL;
    size_t size = 0;
    check(r, vivace_save_memory(r->universe, format, &saved, &size));
    check(r, vivace_load_memory(r->universe, saved, size, NULL));
    free(saved);
}

static void go_on_in_a_copy(run *r) {
    vivace_universe *old = r->universe;
    r->universe = vivace_create();
    check(r, vivace_configure(r->universe, &r->options));
    check(r, vivace_copy(r->universe, old, NULL));
    r->tally->threaded += old->context.pool != NULL;
    vivace_destroy(old);
}

static void disturb(run *r) {
    static void (*const EVENTS[])(run *) = {
        edit, edit, edit, edit, clear, save_and_resume, choose_options, go_on_in_a_copy};
    size_t event = (size_t)pick(r, 0, 3 * COUNT(EVENTS));
    if (event < COUNT(EVENTS))
        EVENTS[event](r);
    if (pick(r, 0, 2) == 0)
        move_auto(r);
}

/* ---- Steps ---- */

/* Now and then with little more memory than is in use. It may then stop at any generation. */
static void advance(run *r, int64_t step) {
    bool tight = pick(r, 0, 7) == 0;
    vivace_options cramped = r->options;
    size_t used = vivace_memory_used(r->universe);
    int spare_bits = pick(r, 6, 20);
    cramped.memory = used + (size_t)pick(r, 1, 1 << spare_bits);
    if (tight)
        check(r, vivace_configure(r->universe, &cramped));
    vivace_status status = vivace_advance(r->universe, (uint64_t)step);
    int64_t done = generation_of(r->universe) - (int64_t)r->world.generation;
    bool stopped = tight && status == VIVACE_NO_MEMORY;
    check(r, stopped ? VIVACE_OK : status);
    if ((stopped ? done < 0 || done > step : done != step) ||
        (tight && vivace_memory_used(r->universe) > cramped.memory))
        fail_msg("%s: wrong generation, or over the budget", r->label);
    if (tight)
        check(r, vivace_configure(r->universe, &r->options));
    r->tally->short_of_memory += stopped;
    r->left -= done;
    reference_advance(&r->world, (uint64_t)done);
}

/* One that may stick out of the grid. */
static void assert_part_matches(run *r) {
    vivace_rect area = r->world.area;
    uint64_t left = (uint64_t)pick(r, 0, (int64_t)area.width - 1);
    uint64_t top = (uint64_t)pick(r, 0, (int64_t)area.height - 1);
    uint8_t cells[9][70];
    vivace_rect part = {area.x + (int64_t)left, area.y + (int64_t)top, 70, 9};
    check(r, vivace_get_cells(r->universe, part, cells[0], 70));
    for (uint64_t y = top; y < top + 9; y++)
        for (uint64_t x = left; x < left + 70; x++)
            if (cells[y - top][x - left] !=
                (x < area.width && y < area.height ? r->world.cells[y * area.width + x] : 0))
                fail_msg("%s: a part is read wrongly", r->label);
}

static void run_case(const trial *limits, uint64_t number, tally *sum) {
    run r = {limits, sum, number, .universe = vivace_create(), .options = vivace_defaults()};
    (void)snprintf(r.label, sizeof r.label, "VIVACE_CASE=%" PRIu64, number);
    make_world(&r, number);
    load_world(&r);
    choose_options(&r);
    int64_t usual_step = pick(&r, 1, 9);
    while (r.left > 0) {
        int64_t step = pick(&r, 0, 2) ? usual_step : pick(&r, 0, r.left);
        advance(&r, VV_MIN(step, r.left));
        assert_matches(r.universe, &r.world, r.label);
        assert_part_matches(&r);
        disturb(&r);
    }
    sum->cases++;
    sum->threaded += r.universe->context.pool != NULL;
    reference_release(&r.world);
    vivace_destroy(r.universe);
}

void run_trial(void **state) {
    const trial *limits = *state;
    const uint64_t most_cases = 100000000;
    uint64_t series = (uint64_t)limits->most_side * 10000 + (uint64_t)limits->most_generations;
    uint64_t first = (setting("VIVACE_SEED", 0) * 100000000 + series) * most_cases;
    uint64_t only = setting("VIVACE_CASE", 0);
    tally sum = {0};
    if (only) {
        if (only / most_cases % 100000000 == series)
            run_case(limits, only, &sum);
        return;
    }
    for (uint64_t i = 0; i < scaled_cases(limits->cases); i++)
        run_case(limits, first + i, &sum);
    print_message("%" PRIu64 " cases: %" PRIu64 " moves of auto, %" PRIu64
                  " stops for memory, %" PRIu64 " universes with threads\n",
                  sum.cases, sum.moves, sum.short_of_memory, sum.threaded);
    assert_true(!limits->threaded || sum.threaded > sum.cases / 4);
}
