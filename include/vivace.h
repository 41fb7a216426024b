/* vivace: an exact and fast Game of Life engine.
 *
 * A universe holds a pattern, its rule and its generation. x grows rightwards and y downwards.
 * A cell has a state from 0 (dead) to 255, as far as the rule allows.
 *
 * Every call that can fail returns a status and leaves its reason in vivace_message(). A call
 * that fails changes nothing, except that an advance stops at a whole generation on its way.
 *
 * The library has no global state, never prints and never exits. Universes are independent of
 * each other; use each from one thread at a time (vivace_cancel() is the exception).
 */
#ifndef VIVACE_H
#define VIVACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VIVACE_VERSION "0.1.0"
#define VIVACE_API __attribute__((visibility("default")))

typedef enum vivace_status {
    VIVACE_OK = 0,
    VIVACE_BAD_ARGUMENT, /* the call itself is wrong, such as an unknown engine name */
    VIVACE_BAD_INPUT,    /* a pattern, rule or number cannot be read for certain */
    VIVACE_UNSUPPORTED,  /* well formed, but not something that this engine or format can do */
    VIVACE_TOO_LARGE,    /* past a documented limit */
    VIVACE_NO_MEMORY,    /* the memory budget or the system ran out */
    VIVACE_IO_FAILED,    /* a file or device failed */
    VIVACE_CANCELLED
} vivace_status;

/* ---- Integers ---------------------------------------------------------------------------- */

/* Generations and coordinates are below 2^VIVACE_INT_BITS in magnitude. */
#define VIVACE_INT_BITS 16000
/* Bytes that hold any vivace_int as text. */
#define VIVACE_INT_TEXT 9900

/* A signed integer, wide enough for the population of the largest pattern. It is a plain value:
 * copy it by assignment and never free it. `size` counts the limbs in use, least significant
 * first; it is negative for a negative number and 0 for zero. */
typedef struct vivace_int {
    int32_t size;
    uint64_t limbs[512];
} vivace_int;

VIVACE_API void vivace_int_set(vivace_int *number, int64_t value);

/* Returns false, leaving `value` alone, if the number does not fit. */
VIVACE_API bool vivace_int_get(const vivace_int *number, int64_t *value);

/* Reads a whole number such as 1000000, 1,000,000, 1e6, 2.5e6, 2^20 or -7.
 * Fails with VIVACE_BAD_INPUT or VIVACE_TOO_LARGE. */
VIVACE_API vivace_status vivace_int_parse(vivace_int *number, const char *text);

/* Writes the number in decimal and returns `text`. */
VIVACE_API char *vivace_int_text(const vivace_int *number, char text[VIVACE_INT_TEXT]);

/* Negative, zero or positive as a is below, equal to or above b. */
VIVACE_API int vivace_int_compare(const vivace_int *a, const vivace_int *b);

/* `result` may be one of the operands. These return false, leaving it alone, if an operand fills
 * every limb, which no number from the library does. */
VIVACE_API bool vivace_int_add(vivace_int *result, const vivace_int *a, const vivace_int *b);
VIVACE_API bool vivace_int_subtract(vivace_int *result, const vivace_int *a, const vivace_int *b);

/* ---- Universes and their options --------------------------------------------------------- */

typedef struct vivace_universe vivace_universe;

/* A cap on the instruction set. The best one that the CPU has, up to the cap, is used. */
typedef enum vivace_simd {
    VIVACE_SIMD_BEST = 0,
    VIVACE_SIMD_BASELINE, /* 128 bits: SSE2 on x86-64, NEON on Arm */
    VIVACE_SIMD_AVX2,
    VIVACE_SIMD_AVX512
} vivace_simd;

typedef struct vivace_progress {
    const vivace_int *generation; /* reached so far */
    double fraction;              /* of this call's generations, from 0 to 1 */
    double seconds;               /* since the call began */
    size_t memory;                /* bytes in use */
    const char *engine;
} vivace_progress;

/* Called about ten times a second during a long advance, on the calling thread. Return false to
 * cancel. It must not call the library on the same universe. */
typedef bool vivace_progress_fn(const vivace_progress *progress, void *user);

/* No option changes a result. Strings are copied. */
typedef struct vivace_options {
    const char *engine; /* "auto", or a name from vivace_engine_name() */
    unsigned threads;   /* at most this many; 0 means the cores available */
    size_t memory;      /* budget in bytes; 0 means a safe share of what the process may use */
    vivace_simd simd;
    const char *rules_dir; /* where .rule files are, or NULL */
    vivace_progress_fn *progress;
    void *user; /* passed to `progress` */
} vivace_options;

VIVACE_API vivace_options vivace_defaults(void);

/* An empty Life universe at generation 0 with the default options, or NULL without memory. */
VIVACE_API vivace_universe *vivace_create(void);

/* Accepts NULL. */
VIVACE_API void vivace_destroy(vivace_universe *universe);

/* Replaces the options, at any time. */
VIVACE_API vivace_status vivace_configure(vivace_universe *universe, const vivace_options *options);

/* Why the last failing call failed. Valid until the next call on this universe. */
VIVACE_API const char *vivace_message(const vivace_universe *universe);

/* The engines in this build, counted from 0; NULL past the last. */
VIVACE_API const char *vivace_engine_name(size_t index);

/* The engine that holds the pattern or, before the first advance, the one that would start. */
VIVACE_API const char *vivace_engine(const vivace_universe *universe);

/* The instruction set in use; never VIVACE_SIMD_BEST. */
VIVACE_API vivace_simd vivace_simd_level(const vivace_universe *universe);

/* Bytes that count against the memory budget now. */
VIVACE_API size_t vivace_memory_used(const vivace_universe *universe);

/* ---- Loading and saving ------------------------------------------------------------------ */

/* These replace the pattern, rule, generation and comments. The content decides the format, and
 * gzip is undone. `rule` is NULL, or is used as if the file had named it in place of its own.
 * `name` stands for the input in messages. A descriptor is read from where it is and stays open. */
VIVACE_API vivace_status vivace_load(vivace_universe *universe, const char *path, const char *rule);
VIVACE_API vivace_status vivace_load_fd(vivace_universe *universe, int descriptor, const char *name,
                                        const char *rule);
VIVACE_API vivace_status vivace_load_memory(vivace_universe *universe, const void *data,
                                            size_t size, const char *rule);

/* The extension picks the format: .rle, .cells or .lif, each also with .gz. An existing file is
 * replaced only once the new one is whole. */
VIVACE_API vivace_status vivace_save(vivace_universe *universe, const char *path);

/* Fails as vivace_save() would for an unknown extension or a folder that cannot be written, and
 * writes nothing. Ask before a long run. */
VIVACE_API vivace_status vivace_check_save(vivace_universe *universe, const char *path);

/* `format` is an extension without its first dot, such as "rle" or "cells.gz". */
VIVACE_API vivace_status vivace_save_fd(vivace_universe *universe, int descriptor,
                                        const char *format);

/* The caller releases `*data` with free(). A zero byte follows its `*size` bytes. */
VIVACE_API vivace_status vivace_save_memory(vivace_universe *universe, const char *format,
                                            char **data, size_t *size);

/* The comment lines as the bytes that were read, each in RLE form ("#C text\n"). Valid until the
 * next load. */
VIVACE_API const char *vivace_comments(const vivace_universe *universe, size_t *size);

/* ---- Rule and cells ---------------------------------------------------------------------- */

/* Takes any spelling, such as "B36/S23", "23/36" or "HighLife", with an optional grid: ":T80,50"
 * is a torus and ":P80,50" a bounded plane, whose top left cell is (-40, -25). Fails if a live
 * cell would be outside the grid. */
VIVACE_API vivace_status vivace_set_rule(vivace_universe *universe, const char *rule);

/* The rule in canonical form. Valid until the rule changes. */
VIVACE_API const char *vivace_rule(const vivace_universe *universe);

typedef struct vivace_rect {
    int64_t x, y;
    uint64_t width, height;
} vivace_rect;

/* Cells outside a bounded grid read as dead, and making one live fails. */
VIVACE_API vivace_status vivace_get_cell(vivace_universe *universe, int64_t x, int64_t y,
                                         uint8_t *state);
VIVACE_API vivace_status vivace_set_cell(vivace_universe *universe, int64_t x, int64_t y,
                                         uint8_t state);

/* One byte a cell, row by row, each row `stride` bytes after the last. */
VIVACE_API vivace_status vivace_get_cells(vivace_universe *universe, vivace_rect rect,
                                          uint8_t *states, size_t stride);
VIVACE_API vivace_status vivace_set_cells(vivace_universe *universe, vivace_rect rect,
                                          const uint8_t *states, size_t stride);

/* Makes each cell of the rectangle live with probability `density`, and dead otherwise. The same
 * size, density and seed give the same cells on every machine and at every position. */
VIVACE_API vivace_status vivace_randomize(vivace_universe *universe, vivace_rect rect,
                                          double density, uint64_t seed);

/* The number of cells whose state is not 0. */
VIVACE_API vivace_status vivace_population(vivace_universe *universe, vivace_int *population);

typedef struct vivace_box {
    vivace_int x, y, width, height;
} vivace_box;

/* The smallest box around those cells; all zero if there are none. */
VIVACE_API vivace_status vivace_bounds(vivace_universe *universe, vivace_box *bounds);

/* The cells of a bounded grid. Returns false on the open plane. */
VIVACE_API bool vivace_grid(const vivace_universe *universe, vivace_rect *grid);

/* ---- Time -------------------------------------------------------------------------------- */

VIVACE_API void vivace_generation(const vivace_universe *universe, vivace_int *generation);

/* Advances by exactly this many generations. After a failure, vivace_generation() tells how far
 * it came, and the universe can go on from there. */
VIVACE_API vivace_status vivace_advance(vivace_universe *universe, uint64_t generations);
VIVACE_API vivace_status vivace_advance_big(vivace_universe *universe,
                                            const vivace_int *generations);

/* Makes the advance, load or save in progress, or else the next one, return VIVACE_CANCELLED.
 * Safe to call from any thread and from a signal handler. */
VIVACE_API void vivace_cancel(vivace_universe *universe);

/* ---- Births and deaths ------------------------------------------------------------------- */

/* A birth has `before` 0, and a death has `after` 0. The two always differ. */
typedef struct vivace_change {
    int64_t x, y;
    uint8_t before, after;
} vivace_change;

/* Advances as vivace_advance() does, and lists the cells that the last of these generations
 * changed, each once and in no set order. Edits and loads are never listed, and the list is empty
 * after 0 generations or a failure. It belongs to the universe, and stays as it is until the next
 * call of this function or vivace_destroy().
 *
 * Only changes in `within` are listed; NULL means everywhere. The call fails with VIVACE_TOO_LARGE
 * if a coordinate on the list would not fit 64 bits. The engines "counts", "pairs" and "triplets"
 * have the list at hand. With any other, the cells in `within` are read twice and compared. */
VIVACE_API vivace_status vivace_advance_with_changes(vivace_universe *universe,
                                                     uint64_t generations,
                                                     const vivace_rect *within,
                                                     const vivace_change **changes, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
