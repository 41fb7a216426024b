/* The engines run the pattern, and its population is sampled. When the samples repeat, or else at
 * doubling intervals, the cells are put to the test of debris.h, which alone decides. */
#include "analysis/settle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/groups.h"
#include "analysis/identify.h"
#include "analysis/names.h"
#include "analysis/trial.h"

enum {
    STRIDE = 24,           /* generations between samples; most periods divide it */
    LONGEST_LAG = 64,      /* samples */
    LEAST_REPEATS = 3,     /* samples */
    FIRST_BLIND = 1024,    /* the generation of the first test that the samples do not suggest */
    BLIND_CELLS = 1 << 24, /* its window times the population, at most */
    FIRST_BLIND_WINDOW = 32,
    LEAST_GROWTH = 10, /* cells in a whole run; less may be an oscillation */
    GROWTH_WINDOW = 16,
    GROWTH_RUN = 8192,
    SURROUNDINGS = 128, /* cells around a restless cluster that may take part in its growth */
    MAX_GROWING_PLACES = 16
};

/* The shortest lag at which the latest samples repeat, or 0. */
static uint32_t repeating_lag(vv_series samples) {
    const uint64_t *end = samples.values + samples.count;
    for (size_t lag = 1; lag <= LONGEST_LAG; lag++) {
        size_t run = VV_MAX(2 * lag, LEAST_REPEATS);
        if (run + lag <= samples.count && end[-1] == *(end - 1 - lag) &&
            memcmp(end - run, end - run - lag, run * sizeof *end) == 0)
            return (uint32_t)lag;
    }
    return 0;
}

static bool test_for_debris(vv_trial *trial, uint32_t window, vv_outcome *outcome) {
    vv_level level = trial->lab->top;
    outcome->settled = vv_debris_of(trial->lab, vv_trial_shape(trial), window, &outcome->debris);
    if (outcome->settled)
        outcome->generation = trial->generation + window;
    else
        trial->lab->top = level;
    return outcome->settled;
}

/* The cells gained in a generation through the later half of the samples, if that is steady. */
static double steady_gain(vv_series samples) {
    size_t part = (samples.count + 3) / 6;
    if (part < 2) /* three samples of an explosion may well lie on a line */
        return 0;
    double sums[3] = {0};
    for (size_t i = 0; i < 3 * part; i++)
        sums[i / part] += (double)samples.values[samples.count - 3 * part + i];
    double gain = sums[2] - sums[1];
    if (gain <= 0 || fabs(sums[1] - sums[0] - gain) > gain / 20)
        return 0;
    return gain / (double)(part * part * STRIDE);
}

/* For periods that the samples hide. A growing pattern is spared: its test would be the dearest. */
static uint32_t blind_window(vv_series samples) {
    uint64_t peaks[2] = {0};
    for (size_t i = samples.count / 2; i < samples.count; i++) {
        uint64_t *peak = &peaks[i >= samples.count * 3 / 4];
        *peak = VV_MAX(*peak, samples.values[i]);
    }
    size_t generations = samples.count * STRIDE;
    if (peaks[1] > peaks[0] + peaks[0] / 16 ||
        steady_gain(samples) * (double)generations > LEAST_GROWTH)
        return 0;
    return (uint32_t)VV_MIN(generations / 8, BLIND_CELLS / (peaks[1] + 1));
}

/* Short windows come first: in a long one, the trails of ships in one lane join them up. */
static bool test_blindly(vv_trial *trial, vv_outcome *outcome) {
    uint32_t longest = blind_window(outcome->populations);
    for (uint32_t window = FIRST_BLIND_WINDOW; 2 * window < longest; window *= 4)
        if (test_for_debris(trial, window, outcome))
            return true;
    return longest > 0 && test_for_debris(trial, longest, outcome);
}

vv_outcome vv_run_to_debris(vv_lab *lab, vv_shape start, vivace_limits limits) {
    vv_outcome outcome = {.start = start};
    vv_trial trial = vv_trial_open(lab, start);
    for (uint64_t earliest = 0, blind = FIRST_BLIND;;) {
        uint64_t population = vv_trial_population(&trial);
        uint64_t now = outcome.generation = trial.generation;
        vv_series_add(lab, &outcome.populations, population);
        if (population > limits.population) {
            if (population / 2 <= limits.population && steady_gain(outcome.populations) > 0)
                outcome.last = vv_trial_shape(&trial);
            break;
        }
        bool last = now >= limits.generations;
        uint32_t window = now < earliest && !last ? 0 : STRIDE * repeating_lag(outcome.populations);
        if (window && test_for_debris(&trial, window, &outcome))
            break;
        if (window)
            earliest = now + VV_MAX(4 * (uint64_t)window, now / 8);
        if ((now >= blind || last) && test_blindly(&trial, &outcome))
            break;
        blind *= now >= blind ? 2 : 1;
        if (last) {
            outcome.last = vv_trial_shape(&trial);
            break;
        }
        vv_trial_report(&trial, limits.generations);
        vv_trial_advance(&trial, VV_MIN(STRIDE, limits.generations - now));
    }
    vv_trial_close(&trial);
    return outcome;
}

static uint64_t debris_population(const vv_outcome *outcome, uint64_t generation) {
    uint64_t population = 0;
    vv_cell offset = 0;
    for (size_t i = 0; i < outcome->debris.count; i++)
        population += vv_object_at(&outcome->debris.objects[i],
                                   (int64_t)(generation - outcome->generation), &offset)
                          .count;
    return population;
}

static bool is_debris(vv_lab *lab, const vv_outcome *outcome, uint64_t generation, vv_shape shape) {
    if (shape.count != debris_population(outcome, generation))
        return false;
    vv_shape model = vv_shape_with_room(lab, shape.count, shape.odd);
    for (size_t i = 0; i < outcome->debris.count; i++) {
        vv_cell offset = 0;
        vv_shape phase = vv_object_at(&outcome->debris.objects[i],
                                      (int64_t)(generation - outcome->generation), &offset);
        for (size_t j = 0; j < phase.count; j++)
            model.cells[model.count++] = phase.cells[j] + offset;
    }
    vv_sort_words(lab, model.cells, model.count);
    return vv_shape_equals(model, shape);
}

/* The debris is run backwards. The last sample that it contradicts is too early; after that, every
 * generation is compared, since a passing ship may raise a spark and leave no trace. Once the
 * objects have parted, cells that match them go on doing so. */
uint64_t vv_lifespan_of(vv_lab *lab, const vv_outcome *outcome) {
    size_t sample = outcome->populations.count - 1;
    while (sample > 0 &&
           (sample + 1 == outcome->populations.count || /* it may be off the stride */
            outcome->populations.values[sample] == debris_population(outcome, sample * STRIDE)))
        sample--;
    uint64_t lifespan = sample * STRIDE;
    vv_level level = lab->top;
    vv_walk walk = vv_walk_start(lab, vv_shape_after(lab, outcome->start, lifespan));
    for (uint64_t generation = lifespan; generation < outcome->generation; generation++) {
        vv_lab_report(lab, generation, outcome->generation, "auto");
        if (!is_debris(lab, outcome, generation, walk.shape))
            lifespan = generation + 1;
        else if ((double)generation > (double)outcome->generation + outcome->debris.parted)
            break;
        walk.shape = vv_shape_keep(lab, level, vv_walk_step(&walk));
    }
    vv_walk_end(&walk);
    lab->top = level;
    return lifespan;
}

static vv_growth growth_of(vv_lab *lab, vv_shape shape, uint64_t generations) {
    return vv_growth_of(lab, shape,
                        (vivace_limits){generations, 2 * shape.count + 4 * generations});
}

static double rate_of(vv_growth growth) {
    return growth.apgcode ? (double)growth.cells / (double)growth.period : 0;
}

/* It is run from its start if that shows the same growth, as it is smallest there. */
static const char *code_of_whole(vv_lab *lab, const vv_outcome *outcome, double gain) {
    vv_growth growth = growth_of(lab, outcome->start, (uint64_t)4 * GROWTH_RUN);
    if (growth.apgcode && fabs(rate_of(growth) - gain) <= gain / 20)
        return growth.apgcode;
    return growth_of(lab, outcome->last, GROWTH_RUN).apgcode;
}

/* Moves the cells around a cluster out of `rest`. */
static vv_shape take_surroundings(vv_lab *lab, vv_shape cluster, vv_shape *rest) {
    vv_extent box = vv_shape_extent(cluster);
    uint32_t *near = VV_TAKE(lab, uint32_t, rest->count);
    for (size_t i = 0; i < rest->count; i++) {
        int32_t x = vv_cell_x(rest->cells[i]);
        int32_t y = vv_cell_y(rest->cells[i]);
        near[i] = x >= box.left - SURROUNDINGS && x <= box.right + SURROUNDINGS &&
                  y >= box.top - SURROUNDINGS && y <= box.bottom + SURROUNDINGS;
    }
    vv_shape *parts = vv_shapes_by_label(lab, *rest, near, 2);
    *rest = parts[0];
    return parts[1];
}

/* Each restless place is run alone, as oscillators elsewhere would change its code. Unless those
 * account for all the growth, the pattern is named as a whole. */
vv_codes vv_name_growth(vv_lab *lab, const vv_outcome *outcome) {
    vv_codes list = {VV_TAKE(lab, const char *, MAX_GROWING_PLACES), 0};
    double gain = steady_gain(outcome->populations);
    if (outcome->last.count == 0 || gain == 0)
        return list;
    vv_clusters clusters = vv_clusters_of(lab, outcome->last, GROWTH_WINDOW);
    vv_shape rest = vv_shape_after(lab, outcome->last, GROWTH_WINDOW);
    double explained = 0;
    for (uint32_t i = 0, tried = 0; i < clusters.count && tried < MAX_GROWING_PLACES; i++) {
        vv_shape cluster = clusters.shapes[i];
        size_t at = cluster.count ? vv_shape_seek(rest, cluster.cells[0]) : rest.count;
        if (at == rest.count || rest.cells[at] != cluster.cells[0] ||
            vv_object_of(lab, cluster, GROWTH_WINDOW).period)
            continue;
        tried++;
        vv_growth place = growth_of(lab, take_surroundings(lab, cluster, &rest), GROWTH_RUN);
        if (place.apgcode)
            list.codes[list.count++] = place.apgcode;
        explained += rate_of(place);
    }
    if (fabs(explained - gain) > gain / 100) {
        list.codes[0] = code_of_whole(lab, outcome, gain);
        list.count = list.codes[0] != NULL;
    }
    return list;
}

int vv_compare_tallies(const void *a, const void *b) {
    const vivace_tally *first = a;
    const vivace_tally *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->apgcode, second->apgcode);
}

static void tally(vv_lab *lab, vv_codes list, vivace_settlement *settlement) {
    vivace_tally *tallies = VV_TAKE(lab, vivace_tally, list.count);
    for (size_t i = 0; i < list.count; i++)
        tallies[i] = (vivace_tally){.apgcode = list.codes[i], .count = 1};
    qsort(tallies, list.count, sizeof *tallies, vv_compare_tallies);
    size_t kinds = 0;
    for (size_t i = 0; i < list.count; i++)
        if (kinds > 0 && strcmp(tallies[kinds - 1].apgcode, tallies[i].apgcode) == 0) {
            tallies[kinds - 1].count++;
        } else {
            tallies[i].name = vv_common_name(&lab->rule, tallies[i].apgcode);
            tallies[kinds++] = tallies[i];
        }
    qsort(tallies, kinds, sizeof *tallies, vv_compare_tallies);
    settlement->objects = tallies;
    settlement->object_count = kinds;
}

vivace_settlement vv_settle(vv_lab *lab, vv_shape start, vivace_limits limits) {
    vv_outcome outcome = vv_run_to_debris(lab, start, limits);
    vivace_settlement settlement = {.settled = outcome.settled};
    if (outcome.settled) {
        settlement.lifespan = vv_lifespan_of(lab, &outcome);
        settlement.population = debris_population(&outcome, settlement.lifespan);
        tally(lab, vv_name_debris(lab, outcome.debris), &settlement);
    } else {
        settlement.lifespan = outcome.generation;
        settlement.population = outcome.populations.values[outcome.populations.count - 1];
        settlement.reason = vv_limit_reached(lab, limits, settlement.population);
        tally(lab, vv_name_growth(lab, &outcome), &settlement);
    }
    return settlement;
}
