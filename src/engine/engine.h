/* The one interface behind which every engine sits.
 *
 * An engine holds the cells of one pattern under one rule, in the coordinates of the vv_cells that
 * it loaded. Whatever fails, it still holds a whole generation, and a failed edit changes nothing.
 * Rectangles lie within the grid, and so do the cells that an engine is given.
 */
#pragma once

#include "engine/run.h"
#include "pattern/bytes.h"
#include "pattern/pattern.h"

/* The first member of every engine's own struct. */
typedef struct vv_engine {
    const struct vv_engine_type *type;
    vv_context *context;
    vv_rule rule;
} vv_engine;

/* The cells that changed in a patch of at most 64x64, whose top left cell is at (x, y). */
typedef struct vv_patch_changes {
    vv_wide x, y;
    size_t count;
    struct vv_cell_change {
        uint8_t column, row, before, after;
    } cells[VV_ZONE * VV_ZONE];
} vv_patch_changes;

typedef vivace_status vv_change_fn(void *user, const vv_patch_changes *patch);

/* Takes a patch of cells for each plane, one after the other, whose top left cell is at (x, y). */
typedef vivace_status vv_patch_fn(void *user, vv_wide x, vv_wide y, const uint64_t *rows,
                                  int height);

/* What `auto` knows of a pattern. Tiles are squares of 24x24 cells. */
typedef struct vv_survey {
    vv_rect bounds;
    double tiles;   /* that have cells */
    double busy;    /* tiles in or beside which something does not repeat every 8 generations */
    double changes; /* cells that a generation changes */
    double stride;  /* generations asked for in one call */
} vv_survey;

/* Times are seconds on a 4 GHz core. Only their ratios count, so they need not fit this machine. */
typedef struct vv_forecast {
    double per_generation; /* infinite if the engine cannot run the pattern */
    double to_move;        /* for loading the cells, or exporting them */
    double to_start;       /* anything else before the first generation */
    double per_question;   /* about population or bounds, beyond what one costs on the CPU */
    double bytes;          /* of the memory budget */
    bool off_cpu;          /* a device does the work, and the times are real seconds */
} vv_forecast;

typedef struct vv_engine_type {
    const char *name;
    size_t size; /* of the engine's own struct */

    bool takes_tree; /* the form in which it loads cells; otherwise blocks */

    /* Whether it can run a rule on its grid. NULL means life-like rules on plain grids. */
    bool (*runs)(const vv_rule *rule);

    /* Fails, with the reason, if it cannot run such a rule here and now. NULL if it always can. */
    vivace_status (*accepts)(vv_context *context, const vv_rule *rule);

    /* Fills a struct that is zeroed after its vv_engine. `release` follows even a failure. */
    vivace_status (*load)(vv_engine *engine, const vv_cells *cells);
    void (*release)(vv_engine *engine);

    /* Offers the blocks just loaded, which it may take over and leave empty. Mostly NULL. */
    void (*inherit)(vv_engine *engine, vv_blocks *blocks);

    /* Works on the run until its slice ends. */
    vivace_status (*advance)(vv_engine *engine, vv_run *run);

    /* Adds the cells within `rect`, and no others, to `blocks`. */
    vivace_status (*read)(vv_engine *engine, vv_rect rect, vv_blocks *blocks);

    /* Writes every cell of an array. NULL if reading is about as fast. */
    void (*read_bytes)(vv_engine *engine, const vv_array *array);

    /* Shows each cell within `rect` at most once, and all that are not 0, in patches at most 32
     * wide. It is for drawing, and NULL if reading is about as fast. */
    vivace_status (*scan)(vv_engine *engine, vv_rect rect, vv_patch_fn *show, void *user);

    /* Replaces the cells within `rect` by `blocks`, which has none outside it. An engine may
     * answer VIVACE_UNSUPPORTED; the edit is then made on its exported cells. */
    vivace_status (*write)(vv_engine *engine, vv_rect rect, const vv_blocks *blocks);

    vivace_status (*population)(vv_engine *engine, vivace_int *population);
    vivace_status (*bounds)(vv_engine *engine, vivace_box *bounds);

    /* NULL if exporting the cells is about as fast. */
    uint64_t (*count_states)(vv_engine *engine, vv_counted which);

    /* Fills empty cells that have the origin of those loaded. NULL if reading everything will do;
     * an engine that holds a tree hands it over here. */
    vivace_status (*export_cells)(vv_engine *engine, vv_cells *cells);

    /* Straight after an advance, reports each cell that its last generation changed. NULL if the
     * engine does not know them. */
    vivace_status (*changes)(vv_engine *engine, vv_change_fn *report, void *user);

    /* Must be quick. NULL if `auto` should not pick the engine by forecast. */
    vv_forecast (*forecast)(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey);

    /* Fills in `tiles`, `busy` and perhaps `changes`. NULL if the engine does not know; `auto` then
     * reads samples. */
    void (*activity)(const vv_engine *engine, vv_survey *survey);
} vv_engine_type;

extern const vv_engine_type vv_tiles_engine, vv_dense_engine, vv_hash_engine;

/* The engines in this build, counted from 0; NULL past the last. */
const vv_engine_type *vv_engine_type_at(size_t index);

bool vv_engine_runs(const vv_engine_type *type, const vv_rule *rule);

/* May change the form of the cells. */
vivace_status vv_engine_create(vv_context *context, const vv_engine_type *type, const vv_rule *rule,
                               vv_cells *cells, vv_engine **engine);

/* Accepts NULL. */
void vv_engine_destroy(vv_engine *engine);

/* Advances an engine that has no driver, from an odd or even generation. It can be cancelled. */
vivace_status vv_engine_advance(vv_engine *engine, uint64_t generations, bool odd);

/* Writes every cell of an array within the grid. `spare` is empty before and after. */
vivace_status vv_engine_read_bytes(vv_engine *engine, const vv_array *array, vv_blocks *spare);

/* Fills empty cells, and leaves them empty on failure. */
vivace_status vv_engine_export(vv_engine *engine, vv_cells *cells);
