/* Cells that touch, or that descend from each other, form an island. So islands meet only at dead
 * cells that stay dead, and a set of them can do without the rest unless one of those would then
 * be born. Each such place is a bond. Splitting is a search for a colouring of the islands under
 * which no colour alone causes a birth at any bond, as in Adam P. Goucher's apgsearch. */
#include "analysis/split.h"

#include "analysis/apgcode.h"
#include "analysis/groups.h"
#include "analysis/trial.h"

enum { MAX_COLOURS = 7, SEARCH_STEPS = 1000000, MAX_SEARCHED_ISLANDS = 256 };

/* At most four islands fit around a cell without touching. */
typedef struct bond {
    const vv_map *map;
    unsigned count;
    uint32_t islands[4];
    unsigned cells[4]; /* of the neighbourhood */
} bond;

typedef struct splitter {
    vv_lab *lab;
    const vv_object *object;
    vv_groups islands; /* of the cells of every phase in turn */
    bond *bonds;
    size_t bond_count;
    uint32_t *sets; /* for each island; the sets are known to be independent */
    uint32_t set_count;

    /* The set being searched: its islands in order, and the bonds that lie within each prefix. */
    uint32_t *members, member_count;
    uint32_t *colours; /* for each island; 0 outside the set */
    const bond **checks;
    size_t *checks_before;
    long steps;
} splitter;

static void find_islands(splitter *s) {
    const vv_object *object = s->object;
    int reach = s->lab->range;
    bool moves = vv_object_moves(object);
    size_t total = 0;
    vv_shape envelope = {0};
    vv_level level = s->lab->top;
    for (uint32_t t = 0; t < object->period; t++) {
        total += object->phases[t].count;
        if (!moves)
            envelope =
                vv_shape_keep(s->lab, level, vv_shape_unite(s->lab, envelope, object->phases[t]));
    }
    s->islands = vv_groups_apart(s->lab, total + envelope.count);
    vv_groups_join_near(&s->islands, envelope, total, envelope, total, reach);
    for (size_t t = 0, first = 0; t < object->period; first += object->phases[t++].count) {
        vv_shape phase = object->phases[t];
        vv_groups_join_near(&s->islands, phase, first, moves ? phase : envelope,
                            moves ? first : total, moves ? reach : 0);
        size_t next = first + phase.count; /* the last phase's children are the first's members */
        if (moves)
            vv_groups_join_near(&s->islands, phase, first, object->phases[t + 1],
                                next < total ? next : 0, reach);
    }
    vv_groups_number(&s->islands);
}

static bool can_give_birth(const bond *b) {
    for (unsigned subset = 1; subset < 1U << b->count; subset++) {
        unsigned cells = 0;
        for (unsigned i = 0; i < b->count; i++)
            cells |= subset >> i & 1 ? b->cells[i] : 0;
        if (vv_map_at(b->map, cells))
            return true;
    }
    return false;
}

static bond bond_at(const vv_scan *scan, const uint32_t *islands) {
    bond b = {0};
    for (int row = 0; row < 3; row++) {
        size_t index = scan->next[row]; /* the row's cells were the last to be taken in */
        for (unsigned bit = 1U << (6 - 3 * row), column = 0; column < 3; bit *= 2, column++) {
            if (!(scan->neighbourhood & bit))
                continue;
            uint32_t island = islands[--index];
            unsigned i = 0;
            while (i < b.count && b.islands[i] != island)
                i++;
            b.count = VV_MAX(b.count, i + 1);
            b.islands[i] = island;
            b.cells[i] |= bit;
        }
    }
    return b;
}

/* The first sets are the islands that bonds connect. */
static void find_bonds(splitter *s) {
    vv_groups sets = vv_groups_apart(s->lab, s->islands.count);
    const uint32_t *islands = s->islands.of;
    for (uint32_t t = 0; t < s->object->period; islands += s->object->phases[t++].count)
        for (vv_scan scan = {.shape = s->object->phases[t]}; vv_scan_next(&scan);) {
            bond b = bond_at(&scan, islands);
            b.map = &s->lab->rule.maps[scan.shape.odd];
            if (b.count < 2 || !can_give_birth(&b))
                continue;
            s->bonds = vv_lab_extend(s->lab, s->bonds, s->bond_count, sizeof b);
            s->bonds[s->bond_count++] = b;
            for (unsigned i = 1; i < b.count; i++)
                vv_groups_join(&sets, b.islands[0], b.islands[i]);
        }
    vv_groups_number(&sets);
    s->sets = sets.of;
    s->set_count = sets.count;
}

static bool bond_holds(const bond *b, const uint32_t *colours) {
    unsigned cells[MAX_COLOURS + 1] = {0};
    for (unsigned i = 0; i < b->count; i++)
        cells[colours[b->islands[i]]] |= b->cells[i];
    for (unsigned colour = 1; colour <= MAX_COLOURS; colour++)
        if (vv_map_at(b->map, cells[colour]))
            return false;
    return true;
}

/* Colours the members from `index` on, so that exactly `wanted` colours are used. */
static bool colour_from(splitter *s, uint32_t index, uint32_t used, uint32_t wanted) {
    if (index == s->member_count)
        return used == wanted;
    for (uint32_t colour = 1; colour <= VV_MIN(used + 1, wanted) && --s->steps > 0; colour++) {
        s->colours[s->members[index]] = colour;
        size_t check = s->checks_before[index];
        while (check < s->checks_before[index + 1] && bond_holds(s->checks[check], s->colours))
            check++;
        if (check == s->checks_before[index + 1] &&
            colour_from(s, index + 1, VV_MAX(used, colour), wanted))
            return true;
    }
    return false;
}

/* A bond is checked as soon as the last of its islands in the set has a colour. */
static void list_checks(splitter *s, uint32_t set) {
    size_t count = 0;
    for (uint32_t index = 0; index < s->member_count; index++) {
        s->checks_before[index] = count;
        for (const bond *b = s->bonds; b < s->bonds + s->bond_count; b++) {
            int64_t last = -1;
            for (unsigned i = 0; i < b->count; i++)
                if (s->sets[b->islands[i]] == set)
                    last = VV_MAX(last, b->islands[i]);
            if (last == s->members[index])
                s->checks[count++] = b;
        }
    }
    s->checks_before[s->member_count] = count;
}

static bool split_set(splitter *s, uint32_t set) {
    s->member_count = 0;
    for (uint32_t island = 0; island < s->islands.count; island++) {
        s->colours[island] = 0;
        if (s->sets[island] == set)
            s->members[s->member_count++] = island;
    }
    if (s->member_count < 2 || s->member_count > MAX_SEARCHED_ISLANDS)
        return false;
    list_checks(s, set);
    s->steps = SEARCH_STEPS;
    for (uint32_t wanted = 2; wanted <= VV_MIN(s->member_count, MAX_COLOURS); wanted++) {
        if (!colour_from(s, 0, 0, wanted))
            continue;
        for (uint32_t i = 0; i < s->member_count; i++)
            if (s->colours[s->members[i]] > 1)
                s->sets[s->members[i]] = s->set_count + s->colours[s->members[i]] - 2;
        s->set_count += wanted - 1;
        return true;
    }
    return false;
}

static vv_shape *split_by_bonds(splitter *s) {
    vv_lab *lab = s->lab;
    find_bonds(s);
    s->members = VV_TAKE(lab, uint32_t, s->islands.count);
    s->colours = VV_TAKE(lab, uint32_t, s->islands.count);
    s->checks = VV_TAKE(lab, const bond *, s->bond_count);
    s->checks_before = VV_TAKE(lab, size_t, s->islands.count + 1);
    for (uint32_t set = 0; set < s->set_count && s->bond_count > 0;) {
        vv_lab_check(lab, vv_poll(lab->context));
        set += !split_set(s, set);
    }
    vv_shape first = s->object->phases[0];
    for (size_t i = 0; i < first.count; i++)
        s->islands.of[i] = s->sets[s->islands.of[i]];
    return vv_shapes_by_label(lab, first, s->islands.of, s->set_count);
}

/* Joins the islands of a phase around each cell that `a` has and `b` lacks. */
static void join_at_differences(vv_groups *sets, vv_shape phase, const uint32_t *islands, int range,
                                vv_shape a, vv_shape b) {
    for (const vv_cell *cell = a.cells; cell < a.cells + a.count; cell++) {
        size_t at = vv_shape_seek(b, *cell);
        if (at < b.count && b.cells[at] == *cell)
            continue;
        size_t previous = SIZE_MAX;
        for (int dy = -range; dy <= range; dy++) {
            vv_cell row = vv_cell_place(*cell) + vv_cell_offset(0, dy);
            size_t end = vv_shape_seek(phase, row + vv_cell_offset(range + 1, 0));
            for (size_t i = vv_shape_seek(phase, row - vv_cell_offset(range, 0)); i < end; i++) {
                vv_groups_join(sets, islands[i], islands[VV_MIN(previous, i)]);
                previous = i;
            }
        }
    }
}

/* Runs each island alone, and merges those around every cell that then goes otherwise. Returns
 * whether any were. */
static bool merge_dependants(splitter *s) {
    vv_lab *lab = s->lab;
    const vv_object *object = s->object;
    uint32_t count = s->islands.count;
    vv_level level = lab->top;
    vv_groups sets = vv_groups_apart(lab, count);
    const uint32_t *islands = s->islands.of;
    vv_shape *now = vv_shapes_by_label(lab, object->phases[0], islands, count);
    for (uint32_t t = 0; t < object->period; t++) {
        vv_shape phase = object->phases[t];
        const uint32_t *later = t + 1 < object->period ? islands + phase.count : s->islands.of;
        vv_shape *next = vv_shapes_by_label(lab, object->phases[t + 1], later, count);
        for (uint32_t i = 0; i < count; i++) {
            vv_shape alone = vv_shape_after(lab, now[i], 1);
            join_at_differences(&sets, phase, islands, lab->range, alone, next[i]);
            join_at_differences(&sets, phase, islands, lab->range, next[i], alone);
        }
        now = next;
        islands = later;
    }
    vv_groups_number(&sets);
    for (size_t i = 0; i < s->islands.members; i++)
        s->islands.of[i] = sets.of[s->islands.of[i]];
    s->islands.count = sets.count;
    lab->top = level;
    return sets.count < count;
}

/* A rule without a table of births is asked by running. */
static vv_shape *split_by_running(splitter *s) {
    while (s->islands.count > 1 && merge_dependants(s))
        continue;
    s->set_count = s->islands.count;
    return vv_shapes_by_label(s->lab, s->object->phases[0], s->islands.of, s->set_count);
}

static void add_code(vv_lab *lab, const vv_object *object, vv_codes *list) {
    list->codes = vv_lab_extend(lab, list->codes, list->count, sizeof *list->codes);
    list->codes[list->count++] =
        vv_apgcode_of(lab, object->phases[0], object->period, vv_object_moves(object));
}

void vv_name_parts(vv_lab *lab, const vv_object *object, vv_codes *list) {
    splitter s = {.lab = lab, .object = object, .set_count = 1};
    find_islands(&s);
    vv_shape *parts = s.islands.count == 1            ? NULL
                      : lab->rule.family == VV_BINARY ? split_by_bonds(&s)
                                                      : split_by_running(&s);
    if (!parts || s.set_count == 1) {
        add_code(lab, object, list);
        return;
    }
    for (uint32_t i = 0; i < s.set_count; i++) {
        vv_object part = vv_object_of(lab, parts[i], object->period);
        add_code(lab, &part, list);
    }
}
