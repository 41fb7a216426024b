/* The pattern runs a generation at a time, and is compared with a snapshot that is retaken at
 * doubling intervals (Brent's cycle search). Populations only tell when the cells are worth
 * comparing. */
#include "analysis/identify.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/apgcode.h"
#include "analysis/growth.h"
#include "analysis/names.h"
#include "analysis/trial.h"
#include "rule/counts.h"

/* Growth is believed after this many generations, and after a glider could have crossed the
 * pattern twice. */
enum { LEAST_GROWTH_RUN = 8192, GENERATIONS_PER_CELL = 16, GUN_PERIOD_MULTIPLES = 12 };

const char *vv_limit_reached(vv_lab *lab, vivace_limits limits, uint64_t population) {
    bool crowded = population > limits.population;
    return vv_lab_print(lab,
                        crowded ? "it has more than the limit of %" PRIu64 " cells"
                                : "it reached the limit of %" PRIu64 " generations",
                        crowded ? limits.population : limits.generations);
}

/* On a bounded grid, the same cells in another place may have another future. */
static bool may_move_by(const vv_lab *lab, int32_t dx, int32_t dy) {
    return lab->rule.grid.topology == VV_OPEN || (dx == 0 && dy == 0);
}

/* Once periodic it stays so, which allows a bisection. */
static uint64_t find_onset(vv_lab *lab, vv_shape start, uint64_t latest, uint64_t period) {
    vv_level mark = lab->top;
    uint64_t earliest = 0;
    for (uint64_t middle = 0; earliest < latest; middle = earliest + (latest - earliest) / 2) {
        vv_shape shape = vv_shape_after(lab, start, middle);
        int32_t dx = 0;
        int32_t dy = 0;
        if (vv_shape_recurs(shape, vv_shape_after(lab, shape, period), &dx, &dy) &&
            may_move_by(lab, dx, dy))
            latest = middle;
        else
            earliest = middle + 1;
        lab->top = mark;
    }
    return latest;
}

static const char *speed_of(vv_lab *lab, const vivace_identity *found) {
    uint64_t along = (uint64_t)VV_MAX(llabs(found->dx), llabs(found->dy));
    uint64_t across = (uint64_t)VV_MIN(llabs(found->dx), llabs(found->dy));
    if (across != 0 && across != along)
        return vv_lab_print(lab, "(%" PRIu64 ",%" PRIu64 ")c/%" PRIu64, along, across,
                            found->period);
    uint64_t common = along;
    while (along % common != 0 || found->period % common != 0)
        common--;
    uint64_t time = found->period / common;
    return vv_lab_print(
        lab, "%sc%s %s", along == common ? "" : vv_lab_print(lab, "%" PRIu64, along / common),
        time == 1 ? "" : vv_lab_print(lab, "/%" PRIu64, time), across ? "diagonal" : "orthogonal");
}

/* Under the smallest rule, only the transitions that the object uses give a live cell. Under the
 * largest, all others do too. `by_count` takes all arrangements of a count together. */
static const char *extreme_rule(vv_lab *lab, const vv_map *used, bool largest, bool by_count) {
    static const unsigned ARRANGEMENTS[] = {1, 2, 6, 10, 13, 10, 6, 2, 1};
    char lists[2][48];
    for (int alive = 0; alive < 2; alive++) {
        vv_counts counts = {0};
        for (unsigned n = 0; n <= 8; n++)
            for (unsigned i = 0; i < (by_count ? 1 : ARRANGEMENTS[n]); i++) {
                vv_counts probe[2] = {0};
                probe[alive].arrangements[n] = by_count ? (1U << ARRANGEMENTS[n]) - 1 : 1U << i;
                vv_map members = vv_map_of_counts(&probe[0], &probe[1], VV_MOORE);
                uint64_t met = 0;
                uint64_t lives = 0;
                for (size_t word = 0; word < VV_COUNT(members.bits); word++) {
                    met |= members.bits[word] & used->bits[word];
                    lives |= members.bits[word] & lab->rule.maps[0].bits[word];
                }
                if (met ? lives != 0 : largest)
                    counts.arrangements[n] |= probe[alive].arrangements[n];
            }
        vv_counts_write(lists[alive], &counts);
    }
    return vv_lab_print(lab, "B%s/S%s", lists[0], lists[1]);
}

static size_t changes_between(vv_lab *lab, vv_shape a, vv_shape b) {
    size_t unchanged = 0;
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        vv_cell first = a.cells[i];
        vv_cell second = b.cells[j];
        unchanged += first == second;
        i += first <= second;
        j += second <= first;
    }
    return vv_shape_unite(lab, a, b).count - unchanged;
}

static void measure_period(vv_lab *lab, vv_shape shape, vivace_identity *found) {
    /* With B0 the stored cells follow a substitute rule, whose range would mislead. */
    bool has_range = lab->rule.family == VV_BINARY && lab->isotropic && !lab->rule.alternates &&
                     lab->rule.text[0] == 'B' && lab->rule.text[1] != '0' &&
                     lab->rule.neighbours == VV_MOORE && found->apgcode;
    vv_map used = {{1}};
    uint64_t changes = 0;
    found->min_population = UINT64_MAX;
    vv_level mark = lab->top;
    vv_walk walk = vv_walk_start(lab, shape);
    for (uint64_t t = 0; t < found->period; t++) {
        vv_shape before = walk.shape;
        for (vv_scan scan = {.shape = before}; has_range && vv_scan_next(&scan);)
            vv_map_put(&used, scan.neighbourhood, true);
        found->min_population = VV_MIN(found->min_population, before.count);
        found->max_population = VV_MAX(found->max_population, before.count);
        changes += changes_between(lab, before, vv_walk_step(&walk));
        walk.shape = vv_shape_keep(lab, mark, walk.shape);
    }
    vv_walk_end(&walk);
    found->heat = (double)changes / (double)found->period;
    if (has_range && lab->rule.life_like) {
        found->min_rule = extreme_rule(lab, &used, false, true);
        found->max_rule = extreme_rule(lab, &used, true, true);
    }
    if (has_range) {
        found->min_isotropic_rule = extreme_rule(lab, &used, false, false);
        found->max_isotropic_rule = extreme_rule(lab, &used, true, false);
    }
}

/* An apgcode is of an object on the open plane. One that leans on a grid's edges has none. */
static const char *code_of(vv_lab *lab, vv_shape shape, const vivace_identity *found) {
    vv_grid grid = lab->rule.grid;
    lab->rule.grid = (vv_grid){0};
    bool free_standing = grid.topology == VV_OPEN ||
                         vv_shape_equals(shape, vv_shape_after(lab, shape, found->period));
    const char *code =
        free_standing ? vv_apgcode_of(lab, shape, found->period, found->dx || found->dy) : NULL;
    lab->rule.grid = grid;
    return code;
}

/* Completes what has a kind, a period, a move, and an onset that may be too late. */
static void describe_cycle(vv_lab *lab, vv_shape start, vivace_identity *found) {
    found->onset = find_onset(lab, start, found->onset, found->period);
    found->speed = found->kind == VIVACE_SPACESHIP ? speed_of(lab, found) : NULL;
    vv_shape shape = vv_shape_after(lab, start, found->onset);
    found->apgcode = code_of(lab, shape, found);
    measure_period(lab, shape, found);
}

/* Runs on to each of these times in turn, until the trial has all the cells that it began with.
 * They are the multiples of `step` up to `last` that divide `whole`, if that is not 0. */
static uint64_t time_to_regain(vv_trial *trial, uint64_t step, uint64_t last, uint64_t whole) {
    vv_lab *lab = trial->lab;
    vv_shape before = vv_trial_shape(trial);
    vv_level level = lab->top;
    for (uint64_t start = trial->generation, time = step; time <= last; time += step) {
        if (whole % time != 0)
            continue;
        vv_trial_advance(trial, start + time - trial->generation);
        vv_shape after = vv_trial_shape(trial);
        if (changes_between(lab, before, after) + before.count == after.count)
            return time;
        lab->top = level;
    }
    return 0;
}

/* A gun keeps every cell after a period, and lengthens its streams. Its population may repeat
 * sooner than its cells do, or later, as its ships have periods of their own. What keeps its cells
 * in every generation has no ships. */
static void try_as_gun(vv_trial *trial, vivace_identity *found) {
    uint64_t common = time_to_regain(trial, found->period, GUN_PERIOD_MULTIPLES * found->period, 0);
    uint64_t period = time_to_regain(trial, 1, common, common);
    if (period <= 1)
        return;
    found->kind = VIVACE_GUN;
    found->growth = (found->growth * period + found->period - 1) / found->period;
    found->period = period;
}

static uint64_t growth_run_for(vv_extent extent) {
    uint64_t side = (uint64_t)VV_MAX(extent.right - extent.left, extent.bottom - extent.top);
    return VV_MAX(LEAST_GROWTH_RUN, GENERATIONS_PER_CELL * side);
}

/* Whether the trial holds the snapshot that was taken at generation `since`. */
static bool has_cycled(vv_trial *trial, const vv_snapshot *snapshot, uint64_t since,
                       uint64_t population, vivace_identity *found) {
    int32_t dx = 0;
    int32_t dy = 0;
    if (!vv_trial_recurs(trial, snapshot, population, &dx, &dy) || !may_move_by(trial->lab, dx, dy))
        return false;
    *found =
        (vivace_identity){.onset = since, .period = trial->generation - since, .dx = dx, .dy = dy};
    found->kind = dx || dy            ? VIVACE_SPACESHIP
                  : found->period > 1 ? VIVACE_OSCILLATOR
                                      : VIVACE_STILL_LIFE;
    return true;
}

/* The start is compared too, so that any period within the limit is found if it has no onset. */
static void search(vv_trial *trial, vv_shape start, vivace_limits limits, vivace_identity *found) {
    vv_lab *lab = trial->lab;
    vv_series populations = {0};
    vv_snapshot first = vv_snapshot_of(start);
    vv_snapshot latest = first;
    uint64_t growth_run = growth_run_for(first.extent);
    for (uint64_t since = 0, population = start.count;;) {
        vv_series_add(lab, &populations, population);
        vv_trial_report(trial, limits.generations);
        vv_trial_advance(trial, 1);
        uint64_t now = trial->generation;
        if ((population = vv_trial_population(trial)) == 0) {
            *found = (vivace_identity){.kind = VIVACE_DIES_OUT, .onset = now};
            return;
        }
        if (has_cycled(trial, &latest, since, population, found) ||
            has_cycled(trial, &first, 0, population, found))
            return;
        bool last = now >= limits.generations || population > limits.population;
        if (!last && now <= 2 * since)
            continue;
        vv_growth growth;
        if ((last || now + 1 >= growth_run) && vv_grows_linearly(lab, populations, &growth)) {
            *found = (vivace_identity){.kind = VIVACE_LINEAR_GROWTH,
                                       .onset = growth.onset,
                                       .period = growth.period,
                                       .growth = growth.cells,
                                       .apgcode = growth.apgcode};
            return;
        }
        if (last) {
            found->reason = vv_limit_reached(lab, limits, population);
            return;
        }
        latest = vv_snapshot_of(vv_trial_shape(trial));
        since = now;
    }
}

vivace_identity vv_identify(vv_lab *lab, vv_shape start, vivace_limits limits) {
    if (start.count == 0)
        return (vivace_identity){.kind = VIVACE_DIES_OUT};
    vivace_identity found = {0};
    vv_trial trial = vv_trial_open(lab, start);
    search(&trial, start, limits, &found);
    if (found.kind == VIVACE_LINEAR_GROWTH)
        try_as_gun(&trial, &found);
    else if (found.period)
        describe_cycle(lab, start, &found);
    vv_trial_close(&trial);
    found.name = found.apgcode ? vv_common_name(&lab->rule, found.apgcode) : NULL;
    return found;
}

vv_growth vv_growth_of(vv_lab *lab, vv_shape start, vivace_limits limits) {
    vivace_identity found = {0};
    vv_trial trial = vv_trial_open(lab, start);
    search(&trial, start, limits, &found);
    vv_trial_close(&trial);
    return (vv_growth){found.period, found.growth, found.onset, found.apgcode};
}
