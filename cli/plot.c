#include "plot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "output.h"

enum { WIDTH = 860, HEIGHT = 440, LEFT = 90, RIGHT = 815, TOP = 56, BOTTOM = 384 };

exit_status plot_choose(plot *p, session *s, const char *path) {
    if (!(p->path = path))
        return DONE;
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".svg") != 0)
        return complain(WRONG_USAGE, "--plot needs a name that ends in .svg, not \"%s\"", path);
    if (!(p->columns = calloc(PLOT_COLUMNS + 1, sizeof *p->columns)))
        return complain(FAILED, "out of memory");
    return session_check(s, vivace_save_bytes(s->universe, path, NULL, 0));
}

void plot_release(plot *p) {
    free(p->columns);
}

void plot_start(plot *p, const vivace_int *first, const vivace_int *last, vivace_int *step) {
    p->first = *first;
    vivace_int span;
    vivace_int_subtract(&span, last, first);
    p->span = span.size ? roughly(&span) : 1;
    if (step->size != 0)
        return;
    vivace_int_set(step, 1); /* a power of two suits HashLife */
    while (roughly(step) * PLOT_COLUMNS < p->span)
        vivace_int_add(step, step, step);
}

exit_status plot_sample(plot *p, session *s) {
    if (!p->path)
        return DONE;
    vivace_int time;
    vivace_int population;
    vivace_generation(s->universe, &time);
    vivace_int_subtract(&time, &time, &p->first);
    TRY(session_check(s, vivace_population(s->universe, &population)));
    struct plot_point point = {roughly(&time), roughly(&population)};
    if (!(point.population < 1e4900L))
        return complain(FAILED, "a population above 1e4900 cannot be plotted");
    struct plot_column *column = &p->columns[(int)(point.time / p->span * PLOT_COLUMNS)];
    if (!column->used || point.population < column->low.population)
        column->low = point;
    if (!column->used || point.population >= column->high.population)
        column->high = point;
    column->used = true;
    return DONE;
}

/* 1, 2 or 5 times a power of ten, that cuts the span into at most six parts. */
static long double tick_for(long double span) {
    long double power = 1;
    while (60 * power <= span)
        power *= 10;
    long double parts = span / power;
    return power * (parts <= 6 ? 1 : parts <= 12 ? 2 : parts <= 30 ? 5 : 10);
}

static void print_label(FILE *to, double x, double y, const char *anchor, long double value) {
    (void)fprintf(to, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
    if (value < 1e9L)
        (void)fputs(group_digits((uint64_t)value).text, to);
    else
        (void)fprintf(to, "%.4Lg", value);
    (void)fputs("</text>\n", to);
}

static void print_text(FILE *to, const char *text, size_t longest) {
    for (size_t i = 0; text[i] && i < longest; i++)
        (void)fprintf(to, strchr("<>&", text[i]) ? "&#%d;" : "%c", text[i]);
    (void)fputs(strlen(text) > longest ? "..." : "", to);
}

/* Returns the population at the top. */
static long double print_axes(FILE *to, const plot *p) {
    long double most = 1;
    for (int i = 0; i <= PLOT_COLUMNS; i++)
        if (most < p->columns[i].high.population)
            most = p->columns[i].high.population;
    long double tick = tick_for(most);
    int ticks = (int)(most / tick);
    ticks += ticks * tick < most;
    for (int i = 0; i <= ticks; i++) {
        double y = BOTTOM - (double)(BOTTOM - TOP) * i / ticks;
        (void)fprintf(to, "<path d='M%d %.1fH%d' stroke='%s'/>\n", LEFT, y, RIGHT,
                      i ? "#e6e4de" : "#8a8f99");
        print_label(to, LEFT - 8, y + 4, "end", tick * i);
    }
    long double step = tick_for(p->span);
    for (int i = 0; i * step <= p->span; i++) {
        double x = LEFT + (RIGHT - LEFT) * (double)(i * step / p->span);
        (void)fprintf(to, "<path d='M%.1f %dv5' stroke='#8a8f99'/>\n", x, BOTTOM);
        print_label(to, x, BOTTOM + 20, "middle", i * step);
    }
    return tick * ticks;
}

static void print_curve(FILE *to, const plot *p, long double top) {
    (void)fputs("<polyline fill='none' stroke='#c2410c' stroke-width='1.5' "
                "stroke-linejoin='round' points='",
                to);
    for (const struct plot_column *each = p->columns; each <= p->columns + PLOT_COLUMNS; each++) {
        bool falls = each->high.time < each->low.time;
        int count = !each->used ? 0 : each->high.time == each->low.time ? 1 : 2;
        for (int i = 0; i < count; i++) {
            struct plot_point point = falls == (i == 0) ? each->high : each->low;
            (void)fprintf(to, "%.1Lf,%.1Lf ", LEFT + (RIGHT - LEFT) * (point.time / p->span),
                          BOTTOM - (BOTTOM - TOP) * (point.population / top));
        }
    }
    (void)fputs("'/>\n", to);
}

static void print_plot(FILE *to, const plot *p, const char *rule) {
    char first[VIVACE_INT_TEXT];
    (void)fprintf(to,
                  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' "
                  "font-family='system-ui, sans-serif' font-size='12' fill='#565d6b'>\n"
                  "<rect width='100%%' height='100%%' fill='#fdfcf9'/>\n"
                  "<text x='%d' y='32' font-size='16' font-weight='600' fill='#1d2433'>"
                  "Population under ",
                  WIDTH, HEIGHT, LEFT);
    print_text(to, rule, 50);
    (void)fprintf(to, "</text>\n<text x='%d' y='%d' text-anchor='middle'>%s", (LEFT + RIGHT) / 2,
                  HEIGHT - 12, p->first.size ? "Generations after " : "Generation");
    print_text(to, p->first.size ? vivace_int_text(&p->first, first) : "", 50);
    (void)fputs("</text>\n", to);
    print_curve(to, p, print_axes(to, p));
    (void)fputs("</svg>\n", to);
}

exit_status plot_save(plot *p, session *s) {
    if (!p->path)
        return DONE;
    char *text = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    if (!to)
        return complain(FAILED, "out of memory");
    print_plot(to, p, vivace_rule(s->universe));
    bool whole = !ferror(to);
    exit_status status = fclose(to) == 0 && whole
                             ? session_check(s, vivace_save_bytes(s->universe, p->path, text, size))
                             : complain(FAILED, "out of memory");
    free(text);
    return status;
}
