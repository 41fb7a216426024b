/* A census is a ledger, and the set of soups that it is of. */
#pragma once

#include "analysis/searcher.h"
#include "base/text.h"

/* The soups from `first` up to but not including `end`. */
typedef struct vv_soup_run {
    uint64_t first, end;
} vv_soup_run;

struct vivace_census {
    vv_context *context;
    const vv_driver *lender; /* of the rule and the progress callback */
    char rule[VV_MAX_RULE_TEXT + 1];
    vv_search_terms terms;
    vv_soup_run *runs; /* ascending; they neither overlap nor touch */
    size_t run_count;
    vv_ledger ledger;

    /* What the last report points to. */
    vivace_tally *tallies;
    vivace_long_life longest[VV_LONG_LIVES];
};

vivace_status vv_census_create(const vv_driver *lender, const char *seed, const char *symmetry,
                               vivace_limits limits, vivace_census **census);

/* Ensures that this many more runs can be added, and adds one that overlaps none. */
vivace_status vv_census_reserve_runs(vivace_census *census, size_t more);
void vv_census_add_run(vivace_census *census, vv_soup_run run);

vivace_status vv_census_restore(const vv_driver *lender, vv_text data, vivace_census **census);
