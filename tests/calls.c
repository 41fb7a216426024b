#include "calls.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "support.h"
#include "universe/universe.h"

#define HEAD(rule) "#C kept\nx = 0, y = 0, rule = " rule "\n"
#define PAINT_TEXT                                                                                 \
    "@RULE Paint\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"               \
    "var a={0,1,2}\nvar b={a}\n0,1,0,0,0,1\n1,a,b,0,0,2\n2,a,a,b,0,0\n@COLORS\n1 9 9 9\n"

const char PAINT[] = PAINT_TEXT;

static const vivace_rect AREA = {-70, -40, 140, 80};
static const char OLD[] = "the old file\n";

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    return size ? crc32_z(hash, data, size) : hash;
}

static vivace_status give(subject *s, vivace_status status, const void *data, size_t size) {
    if (status != VIVACE_OK)
        return status;
    if (size > 4 && size < sizeof s->macrocell && memcmp(data, "[M2]", 4) == 0)
        *(char *)mempcpy(s->macrocell, data, size) = '\0';
    else
        s->result = hash_bytes(s->result, data, size);
    return status;
}

static vivace_status give_text(subject *s, const char *text) {
    return give(s, VIVACE_OK, text, text ? strlen(text) : 0);
}

static vivace_status give_number(subject *s, const vivace_int *number) {
    char text[VIVACE_INT_TEXT];
    return give_text(s, vivace_int_text(number, text));
}

static vivace_status give_and_free(subject *s, char *data, size_t size) {
    give(s, VIVACE_OK, data, size);
    free(data);
    return VIVACE_OK;
}

/* ---- Files, through zlib, which is not sabotaged ---- */

static const char *const FIXTURES[][2] = {
    {"Paint.rule", PAINT_TEXT},
    {"beside.rle", HEAD("Paint") "A99.B300$A!"},
    {"zipped.gz", HEAD("B3/S23") "bo$2bo$3o500$700b3o!"},
};

static void put_file(const char *path, const char *text) {
    gzFile file = gzopen(path, strstr(path, ".gz") ? "w" : "wT");
    assert_true(gzputs(file, text) > 0 && gzclose(file) == Z_OK);
}

void calls_prepare_folder(void) {
    for (size_t i = 0; i < COUNT(FIXTURES); i++)
        put_file(FIXTURES[i][0], FIXTURES[i][1]);
}

void calls_empty_folder(void) {
    for (size_t i = 0; i < COUNT(FIXTURES); i++)
        assert_int_equal(unlink(FIXTURES[i][0]), 0);
}

/* After a save over OLD: the file is the old one or else the result, and nothing lies beside it. */
static vivace_status take_file(subject *s, const char *path, vivace_status status) {
    static char text[1 << 20];
    gzFile file = gzopen(path, "r");
    int size = gzread(file, text, sizeof text - 1);
    assert_true(size > 0 && gzclose(file) == Z_OK && unlink(path) == 0);
    text[size] = '\0';
    assert_int_equal(strcmp(text, OLD) == 0, status != VIVACE_OK);
    assert_int_not_equal(access(".vivace-0.tmp", F_OK), 0);
    return give(s, status, text, (size_t)size);
}

static vivace_status load_file(subject *s, const char *path) {
    return vivace_load(s->universe, path, NULL);
}

static vivace_status load_memory(subject *s, const char *text) {
    return vivace_load_memory(s->universe, text, strlen(text), NULL);
}

static vivace_status load_soup(subject *s, const char *symmetry) {
    return vivace_load_soup(s->universe, "k_1", symmetry);
}

static vivace_status save_memory(subject *s, const char *format) {
    char *data = NULL;
    size_t size = 0;
    VV_TRY(vivace_save_memory(s->universe, format, &data, &size));
    return give_and_free(s, data, size);
}

static vivace_status save_file(subject *s, const char *path) {
    put_file(path, OLD);
    return take_file(s, path, vivace_save(s->universe, path));
}

static vivace_status save_bytes(subject *s, const char *path) {
    put_file(path, OLD);
    return take_file(s, path, vivace_save_bytes(s->universe, path, PAINT, strlen(PAINT)));
}

/* ---- Options, rule and cells ---- */

static vivace_status create(subject *s, const char *unused) {
    (void)s, (void)unused;
    vivace_universe *universe = vivace_create();
    vivace_status status = universe ? VIVACE_OK : VIVACE_NO_MEMORY;
    vivace_destroy(universe);
    return status;
}

static vivace_status configure(subject *s, const char *folder) {
    vivace_options options = vivace_defaults();
    options.threads = s->options.threads + 1;
    options.rules_dir = folder;
    return vivace_configure(s->universe, &options);
}

static vivace_status set_rule(subject *s, const char *rule) {
    return vivace_set_rule(s->universe, rule);
}

static vivace_status set_comments(subject *s, const char *text) {
    return vivace_set_comments(s->universe, text, strlen(text));
}

static vivace_status edit(subject *s, const char *kind) {
    static _Thread_local uint8_t cells[80][140];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i / 140][i % 140] = i * i % 7 < 2;
    switch (*kind) {
    case 'a':
        return vivace_set_cells(s->universe, AREA, cells[0], sizeof cells[0]);
    case 's':
        return vivace_randomize(s->universe, AREA, 0.3, 2);
    case 'f':
        return vivace_set_cell(s->universe, 3000, -2000, 1);
    case 'p':
        return vivace_clear(s->universe, &(vivace_rect){-9, -9, 60, 15});
    default:
        return vivace_clear(s->universe, NULL);
    }
}

static vivace_status get_cells(subject *s, const char *unused) {
    (void)unused;
    uint8_t cells[80][140];
    return give(s, vivace_get_cells(s->universe, AREA, cells[0], 140), cells, sizeof cells);
}

static vivace_status measure(subject *s, const char *unused) {
    (void)unused;
    vivace_int all;
    vivace_int live;
    vivace_box box;
    VV_TRY(vivace_population(s->universe, &all));
    VV_TRY(vivace_live_population(s->universe, &live));
    VV_TRY(vivace_bounds(s->universe, &box));
    assert_non_null(vivace_engine(s->universe));
    const vivace_int *numbers[] = {&all, &live, &box.x, &box.y, &box.width, &box.height};
    for (size_t i = 0; i < COUNT(numbers); i++)
        give_number(s, numbers[i]);
    return VIVACE_OK;
}

static vivace_status rearrange(subject *s, const char *kind) {
    bool equal = false;
    switch (*kind) {
    case 'i':
        return vivace_copy(s->universe, s->other, NULL);
    case 'w':
        return vivace_copy(s->universe, s->universe, NULL);
    case 'c':
        return vivace_copy(s->universe, s->universe, &(vivace_rect){-9, -9, 60, 15});
    case 't':
        return vivace_transform(s->universe, VIVACE_CLOCKWISE, 3, 1);
    case 'o':
        return vivace_paste(s->universe, s->other, 5, 7, VIVACE_PASTE_OVER);
    case 'x':
        return vivace_paste(s->universe, s->universe, 5, 7, VIVACE_PASTE_TOGGLE);
    default:
        VV_TRY(vivace_equal(s->universe, s->other, &equal));
        return give(s, VIVACE_OK, &equal, sizeof equal);
    }
}

static vivace_status copy_out(subject *s, const char *unused) {
    (void)unused;
    vivace_status status = vivace_copy(s->other, s->universe, NULL);
    if (status != VIVACE_OK)
        vv_explain(&s->universe->context, "%s", vivace_message(s->other));
    return status;
}

/* ---- Time ---- */

static uint64_t generations_left(const subject *s) {
    vivace_int left;
    int64_t count = 0;
    vivace_generation(s->universe, &left);
    vivace_int_subtract(&left, &s->target, &left);
    assert_true(vivace_int_get(&left, &count) && count >= 0);
    return (uint64_t)count;
}

/* With the name of an engine, `auto` first moves there if it can. */
static vivace_status advance(subject *s, const char *engine) {
    vv_driver *driver = &s->universe->driver;
    const vv_engine_type *type = NULL;
    for (size_t i = 0; engine && !driver->forced && (type = vv_engine_type_at(i)); i++)
        if (strcmp(type->name, engine) == 0 && vv_engine_runs(type, &driver->pattern.rule))
            driver->next = type;
    return vivace_advance(s->universe, generations_left(s));
}

static vivace_status list_changes(subject *s, const char *whole) {
    const vivace_change *changes = NULL;
    size_t count = 0;
    uint64_t left = generations_left(s);
    VV_TRY(vivace_advance_with_changes(s->universe, left, whole ? NULL : &AREA, &changes, &count));
    for (size_t i = 0; i < count; i++) /* in no set order */
        s->result += (uint64_t)(changes[i].x * 1009 + changes[i].y) * (2U * changes[i].after + 1);
    return VIVACE_OK;
}

static vivace_status evolve(subject *s, const char *every) {
    static _Thread_local uint8_t grids[3 * 150 * 100];
    static _Thread_local uint8_t results[4 * sizeof grids];
    vivace_rect grid = {0};
    vivace_grid(s->universe, &grid);
    if (grid.width * grid.height > sizeof grids / 3)
        return VIVACE_UNSUPPORTED;
    for (size_t i = 0; i < sizeof grids; i++)
        grids[i] = i * i % 11 < 4;
    return give(s, vivace_evolve(s->universe, grids, 3, 3, every, results), results,
                3 * grid.width * grid.height * (every ? 4 : 1));
}

/* ---- Analysis ---- */

static const vivace_limits LIMITS = {400, 900};

static void give_tallies(subject *s, const vivace_tally *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        give_text(s, objects[i].apgcode);
        give(s, VIVACE_OK, &objects[i].count, sizeof objects[i].count);
    }
}

static vivace_status identify(subject *s, const char *whole) {
    vivace_identity it;
    VV_TRY(vivace_identify(s->universe, whole ? NULL : &(vivace_rect){0, 0, 5, 5}, &LIMITS, &it));
    s->result = it.kind + 8 * it.period + 8000 * it.onset;
    const char *texts[] = {it.apgcode, it.speed, it.name, it.min_rule, it.max_isotropic_rule};
    for (size_t i = 0; i < COUNT(texts); i++)
        give_text(s, texts[i]);
    return give_text(s, it.reason);
}

static vivace_status settle(subject *s, const char *whole) {
    vivace_settlement end;
    VV_TRY(vivace_settle(s->universe, whole ? NULL : &(vivace_rect){0, 0, 9, 9}, &LIMITS, &end));
    s->result = end.settled + 2 * end.lifespan + 8000 * end.population;
    give_tallies(s, end.objects, end.object_count);
    return VIVACE_OK;
}

/* A run or a merge that fails is made again on the same census, which must have stayed right. */
static vivace_status count_soups(subject *s, vivace_census *both[2]) {
    VV_TRY(vivace_census_create(s->universe, "k_", "C1", &LIMITS, &both[0]));
    char *data = NULL;
    size_t size = 0;
    VV_TRY(vivace_census_save(both[0], &data, &size));
    vivace_status status = vivace_census_restore(s->universe, data, size, &both[1]);
    free(data);
    VV_TRY(status);
    for (uint64_t i = 0; i < 2; i++)
        if (vivace_census_run(both[i], 3 * i, 3) != VIVACE_OK)
            VV_TRY(vivace_census_run(both[i], 3 * i, 3));
    if (vivace_census_merge(both[0], both[1]) != VIVACE_OK)
        VV_TRY(vivace_census_merge(both[0], both[1]));
    vivace_census_results found;
    VV_TRY(vivace_census_report(both[0], &found));
    s->result = found.soups + 100 * found.unsettled + 10000 * found.longest_count;
    give_tallies(s, found.objects, found.object_count);
    VV_TRY(vivace_census_save(both[0], &data, &size));
    vivace_census_destroy(both[1]);
    both[1] = NULL;
    status = give(s, vivace_census_restore(s->universe, data, size, &both[1]), data, size);
    free(data);
    return status;
}

static vivace_status census(subject *s, const char *unused) {
    (void)unused;
    if (strcmp(vivace_rule(s->universe), "B3/S23") != 0)
        return VIVACE_UNSUPPORTED; /* the other scenes' rules explode, which takes seconds a soup */
    vivace_census *both[2] = {0};
    vivace_status status = count_soups(s, both);
    vivace_census_destroy(both[0]);
    vivace_census_destroy(both[1]);
    return status;
}

/* ---- Pictures ---- */

static vivace_status render(subject *s, const char *shrunk) {
    vivace_viewport view = {.width = 64, .height = 48};
    uint8_t pixels[48][64];
    view.shrink = shrunk ? 5 : 0;
    vivace_int_set(&view.x, -100 + 70 * !shrunk);
    view.y = view.x;
    return give(s, vivace_render(s->universe, &view, pixels[0], 64), pixels, sizeof pixels);
}

/* To memory, or to a file if the name has a dot. */
static vivace_status draw(subject *s, const char *name) {
    vivace_box area;
    vv_rect_to_box(vv_rect_at(-20, -20, 40, 40), &area);
    vivace_picture_options options = {.area = &area, .width = 40, .height = 40};
    options.generations = strstr(name, "gif") ? 2 : 0;
    char *data = NULL;
    size_t size = 0;
    if (strchr(name, '.')) {
        put_file(name, OLD);
        return take_file(s, name, vivace_save_picture(s->universe, name, &options));
    }
    VV_TRY(vivace_picture(s->universe, name, &options, &data, &size));
    return give_and_free(s, data, size);
}

/* A move that fails is made again in the same window. */
static vivace_status pan(subject *s, vivace_window *window) {
    for (int64_t i = -2; i < 3; i++) {
        vivace_point corner = {17 * i, i * i * 9 - 30, 0};
        if (vivace_window_move_to(window, corner) != VIVACE_OK)
            VV_TRY(vivace_window_move_to(window, corner));
        VV_TRY(vivace_window_preload(window, 100));
        VV_TRY(vivace_window_refresh(window, &(vivace_region){corner.x + 4, corner.y, 0, 5, 5, 1}));
        for (int64_t at = 0; at < 30 * 20; at++) {
            vivace_point point = {corner.x + at % 30, corner.y + at / 30, 0};
            give(s, VIVACE_OK, vivace_window_cell(window, point), 1);
        }
    }
    return VIVACE_OK;
}

static vivace_status slide(subject *s, const char *unused) {
    (void)unused;
    vivace_window *window = NULL;
    vivace_window_options options = {1, 30, 20, 0, 6, vivace_fill_from_universe, s->universe};
    VV_TRY(vivace_window_create(&options, &window));
    vivace_status status = pan(s, window);
    vivace_window_destroy(window);
    return status;
}

#define CALL(function, ...)                                                                        \
    { #function " " #__VA_ARGS__, function, __VA_ARGS__ }
#define LOAD(text) CALL(load_memory, text, DEALS)

const call CALLS[] = {
    CALL(create, NULL, WORDLESS),
    CALL(configure, ".", 0),
    LOAD(HEAD("B36/S23") "bo$2bo$3o500$700b3o!\ntrailing text"),
    LOAD(HEAD("B3/S23:T300,300") "bo$2bo$3o200$200b3o!"),
    LOAD(HEAD("Paint") "A99.B300$A!\n" PAINT_TEXT),
    LOAD(HEAD("R") "A!\n@RULE R\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n"
                   "1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"),
    LOAD(HEAD("R2,C3,S3-6,B4-5,N@ab5ad5H") "A9B!"),
    LOAD("#CXRLE Pos=-99999999999999999999999,5 Gen=7\nx = 3, y = 1\n3o!"),
    LOAD("!Name: glider\n.O\n..O\nOOO\n"),
    LOAD("#Life 1.05\n#D kept\n#P -100 7\n.*\n..*\n#P 300 300\n***\n"),
    LOAD("#Life 1.06\n0 0\n1 0\n2 0\n-500 900\n"),
    LOAD("[M2]\n#R B3/S23\n#C kept\n.*$..*$***$\n4 1 0 0 1\n5 2 2 0 2\n6 3 0 0 3\n"),
    LOAD("[M2]\n#R WireWorld:P40,40\n1 0 1 2 0\n2 1 0 0 0\n3 0 0 0 2\n"),
    LOAD("#MCell\n#GOLLY WireWorld\n#BOARD 300x9\n#D x\n#L A99.B"),
    LOAD("xq4_153"),
    CALL(load_file, "zipped.gz", DEALS | FILES),
    CALL(load_file, "beside.rle", DEALS | FILES),
    CALL(load_soup, "D8_1", 0),
    CALL(save_memory, "rle", 0),
    CALL(save_memory, "mc", 0),
    CALL(save_memory, "cells", 0),
    CALL(save_memory, "lif.gz", 0),
    CALL(save_file, "saved.rle.gz", FILES),
    CALL(save_file, "saved.mc", FILES),
    CALL(save_bytes, "saved", FILES),
    CALL(set_comments, "#C a comment that is long enough to need more room than the old one has\n",
         0),
    CALL(set_rule, "B36/S23", 0),
    CALL(set_rule, "B3/S23Super:T3000,3000", 0),
    CALL(set_rule, "WireWorld", 0),
    CALL(set_rule, "Hutton32", 0),
    CALL(edit, "array", 0),
    CALL(edit, "soup", DEALS),
    CALL(edit, "far cell", 0),
    CALL(edit, "part cleared", 0),
    CALL(edit, "whole cleared", 0),
    CALL(get_cells, NULL, 0),
    CALL(measure, NULL, 0),
    CALL(rearrange, "in", 0),
    CALL(rearrange, "whole", 0),
    CALL(rearrange, "crop", 0),
    CALL(rearrange, "turn", 0),
    CALL(rearrange, "over", 0),
    CALL(rearrange, "xor", 0),
    CALL(rearrange, "equal", 0),
    CALL(copy_out, NULL, 0),
    CALL(advance, NULL, ADVANCES | BASIC),
    CALL(advance, "tiles", ADVANCES),
    CALL(advance, "dense", ADVANCES),
    CALL(advance, "hash", ADVANCES),
    CALL(list_changes, NULL, ADVANCES),
    CALL(list_changes, "whole", ADVANCES),
    CALL(evolve, NULL, 0),
    CALL(evolve, "every", 0),
    CALL(identify, NULL, 0),
    CALL(identify, "whole", 0),
    CALL(settle, NULL, 0),
    CALL(settle, "whole", 0),
    CALL(census, NULL, 0),
    CALL(render, NULL, 0),
    CALL(render, "shrunk", 0),
    CALL(draw, "saved.png", FILES),
    CALL(draw, "png", 0),
    CALL(draw, "gif", 0),
    CALL(slide, NULL, WORDLESS),
};

const size_t CALL_COUNT = COUNT(CALLS);
