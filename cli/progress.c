#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static const double DELAY = 1;
static const double INTERVAL = 0.09;
static const double RATE_SPAN = 5; /* seconds, at least */
static const char ERASE_REST[] = "\x1B[K";

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

long double roughly(const vivace_int *number) {
    long double magnitude = 0;
    for (int i = abs(number->size); i-- > 0;)
        magnitude = magnitude * 0x1p64L + number->limbs[i];
    return number->size < 0 ? -magnitude : magnitude;
}

static double distance(const vivace_int *from, const vivace_int *to) {
    vivace_int difference;
    vivace_int_subtract(&difference, to, from);
    return (double)roughly(&difference);
}

void progress_start(progress_line *line, const vivace_int *first, const vivace_int *last) {
    line->started = line->updated = seconds_now();
    line->first = *first;
    line->generations = distance(first, last);
    line->older = line->newer = (progress_mark){line->started, 0};
}

static double recent_rate(progress_line *line, progress_mark now) {
    if (now.time - line->newer.time >= RATE_SPAN && now.done > line->newer.done) {
        line->older = line->newer;
        line->newer = now;
    }
    return (now.done - line->older.done) / (now.time - line->older.time);
}

static void format_time(char *text, size_t size, double seconds) {
    static const struct {
        const char *name;
        double seconds;
    } UNITS[] = {{"years", 31557600}, {"days", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}};
    size_t unit = 0;
    while (UNITS[unit].seconds > 1 && seconds < 2 * UNITS[unit].seconds)
        unit++;
    if (isfinite(seconds))
        (void)snprintf(text, size, "%.3g %s", ceil(seconds / UNITS[unit].seconds),
                       UNITS[unit].name);
    else
        (void)snprintf(text, size, "? s");
}

/* Past 15 digits, as 1.234e+20. A double would overflow. */
static void format_generation(char text[VIVACE_INT_TEXT], const vivace_int *generation) {
    size_t digits = strlen(vivace_int_text(generation, text));
    if (digits <= 15)
        return;
    memmove(text + 2, text + 1, 3);
    text[1] = '.';
    (void)snprintf(text + 5, VIVACE_INT_TEXT - 5, "e+%zu", digits - 1);
}

void progress_update(progress_line *line, const vivace_progress *progress) {
    double now = seconds_now();
    if (now - line->updated < INTERVAL)
        return;
    line->updated = now;
    (void)fflush(stdout);
    if (!line->enabled || now - line->started < DELAY)
        return;
    double done = distance(&line->first, progress->generation);
    double rate = recent_rate(line, (progress_mark){now, done});
    char generation[VIVACE_INT_TEXT];
    char left[32];
    char text[160];
    format_generation(generation, progress->generation);
    format_time(left, sizeof left, (line->generations - done) / rate);
    (void)snprintf(text, sizeof text, "%s %.20s (%.1f%%), %.3g/s, %zu MiB, %s left, %s",
                   line->unit ? line->unit : "generation", generation,
                   isfinite(done) ? done / line->generations * 100 : 0, rate,
                   (progress->memory >> 20) + 1, left, progress->engine);
    /* A line that wraps cannot be overwritten. */
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    (void)fprintf(stderr, "\r%.*s%s", window.ws_col - 1, text, ERASE_REST);
    line->visible = true;
}

void progress_erase(progress_line *line) {
    if (line->visible)
        (void)fprintf(stderr, "\r%s", ERASE_REST);
    line->visible = false;
}
