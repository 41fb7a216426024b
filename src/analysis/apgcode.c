/* The bounding box is cut into strips of five rows, joined by z. A column of a strip is a digit in
 * base 32, with the top cell lowest. Runs of empty columns are w (2), x (3) and y0 to yz (4 to 39).
 * Each bit plane of the states has its own code, and they are joined by _. */
#include "analysis/apgcode.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/trial.h"
#include "base/bits.h"

enum { STRIP = 5, LONGEST_RUN = 39 };

static const char DIGITS[] = "0123456789abcdefghijklmnopqrstuvwxyz";

/* Counts what does not fit. */
typedef struct pen {
    char *text;
    size_t length, room;
} pen;

static void put(pen *to, char character) {
    if (to->length < to->room)
        to->text[to->length] = character;
    to->length++;
}

static void put_gap(pen *to, uint64_t columns) {
    while (columns > 3 && to->length <= to->room) {
        uint64_t run = VV_MIN(columns, LONGEST_RUN);
        put(to, 'y');
        put(to, DIGITS[run - 4]);
        columns -= run;
    }
    if (columns > 0)
        put(to, "0wx"[(columns - 1) % 3]);
}

/* From the top, a key has a cell's strip (29 bits), column (32) and row in the strip (3). */
static void put_plane(pen *to, const uint64_t *keys, size_t count) {
    if (count == 0)
        put(to, '0');
    uint64_t strip = 0;
    uint64_t column = 0;
    for (size_t i = 0; i < count;) {
        uint64_t place = keys[i] >> 3;
        for (; strip < place >> 32 && to->length <= to->room; strip++, column = 0)
            put(to, 'z');
        put_gap(to, (uint32_t)place - column);
        unsigned digit = 0;
        for (; i < count && keys[i] >> 3 == place; i++)
            digit |= 1U << (keys[i] & 7);
        put(to, DIGITS[digit]);
        column = (uint32_t)place + 1;
    }
}

static void put_shape(vv_lab *lab, pen *to, vv_shape shape) {
    vv_extent extent = vv_shape_extent(shape);
    uint64_t *keys = VV_TAKE(lab, uint64_t, shape.count);
    for (unsigned plane = 0; plane < vv_planes_for(lab->rule.states); plane++) {
        size_t count = 0;
        for (size_t i = 0; i < shape.count; i++) {
            uint64_t x = (uint64_t)(vv_cell_x(shape.cells[i]) - extent.left);
            uint64_t y = (uint64_t)(vv_cell_y(shape.cells[i]) - extent.top);
            if (shape.cells[i] >> plane & 1)
                keys[count++] = y / STRIP << 35 | x << 3 | y % STRIP;
        }
        vv_sort_words(lab, keys, count);
        if (plane > 0)
            put(to, '_');
        put_plane(to, keys, count);
    }
}

/* As bits. Under a rule that is not isotropic, a turned object may be another one, or none. */
static unsigned orientations_alike(vv_lab *lab, vv_shape shape, uint64_t period) {
    if (lab->isotropic)
        return (1U << VV_ORIENTATIONS) - 1;
    unsigned alike = 1;
    for (unsigned i = 1; i < VV_ORIENTATIONS; i++) {
        vv_level mark = lab->top;
        vv_walk plain = vv_walk_start(lab, shape);
        vv_walk turned = vv_walk_start(lab, vv_shape_turn(lab, shape, i));
        bool same = true;
        for (uint64_t t = 0; t < period && same; t++)
            same =
                vv_shape_equals(vv_shape_turn(lab, vv_walk_step(&plain), i), vv_walk_step(&turned));
        vv_walk_end(&turned);
        vv_walk_end(&plain);
        lab->top = mark;
        alike |= (unsigned)same << i;
    }
    return alike;
}

static void offer(vv_lab *lab, pen *best, vv_shape shape) {
    pen code = {VV_TAKE(lab, char, best->room), 0, best->room};
    put_shape(lab, &code, shape);
    if (code.length > code.room || code.length > best->length ||
        (code.length == best->length && memcmp(code.text, best->text, code.length) >= 0))
        return;
    memcpy(best->text, code.text, code.length);
    best->length = best->room = code.length;
}

const char *vv_apgcode_of(vv_lab *lab, vv_shape shape, uint64_t period, bool moves) {
    if (shape.count == 0)
        return "xs0_0";
    int kind = moves ? 'q' : period > 1 ? 'p' : 's';
    uint64_t number = kind == 's' ? shape.count : period;
    if (shape.count * period > VV_MAX_CODED_CELLS)
        return vv_lab_print(lab, "ov_%c%" PRIu64, kind, number);
    size_t room = 4096 + 64 * shape.count; /* so cells far apart make an oversized object too */
    vv_level start = lab->top;
    pen best = {VV_TAKE(lab, char, room), SIZE_MAX, room};
    unsigned orientations = orientations_alike(lab, shape, period);
    vv_level mark = lab->top;
    vv_walk walk = vv_walk_start(lab, shape);
    for (uint64_t t = 0; t < period; t++) {
        if (t > 0)
            walk.shape = vv_shape_keep(lab, mark, vv_walk_step(&walk));
        for (unsigned i = 0; i < VV_ORIENTATIONS && !walk.shape.odd; i++) {
            vv_level before = lab->top;
            if (orientations >> i & 1)
                offer(lab, &best, vv_shape_turn(lab, walk.shape, i));
            lab->top = before;
        }
    }
    vv_walk_end(&walk);
    const char *code = best.length == SIZE_MAX ? vv_lab_print(lab, "ov_%c%" PRIu64, kind, number)
                                               : vv_lab_print(lab, "x%c%" PRIu64 "_%.*s", kind,
                                                              number, (int)best.length, best.text);
    lab->top = start;
    size_t size = strlen(code) + 1;
    return memmove(VV_TAKE(lab, char, size), code, size);
}
