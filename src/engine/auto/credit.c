#include "engine/auto/credit.h"

#include "engine/auto/choice.h"

/* HashLife starts some four times slower than stepping. On most built patterns it has lost about
 * this many generations' worth by the time that it pulls ahead. */
static const double WARM_UP = 2800;
/* A brief job risks a larger share, as HashLife ends it at once if the pattern is regular. */
static const double BRIEF_SHARE = 0.2, BRIEF_CREDIT = 1e-3;
static const double FIRST_CREDIT = 2; /* seconds, however long stepping would take */
static const double MOST_GROWTH = 8;  /* that is expected of the pace */
static const double SWOLLEN = 0.8;    /* a swelling that no soup reaches while it is young */

/* The share of the pattern that has grown since it was loaded. */
static double swelling(const vv_auto *self) {
    return VV_MAX(1 - self->first_tiles / (self->pace_tiles + 1), 0);
}

/* The seconds to step this many more generations, if the pattern grows on as it has. */
static double growing_time(const vv_auto *self, double generations) {
    double growth = 1 + swelling(self) * generations / (2 * self->generations + 32);
    return self->pace * generations * VV_MIN(growth, MOST_GROWTH);
}

double vv_auto_credit(const vv_auto *self, double ahead) {
    double warm_up = VV_MIN(VV_MAX(ahead / 3, WARM_UP), 2 * WARM_UP);
    if (ahead < 2 * WARM_UP || self->boiling)
        warm_up = 0;
    /* A puffer's debris raises the cost of a move about as fast as a usual share grows. */
    double risked = self->lost == 0 && swelling(self) > SWOLLEN && self->seconds > VV_BRIEF_JOB
                        ? 3 * VV_TRIAL_SHARE
                        : VV_TRIAL_SHARE;
    double usual = VV_MAX(risked * (self->seconds + self->pace * ahead), self->pace * warm_up);
    double brief = VV_MIN(BRIEF_SHARE * (self->seconds + growing_time(self, ahead)), BRIEF_CREDIT);
    if (!self->lively) /* mostly debris, which chaos leaves */
        brief = 0;
    /* A brief trial that failed says little about a longer one. */
    double share = VV_MAX(brief - self->lost, usual - VV_MAX(self->lost - BRIEF_CREDIT, 0));
    /* The cap grows with the run, or a huge pattern could never afford the move. */
    double cap = VV_MAX(FIRST_CREDIT, VV_TRIAL_SHARE * self->seconds);
    return VV_MIN(share, VV_MAX(cap, 2 * self->last_lost));
}

/* Cooling is a fall in population or activity while the stepped generations double. Those of
 * HashLife do not count, as stepping might never match them. */
void vv_auto_take_temperature(vv_auto *self, vv_engine *engine, const vv_survey *survey) {
    vivace_int count;
    struct vv_mark *from = &self->cooling_from;
    if (self->stepped < 2 * from->generations ||
        engine->type->population(engine, &count) != VIVACE_OK)
        return;
    double population = vv_int_to_double(&count);
    bool large = survey->tiles > VV_SMALL_TILES;
    bool fallen = population < 0.96 * from->population || survey->busy < 0.85 * from->busy;
    bool packed = population > 45 * survey->tiles; /* as a young soup is, and few machines */
    bool busy = survey->busy > survey->tiles / 2;
    bool young = swelling(self) < SWOLLEN && (packed || (busy && population > 25 * survey->tiles));
    self->boiling = large && packed && busy;
    self->cooling = large && (from->generations == 0 ? young : fallen);
    *from = (struct vv_mark){self->seconds, self->stepped, population, survey->busy};
}

bool vv_auto_deserves_trial(vv_auto *self, const vv_survey *survey, double to_move, double ahead) {
    double round_trip = 2 * to_move + VV_COLD_START + survey->tiles * 300e-9;
    self->credit = vv_auto_credit(self, ahead);
    return !self->cooling && self->credit >= VV_MAX(2 * round_trip, 2 * self->last_lost) &&
           self->seconds - self->last_trial_ended >= 4 * self->last_lost;
}

/* The step under way gets the benefit of the doubt. */
double vv_auto_overdraft(const vv_auto *self, const vv_run *run) {
    return self->debt - growing_time(self, run->under_way) - self->credit;
}
