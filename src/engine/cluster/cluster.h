/* The `cluster` engine runs on rank 0, and keeps a bounded grid in the stripes of all ranks.
 * Everything here needs `context->member`. */
#pragma once

#include "engine/engine.h"

extern const vv_engine_type vv_cluster_engine;

/* Sends cells to the ranks that own them, where they wait for the engine's next load. */
vivace_status vv_cluster_deal(const vv_rule *rule, const vv_blocks *blocks);

bool vv_cluster_has_dealt(const vv_context *context);

/* Drops the cells that are waiting. */
void vv_cluster_forget(vv_context *context);

/* Each rank makes its own part. */
vivace_status vv_cluster_make_soup(vv_engine *engine, vv_rect rect, double density, uint64_t seed);

/* The cells whose state is in a set that lacks 0. */
vivace_status vv_cluster_count_states(vv_engine *engine, const vv_states *states,
                                      vivace_int *count);

/* Ends the service of every rank. */
void vv_cluster_dismiss(vv_context *context);
