/* A lab is where one thread analyses patterns under one rule.
 *
 * Analysis makes a great many small, short-lived lists. They come from the lab's arena and go back
 * all at once, by rewinding to a mark. As the lab owns every resource, a failure (no memory, or a
 * request to cancel) jumps straight back to vv_lab_run(), and the code between needs no statuses.
 */
#pragma once

#include <setjmp.h>

#include "engine/driver.h"

enum { VV_LAB_CHUNKS = 32, VV_LAB_TRIALS = 4, VV_MAX_GENERATION_LIMIT = 100000000 };

typedef struct vv_level {
    size_t chunk, used;
} vv_level;

typedef struct vv_lab {
    vv_context *context;
    vv_rule rule;
    int range;      /* how far a cell's neighbours reach */
    bool isotropic; /* known to be; it may be so anyway */
    const vv_engine_type *engine;
    vivace_progress_fn *progress;
    void *user;
    double started, reported;

    char *chunks[VV_LAB_CHUNKS]; /* each twice the size of the last, and allocated when needed */
    vv_level top;
    vv_driver *drivers[VV_LAB_TRIALS]; /* a stack, for the trials that are open */
    size_t open_trials;
    vv_blocks blocks; /* on their way out of an engine */
    vv_blocks marks;  /* of two states */
    jmp_buf escape;
    vivace_status failure;
} vv_lab;

/* A context for a lab on another thread, with a budget of its own. */
static inline vv_context vv_context_beside(const vv_context *context, size_t memory) {
    return (vv_context){
        .memory_limit = VV_MAX(memory, 1), .threads = 1, .simd = context->simd, .gpu_unfit = true};
}

/* Allocates nothing. The rule's tree is borrowed. Refuses a triangular lattice, on which the same
 * cells in another place are another pattern. */
vivace_status vv_lab_init(vv_lab *lab, vv_context *context, const vv_rule *rule);
void vv_lab_release(vv_lab *lab);

/* Frees all that was taken, and gives back the memory that a large job has left. */
void vv_lab_sweep(vv_lab *lab);

/* Whether the rule is a two-state one with further states for marking cells. */
static inline bool vv_lab_has_marks(const vv_lab *lab) {
    return lab->rule.family == VV_HISTORY || lab->rule.family == VV_SUPER ||
           lab->rule.family == VV_INVESTIGATOR;
}

/* Leaves only the two-state part of such a rule. */
void vv_lab_drop_states(vv_lab *lab);

/* The functions below, and all others that take a lab, may be called only from within `work`. */
vivace_status vv_lab_run(vv_lab *lab, void (*work)(vv_lab *lab, void *job), void *job);

_Noreturn void vv_lab_fail(vv_lab *lab, vivace_status status);

/* Ends the work unless the status is good. */
static inline void vv_lab_check(vv_lab *lab, vivace_status status) {
    if (status != VIVACE_OK)
        vv_lab_fail(lab, status);
}

/* Looks at the cancel flag, and reports progress when that is due. */
void vv_lab_report(vv_lab *lab, uint64_t generation, uint64_t limit, const char *engine);

/* Memory that is not zeroed, valid until `lab->top` is set back to an earlier value. */
void *vv_lab_take(vv_lab *lab, size_t count, size_t size) __attribute__((returns_nonnull));
#define VV_TAKE(lab, type, count) ((type *)vv_lab_take(lab, count, sizeof(type)))

/* Gives an array of `count` items room for one more. It moves when `count` is a power of two. */
void *vv_lab_extend(vv_lab *lab, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

char *vv_lab_print(vv_lab *lab, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A driver with no cells, until the matching vv_lab_close_driver(). */
vv_driver *vv_lab_open_driver(vv_lab *lab);
void vv_lab_close_driver(vv_lab *lab);
