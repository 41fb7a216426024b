#include "engine/auto.h"

#include <math.h>

#include "base/machine.h"
#include "base/memory.h"

enum {
    SQUARE = 32,          /* the side of a sample, and of a tile's window */
    SAMPLE_SQUARES = 256, /* tell a share to within a few percent */
    SAMPLE_LAG = 8,       /* what repeats this often lets a tile sleep */
};

static const double TILES_PER_CELL = 1.0 / (24 * 24);
static const double SHORTEST_SLICE = 100e-6;
static const double REVIEW_SHARE = 1.0 / 50; /* of the time, at most */
static const double CLEAR_WIN = 0.85;        /* forecasts are rough, and moves should not flutter */

void vv_auto_reset(vv_auto *self, vv_context *context) {
    vv_blocks_release(&self->sample);
    *self = (vv_auto){.sample = vv_blocks_empty(context, 2), .stride = 1};
}

static unsigned bit_of(const vv_engine_type *type) {
    unsigned index = 0;
    while (vv_engine_type_at(index) != type)
        index++;
    return 1U << index;
}

void vv_auto_failed(vv_auto *self, const vv_engine_type *type) {
    self->failed |= bit_of(type);
}

void vv_auto_started(vv_auto *self, double seconds_to_load) {
    self->seconds = 0;
    self->review_at = VV_MAX(SHORTEST_SLICE, seconds_to_load);
    self->sample_due = 0;
}

/* A caller who has asked for many generations a few at a time will probably ask for more. */
static double horizon(const vv_auto *self, double left) {
    return VV_MIN(left < self->stride ? VV_MAX(left, self->generations - self->stride) : left,
                  1e30);
}

/* The engine that would take the least time, or `current` if none clearly beats it. */
static const vv_engine_type *cheapest(const vv_auto *self, vv_context *context, const vv_rule *rule,
                                      const vv_survey *survey, const vv_engine_type *current,
                                      double generations) {
    const vv_engine_type *best = current;
    double least = INFINITY;
    double leaving = 0;
    if (current) {
        vv_forecast stay = current->forecast(context, rule, survey);
        least = stay.per_generation * generations * CLEAR_WIN;
        leaving = stay.to_move;
    }
    const vv_engine_type *type = NULL;
    for (size_t i = 0; (type = vv_engine_type_at(i)); i++) {
        if (type == current || !type->forecast || self->failed >> i & 1)
            continue;
        vv_forecast move = type->forecast(context, rule, survey);
        double seconds = leaving + move.to_start + move.to_move + move.per_generation * generations;
        if (seconds < least && (!current || vv_afford(context, move.bytes) == VIVACE_OK)) {
            best = type;
            least = seconds;
        }
    }
    return best;
}

const vv_engine_type *vv_auto_first(const vv_auto *self, vv_context *context, const vv_rule *rule,
                                    const vv_cells *cells, double left) {
    vv_survey survey = {.bounds = vv_blocks_bounds(&cells->blocks), .stride = self->stride};
    survey.tiles = VV_MIN((double)cells->blocks.directory.count * VV_ZONE * VV_ZONE,
                          vv_rect_area(vv_rect_grow(survey.bounds, SQUARE / 2))) *
                   TILES_PER_CELL;
    /* Thinly settled patterns are mostly asleep. */
    survey.busy = VV_MIN(survey.tiles, (double)vv_blocks_population(&cells->blocks) / 64 + 1);
    return cheapest(self, context, rule, &survey, NULL, horizon(self, left));
}

void vv_auto_plan(const vv_auto *self, uint64_t *generations, double *seconds) {
    if (self->sample_due)
        *generations = self->sample_due;
    else
        *seconds = VV_MIN(*seconds, self->review_at - self->seconds);
}

/* Reads evenly spaced strips of `area`, and returns how many cells they cover; 0 on failure. */
static double read_strips(vv_engine *engine, vv_rect area, vv_blocks *blocks) {
    vv_wide width = area.right - area.left;
    vv_wide height = area.bottom - area.top;
    vv_wide strips = VV_MAX(VV_MIN(SAMPLE_SQUARES * SQUARE / width, height / (2 * SQUARE)), 0) + 1;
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

static bool finish_sample(vv_auto *self, vv_engine *engine, vv_survey *survey) {
    vv_blocks now = vv_blocks_empty(engine->context, engine->rule.states);
    double cells = read_strips(engine, self->sampled, &now);
    if (cells > 0) {
        compare_squares(&self->sample, &now, survey);
        double scale = vv_rect_area(self->sampled) / cells * SQUARE * SQUARE * TILES_PER_CELL;
        survey->bounds = self->sampled;
        survey->tiles *= scale;
        /* Wakefulness lingers a step, and finding none may be luck. */
        survey->busy = (survey->busy * 1.15 + 1) * scale;
    }
    vv_blocks_release(&now);
    vv_blocks_release(&self->sample);
    return cells > 0;
}

/* Returns whether the survey is complete. If the engine cannot tell how busy the pattern is, that
 * takes a sample now and a second call later. */
static bool begin_survey(vv_auto *self, vv_engine *engine, vv_survey *survey) {
    vivace_box box;
    if (engine->type->bounds(engine, &box) != VIVACE_OK || !vv_rect_of_box(&box, &survey->bounds))
        return false;
    if (engine->type->activity) {
        engine->type->activity(engine, survey);
        return true;
    }
    if (vv_rect_is_empty(survey->bounds))
        return true;
    self->sampled = survey->bounds;
    vv_blocks_release(&self->sample);
    self->sample = vv_blocks_empty(engine->context, engine->rule.states);
    if (read_strips(engine, self->sampled, &self->sample) > 0)
        self->sample_due = SAMPLE_LAG;
    return false;
}

const vv_engine_type *vv_auto_review(vv_auto *self, vv_engine *engine, double generations,
                                     double seconds, double left) {
    self->generations += generations;
    self->seconds += seconds;
    bool sampling = self->sample_due > 0;
    if (sampling)
        self->sample_due -= (uint64_t)generations;
    if (sampling ? self->sample_due > 0 : self->seconds < self->review_at)
        return engine->type;
    double ahead = horizon(self, left);
    if (ahead < 2 * SAMPLE_LAG)
        return engine->type;

    double start = vv_now();
    vv_survey survey = {.stride = self->stride};
    bool complete =
        sampling ? finish_sample(self, engine, &survey) : begin_survey(self, engine, &survey);
    double pause = VV_MAX((vv_now() - start) / REVIEW_SHARE, self->seconds / 8);
    self->review_at = VV_MAX(self->review_at, self->seconds + VV_MAX(pause, SHORTEST_SLICE));
    if (!complete)
        return engine->type;
    return cheapest(self, engine->context, &engine->rule, &survey, engine->type, ahead);
}
