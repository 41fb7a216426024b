#include "analysis/searcher.h"

#include "analysis/settle.h"
#include "analysis/trial.h"
#include "base/memory.h"
#include "kernel/kernels.h"
#include "rule/map.h"

enum {
    BUFFER_WORDS = VV_FIELD_STRIPS * VV_STRIP_WORDS + 272, /* the two must not share cache sets */
    LOOKS_PER_SIGNATURE = 32,
    LITTER_GENERATION = 30000,
    LITTER_WINDOW = 30,
    SHORT_WINDOW = 6 /* enough for the pulsar */
};

/* A soup in a plot. */
typedef struct tenant {
    bool present;
    uint64_t soup;
    /* A signature that comes back suggests a period that the tiles cannot sleep through. */
    uint64_t signature;
    int32_t signed_at, doubt_until; /* rounds */
    vv_plot plot;
} tenant;

typedef struct land {
    vv_soup_field field;
    vv_harvest harvest;
    uint32_t buffers[2][BUFFER_WORDS];
} land;

struct vv_searcher {
    vv_context context;
    vv_search_terms terms;
    vv_lab lab;
    vv_guide guide;
    land *land;
    tenant tenants[VV_PLOTS];
    vv_next_soup_fn *next;
    void *source;
};

size_t vv_searcher_memory(void) {
    return 2 * sizeof(land);
}

vv_searcher *vv_searcher_create(vv_context *context, const vv_rule *rule,
                                const vv_search_terms *terms, size_t memory) {
    vv_searcher *searcher = vv_allocate(context, 1, sizeof *searcher);
    if (!searcher)
        return NULL;
    searcher->context = vv_context_beside(context, memory);
    searcher->terms = *terms;
    (void)vv_lab_init(&searcher->lab, &searcher->context, rule); /* the census has checked it */
    vv_guide_init(&searcher->guide, &searcher->lab);
    return searcher;
}

void vv_searcher_destroy(vv_context *context, vv_searcher *searcher) {
    if (!searcher)
        return;
    vv_release(&searcher->context, searcher->land);
    vv_guide_release(&searcher->guide);
    vv_lab_release(&searcher->lab);
    vv_release(context, searcher);
}

const vv_ledger *vv_searcher_ledger(const vv_searcher *searcher) {
    return &searcher->guide.ledger;
}

const char *vv_searcher_message(const vv_searcher *searcher) {
    return searcher->context.message;
}

static void count_debris(vv_searcher *searcher, vv_debris debris, vv_long_life life) {
    for (const vv_object *each = debris.objects; each < debris.objects + debris.count; each++)
        vv_guide_count(&searcher->guide, each->phases[0], each->period, life.soup);
    vv_ledger_rank(&searcher->guide.ledger, life);
}

/* As on Catagolue, what lies around counts too. A puffer's trail is as long as one waits: after
 * LITTER_GENERATION, the share of blocks in Life is Catagolue's. */
static void count_unsettled(vv_searcher *searcher, const vv_outcome *outcome, uint64_t soup) {
    vv_lab *lab = &searcher->lab;
    vv_guide *guide = &searcher->guide;
    guide->ledger.unsettled++;
    vv_codes growing = vv_name_growth(lab, outcome);
    for (size_t i = 0; i < growing.count; i++)
        vv_guide_count_code(guide, growing.codes[i], soup);
    if (growing.count == 0)
        vv_guide_count_code(guide, vv_growth_class(outcome->populations), soup);
    if (outcome->last.count == 0)
        return;
    vv_shape litter = outcome->generation > LITTER_GENERATION
                          ? vv_shape_after(lab, outcome->start, LITTER_GENERATION)
                          : outcome->last;
    vv_clusters clusters = vv_clusters_of(lab, litter, LITTER_WINDOW);
    for (uint32_t i = 0; i < clusters.count; i++)
        if (clusters.shapes[i].count > 0)
            vv_guide_count(guide, clusters.shapes[i], LITTER_WINDOW, soup);
}

static void run_alone(vv_searcher *searcher, uint64_t soup) {
    vv_lab *lab = &searcher->lab;
    uint8_t bits[32];
    vv_soup_bits(searcher->terms.seed, soup, bits);
    vv_outcome outcome = vv_run_to_debris(lab, vv_soup_shape(lab, searcher->terms.symmetry, bits),
                                          searcher->terms.limits);
    if (outcome.settled)
        count_debris(searcher, outcome.debris, (vv_long_life){soup, outcome.generation});
    else
        count_unsettled(searcher, &outcome, soup);
    vv_lab_sweep(lab);
}

static vv_logic crowding_of(const vv_rule *rule) {
    int fewest = 9;
    for (unsigned cells = 0; cells < VV_NEIGHBOURHOODS; cells++)
        if (!(cells & VV_CENTRE) &&
            (vv_map_at(&rule->maps[0], cells) || vv_map_at(&rule->maps[rule->alternates], cells)))
            fewest = VV_MIN(fewest, __builtin_popcount(cells));
    return vv_logic_for(0x1FFU >> fewest << fewest, 0x1FF);
}

static void lay_out(vv_searcher *searcher) {
    land *own = searcher->land = vv_allocate(&searcher->context, 1, sizeof *own);
    vv_lab_check(&searcher->lab, own ? VIVACE_OK : VIVACE_NO_MEMORY);
    const vv_kernels *kernels = vv_kernels_for(searcher->context.simd);
    vv_soup_field *field = &own->field;
    vv_program_init(&field->program, &searcher->lab.rule, VV_COLUMNS);
    field->crowding = crowding_of(&searcher->lab.rule);
    field->ways = VV_WINDOW / (2 * kernels->lanes);
    field->cells = own->buffers[0];
    field->spare = own->buffers[1];
    for (uint32_t i = 0; i < VV_PLOTS; i++) {
        vv_plot *plot = &searcher->tenants[i].plot;
        plot->field = field;
        plot->kernels = kernels->field;
        plot->number = i;
    }
}

static void harvest(vv_searcher *searcher, tenant *t) {
    vv_plot *plot = &t->plot;
    size_t tiles = vv_plot_list_tiles(plot);
    vv_glued_row *rows = VV_TAKE(&searcher->lab, vv_glued_row, tiles * VV_CORE);
    size_t count = plot->kernels->outline(plot->field, plot->field->tiles, tiles, rows);
    vv_harvest_rows(&searcher->land->harvest, rows, count, &searcher->guide, t->soup);
    for (vv_ship *ship = plot->ships; ship < plot->ships + plot->ship_count; ship++)
        vv_guide_count(&searcher->guide, (vv_shape){ship->cells, ship->count, false}, VV_HALO,
                       t->soup);
    vv_ledger_rank(&searcher->guide.ledger,
                   (vv_long_life){t->soup, (uint64_t)plot->round * VV_HALO});
}

static bool try_other_periods(vv_searcher *searcher, tenant *t, uint64_t signature) {
    int32_t round = t->plot.round;
    uint32_t lag = (uint32_t)(round - t->signed_at);
    if (signature != t->signature || signature == 0 || round < t->doubt_until) {
        if (lag >= VV_MIN((uint32_t)round / 4, LOOKS_PER_SIGNATURE * VV_ROUNDS_PER_LOOK)) {
            t->signature = signature;
            t->signed_at = round;
        }
        return false;
    }
    vv_shape shape = vv_plot_shape(&t->plot, &searcher->lab);
    vv_debris debris;
    if (vv_debris_of(&searcher->lab, shape, SHORT_WINDOW, &debris) ||
        vv_debris_of(&searcher->lab, shape, lag * VV_HALO, &debris)) {
        count_debris(searcher, debris, (vv_long_life){t->soup, (uint64_t)t->signed_at * VV_HALO});
        return true;
    }
    t->doubt_until = round + round / 2;
    return false;
}

/* Returns whether the soup has been counted. */
static bool look_after(vv_searcher *searcher, tenant *t) {
    vivace_limits limits = searcher->terms.limits;
    vv_activity activity = vv_plot_look(&t->plot, &searcher->guide);
    if (t->plot.spilled || vv_plot_exceeds(&t->plot, activity, limits.population) ||
        (uint64_t)t->plot.round * VV_HALO > limits.generations)
        run_alone(searcher, t->soup);
    else if (vv_plot_is_done(&t->plot))
        harvest(searcher, t);
    else
        return try_other_periods(searcher, t, activity.signature);
    return true;
}

static void admit(vv_searcher *searcher, tenant *t) {
    if (!(t->present = searcher->next(searcher->source, &t->soup)))
        return;
    uint8_t bits[32];
    vv_cell cells[VV_SOUP_CELLS];
    vv_soup_bits(searcher->terms.seed, t->soup, bits);
    vv_plot_sow(&t->plot, cells, vv_soup_cells(searcher->terms.symmetry, bits, cells));
    t->signature = 0;
    t->signed_at = t->doubt_until = 0;
}

/* Returns whether any plot has a soup. */
static bool make_rounds(vv_searcher *searcher) {
    bool any = false;
    for (tenant *t = searcher->tenants; t < searcher->tenants + VV_PLOTS; t++) {
        searcher->lab.top = (vv_level){0};
        if (t->present && look_after(searcher, t)) {
            vv_plot_clear(&t->plot);
            t->present = false;
        }
        if (!t->present)
            admit(searcher, t);
        any |= t->present;
    }
    for (int round = 0; round < VV_ROUNDS_PER_LOOK && any; round++) {
        for (tenant *t = searcher->tenants; t < searcher->tenants + VV_PLOTS; t++) {
            if (t->plot.near)
                vv_plot_watch(&t->plot);
            t->plot.round += t->present;
        }
        searcher->tenants->plot.kernels->round(&searcher->land->field);
    }
    return any;
}

static void search(vv_lab *lab, void *job) {
    vv_searcher *searcher = job;
    if (lab->rule.family != VV_BINARY) {
        for (uint64_t soup = 0; searcher->next(searcher->source, &soup);)
            run_alone(searcher, soup);
        return;
    }
    if (!searcher->land)
        lay_out(searcher);
    while (make_rounds(searcher))
        continue;
}

vivace_status vv_searcher_run(vv_searcher *searcher, vv_next_soup_fn *next, void *source) {
    searcher->next = next;
    searcher->source = source;
    return vv_lab_run(&searcher->lab, search, searcher);
}
