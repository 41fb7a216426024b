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

/* Multiplies by 2^bits, rounding down if `bits` is negative. Returns false, leaving `result` alone,
 * if the product would fill every limb. */
VIVACE_API bool vivace_int_shift(vivace_int *result, const vivace_int *number, int bits);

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
    void *user;              /* passed to `progress` */
    double progress_seconds; /* from one call of it to the next; 0 means a tenth */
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

/* The engine that holds the pattern. Until an advance has chosen one, this is the option's value,
 * or under "auto" it is "hash" for a tree. */
VIVACE_API const char *vivace_engine(const vivace_universe *universe);

/* The instruction set in use; never VIVACE_SIMD_BEST. */
VIVACE_API vivace_simd vivace_simd_level(const vivace_universe *universe);

/* Bytes that count against the memory budget now. */
VIVACE_API size_t vivace_memory_used(const vivace_universe *universe);

/* Bytes that the budget still allows. */
VIVACE_API size_t vivace_memory_left(vivace_universe *universe);

/* ---- Loading and saving ------------------------------------------------------------------ */

/* These replace the pattern, rule, generation and comments. The content decides the format, and
 * gzip is undone. `rule` is NULL, or is used as if the file had named it in place of its own.
 * An apgcode, such as xq4_153, works as the `data`, and as a `path` that names no file.
 * A rule file is looked for in the input, in `rules_dir` and beside `path`.
 * `name` stands for the input in messages. A descriptor is read from where it is and stays open. */
VIVACE_API vivace_status vivace_load(vivace_universe *universe, const char *path, const char *rule);
VIVACE_API vivace_status vivace_load_fd(vivace_universe *universe, int descriptor, const char *name,
                                        const char *rule);
VIVACE_API vivace_status vivace_load_memory(vivace_universe *universe, const void *data,
                                            size_t size, const char *rule);

/* The extension picks the format: .rle, .mc, .cells or .lif, each also with .gz. An existing file
 * is replaced only once the new one is whole. A pattern that only .mc can hold is refused with
 * VIVACE_TOO_LARGE before anything is written, and .cells and .lif refuse a rule with more than two
 * states. Saving leaves the universe as it is. */
VIVACE_API vivace_status vivace_save(vivace_universe *universe, const char *path);

/* Fails as vivace_save() would for an unknown extension, a format that the rule rules out or a
 * folder that cannot be written, and writes nothing. Ask before a long run. */
VIVACE_API vivace_status vivace_check_save(vivace_universe *universe, const char *path);

/* `format` is an extension without its first dot, such as "rle" or "cells.gz". */
VIVACE_API vivace_status vivace_save_fd(vivace_universe *universe, int descriptor,
                                        const char *format);

/* The caller releases `*data` with free(). A zero byte follows its `*size` bytes. */
VIVACE_API vivace_status vivace_save_memory(vivace_universe *universe, const char *format,
                                            char **data, size_t *size);

/* Writes any bytes, such as a census's, as safely as vivace_save() writes a pattern. If `data` is
 * NULL, it only checks that the place can be written. */
VIVACE_API vivace_status vivace_save_bytes(vivace_universe *universe, const char *path,
                                           const void *data, size_t size);

/* The comment lines as the bytes that were read, each in RLE form ("#C text\n"). Valid until they
 * are replaced. */
VIVACE_API const char *vivace_comments(const vivace_universe *universe, size_t *size);

/* Replaces the comments by whole lines in that form. */
VIVACE_API vivace_status vivace_set_comments(vivace_universe *universe, const char *comments,
                                             size_t size);

/* ---- Rule and cells ---------------------------------------------------------------------- */

/* Takes any notation in docs/rules.md, such as "B36/S23", "B3/S2-i34q", "345/2/4" or "LifeHistory",
 * or a common name such as "HighLife". Any other name is a rule file: the one that the pattern
 * brought with it, one in `rules_dir`, or a built-in one. A grid may follow: ":T80,50" is a torus
 * whose top left cell is (-40, -25). Fails if a live cell would be outside the grid. */
VIVACE_API vivace_status vivace_set_rule(vivace_universe *universe, const char *rule);

/* The rule in canonical form. Valid until the rule changes. */
VIVACE_API const char *vivace_rule(const vivace_universe *universe);

/* The number of states that the rule has, from 2 to 256. */
VIVACE_API unsigned vivace_states(const vivace_universe *universe);

/* The red, green and blue that a rule file's @COLORS gives a state. Returns false, leaving `rgb`
 * alone, if it gives none. */
VIVACE_API bool vivace_state_colour(const vivace_universe *universe, uint8_t state, uint8_t rgb[3]);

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

/* Those of them that are alive: not dying, as in Generations, nor marks, as in History. */
VIVACE_API vivace_status vivace_live_population(vivace_universe *universe, vivace_int *population);

typedef struct vivace_box {
    vivace_int x, y, width, height;
} vivace_box;

/* The smallest box around those cells; all zero if there are none. */
VIVACE_API vivace_status vivace_bounds(vivace_universe *universe, vivace_box *bounds);

/* The cells of a bounded grid. Returns false on the open plane. */
VIVACE_API bool vivace_grid(const vivace_universe *universe, vivace_rect *grid);

/* ---- Copying and rearranging ------------------------------------------------------------- */

/* Replaces the pattern, rule, generation and comments by those of `from`; the options stay. Only
 * the cells in `within` are taken, or all if it is NULL, and they keep their place. `from` may be
 * `universe`, which crops it.
 *
 * In these calls, time and memory follow the stored size of a pattern: a HashLife tree stays a
 * tree. The message of a failure is that of `universe`. */
VIVACE_API vivace_status vivace_copy(vivace_universe *universe, vivace_universe *from,
                                     const vivace_rect *within);

/* Whether the two have the same rule, and the same cells in the same place. Generation, comments
 * and options play no part. A rule table that is too wild to load as a tree is the same only as a
 * table with the same lines. Each needs room for a copy of its cells. */
VIVACE_API vivace_status vivace_equal(vivace_universe *universe, vivace_universe *other,
                                      bool *equal);

/* Makes the cells of `rect` dead, or all cells if it is NULL. */
VIVACE_API vivace_status vivace_clear(vivace_universe *universe, const vivace_rect *rect);

/* Where each takes the cell at (x, y). */
typedef enum vivace_turn {
    VIVACE_NO_TURN = 0,    /* (x, y) */
    VIVACE_FLIP_X,         /* (-x, y) */
    VIVACE_FLIP_Y,         /* (x, -y) */
    VIVACE_HALF_TURN,      /* (-x, -y) */
    VIVACE_SWAP_XY,        /* (y, x) */
    VIVACE_CLOCKWISE,      /* (-y, x) */
    VIVACE_ANTICLOCKWISE,  /* (y, -x) */
    VIVACE_SWAP_XY_FLIPPED /* (-y, -x) */
} vivace_turn;

/* Turns the whole pattern, and then moves it by (dx, dy). States stay as they are. It must end
 * up on its grid. */
VIVACE_API vivace_status vivace_transform(vivace_universe *universe, vivace_turn turn, int64_t dx,
                                          int64_t dy);

/* What a pasted cell whose state is not 0 does to the cell beneath it. */
typedef enum vivace_paste_mode {
    VIVACE_PASTE_OVER = 0, /* replaces it */
    VIVACE_PASTE_TOGGLE,   /* replaces it if it is 0, and otherwise makes it 0 */
    VIVACE_PASTE_ERASE     /* makes it 0 */
} vivace_paste_mode;

/* Pastes the cells of `from`, moved by (dx, dy). Its rule plays no part, but a state or a place
 * that the rule of `universe` lacks is refused. The two may be the same. */
VIVACE_API vivace_status vivace_paste(vivace_universe *universe, vivace_universe *from, int64_t dx,
                                      int64_t dy, vivace_paste_mode mode);

/* ---- Time -------------------------------------------------------------------------------- */

VIVACE_API void vivace_generation(const vivace_universe *universe, vivace_int *generation);

/* Advances by exactly this many generations. After a failure, vivace_generation() tells how far
 * it came, and the universe can go on from there. */
VIVACE_API vivace_status vivace_advance(vivace_universe *universe, uint64_t generations);
VIVACE_API vivace_status vivace_advance_big(vivace_universe *universe,
                                            const vivace_int *generations);

/* Says that the coming advances will add up to about this many generations, so that `auto` can
 * choose for them all. It changes no result, and ends with the next load. */
VIVACE_API void vivace_expect(vivace_universe *universe, double generations);

/* Makes the advance, load or save in progress, or else the next one, return VIVACE_CANCELLED.
 * Making a soup, and reading or editing a very large area, may answer it too. Safe to call from any
 * thread and from a signal handler. */
VIVACE_API void vivace_cancel(vivace_universe *universe);

/* Withdraws a request that no call has answered, such as one that came just too late. */
VIVACE_API void vivace_uncancel(vivace_universe *universe);

/* ---- Batches ----------------------------------------------------------------------------- */

/* Advances `count` grids at once. The universe lends its options and its rule, which gives the
 * size and kind of every grid, as in "B3/S23:T32,32". Its own cells and generation play no part.
 *
 * `grids` is count x height x width bytes, each a state. `results` has the same shape and may be
 * the same array. With `every_generation` it is count x (generations + 1) x height x width instead,
 * and each grid's part starts with a copy of it. After a failure, some results may be written and
 * others not. vivace_cancel() stops the call; it reports no progress. */
VIVACE_API vivace_status vivace_evolve(vivace_universe *universe, const uint8_t *grids,
                                       size_t count, uint64_t generations, bool every_generation,
                                       uint8_t *results);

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
 * if a coordinate on the list would not fit 64 bits; given NULL, it may also do so for a cell that
 * far away which did not change. The engines "counts", "pairs" and "triplets" have the list at
 * hand. With any other, the cells in `within` are read twice and compared. */
VIVACE_API vivace_status vivace_advance_with_changes(vivace_universe *universe,
                                                     uint64_t generations,
                                                     const vivace_rect *within,
                                                     const vivace_change **changes, size_t *count);

/* ---- Analysis ---------------------------------------------------------------------------- */

#define VIVACE_DEFAULT_GENERATION_LIMIT 100000

/* Past these, the answer is "unknown". A member left at 0 takes its default. */
typedef struct vivace_limits {
    uint64_t generations; /* at most 100,000,000 */
    uint64_t population;  /* default 100,000 more than at the start, or 20,000 in a census */
} vivace_limits;

typedef enum vivace_kind {
    VIVACE_UNKNOWN = 0,
    VIVACE_DIES_OUT,
    VIVACE_STILL_LIFE,
    VIVACE_OSCILLATOR,
    VIVACE_SPACESHIP,
    VIVACE_GUN,
    VIVACE_LINEAR_GROWTH /* other than a gun: a puffer, a rake, a wickstretcher */
} vivace_kind;

/* "still life", "dies out" and so on. */
VIVACE_API const char *vivace_kind_name(vivace_kind kind);

/* What does not apply is 0 or NULL. Generations count from the universe's current one. */
typedef struct vivace_identity {
    vivace_kind kind;
    uint64_t onset; /* generations until it is periodic or dead, or its population's growth is */
    uint64_t period;
    int64_t dx, dy;  /* in a period */
    uint64_t growth; /* cells gained in a period, on average */
    uint64_t min_population, max_population;
    double heat;         /* cells that change in a generation, on average */
    const char *speed;   /* such as "c/4 diagonal" or "(2,1)c/6" */
    const char *apgcode; /* Catagolue's name for it */
    const char *name;    /* the common one, in Life */
    /* The smallest and largest rules in which it does the same: B/S, and isotropic. */
    const char *min_rule, *max_rule, *min_isotropic_rule, *max_isotropic_rule;
    const char *reason; /* why the kind is unknown */
} vivace_identity;

#define VIVACE_SAMPLES 3

/* How often an object was found. */
typedef struct vivace_tally {
    const char *apgcode;
    const char *name; /* or NULL */
    uint64_t count;
    size_t sample_count; /* in a census: the first soups that have it */
    uint64_t samples[VIVACE_SAMPLES];
} vivace_tally;

typedef struct vivace_settlement {
    bool settled;
    /* If settled, the generations until the cells are exactly the final objects, each evolving
     * alone for ever. Otherwise the generations that were run. */
    uint64_t lifespan;
    uint64_t population;         /* at that generation */
    const vivace_tally *objects; /* the commonest first; if not settled, any that grow linearly */
    size_t object_count;
    const char *reason; /* why it has not settled, or NULL */
} vivace_settlement;

/* These two work on a copy, and leave the universe as it is. They take the cells in `selection`,
 * alone on the open plane, or the whole pattern on its grid if that is NULL. `limits` may be NULL.
 * Reaching a limit is an answer, not a failure. They report progress and can be cancelled.
 * What the result points to belongs to the universe, until the next of these calls on it.
 *
 * vivace_settle() refuses a whole pattern on a bounded grid, where no ship escapes. */
VIVACE_API vivace_status vivace_identify(vivace_universe *universe, const vivace_rect *selection,
                                         const vivace_limits *limits, vivace_identity *identity);
VIVACE_API vivace_status vivace_settle(vivace_universe *universe, const vivace_rect *selection,
                                       const vivace_limits *limits, vivace_settlement *settlement);

/* ---- Censuses ---------------------------------------------------------------------------- */

/* A census counts the objects that soups settle into. The soups are Catagolue's: each is named by
 * a seed followed by a decimal index. Its results depend only on which soups it has counted.
 *
 * A census borrows a universe for its rule, options, messages and vivace_cancel(). The universe
 * must outlive it and keep that rule. Its cells play no part. */
typedef struct vivace_census vivace_census;

/* Catagolue's symmetries, counted from 0; NULL past the last. */
VIVACE_API const char *vivace_symmetry_name(size_t index);

/* Replaces the pattern by the soup of this name, such as "k_vivace17", at generation 0. The rule
 * stays. `symmetry` may be NULL for "C1". */
VIVACE_API vivace_status vivace_load_soup(vivace_universe *universe, const char *name,
                                          const char *symmetry);

/* A census of no soups. `seed` is up to 200 printable ASCII characters without blanks. `symmetry`
 * and `limits` may be NULL. */
VIVACE_API vivace_status vivace_census_create(vivace_universe *universe, const char *seed,
                                              const char *symmetry, const vivace_limits *limits,
                                              vivace_census **census);

/* Accepts NULL. */
VIVACE_API void vivace_census_destroy(vivace_census *census);

/* Counts the soups from index `first` to `first + count - 1`, except those it has already. If
 * cancelled it keeps the soups that it has finished, so the same call again does the rest. In its
 * progress reports, `generation` is the number of soups in the census. */
VIVACE_API vivace_status vivace_census_run(vivace_census *census, uint64_t first, uint64_t count);

/* How many soups it has counted. */
VIVACE_API uint64_t vivace_census_soups(const vivace_census *census);

/* Narrows a range of soups to the first unbroken run of them that the census lacks. If there is
 * none, `*first` becomes the end of the range and `*count` 0. */
VIVACE_API vivace_status vivace_census_missing(const vivace_census *census, uint64_t *first,
                                               uint64_t *count);

/* Adds another census with the same rule, symmetry, seed and limits, and no soup in common. */
VIVACE_API vivace_status vivace_census_merge(vivace_census *census, const vivace_census *other);

/* A census as bytes that are the same on every machine. The caller releases `*data` with free().
 * Restoring makes a new census; it refuses damaged data, and a universe with another rule. */
VIVACE_API vivace_status vivace_census_save(const vivace_census *census, char **data, size_t *size);
VIVACE_API vivace_status vivace_census_restore(vivace_universe *universe, const void *data,
                                               size_t size, vivace_census **census);

typedef struct vivace_long_life {
    uint64_t soup, lifespan;
} vivace_long_life;

typedef struct vivace_census_results {
    const char *rule, *symmetry, *seed;
    vivace_limits limits;
    uint64_t soups;
    uint64_t unsettled;          /* soups, each tallied under a name for its growth */
    const vivace_tally *objects; /* the commonest first */
    size_t object_count;
    const vivace_long_life *longest; /* the longest-lived first */
    size_t longest_count;
} vivace_census_results;

/* What the results point to belongs to the census, until the next call on it. */
VIVACE_API vivace_status vivace_census_report(vivace_census *census,
                                              vivace_census_results *results);

/* ---- Pictures ---------------------------------------------------------------------------- */

#define VIVACE_MAX_PICTURE_SIDE 16384

/* A pixel is a square of 2^shrink cells a side. As in a macrocell file, the squares start where x
 * is a multiple of that side and y is one more than a multiple. */
typedef struct vivace_viewport {
    vivace_int x, y;      /* any cell of the top left pixel */
    unsigned shrink;      /* at most VIVACE_INT_BITS */
    size_t width, height; /* in pixels, each at most VIVACE_MAX_PICTURE_SIDE */
} vivace_viewport;

/* Writes a byte a pixel, each row `stride` bytes after the last. With `shrink` 0 it is the cell's
 * state. Otherwise it is a shade: the share of the pixel's cells that are not 0, in 256ths, rounded
 * up and at most 255. A rule of more than two states gives each n = 255 / (states - 1) values, and
 * the byte is 1 + (lowest state - 1) * n + (shade - 1) * n / 255, or 0 if the pixel is empty. The
 * pattern stays in its engine. */
VIVACE_API vivace_status vivace_render(vivace_universe *universe, const vivace_viewport *viewport,
                                       uint8_t *pixels, size_t stride);

typedef enum vivace_theme { VIVACE_DARK = 0, VIVACE_LIGHT } vivace_theme;

/* Colours are 0xRRGGBB. */
typedef struct vivace_palette {
    uint32_t states[256], shades[256];
    uint32_t lines;   /* between cells */
    uint32_t outside; /* of a bounded grid */
} vivace_palette;

/* The colours for the universe's rule. A rule file that has its own keeps them in either theme. */
VIVACE_API void vivace_get_palette(const vivace_universe *universe, vivace_theme theme,
                                   vivace_palette *palette);

typedef enum vivace_lines {
    VIVACE_LINES_AUTO = 0, /* from 6 pixels a cell */
    VIVACE_LINES_ON,       /* from 2 */
    VIVACE_LINES_OFF
} vivace_lines;

/* Members left at zero are the defaults. */
typedef struct vivace_picture_options {
    const vivace_box *area; /* the cells to show; by default all, with a margin */
    unsigned width, height; /* the area is scaled to fit this many pixels */
    unsigned cell_size;     /* in pixels, in place of scaling to fit */
    vivace_lines lines;
    vivace_theme theme;
    const uint32_t *colours; /* 0xRRGGBB for the first states, from 0 */
    size_t colour_count;

    /* For a GIF. By default it shows one period, and follows a ship so that it loops. */
    uint64_t generations;
    uint64_t step; /* generations from one frame to the next */
    double frames_per_second;
} vivace_picture_options;

/* Draws the pattern as "png", or its coming generations as "gif", and leaves the universe as it is.
 * A GIF counts as a call of vivace_identify(). `options` may be NULL. The caller releases `*data`
 * with free(). docs/pictures.md has the defaults and limits. */
VIVACE_API vivace_status vivace_picture(vivace_universe *universe, const char *format,
                                        const vivace_picture_options *options, char **data,
                                        size_t *size);

/* The extension picks the format. An existing file is replaced only once the new one is whole. */
VIVACE_API vivace_status vivace_save_picture(vivace_universe *universe, const char *path,
                                             const vivace_picture_options *options);

/* ---- Clusters ---------------------------------------------------------------------------- */

/* Several universes, each in a process or thread of its own, can share one torus or bounded plane.
 * They are ranks, numbered from 0, and must be the same build on machines of one byte order.
 *
 * A link moves their bytes. Transfers from one rank to another meet in the order in which they were
 * started, with equal sizes, and at most four are under way on a rank. A link cannot report a
 * failure: if it breaks, it must end the job. */
typedef struct vivace_link {
    unsigned rank, ranks;
    /* These start a transfer, and must not wait for it. */
    void (*send)(void *user, unsigned to, const void *data, size_t size);
    void (*receive)(void *user, unsigned from, void *data, size_t size);
    void (*poll)(void *user); /* lets them make progress */
    void (*wait)(void *user); /* until all are done */
    void *user;
} vivace_link;

/* From now on this universe, rank 0, keeps its grid in stripes on all the ranks, and its engine is
 * "cluster". Loading, saving, vivace_randomize(), advancing and measuring work without a whole copy
 * on any rank; an edit, or a change of rule or threads, first gathers one here. Saving as .mc is
 * refused. A load or vivace_randomize() that fails may leave the cells changed. */
VIVACE_API vivace_status vivace_lead(vivace_universe *universe, const vivace_link *link);

/* Works for rank 0 with this universe's options, and returns once it is dismissed. */
VIVACE_API vivace_status vivace_serve(vivace_universe *universe, const vivace_link *link);

/* Lets the other ranks go, as vivace_destroy() does, and leaves no cells. */
VIVACE_API void vivace_dismiss(vivace_universe *universe);

/* ---- Sliding windows --------------------------------------------------------------------- */

/* A window keeps the cells around a moving view of an unbounded world, in one to three dimensions.
 * It needs no universe, and a cell is any number of bytes. Cells lie in a ring buffer whose sides
 * are powers of two, so a move copies nothing and loads only the cells that it exposes.
 *
 * A window has no message: each call names its statuses, and passes on that of a failed fill. Any
 * call that returns a status may also give VIVACE_NO_MEMORY. Use a window from one thread at a
 * time. */
typedef struct vivace_window vivace_window;

typedef struct vivace_point {
    int64_t x, y, z;
} vivace_point;

/* A flat region has depth 1. */
typedef struct vivace_region {
    int64_t x, y, z;
    size_t width, height, depth;
} vivace_region;

/* Cells in the ring itself, all in one zone. The cell at (x + i, y + j, z + k) is at byte
 * i * cell_size + j * row_stride + k * layer_stride of `cells`. Strides are whole cells. */
typedef struct vivace_window_part {
    vivace_region region;
    void *cells;
    size_t cell_size, row_stride, layer_stride;
} vivace_window_part;

/* Writes every cell of a part. If it fails, they all stay missing and are asked for again later.
 * It must not change the window. */
typedef vivace_status vivace_fill_fn(const vivace_window_part *part, void *user);

/* The fill for a view of the universe in `user`. Cells are states of one byte; z is ignored. */
VIVACE_API vivace_status vivace_fill_from_universe(const vivace_window_part *part, void *user);

/* Members left at zero are the defaults; only `cell_size` and `width` have none. */
typedef struct vivace_window_options {
    size_t cell_size;            /* in bytes */
    size_t width, height, depth; /* of the view; 0 for a dimension that the world lacks */
    size_t margin;               /* cells kept beyond each side of the view */
    vivace_fill_fn *fill;        /* NULL if the caller pushes all cells */
    void *user;                  /* passed to `fill` */
} vivace_window_options;

/* The view starts at (0, 0, 0) with every cell missing. Fails with VIVACE_BAD_ARGUMENT if
 * `cell_size` or `width` is 0, and with VIVACE_TOO_LARGE if the ring's size overflows. */
VIVACE_API vivace_status vivace_window_create(const vivace_window_options *options,
                                              vivace_window **window);

/* Accepts NULL. */
VIVACE_API void vivace_window_destroy(vivace_window *window);

/* These move the view's first cell, and fill the cells of the view that are missing. They fail
 * with VIVACE_TOO_LARGE, and do not move, if the view would leave 64-bit coordinates. After a
 * failed fill the view has moved, and a move by nothing fills the rest. */
VIVACE_API vivace_status vivace_window_move_to(vivace_window *window, vivace_point corner);
VIVACE_API vivace_status vivace_window_move_by(vivace_window *window, vivace_point offset);

/* Fills at most `limit` missing cells, those nearest to the view first. */
VIVACE_API vivace_status vivace_window_preload(vivace_window *window, size_t limit);

/* For a world that changed: makes the cells of `region` missing, or all of them if it is NULL, and
 * fills those in the view. */
VIVACE_API vivace_status vivace_window_refresh(vivace_window *window, const vivace_region *region);

/* Returns how many cells of the view and margin are missing. If there are any and `next` is not
 * NULL, it gets a region of them: one in the view, or else the nearest. */
VIVACE_API size_t vivace_window_missing(const vivace_window *window, vivace_region *next);

/* Copies cells in, whether missing or not, and ignores those beyond the margin. Strides are in
 * bytes. Fails with VIVACE_BAD_ARGUMENT if they make rows or layers overlap. */
VIVACE_API vivace_status vivace_window_push(vivace_window *window, vivace_region region,
                                            const void *cells, size_t row_stride,
                                            size_t layer_stride);

/* The cell at a point of the world, or NULL if it is missing or beyond the margin. The caller may
 * change it. It keeps its address for as long as it stays within the margin. */
VIVACE_API void *vivace_window_cell(vivace_window *window, vivace_point point);

/* The cells that the view covers. */
VIVACE_API vivace_region vivace_window_view(const vivace_window *window);

#define VIVACE_WINDOW_PARTS 8

/* The view, for drawing without a copy, as at most 2, 4 or 8 parts in one, two or three
 * dimensions. Returns their number, or 0 while a cell of the view is missing. */
VIVACE_API size_t vivace_window_parts(vivace_window *window,
                                      vivace_window_part parts[VIVACE_WINDOW_PARTS]);

/* The world is cut into zones of the ring's size: that of the view and both margins, with each
 * side rounded up to a power of two. This numbers a point's zone, which is the high bits of its
 * coordinates. `cells` is NULL, or gets the region that the zone covers. */
VIVACE_API vivace_point vivace_window_zone(const vivace_window *window, vivace_point point,
                                           vivace_region *cells);

#ifdef __cplusplus
}
#endif

#endif
