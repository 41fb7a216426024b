#include "analysis/census.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/names.h"
#include "analysis/settle.h"
#include "analysis/trial.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/pool.h"
#include "rule/compile.h"

enum {
    POPULATION_LIMIT = 20000,
    SOUPS_PER_THREAD = 16, /* fewer do not repay starting one */
    SETTLING_MARGIN = 384  /* generations; a soup has usually been seen to settle by then */
};

static const uint64_t MAX_SOUPS = UINT64_C(1) << 63;
static const double PROGRESS_INTERVAL = 0.1;

/* A soup's marks would only get in the way; see vivace_settle(). */
static vivace_status open_lab(const vivace_census *census, vv_context *context, vv_lab *lab) {
    const vv_rule *rule = &census->lender->pattern.rule;
    VV_TRY(vv_lab_init(lab, context, rule));
    if (strcmp(rule->text, census->rule) != 0)
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "the census is of %.200s, not of %.200s",
                       census->rule, rule->text);
    if (rule->grid.topology != VV_OPEN)
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "a census needs the open plane, not the grid of %.200s", rule->text);
    if (vv_lab_has_marks(lab))
        vv_lab_drop_states(lab);
    return VIVACE_OK;
}

vivace_status vv_census_create(const vv_driver *lender, const char *seed, const char *symmetry,
                               vivace_limits limits, vivace_census **census) {
    vv_context *context = lender->context;
    size_t length = 0;
    while (seed[length] > ' ' && seed[length] <= '~')
        length++;
    if (seed[length] || length == 0 || length > VV_MAX_SEED)
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                       "a seed is 1 to %d printable ASCII characters without blanks, not %s",
                       VV_MAX_SEED, vv_quote(vv_text_of(seed)).text);
    vivace_census made = {.context = context, .lender = lender, .ledger = vv_ledger_empty(context)};
    memcpy(made.rule, lender->pattern.rule.text, sizeof made.rule);
    memcpy(made.terms.seed, seed, length);
    made.terms.limits = limits;
    if (limits.population == 0)
        made.terms.limits.population = POPULATION_LIMIT;
    VV_TRY(vv_find_soup_symmetry(context, symmetry, &made.terms.symmetry));
    vv_lab lab;
    VV_TRY(open_lab(&made, context, &lab));
    if (!(*census = vv_allocate(context, 1, sizeof made)))
        return VIVACE_NO_MEMORY;
    **census = made;
    return VIVACE_OK;
}

void vivace_census_destroy(vivace_census *census) {
    if (!census)
        return;
    vv_dictionary_release(&census->ledger.accounts);
    vv_release(census->context, census->runs);
    vv_release(census->context, census->tallies);
    vv_release(census->context, census);
}

/* ---- Which soups it has ---- */

vivace_status vv_census_reserve_runs(vivace_census *census, size_t more) {
    size_t room = 1;
    while (room < census->run_count + more)
        room *= 2;
    vv_soup_run *runs = vv_enlarge(census->context, census->runs, room, sizeof *runs);
    if (!runs)
        return VIVACE_NO_MEMORY;
    census->runs = runs;
    return VIVACE_OK;
}

void vv_census_add_run(vivace_census *census, vv_soup_run run) {
    if (run.first == run.end)
        return;
    vv_soup_run *end = census->runs + census->run_count;
    vv_soup_run *after = end;
    while (after > census->runs && after[-1].first >= run.end)
        after--;
    vv_soup_run *place = after;
    if (place > census->runs && place[-1].end == run.first)
        run.first = (--place)->first;
    if (after < end && after->first == run.end)
        run.end = (after++)->end;
    memmove(place + 1, after, (size_t)(end - after) * sizeof run);
    *place = run;
    census->run_count = (size_t)(place + 1 - census->runs + (end - after));
}

/* The first soups of `wanted` that the census lacks; empty if there are none. */
static vv_soup_run first_gap(const vivace_census *census, vv_soup_run wanted) {
    for (size_t i = 0; i < census->run_count; i++)
        if (census->runs[i].first > wanted.first)
            wanted.end = VV_MIN(wanted.end, census->runs[i].first);
        else
            wanted.first = VV_MIN(VV_MAX(wanted.first, census->runs[i].end), wanted.end);
    return wanted;
}

static vivace_status check_range(vv_context *context, uint64_t first, uint64_t count) {
    if (first > MAX_SOUPS || count > MAX_SOUPS - first)
        return VV_FAIL(context, VIVACE_TOO_LARGE, "a soup's index must be below 2^63");
    return VIVACE_OK;
}

vivace_status vivace_census_missing(const vivace_census *census, uint64_t *first, uint64_t *count) {
    VV_TRY(check_range(census->context, *first, *count));
    vv_soup_run gap = first_gap(census, (vv_soup_run){*first, *first + *count});
    *first = gap.first;
    *count = gap.end - gap.first;
    return VIVACE_OK;
}

uint64_t vivace_census_soups(const vivace_census *census) {
    uint64_t soups = 0;
    for (size_t i = 0; i < census->run_count; i++)
        soups += census->runs[i].end - census->runs[i].first;
    return soups;
}

vivace_status vivace_census_merge(vivace_census *census, const vivace_census *other) {
    const vv_search_terms *own = &census->terms;
    const vv_search_terms *others = &other->terms;
    if (strcmp(census->rule, other->rule) != 0 || strcmp(own->seed, others->seed) != 0 ||
        own->symmetry != others->symmetry ||
        memcmp(&own->limits, &others->limits, sizeof own->limits) != 0)
        return VV_FAIL(census->context, VIVACE_BAD_ARGUMENT,
                       "the censuses differ in rule, symmetry, seed or limits");
    for (size_t i = 0; i < other->run_count; i++) {
        vv_soup_run gap = first_gap(census, other->runs[i]);
        if (memcmp(&gap, &other->runs[i], sizeof gap) != 0)
            return VV_FAIL(census->context, VIVACE_BAD_ARGUMENT,
                           "both censuses have counted soup %" PRIu64,
                           gap.first > other->runs[i].first ? other->runs[i].first : gap.end);
    }
    if (other->run_count == 0)
        return VIVACE_OK;
    VV_TRY(vv_census_reserve_runs(census, other->run_count));
    VV_TRY(vv_ledger_prepare(&census->ledger, &other->ledger));
    vv_ledger_add(&census->ledger, &other->ledger);
    for (size_t i = 0; i < other->run_count; i++)
        vv_census_add_run(census, other->runs[i]);
    return VIVACE_OK;
}

/* ---- Running ---- */

/* Soups are given out in order, and all that are given out get finished. */
typedef struct expedition {
    vivace_census *census;
    vv_soup_run wanted, gap;
    double started, reported;
    bool cancelled;
    struct member {
        struct expedition *expedition;
        vv_searcher *searcher;
        bool is_caller;
        vivace_status status;
    } members[VV_MAX_THREADS];
    atomic_bool stopped;
    alignas(64) _Atomic uint64_t next;
} expedition;

static void report_progress(expedition *e, uint64_t reached) {
    const vv_driver *lender = e->census->lender;
    double now = vv_now();
    if (now < e->reported + PROGRESS_INTERVAL)
        return;
    e->reported = now;
    vivace_int soups;
    vv_int_set_wide(&soups, vivace_census_soups(e->census) + reached - e->gap.first);
    vivace_progress progress = {
        &soups, (double)(reached - e->wanted.first) / (double)(e->wanted.end - e->wanted.first),
        now - e->started, e->census->context->memory_used, "census"};
    if (!lender->progress(&progress, lender->user))
        e->stopped = e->cancelled = true;
}

static bool next_soup(void *source, uint64_t *soup) {
    const struct member *member = source;
    expedition *e = member->expedition;
    if (e->stopped || e->census->context->cancelled || (*soup = e->next++) >= e->gap.end)
        return false;
    if (member->is_caller && e->census->lender->progress)
        report_progress(e, *soup);
    return true;
}

static void take_part(void *job, size_t task, unsigned worker) {
    expedition *e = job;
    struct member *member = &e->members[task];
    member->is_caller = worker == 0;
    member->status = vv_searcher_run(member->searcher, next_soup, member);
    if (member->status != VIVACE_OK)
        e->stopped = true;
}

static vivace_status search_gap(expedition *e, unsigned workers) {
    vivace_census *census = e->census;
    vv_context *context = census->context;
    vv_lab lab;
    VV_TRY(open_lab(census, context, &lab));
    VV_TRY(vv_census_reserve_runs(census, 1));
    size_t share = vv_memory_left(context) / 8 * 7 / workers; /* the rest is for the ledger */
    for (unsigned i = 0; i < workers; i++) {
        e->members[i] = (struct member){
            .expedition = e,
            .searcher = vv_searcher_create(context, &lab.rule, &census->terms, share)};
        if (!e->members[i].searcher)
            return VIVACE_NO_MEMORY;
    }
    e->next = e->gap.first;
    vv_parallel(context, workers, workers, take_part, e);
    for (const struct member *each = e->members; each < e->members + workers; each++) {
        if (each->status != VIVACE_OK)
            return VV_FAIL(context, each->status, "%s", vv_searcher_message(each->searcher));
        VV_TRY(vv_ledger_prepare(&census->ledger, vv_searcher_ledger(each->searcher)));
    }
    for (unsigned i = 0; i < workers; i++)
        vv_ledger_add(&census->ledger, vv_searcher_ledger(e->members[i].searcher));
    uint64_t reached = e->next;
    vv_census_add_run(census, (vv_soup_run){e->gap.first, VV_MIN(reached, e->gap.end)});
    return e->cancelled ? VV_FAIL(context, VIVACE_CANCELLED, "interrupted") : vv_poll(context);
}

vivace_status vivace_census_run(vivace_census *census, uint64_t first, uint64_t count) {
    vv_context *context = census->context;
    VV_TRY(check_range(context, first, count));
    enum { UPDATES_PER_SOUP = 100000 };
    vv_rule_tree *tree = census->lender->pattern.rule.tree; /* which searchers only borrow */
    VV_TRY(vv_rule_tree_expect(context, tree, (double)count * UPDATES_PER_SOUP));
    expedition e = {.census = census, .wanted = {first, first + count}};
    e.started = e.reported = vv_now();
    while (e.gap = first_gap(census, e.wanted), e.gap.first < e.gap.end) {
        uint64_t useful = VV_MIN((e.gap.end - e.gap.first) / SOUPS_PER_THREAD,
                                 vv_memory_left(context) / vv_searcher_memory());
        unsigned workers = (unsigned)VV_MAX(VV_MIN(context->threads, useful), 1);
        vivace_status status = search_gap(&e, workers);
        for (unsigned i = 0; i < workers; i++) {
            vv_searcher_destroy(context, e.members[i].searcher);
            e.members[i].searcher = NULL;
        }
        VV_TRY(status);
    }
    return VIVACE_OK;
}

/* ---- Reporting ---- */

/* The exact lifespan of one of the longest-lived soups. */
typedef struct inquest {
    vivace_census *census;
    size_t rank;
    vv_context context;
    vivace_status status;
} inquest;

static void find_lifespan(vv_lab *lab, void *job) {
    const inquest *own = job;
    const vv_search_terms *terms = &own->census->terms;
    vv_long_life life = own->census->ledger.long_lives[own->rank];
    uint8_t bits[32];
    vv_soup_bits(terms->seed, life.soup, bits);
    vv_shape soup = vv_soup_shape(lab, terms->symmetry, bits);
    uint64_t lifespan = life.seen;
    for (uint64_t margin = SETTLING_MARGIN;; margin *= 4) {
        uint64_t skipped = life.seen - VV_MIN(life.seen, margin);
        vv_shape start = vv_shape_after(lab, soup, skipped);
        vv_outcome outcome =
            vv_run_to_debris(lab, start, (vivace_limits){terms->limits.generations, UINT64_MAX});
        if (outcome.settled)
            lifespan = skipped + vv_lifespan_of(lab, &outcome);
        if (lifespan > skipped || skipped == 0)
            break;
    }
    own->census->longest[own->rank] = (vivace_long_life){life.soup, lifespan};
}

static void hold_inquest(void *job, size_t task, unsigned worker) {
    (void)worker;
    inquest *own = (inquest *)job + task;
    vv_lab lab;
    own->status = open_lab(own->census, &own->context, &lab);
    if (own->status == VIVACE_OK)
        own->status = vv_lab_run(&lab, find_lifespan, own);
    vv_lab_release(&lab);
}

static int compare_lives(const void *a, const void *b) {
    const vivace_long_life *first = a;
    const vivace_long_life *second = b;
    if (first->lifespan != second->lifespan)
        return first->lifespan > second->lifespan ? -1 : 1;
    return first->soup < second->soup ? -1 : 1;
}

static vivace_status find_lifespans(vivace_census *census) {
    vv_context *context = census->context;
    size_t count = census->ledger.long_life_count;
    inquest inquests[VV_LONG_LIVES];
    for (size_t i = 0; i < count; i++)
        inquests[i] = (inquest){
            census, i, .context = vv_context_beside(context, vv_memory_left(context) / count)};
    vv_parallel(context, context->threads, count, hold_inquest, inquests);
    for (size_t i = 0; i < count; i++)
        if (inquests[i].status != VIVACE_OK)
            return VV_FAIL(context, inquests[i].status, "%s", inquests[i].context.message);
    qsort(census->longest, count, sizeof *census->longest, compare_lives);
    return VIVACE_OK;
}

vivace_status vivace_census_report(vivace_census *census, vivace_census_results *results) {
    const vv_dictionary *accounts = &census->ledger.accounts;
    vivace_tally *tallies =
        vv_enlarge(census->context, census->tallies, accounts->count, sizeof *tallies);
    if (!tallies)
        return VIVACE_NO_MEMORY;
    census->tallies = tallies;
    VV_TRY(find_lifespans(census));
    size_t count = 0;
    for (uint32_t i = 0; i < accounts->count; i++) {
        const vv_account *account = vv_dictionary_item(accounts, i);
        const char *apgcode = vv_dictionary_key(accounts, i);
        tallies[count] =
            (vivace_tally){apgcode, vv_common_name(&census->lender->pattern.rule, apgcode),
                           account->count, .sample_count = account->sample_count};
        memcpy(tallies[count].samples, account->samples, sizeof account->samples);
        count += account->count > 0;
    }
    qsort(tallies, count, sizeof *tallies, vv_compare_tallies);
    *results = (vivace_census_results){.rule = census->rule,
                                       .symmetry = census->terms.symmetry->name,
                                       .seed = census->terms.seed,
                                       .limits = census->terms.limits,
                                       .soups = vivace_census_soups(census),
                                       .unsettled = census->ledger.unsettled,
                                       .objects = tallies,
                                       .object_count = count,
                                       .longest = census->longest,
                                       .longest_count = census->ledger.long_life_count};
    return VIVACE_OK;
}
