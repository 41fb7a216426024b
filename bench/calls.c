/* Prints the seconds that each call of the library takes on one pattern, a line a call.
 *
 * usage: calls FILE ENGINE [PART OF A CALL'S NAME]
 *
 * The engine "none" leaves the pattern as it was loaded, and skips the calls that advance. */
#include <string.h>

#include "stopwatch.h"
#include "vivace.h"

enum { WARM_STEPS = 4, WARM_CALLS = 200, PATCH = 100, LARGEST_ARRAY = 1 << 26 };

static const double SECONDS_PER_RUN = 0.004, SECONDS_PER_CALL = 0.05, SECONDS_TO_WARM = 0.2;

typedef struct scene {
    vivace_universe *universe, *twin, *spare, *glider;
    vivace_rect middle; /* the pattern's bounds, or as much of their middle as an array holds */
    bool middle_is_all;
    uint8_t *array;
    uint64_t seed;
} scene;

/* A square that lies somewhere else in the pattern each time. */
static vivace_rect somewhere(scene *s, uint64_t side) {
    s->seed = s->seed * 6364136223846793005U + 1442695040888963407U;
    vivace_rect in = s->middle;
    uint64_t width = side < in.width ? side : in.width;
    uint64_t height = side < in.height ? side : in.height;
    return (vivace_rect){in.x + (int64_t)((s->seed >> 40) % (in.width - width + 1)),
                         in.y + (int64_t)((s->seed >> 16) % (in.height - height + 1)), width,
                         height};
}

static vivace_status nothing(scene *s) {
    (void)s;
    return VIVACE_OK;
}

static vivace_status population(scene *s) {
    vivace_int count;
    return vivace_population(s->universe, &count);
}

static vivace_status live_population(scene *s) {
    vivace_int count;
    return vivace_live_population(s->universe, &count);
}

static vivace_status bounds(scene *s) {
    vivace_box box;
    return vivace_bounds(s->universe, &box);
}

static vivace_status engine(scene *s) {
    return vivace_engine(s->universe) ? VIVACE_OK : VIVACE_UNSUPPORTED;
}

static vivace_status get_cell(scene *s) {
    vivace_rect at = somewhere(s, 1);
    return vivace_get_cell(s->universe, at.x, at.y, s->array);
}

static vivace_status set_cell(scene *s) {
    vivace_rect at = somewhere(s, 1);
    return vivace_set_cell(s->universe, at.x, at.y, s->seed >> 63);
}

static vivace_status get_patch(scene *s) {
    return vivace_get_cells(s->universe, somewhere(s, PATCH), s->array, PATCH);
}

static vivace_status get_all(scene *s) {
    return vivace_get_cells(s->universe, s->middle, s->array, s->middle.width);
}

static vivace_status set_patch(scene *s) {
    static const uint8_t block[PATCH][PATCH] = {{0}, {0, 1, 1}, {0, 1, 1}};
    return vivace_set_cells(s->universe, somewhere(s, PATCH), block[0], PATCH);
}

static vivace_status clear(scene *s) {
    vivace_rect rect = somewhere(s, 10);
    return vivace_clear(s->universe, &rect);
}

static vivace_status randomize(scene *s) {
    return vivace_randomize(s->universe, somewhere(s, 10), 0.1, s->seed);
}

static vivace_status paste(scene *s) {
    vivace_rect at = somewhere(s, 3);
    return vivace_paste(s->universe, s->glider, at.x, at.y, VIVACE_PASTE_TOGGLE);
}

static vivace_status changes(scene *s) {
    const vivace_change *list = NULL;
    size_t count = 0;
    return vivace_advance_with_changes(s->universe, 1, s->middle_is_all ? NULL : &s->middle, &list,
                                       &count);
}

static vivace_status copy(scene *s) {
    return vivace_copy(s->spare, s->universe, NULL);
}

static vivace_status copy_patch(scene *s) {
    vivace_rect rect = somewhere(s, PATCH);
    return vivace_copy(s->spare, s->universe, &rect);
}

static vivace_status equal(scene *s) {
    bool same = false;
    vivace_status status = vivace_equal(s->universe, s->twin, &same);
    require(same, "a copy differs");
    return status;
}

static vivace_status unequal(scene *s) {
    bool same = true;
    vivace_status status = vivace_equal(s->universe, s->spare, &same);
    require(!same, "a pattern equals an empty one");
    return status;
}

/* This maps a square grid onto itself. */
static vivace_status turn(scene *s) {
    vivace_rect grid;
    int64_t even = vivace_grid(s->universe, &grid) && grid.width % 2 == 0;
    return vivace_transform(s->universe, VIVACE_CLOCKWISE, -even, 0);
}

static vivace_status paste_all(scene *s) {
    return vivace_paste(s->universe, s->twin, 0, 0, VIVACE_PASTE_OVER);
}

static vivace_status set_rule(scene *s) {
    return vivace_set_rule(s->universe, vivace_rule(s->twin));
}

static vivace_status create(scene *s) {
    vivace_universe *universe = vivace_create();
    vivace_status status = universe ? vivace_copy(universe, s->glider, NULL) : VIVACE_NO_MEMORY;
    if (status == VIVACE_OK)
        status = vivace_advance(universe, 4);
    vivace_destroy(universe);
    return status;
}

typedef struct call {
    const char *name;
    vivace_status (*make)(scene *s);
    bool then_step;
} call;

static const call CALLS[] = {
    {"step", nothing, true},
    {"population, step", population, true},
    {"live population, step", live_population, true},
    {"bounds, step", bounds, true},
    {"set a cell, step", set_cell, true},
    {"set 100x100, step", set_patch, true},
    {"clear 10x10, step", clear, true},
    {"randomize 10x10, step", randomize, true},
    {"paste a glider, step", paste, true},
    {"set the rule, step", set_rule, true},
    {"step with changes", changes, false},
    {"population", population, false},
    {"bounds", bounds, false},
    {"name the engine", engine, false},
    {"get a cell", get_cell, false},
    {"set a cell", set_cell, false},
    {"paste a glider", paste, false},
    {"get 100x100", get_patch, false},
    {"copy 100x100", copy_patch, false},
    {"get all", get_all, false},
    {"copy all", copy, false},
    {"compare with a copy", equal, false},
    {"compare with nothing", unequal, false},
    {"turn", turn, false},
    {"paste all", paste_all, false},
    {"create, run a glider, destroy", create, false},
};

static vivace_universe *universe_on(const char *name) {
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.engine = strcmp(name, "none") == 0 ? "auto" : name;
    options.threads = 1;
    require(universe && !vivace_configure(universe, &options), "no such engine");
    return universe;
}

static void find_middle(vivace_universe *universe, scene *s) {
    vivace_box box;
    int64_t at[4];
    require(!vivace_bounds(universe, &box) && vivace_int_get(&box.x, &at[0]) &&
                vivace_int_get(&box.y, &at[1]) && vivace_int_get(&box.width, &at[2]) &&
                vivace_int_get(&box.height, &at[3]) && at[2] > 0,
            "the pattern is empty or too large");
    s->middle_is_all = true;
    while ((double)at[2] * (double)at[3] > LARGEST_ARRAY) {
        s->middle_is_all = false;
        int axis = at[3] > at[2];
        at[axis] += at[axis + 2] / 4;
        at[axis + 2] /= 2;
    }
    s->middle = (vivace_rect){at[0], at[1], (uint64_t)at[2], (uint64_t)at[3]};
}

static bool make(const call *each, scene *s) {
    return !each->make(s) && !(each->then_step && vivace_advance(s->universe, 1));
}

static bool advances(const call *each) {
    return each->then_step || each->make == changes;
}

/* The best mean of a few runs of calls, or 0 if the library refuses. */
static double seconds_for(const call *each, scene *s) {
    double best = 0;
    double begun = now();
    for (int run = 0; run < RUNS && (run == 0 || now() - begun < SECONDS_PER_CALL); run++) {
        double start = now();
        size_t calls = 0;
        for (size_t batch = 1; calls == 0 || now() - start < SECONDS_PER_RUN; batch *= 2)
            for (size_t i = 0; i < batch; i++, calls++)
                if (!make(each, s))
                    return 0;
        double mean = (now() - start) / (double)calls;
        best = run == 0 || mean < best ? mean : best;
    }
    return best;
}

/* Each call starts from the same cells, in a universe of its own. */
static void measure(const call *each, vivace_universe *loaded, const char *name, scene s) {
    bool runs = strcmp(name, "none") != 0;
    if (!runs && advances(each))
        return;
    s.universe = universe_on(name);
    s.twin = universe_on("none");
    s.spare = universe_on("none");
    bool ready = !vivace_copy(s.universe, loaded, NULL);
    for (int step = 0; ready && runs && step < WARM_STEPS; step++)
        ready = !vivace_advance(s.universe, 1);
    ready = ready && !vivace_copy(s.twin, s.universe, NULL) &&
            !vivace_set_rule(s.spare, vivace_rule(loaded));
    /* `auto` needs some steps to see what it is asked for. */
    double start = now();
    for (int i = 0; ready && advances(each) && i < WARM_CALLS && now() - start < SECONDS_TO_WARM;
         i++)
        ready = make(each, &s);
    printf("%s\t%g\n", each->name, ready ? seconds_for(each, &s) : 0);
    vivace_destroy(s.universe);
    vivace_destroy(s.twin);
    vivace_destroy(s.spare);
}

int main(int argc, char **argv) {
    require(argc == 3 || argc == 4, "usage: calls FILE ENGINE [PART OF A CALL'S NAME]");
    vivace_universe *loaded = universe_on("none");
    scene s = {.glider = universe_on("none"), .array = malloc(LARGEST_ARRAY)};
    require(s.array && !vivace_load_memory(s.glider, "bo$2bo$3o!", 10, NULL), "no glider");
    require(!vivace_load(loaded, argv[1], NULL), vivace_message(loaded));
    find_middle(loaded, &s);
    for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++)
        if (argc == 3 || strstr(CALLS[i].name, argv[3]))
            measure(&CALLS[i], loaded, argv[2], s);
    vivace_destroy(loaded);
    vivace_destroy(s.glider);
    free(s.array);
    return 0;
}
