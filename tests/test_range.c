/* Rules with a range, against a reference that adds up every cell's neighbours one by one.
 * VIVACE_CASES multiplies the number of random cases. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/range/plan.h"
#include "support.h"

static const char SHAPES[] = "MNC2BD+X*#HA3LG@W";
static const char BOSCO[] = "R5,C0,M1,S34..58,B34..45,NM";

/* ---- The reference ---- */

enum { MOST_SPANS = 4 };

typedef struct spans {
    int count, first[MOST_SPANS], last[MOST_SPANS];
} spans;

typedef struct model {
    reference world; /* for its grid and cells, which are the stored ones under B0 */
    int range, reach, states;
    bool triangular, middle;
    int *weights; /* row by row, around a cell with an even x + y */
    int multipliers[256];
    spans birth, survival;
    char neighbourhood[1500]; /* the text after the N */
} model;

static bool is_in_shape(char shape, int r, int x, int y) {
    bool axis = x == 0 || y == 0;
    bool diagonal = x == y || x == -y;
    const bool in_each[] = {
        true,
        abs(x) + abs(y) <= r,
        4 * (x * x + y * y) < (2 * r + 1) * (2 * r + 1),
        x * x + y * y <= r * r,
        (x + y) % 2 != 0,
        (x + y) % 2 == 0,
        axis,
        diagonal,
        axis || diagonal,
        x * x == 1 || y * y == 1,
        abs(x - y) <= r,
        axis || x == y,
        (axis && x + y < 0) || (x == y && x > 0),
        abs(x) + abs(y) <= 2 * r + (y < 0),
    };
    return in_each[strchr(SHAPES, shape) - SHAPES];
}

static bool among(const spans *counts, int count) {
    for (int i = 0; i < counts->count; i++)
        if (count >= counts->first[i] && count <= counts->last[i])
            return true;
    return false;
}

static int stored_at(const reference *world, int64_t x, int64_t y) {
    int64_t width = (int64_t)world->area.width;
    int64_t height = (int64_t)world->area.height;
    x -= world->area.x;
    y -= world->area.y;
    if (x >= 0 && x < width && y >= 0 && y < height)
        return world->cells[y * width + x];
    if (world->topology != 'T')
        return 0;
    return world->cells[(y + height) % height * width + (x + width) % width];
}

/* `background` is the true state of the cells that are stored as 0. */
static int count_at(const model *m, int64_t x, int64_t y, int background) {
    int down = m->triangular && (x + y) % 2 != 0 ? -1 : 1;
    int count = m->middle && (stored_at(&m->world, x, y) ^ background) == 1;
    const int *weight = m->weights;
    for (int dy = -m->range; dy <= m->range; dy++)
        for (int dx = -m->reach; dx <= m->reach; dx++, weight++)
            if (*weight)
                count += *weight *
                         m->multipliers[stored_at(&m->world, x + dx, y + dy * down) ^ background];
    return count;
}

static int uniform_count(const model *m, int state) {
    int count = m->middle && state == 1;
    for (int i = 0; i < (2 * m->range + 1) * (2 * m->reach + 1); i++)
        count += m->weights[i] * m->multipliers[state];
    return count;
}

static bool has_b0(const model *m) {
    return among(&m->birth, uniform_count(m, 0));
}

static int background_at(const model *m, uint64_t generation) {
    return m->states == 2 && has_b0(m) &&
           (generation % 2 || among(&m->survival, uniform_count(m, 1)));
}

static uint8_t next_state(const model *m, int64_t x, int64_t y, int before, int after) {
    int state = stored_at(&m->world, x, y) ^ before;
    if (state == 0)
        state = among(&m->birth, count_at(m, x, y, before));
    else if (state > 1 || !among(&m->survival, count_at(m, x, y, before)))
        state = (state + 1) % m->states;
    return (uint8_t)(state ^ after);
}

static void step_model(model *m) {
    vivace_rect area = m->world.area;
    int before = background_at(m, m->world.generation);
    int after = background_at(m, ++m->world.generation);
    uint8_t *next = malloc(area.width * area.height);
    for (uint64_t i = 0; i < area.width * area.height; i++)
        next[i] = next_state(m, area.x + (int64_t)(i % area.width),
                             area.y + (int64_t)(i / area.width), before, after);
    free(m->world.cells);
    m->world.cells = next;
}

/* ---- Random rules ---- */

static int pick(uint64_t *seed, int low, int high) {
    return (int)random_between(seed, low, high);
}

static char *draw_mask(uint64_t *seed, model *m, char *text) {
    int size = (2 * m->range + 1) * (2 * m->range + 1);
    for (int bit = 0, digit = 0; bit < size - 1; bit++) {
        digit = (digit * 2 + (m->weights[bit + (bit >= size / 2)] = pick(seed, 0, 1))) % 16;
        if (bit % 4 == 3)
            text += sprintf(text, "%x", digit);
    }
    return text;
}

static char *draw_weights(uint64_t *seed, model *m, char *text) {
    int digits = pick(seed, 1, 2);
    int sign = digits == 1 ? 8 : 128;
    int largest = pick(seed, 0, 1) ? sign - 1 : 2;
    for (int i = 0; i < (2 * m->range + 1) * (2 * m->range + 1); i++) {
        int size = pick(seed, 0, largest);
        bool negative = pick(seed, 0, 4) == 0;
        m->weights[i] = negative ? -size : size;
        text += sprintf(text, "%0*X", digits, size + negative * sign);
    }
    if (pick(seed, 0, 1)) {
        *text++ = ',';
        for (int state = 0; state < m->states; state++) {
            m->multipliers[state] = state || pick(seed, 0, 2) == 0 ? pick(seed, 0, 15) : 0;
            text += sprintf(text, "%x", m->multipliers[state]);
        }
    }
    return text;
}

static void draw_neighbourhood(uint64_t *seed, model *m, char shape, int range) {
    static const int STATES[] = {2, 2, 2, 2, 3, 4, 5, 8, 17, 255, 256};
    *m = (model){.range = range, .reach = shape == 'L' ? 2 * range : range, .multipliers = {0, 1}};
    m->states = STATES[pick(seed, 0, COUNT(STATES) - 1)];
    m->triangular = shape == 'L';
    m->middle = shape != 'G' && shape != 'W' && pick(seed, 0, 2) == 0;
    m->weights = calloc((size_t)(2 * range + 1) * (size_t)(2 * m->reach + 1), sizeof(int));
    m->neighbourhood[0] = shape;
    if (shape == '@' || shape == 'W') {
        char *end = (shape == '@' ? draw_mask : draw_weights)(seed, m, m->neighbourhood + 1);
        *end = "HL"[pick(seed, 0, 2)];
        m->triangular = *end == 'L';
        return;
    }
    int *weight = m->weights;
    for (int y = -range; y <= range; y++)
        for (int x = -m->reach; x <= m->reach; x++)
            *weight++ = shape == 'G' ? (range + 1 - abs(x)) * (range + 1 - abs(y))
                                     : (x || y) && is_in_shape(shape, range, x, y);
}

/* Ends the spans at counts that the cells in `soup` really have, so that the rule does something.
 */
static void draw_spans(uint64_t *seed, const model *m, vivace_rect soup, spans *counts) {
    counts->count = m->middle ? 1 : pick(seed, pick(seed, 0, 9) > 0, MOST_SPANS);
    for (int i = 0; i < counts->count; i++) {
        int ends[2];
        for (int end = 0; end < 2; end++) {
            int64_t x = soup.x + pick(seed, 0, (int)soup.width - 1);
            int64_t y = soup.y + pick(seed, 0, (int)soup.height - 1);
            int count = pick(seed, 0, 11) ? count_at(m, x, y, 0) : uniform_count(m, end);
            ends[end] = count > 0 ? count : 0;
        }
        counts->first[i] = ends[ends[0] > ends[1]];
        counts->last[i] = ends[ends[0] <= ends[1]];
    }
}

static char *write_spans(char *text, const char *label, const spans *counts, const char *to) {
    text += sprintf(text, "%s", label);
    for (int i = 0; i < counts->count; i++)
        text += sprintf(text, "%s%d%s%d", i ? "," : "", counts->first[i], to, counts->last[i]);
    return text;
}

static void give_rule(vivace_universe *universe, const model *m) {
    char rule[2000];
    char *end = rule + sprintf(rule, "R%d,C%d%s", m->range, m->states, m->middle ? ",M1" : "");
    end = write_spans(end, ",S", &m->survival, m->middle ? ".." : "-");
    end = write_spans(end, ",B", &m->birth, m->middle ? ".." : "-");
    end += sprintf(end, ",N%s", m->neighbourhood);
    if (m->world.topology)
        (void)sprintf(end, ":%c%d,%d", m->world.topology, (int)m->world.area.width,
                      (int)m->world.area.height);
    assert_ok(universe, vivace_set_rule(universe, rule));
}

/* ---- Random runs ---- */

typedef struct trial {
    int cases, least_range, most_range, most_side, generations;
} trial;

static void scatter(uint64_t *seed, model *m, vivace_rect rect) {
    int percent = pick(seed, 5, 95);
    for (int64_t y = rect.y; y < rect.y + (int64_t)rect.height; y++)
        for (int64_t x = rect.x; x < rect.x + (int64_t)rect.width; x++) {
            int state = pick(seed, 0, 7) ? 1 : pick(seed, 1, m->states - 1);
            *reference_cell(&m->world, x, y) = (uint8_t)(pick(seed, 0, 99) < percent ? state : 0);
        }
}

static void give_cells(vivace_universe *universe, const model *m, vivace_rect rect) {
    assert_ok(universe, vivace_set_cells(universe, rect, reference_cell(&m->world, rect.x, rect.y),
                                         m->world.area.width));
}

/* Sets up the same random case in both. Returns the cells that are safe to edit. */
static vivace_rect begin(uint64_t number, uint64_t *seed, const trial *limits, model *m,
                         vivace_universe **universe) {
    char shape = SHAPES[number % (COUNT(SHAPES) - 1)];
    int range = pick(seed, limits->least_range, limits->most_range);
    int longest = shape == 'L'   ? 250
                  : shape == 'G' ? 50
                  : shape == '@' ? 30
                  : shape == 'W' ? 11
                                 : 500;
    draw_neighbourhood(seed, m, shape, range > longest ? pick(seed, 1, longest) : range);
    char topology = "TP"[pick(seed, 0, 2)];
    int least = topology ? 2 * m->range : 1;
    int width = pick(seed, 0, 5) ? least + pick(seed, 0, limits->most_side) : least;
    int height = pick(seed, 0, 5) ? least + pick(seed, 0, limits->most_side) : least;
    vivace_rect soup = {-(width / 2), -(height / 2), (uint64_t)width, (uint64_t)height};
    int growth = topology ? 0 : 2 * limits->generations;
    m->world =
        reference_create(0, 0, topology, width + growth * m->reach, height + growth * m->range);
    scatter(seed, m, soup);
    draw_spans(seed, m, soup, &m->survival);
    draw_spans(seed, m, soup, &m->birth);
    if (!topology && m->states > 2 && has_b0(m)) { /* which the open plane refuses */
        m->middle = false;
        m->birth.count = m->survival.count = 0;
    }
    *universe =
        universe_with(number % 2 ? "range" : "auto",
                      (vivace_simd)(VIVACE_SIMD_BASELINE + number % 3), (unsigned)pick(seed, 1, 4));
    give_rule(*universe, m);
    m->world.generation = (uint64_t)pick(seed, 0, 1);
    assert_ok(*universe, vivace_advance(*universe, m->states == 2 ? m->world.generation : 0));
    give_cells(*universe, m, soup);
    return soup;
}

static void end(model *m, vivace_universe *universe) {
    free(m->weights);
    free(m->world.cells);
    vivace_destroy(universe);
}

static uint64_t cases_of(const trial *limits) {
    const char *factor = getenv("VIVACE_CASES");
    return (uint64_t)limits->cases * (factor ? strtoul(factor, NULL, 10) : 1);
}

static void runs_match_the_reference(void **state) {
    const trial *limits = *state;
    for (uint64_t number = 0; number < cases_of(limits); number++) {
        uint64_t seed = number * 1000 + (uint64_t)limits->most_side;
        model m;
        vivace_universe *universe = NULL;
        vivace_rect soup = begin(number, &seed, limits, &m, &universe);
        char label[40];
        (void)snprintf(label, sizeof label, "case %d", (int)number);
        for (int left = limits->generations, step; left > 0; left -= step) {
            step = pick(&seed, 1, left);
            assert_ok(universe, vivace_advance(universe, (uint64_t)step));
            for (int i = 0; i < step; i++)
                step_model(&m);
            assert_matches(universe, &m.world, label);
            if (pick(&seed, 0, 2) == 0) {
                vivace_rect part = random_part(&seed, soup);
                scatter(&seed, &m, part);
                give_cells(universe, &m, part);
            }
        }
        end(&m, universe);
    }
}

/* The reference is too slow for every cell of these, so it checks some from each generation. */
static void samples_match_the_reference(void **state) {
    const trial *limits = *state;
    for (uint64_t number = 0; number < cases_of(limits); number++) {
        uint64_t seed = number * 1000 + (uint64_t)limits->most_side;
        model m;
        vivace_universe *universe = NULL;
        begin(number, &seed, limits, &m, &universe);
        vivace_rect area = m.world.area;
        for (int generation = 0; generation < limits->generations; generation++) {
            uint8_t *next = malloc(area.width * area.height);
            assert_ok(universe, vivace_advance(universe, 1));
            assert_ok(universe, vivace_get_cells(universe, area, next, area.width));
            int before = background_at(&m, m.world.generation);
            int after = background_at(&m, ++m.world.generation);
            for (int i = 0; i < 16 + 400000 / (m.range * m.reach + 100); i++) {
                int x = pick(&seed, 0, (int)area.width - 1);
                int y = pick(&seed, 0, (int)area.height - 1);
                if (next[y * (int)area.width + x] !=
                    next_state(&m, area.x + x, area.y + y, before, after))
                    fail_msg("case %d: %.200s", (int)number, vivace_rule(universe));
            }
            free(m.world.cells);
            m.world.cells = next;
        }
        end(&m, universe);
    }
}

/* ---- Long runs ---- */

static vivace_universe *soup_under(const char *engine, const char *rule, vivace_rect rect) {
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 3);
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_randomize(universe, rect, 0.4, 7));
    return universe;
}

static void assert_same_cells(vivace_universe *a, vivace_universe *b) {
    assert_ok(a, vivace_set_rule(a, vivace_rule(b)));
    assert_same_pattern(a, b);
}

/* Life has everything that sleeping and waking could get wrong: debris, ships and collisions. */
static void life_as_a_range_rule_is_life(void **state) {
    (void)state;
    static const char *const PAIRS[][2] = {
        {"1,3,3,3,4", "B3/S23"},
        {"R1,C2,S2-3,B3:T1100,131", "B3/S23:T1100,131"},
        {"R1,C2,S2-3,B3:P601,200", "B3/S23:P601,200"},
        {"R1,C2,S0-1,B0-1,7", "B017/S01"},
        {"R1,C2,S0-4,6-8,B0-4,7-8:T601,200", "B0123478/S01234678:T601,200"},
    };
    for (size_t i = 0; i < COUNT(PAIRS); i++) {
        vivace_universe *both[2];
        for (int j = 0; j < 2; j++) {
            both[j] = soup_under("auto", PAIRS[i][j], (vivace_rect){-300, -60, 600, 120});
            assert_ok(both[j], vivace_advance(both[j], i == 3 ? 101 : 1501));
        }
        assert_string_equal(vivace_engine(both[0]), "range");
        assert_same_cells(both[0], both[1]);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

static const uint8_t GLIDER[] = {0, 1, 0, 0, 0, 1, 1, 1, 1};

static void far_ships_fly_and_leave_nothing_behind(void **state) {
    vivace_universe *universe = *state;
    assert_ok(universe, vivace_set_rule(universe, "1,3,3,3,4"));
    const int64_t far = INT64_MAX - 100;
    assert_ok(universe, vivace_set_cells(universe, (vivace_rect){far, far, 3, 3}, GLIDER, 3));
    assert_ok(universe, vivace_set_cells(universe, (vivace_rect){-far, -far, 3, 3}, GLIDER, 3));
    assert_ok(universe, vivace_advance(universe, 200000));
    assert_int_equal(population_of(universe), 10);
    uint8_t cells[9];
    assert_ok(universe,
              vivace_get_cells(universe, (vivace_rect){50000 - far, 50000 - far, 3, 3}, cells, 3));
    assert_memory_equal(cells, GLIDER, sizeof cells);
    vivace_box box;
    assert_ok(universe, vivace_bounds(universe, &box));
    assert_number(&box.width, "18446744073709551417");
    assert_in_range(vivace_memory_used(universe), 1, 300000);
}

static void a_settled_pattern_runs_for_ever(void **state) {
    load_text(*state, "x = 3, y = 1, rule = R1,C2,S2-3,B3\n3o!");
    assert_ok(*state, advance_by(*state, "1e30"));
    assert_int_equal(bounds_of(*state).width, 3);
    assert_ok(*state, advance_by(*state, "1000000000000000000000001"));
    assert_int_equal(bounds_of(*state).height, 3);
}

static void assert_recovers(vivace_universe *stopped, const char *rule, vivace_rect rect) {
    vivace_universe *plain = soup_under("range", rule, rect);
    assert_ok(stopped, vivace_advance(stopped, 3));
    assert_ok(plain, vivace_advance(plain, (uint64_t)generation_of(stopped)));
    assert_same_pattern(stopped, plain);
    vivace_destroy(plain);
    vivace_destroy(stopped);
}

static void running_out_of_memory_leaves_a_whole_generation(void **state) {
    (void)state;
    const char *rule = "R3,C2,S2-4,6,B3-4,N2";
    const vivace_rect rect = {0, 0, 30, 30};
    for (size_t budget = 10000; budget < 400000; budget += budget / 8) {
        vivace_universe *universe = soup_under("range", rule, rect);
        reconfigure(universe, "range", 3, budget);
        assert_int_equal(vivace_advance(universe, 100000), VIVACE_NO_MEMORY);
        reconfigure(universe, "range", 3, 0);
        assert_recovers(universe, rule, rect);
    }
}

static void *cancel_soon(void *universe) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    vivace_cancel(universe);
    return NULL;
}

static void a_step_can_be_cancelled_half_way(void **state) {
    (void)state;
    const char *rule = "R60,C2,S3000-4600,B3000-4550,NC:T600,600";
    const vivace_rect rect = {-300, -300, 600, 600};
    vivace_universe *universe = soup_under("range", rule, rect);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, universe), 0);
    vivace_status status = VIVACE_OK;
    while (status == VIVACE_OK)
        status = vivace_advance(universe, 5);
    pthread_join(thread, NULL);
    assert_int_equal(status, VIVACE_CANCELLED);
    assert_recovers(universe, rule, rect);
}

/* ---- Costs ---- */

static double cost_of(char shape, int range) {
    char text[40];
    vv_context context;
    vv_context_init(&context);
    vv_rule rule;
    vv_range_plan plan = {0};
    int length = snprintf(text, sizeof text, "R%d,C2,S1,B1,N%c", range, shape);
    assert_int_equal(vv_rule_parse(&context, text, (size_t)length, &rule), VIVACE_OK);
    assert_int_equal(vv_range_plan_make(&context, &rule, &plan), VIVACE_OK);
    double cost = plan.summing_cost + plan.counting_cost;
    vv_range_plan_release(&context, &plan);
    return cost;
}

static void only_curves_cost_more_at_a_longer_range(void **state) {
    (void)state;
    for (const char *shape = "MNBD+X*#HA3L"; *shape; shape++)
        assert_in_range(cost_of(*shape, 250), 1, cost_of(*shape, 20));
    assert_in_range(cost_of('G', 50), 1, cost_of('G', 20));
    assert_in_range(cost_of('C', 500), 1, 5 * 500);
}

/* ---- Texts ---- */

static void rules_print_in_canonical_form(void **state) {
    static const char *const ROWS[][2] = {
        {BOSCO, BOSCO},
        {"5,34,45,34,58", BOSCO},
        {"r5, c2, m1, s34..58, b34..45, nm", BOSCO},
        {"R5,C1,M1,S34-58,B34-45", BOSCO},
        {"R10,C255,M0,S0..3,B3..3,Nn:p7,0", "R10,C255,M0,S0..3,B3..3,NN:P20,20"},
        {"2,3,3,3,4:T0,0", "R2,C0,M1,S3..4,B3..3,NM:T4,4"},
        {"R2,C0,S12,7,6,8-9,9,B11,7-8,NM", "R2,C2,S6-9,12,B7-8,11"},
        {"R2,C3,S,B,Nx:T50", "R2,C3,S,B,NX:T50,50"},
        {"R2,C2,S3-6,B4-5,N@AB5AD5h", "R2,C2,S3-6,B4-5,N@ab5ad5H"},
        {"R1,C3,S3,B4,nw12A202121,01fl", "R1,C3,S3,B4,NW12a202121,01fL"},
    };
    for (size_t i = 0; i < COUNT(ROWS); i++)
        for (int column = 0; column < 2; column++) {
            assert_ok(*state, vivace_set_rule(*state, ROWS[i][column]));
            assert_string_equal(vivace_rule(*state), ROWS[i][1]);
        }
}

static void mistakes_are_named(void **state) {
    static const char *const ROWS[][2] = {
        {"R0,C2,S1,B1", "from 1 to 500"},
        {"R99999999999999999999999,C2,S1,B1", "from 1 to 500"},
        {"R251,C2,S1,B1,NL", "at most 250"},
        {"R51,C2,S1,B1,NG", "at most 50"},
        {"R2,C257,S1,B1", "at most 256"},
        {"R2,S1,B1", "expected \",C\""},
        {"R2,C2,S1", "expected \",B\" at the end"},
        {"R2,C2,M2,S1..2,B1..2,NM", "M must be"},
        {"R2,C2,M1,S1..,B1..2,NM", "expected a number"},
        {"R2,C2,S5-3,B1", "backwards"},
        {"R2,C2,S3,B26", "B goes past 25"},
        {"R2,C2,S3,B2,NQ", "must be one of"},
        {"R2,C2,S3,B2,NMM", "expected nothing more"},
        {"R2,C2,S3,B2,N@ab5", "needs 6"},
        {"R1,C2,S3,B2,NW1111", "needs 9 or 18"},
        {"R1,C3,S3,B2,NW111101111,01", "each of the 3 states"},
        {"5,34,45,34", "five numbers"},
        {"R2,C3,S3,B0", "bounded grid"},
        {"R2,C2,S3,B2:K40*,40", "a torus without a shift"},
        {"R2,C2,S3,B2:T40+1,40", "a torus without a shift"},
    };
    for (size_t i = 0; i < COUNT(ROWS); i++) {
        assert_int_equal(vivace_set_rule(*state, ROWS[i][0]), VIVACE_BAD_INPUT);
        const char *message = vivace_message(*state);
        if (!strstr(message, ROWS[i][0]) || !strstr(message, ROWS[i][1]))
            fail_msg("%s: %s", ROWS[i][0], message);
    }
}

#define WITH_UNIVERSE(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, set_up_universe, tear_down_universe)

int main(void) {
    static trial tiny = {510, 1, 2, 10, 6};
    static trial lasting = {102, 1, 2, 80, 16};
    static trial middling = {51, 3, 9, 50, 3};
    static trial wide = {51, 1, 40, 900, 4};
    static trial long_range = {17, 100, 500, 100, 1};
    const struct CMUnitTest tests[] = {
        {"tiny grids", runs_match_the_reference, NULL, NULL, &tiny},
        {"runs in which cells fall asleep", runs_match_the_reference, NULL, NULL, &lasting},
        {"middling ranges", runs_match_the_reference, NULL, NULL, &middling},
        {"grids that threads share", samples_match_the_reference, NULL, NULL, &wide},
        {"the longest ranges", samples_match_the_reference, NULL, NULL, &long_range},
        cmocka_unit_test(life_as_a_range_rule_is_life),
        WITH_UNIVERSE(far_ships_fly_and_leave_nothing_behind),
        WITH_UNIVERSE(a_settled_pattern_runs_for_ever),
        cmocka_unit_test(running_out_of_memory_leaves_a_whole_generation),
        cmocka_unit_test(a_step_can_be_cancelled_half_way),
        cmocka_unit_test(only_curves_cost_more_at_a_longer_range),
        WITH_UNIVERSE(rules_print_in_canonical_form),
        WITH_UNIVERSE(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
