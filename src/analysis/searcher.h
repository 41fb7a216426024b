/* A searcher is one thread of a census. It runs soups in a field until they settle. A soup that
 * outgrows its plot or a limit is run again by settle.h, as is every soup of a rule that the field
 * cannot run. What a soup yields does not depend on the soups before it. */
#pragma once

#include "analysis/harvest.h"
#include "analysis/plot.h"
#include "analysis/soups.h"

/* Which soups a census is of, and how far they may run. */
typedef struct vv_search_terms {
    char seed[VV_MAX_SEED + 1];
    const vv_soup_symmetry *symmetry;
    vivace_limits limits;
} vv_search_terms;

/* Gives out the index of a soup, or returns false if there are no more. */
typedef bool vv_next_soup_fn(void *source, uint64_t *soup);

typedef struct vv_searcher vv_searcher;

/* It works within `memory` bytes of its own, beside the context. NULL without memory. */
vv_searcher *vv_searcher_create(vv_context *context, const vv_rule *rule,
                                const vv_search_terms *terms, size_t memory);

/* Accepts NULL. */
void vv_searcher_destroy(vv_context *context, vv_searcher *searcher);

/* The least memory worth giving one. */
size_t vv_searcher_memory(void);

/* Finishes every soup that it takes. After a failure it can only be destroyed. */
vivace_status vv_searcher_run(vv_searcher *searcher, vv_next_soup_fn *next, void *source);

const vv_ledger *vv_searcher_ledger(const vv_searcher *searcher);
const char *vv_searcher_message(const vv_searcher *searcher);
