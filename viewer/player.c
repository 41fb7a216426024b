#include "player.h"

#include <math.h>

#include "progress.h"

enum { LARGEST_EXPONENT = 4000, HASHING_EXPONENT = 24 };

static const double DOUBLING_TIME = 0.5; /* seconds, for steps that are rising */

static void halt(player *p) {
    p->playing = p->under_way = false;
}

static void stop_with(player *p, const char *reason) {
    halt(p);
    (void)snprintf(p->trouble, sizeof p->trouble, "%s", reason);
    p->troubles++;
}

/* Waypoints take a hundredth of a run's time at most. On the way back they are closer together,
 * since another step back is likely. Without one, going back only takes longer. */
static void consider_waypoint(stage *s, call *c, bool near_goal) {
    player *p = &s->player;
    if (p->unmarked < (near_goal ? 0.005 + p->waypoint_cost : fmax(1, 100 * p->waypoint_cost)))
        return;
    double start = seconds_now();
    vivace_universe *waypoint = NULL;
    if (shelf_copy(&s->shelf, c, s->document.universe, NULL, &waypoint))
        history_add_waypoint(&s->history, waypoint);
    p->waypoint_cost = seconds_now() - start;
    p->unmarked = 0;
}

/* Shortens the way to end at the next place for a waypoint, if one is left before the goal. */
static bool stop_short(vivace_int *way) {
    for (int64_t short_by = 4096; short_by >= 16; short_by /= 16) {
        vivace_int gap;
        vivace_int_set(&gap, short_by);
        if (vivace_int_compare(way, &gap) > 0)
            return vivace_int_subtract(way, way, &gap);
    }
    return false;
}

/* Full speed takes long steps that pause for frames, so that `auto` chooses as it would without a
 * viewer. What it risks on a trial of HashLife follows the time that a step would take. So at each
 * pause the step gives way to one that would take a few times as long as the run so far. */
static void plan_again(player *p, const vivace_int *done, double seconds) {
    int64_t generations = 0;
    if (!vivace_int_get(done, &generations))
        return;
    p->doublings = ilogb(1 + (double)generations / seconds * 2 * (seconds_now() - p->started));
    p->under_way = false;
}

static bool advance(stage *s, call *c) {
    player *p = &s->player;
    vivace_universe *universe = s->document.universe;
    NEED(stage_prepare_to_run(s, c));
    vivace_int from;
    vivace_int way;
    vivace_generation(universe, &from);
    vivace_int_subtract(&way, &p->goal, &from);
    bool is_short = p->replaying && stop_short(&way);
    double start = seconds_now();
    vivace_status status = vivace_advance_big(universe, &way);
    double seconds = seconds_now() - start;
    p->unmarked += seconds;
    vivace_generation(universe, &way);
    vivace_int_subtract(&way, &way, &from);
    bool has_moved = way.size != 0;
    if (has_moved)
        stage_touch(s);
    NEED(status == VIVACE_CANCELLED || call_check(c, universe, status));
    p->under_way = is_short || status == VIVACE_CANCELLED;
    if (p->under_way && p->playing && p->rate == 0 && !stage_is_hashing(s))
        plan_again(p, &way, seconds);
    if (has_moved)
        consider_waypoint(s, c, is_short && status == VIVACE_OK);
    return true;
}

/* Advances until the goal, or until the stage is wanted. */
static void approach_goal(stage *s) {
    call attempt = {0};
    if (!advance(s, &attempt))
        stop_with(&s->player, attempt.reason);
    shelf_tidy(&s->shelf, &attempt);
}

/* At full speed, steps stay well ahead of HashLife, which lengthens its own. */
static int next_exponent(stage *s, double now) {
    player *p = &s->player;
    if (p->rate == 0) {
        int leap = p->doublings ? 2 + p->doublings / 4 : HASHING_EXPONENT;
        p->doublings += stage_is_hashing(s) ? leap : 1;
    } else if (p->rising && now > p->doubled + DOUBLING_TIME) {
        p->doublings++;
        p->doubled = now;
    }
    p->doublings = p->doublings < LARGEST_EXPONENT ? p->doublings : LARGEST_EXPONENT;
    return p->doublings + (p->rate ? (int)p->exponent : 0);
}

static void begin_step(stage *s) {
    player *p = &s->player;
    double now = seconds_now();
    vivace_int step;
    vivace_int_set(&step, 1);
    vivace_int_shift(&step, &step, next_exponent(s, now));
    vivace_generation(s->document.universe, &p->goal);
    vivace_int_add(&p->goal, &p->goal, &step);
    p->under_way = true;
    p->replaying = false;
    p->due = p->rate ? fmax(p->due + 1 / (double)p->rate, now) : 0;
}

static void start_afresh(player *p) {
    p->doublings = 0;
    p->started = p->due = p->doubled = seconds_now();
    p->under_way &= !p->playing;
}

void *player_run(void *argument) {
    stage *s = argument;
    player *p = &s->player;
    pthread_mutex_lock(&s->lock);
    while (!s->shelf.closed) {
        if (stage_is_wanted(s) || !(p->playing || p->under_way)) {
            pthread_cond_wait(&s->changed, &s->lock);
        } else if (p->under_way) {
            approach_goal(s);
        } else if (seconds_now() >= p->due) {
            begin_step(s);
        } else {
            struct timespec due = {(time_t)p->due, (long)(fmod(p->due, 1) * 1e9)};
            pthread_cond_timedwait(&s->changed, &s->lock, &due);
        }
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

bool command_speed(stage *s, call *c) {
    player *p = &s->player;
    int64_t rate = 0;
    int64_t exponent = 0;
    NEED(call_number(c, "rate", 0, 1000, &rate));
    NEED(call_number(c, "exponent", 0, LARGEST_EXPONENT, &exponent));
    p->rate = rate;
    p->exponent = exponent;
    p->rising = call_has(c, "rising");
    start_afresh(p);
    return true;
}

bool command_play(stage *s, call *c) {
    (void)c;
    s->player.playing = true;
    start_afresh(&s->player);
    return true;
}

bool command_pause(stage *s, call *c) {
    halt(&s->player);
    if (call_has(c, "all"))
        shelf_cancel_jobs(&s->shelf);
    return true;
}

static bool choose_goal(stage *s, call *c, const vivace_int *now, vivace_int *goal) {
    *goal = s->document.start;
    if (call_has(c, "to"))
        return call_big(c, "to", goal);
    if (!call_has(c, "by"))
        return true;
    NEED(call_big(c, "by", goal));
    vivace_int_add(goal, goal, s->player.under_way && !s->player.playing ? &s->player.goal : now);
    if (vivace_int_compare(goal, &s->document.start) < 0)
        *goal = s->document.start;
    return true;
}

static bool rewind_to(stage *s, call *c, const vivace_int *goal) {
    char text[VIVACE_INT_TEXT];
    vivace_universe *earlier = history_find(&s->history, goal);
    if (!earlier)
        return call_fail(c, "the pattern starts at generation %.60s, and cannot run backwards",
                         vivace_int_text(&s->document.start, text));
    NEED(shelf_copy(&s->shelf, c, earlier, NULL, &earlier));
    history_drop_waypoints(&s->history, goal);
    stage_replace(s, earlier, REWOUND);
    s->player.unmarked = 0;
    return true;
}

bool command_go(stage *s, call *c) {
    player *p = &s->player;
    vivace_int now;
    vivace_int goal;
    vivace_generation(s->document.universe, &now);
    NEED(choose_goal(s, c, &now, &goal));
    int direction = vivace_int_compare(&goal, &now);
    bool replaying = direction < 0 || (p->under_way && p->replaying);
    halt(p);
    if (direction == 0)
        return true;
    NEED(direction > 0 || rewind_to(s, c, &goal));
    p->goal = goal;
    p->replaying = replaying;
    /* A short way is gone at once, so that no frame shows the generations in between. */
    s->patience_ends = seconds_now() + 0.15;
    do
        approach_goal(s);
    while (p->under_way && !stage_is_wanted(s));
    s->patience_ends = 0;
    return true;
}
