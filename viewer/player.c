#include "player.h"

#include <math.h>
#include <string.h>

#include "progress.h"

enum { FREELY_DOUBLED = 12, LARGEST_EXPONENT = 1000 };

static const double QUICK_STEP = 0.006; /* seconds; at full speed a step takes 1 to 4 times this */
static const double DOUBLING_TIME = 0.25; /* so that a simple pattern's growth can be watched */
static const double WAYPOINT_TIME = 1;

static void halt(player *p) {
    p->playing = p->under_way = false;
}

static void stop_with(player *p, const char *reason) {
    halt(p);
    (void)snprintf(p->trouble, sizeof p->trouble, "%s", reason);
    p->troubles++;
}

/* HashLife gains from long steps, and its progress shows within one, so it may take far longer. */
static void adapt_step(stage *s) {
    player *p = &s->player;
    bool hashing = strcmp(vivace_engine(s->document.universe), "hash") == 0;
    double now = seconds_now();
    if (p->step_seconds > QUICK_STEP * (hashing ? 400 : 4)) {
        p->own_exponent -= p->own_exponent > 0;
    } else if (p->step_seconds < QUICK_STEP * (hashing ? 40 : 1) &&
               p->own_exponent < LARGEST_EXPONENT &&
               (p->own_exponent < FREELY_DOUBLED || now > p->doubled + DOUBLING_TIME)) {
        p->own_exponent++;
        p->doubled = now;
    }
}

/* Without one, going back only takes longer. */
static void leave_waypoint(stage *s) {
    double start = seconds_now();
    vivace_universe *waypoint = NULL;
    if (stage_copy(s, &(call){0}, s->document.universe, NULL, &waypoint))
        history_add_waypoint(&s->history, waypoint);
    s->player.waypoint_seconds = fmax(WAYPOINT_TIME, 100 * (seconds_now() - start));
}

/* Advances until the goal, or until the stage is wanted. */
static void approach_goal(stage *s) {
    player *p = &s->player;
    vivace_universe *universe = s->document.universe;
    call attempt = {0};
    if (!p->replaying && !stage_remember(s, &attempt, ADVANCED)) {
        stop_with(p, attempt.reason);
        return;
    }
    vivace_int left;
    vivace_generation(universe, &left);
    vivace_int_subtract(&left, &p->goal, &left);
    double start = seconds_now();
    vivace_status status = vivace_advance_big(universe, &left);
    double seconds = seconds_now() - start;
    stage_touch(s);
    p->step_seconds += seconds;
    p->under_way = status == VIVACE_CANCELLED;
    if (status != VIVACE_OK && status != VIVACE_CANCELLED)
        stop_with(p, vivace_message(universe));
    else if (status == VIVACE_OK && p->playing && p->rate == 0)
        adapt_step(s);
    if ((p->waypoint_seconds -= seconds) < 0)
        leave_waypoint(s);
}

static void begin_step(stage *s) {
    player *p = &s->player;
    vivace_int step;
    vivace_int_set(&step, 1);
    vivace_int_shift(&step, &step, p->rate ? (int)p->exponent : p->own_exponent);
    vivace_generation(s->document.universe, &p->goal);
    vivace_int_add(&p->goal, &p->goal, &step);
    p->under_way = true;
    p->replaying = false;
    p->step_seconds = 0;
    p->due = p->rate ? fmax(p->due + 1 / (double)p->rate, seconds_now()) : 0;
}

void *player_run(void *argument) {
    stage *s = argument;
    player *p = &s->player;
    pthread_mutex_lock(&s->lock);
    while (!s->closing) {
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
    p->own_exponent = 0;
    p->due = seconds_now();
    p->under_way &= !p->playing;
    return true;
}

bool command_play(stage *s, call *c) {
    (void)c;
    s->player.playing = true;
    s->player.under_way = false;
    s->player.own_exponent = 0;
    s->player.due = seconds_now();
    return true;
}

bool command_pause(stage *s, call *c) {
    halt(&s->player);
    if (call_has(c, "all"))
        stage_cancel_jobs(s);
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
    NEED(stage_copy(s, c, earlier, NULL, &earlier));
    return stage_replace(s, c, earlier, REWOUND);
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
    approach_goal(s);
    s->patience_ends = 0;
    return true;
}
