#include "engine/auto/survey.h"

#include "engine/list/list.h"

enum {
    SQUARE = 32,          /* the side of a sample, and of a tile's window */
    SAMPLE_SQUARES = 256, /* tell a share to within a few percent */
};

static const double TILES_PER_CELL = 1.0 / (24 * 24);

/* Thinly settled patterns are mostly asleep. */
static void guess_activity(vv_survey *survey, double zones, double population) {
    double area = vv_rect_area(vv_rect_grow(survey->bounds, SQUARE / 2));
    survey->tiles = VV_MIN(VV_MIN(zones * VV_ZONE * VV_ZONE, area) * TILES_PER_CELL, population);
    survey->busy = VV_MIN(survey->tiles, population / 64 + 1);
}

bool vv_survey_cells(const vv_cells *cells, vv_survey *survey) {
    vivace_box box;
    vivace_int population;
    double zones = cells->blocks.directory.count;
    if (vv_cells_bounds(cells, &box) != VIVACE_OK || !vv_rect_of_box(&box, &survey->bounds) ||
        vv_cells_population(cells, &population) != VIVACE_OK ||
        (cells->tree.store && vv_tree_count_zones(&cells->tree, &zones) != VIVACE_OK))
        return false;
    guess_activity(survey, zones, vv_int_to_double(&population));
    return true;
}

/* Reads evenly spaced strips of `area`, and returns how many cells they cover; 0 on failure. */
static double read_strips(vv_engine *engine, vv_rect area, vv_blocks *blocks) {
    vv_wide width = area.right - area.left;
    vv_wide height = area.bottom - area.top;
    vv_wide strips =
        VV_MAX(VV_MIN(SAMPLE_SQUARES * SQUARE / VV_MAX(width, SQUARE), height / (8 * SQUARE)), 0) +
        1;
    double cells = 0;
    for (vv_wide i = 0; i < strips; i++) {
        vv_wide y = (area.top + height * (2 * i + 1) / (2 * strips)) & -SQUARE;
        vv_rect strip = vv_rect_meet(area, vv_rect_at(area.left, y, width, SQUARE));
        if (engine->type->read(engine, strip, blocks) != VIVACE_OK)
            return 0;
        cells += vv_rect_area(strip);
    }
    return cells;
}

/* Counts the squares of `now` that have cells, and those that differ from `before`. */
static void compare_squares(const vv_blocks *before, const vv_blocks *now, vv_survey *squares) {
    for (uint32_t id = 1; id < now->directory.end; id++) {
        vv_rect zone = vv_block_rect(now, id);
        uint64_t old[VV_ZONE];
        vv_blocks_get_patch(before, zone.left, zone.top, old, VV_ZONE);
        for (int top = 0; top < VV_ZONE; top += SQUARE) {
            uint64_t live = 0;
            uint64_t changed = 0;
            for (int y = top; y < top + SQUARE; y++) {
                live |= vv_block(now, id)[y];
                changed |= vv_block(now, id)[y] ^ old[y];
            }
            squares->tiles += ((uint32_t)live != 0) + (live >> SQUARE != 0);
            squares->busy += ((uint32_t)changed != 0) + (changed >> SQUARE != 0);
        }
    }
}

bool vv_survey_begin(vv_sample *sample, vv_engine *engine, vv_survey *survey) {
    vivace_box box;
    if (engine->type->bounds(engine, &box) != VIVACE_OK || !vv_rect_of_box(&box, &survey->bounds))
        return false;
    if (engine->type->activity)
        engine->type->activity(engine, survey);
    if (engine->type->activity || vv_rect_is_empty(survey->bounds))
        return true;
    vv_sample_release(sample);
    sample->area = survey->bounds;
    sample->strips = vv_blocks_empty(engine->context, engine->rule.states);
    if (read_strips(engine, sample->area, &sample->strips) > 0)
        sample->due = VV_SAMPLE_LAG;
    return false;
}

bool vv_survey_finish(vv_sample *sample, vv_engine *engine, vv_survey *survey) {
    vv_blocks now = vv_blocks_empty(engine->context, engine->rule.states);
    double cells = read_strips(engine, sample->area, &now);
    if (cells > 0) {
        compare_squares(&sample->strips, &now, survey);
        double scale = vv_rect_area(sample->area) / cells * SQUARE * SQUARE * TILES_PER_CELL;
        survey->bounds = sample->area;
        survey->tiles *= scale;
        /* Wakefulness lingers a step, and finding none may be luck. */
        survey->busy = (survey->busy * 1.15 + 1) * scale;
    }
    vv_blocks_release(&now);
    vv_sample_release(sample);
    return cells > 0;
}

bool vv_survey_count_changes(vv_engine *engine, vv_survey *survey) {
    vv_cells cells;
    vv_cells_init(&cells, engine->context, engine->rule.states);
    vv_engine *copy = NULL;
    bool counted = engine->type->read(engine, survey->bounds, &cells.blocks) == VIVACE_OK &&
                   vv_engine_create(engine->context, &vv_list_engine, &engine->rule, &cells,
                                    &copy) == VIVACE_OK &&
                   vv_engine_advance(copy, 2, false) == VIVACE_OK;
    if (counted) {
        vv_survey stepped = {0};
        copy->type->activity(copy, &stepped);
        survey->changes = stepped.changes + 1;
        survey->busy = engine->type == &vv_hash_engine ? stepped.busy : survey->busy;
    }
    vv_engine_destroy(copy);
    vv_cells_release(&cells);
    return counted;
}

void vv_sample_release(vv_sample *sample) {
    vv_blocks_release(&sample->strips);
    sample->due = 0;
}
