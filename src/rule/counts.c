#include "rule/counts.h"

/* The ring of neighbours, so that a quarter turn is a rotation by two bits. */
enum { N = 1, NE = 2, E = 4, SE = 8, S = 16, SW = 32, W = 64, NW = 128 };

static const uint16_t RING[8] = {VV_AT_N, VV_AT_NE, VV_AT_E, VV_AT_SE,
                                 VV_AT_S, VV_AT_SW, VV_AT_W, VV_AT_NW};

/* For n or 8 - n neighbours: the letters, and one member of each letter's class. */
static const struct {
    const char *letters;
    uint8_t members[13];
} CLASSES[5] = {
    {"", {0}},
    {"ce", {NE, N}},
    {"aceikn", {N | NE, NE | SE, N | E, N | S, N | SE, NE | SW}},
    {"aceijknqry",
     {N | NE | E, NE | SE | SW, N | E | S, NE | E | SE, N | E | SE, N | E | SW, N | NE | SE,
      N | NE | SW, N | NE | S, N | SE | SW}},
    {"aceijknqrtwyz",
     {N | NE | E | SE, NE | SE | SW | NW, N | E | S | W, N | NE | SE | S, N | E | S | SW,
      N | E | SE | SW, NE | E | SE | SW, N | NE | E | SW, N | NE | E | S, N | SE | S | SW,
      NE | E | S | SW, N | NE | SE | SW, N | NE | S | SW}},
};

static const char *letters_of(int count) {
    return CLASSES[VV_MIN(count, 8 - count)].letters;
}

static unsigned every_arrangement(int count) {
    static const uint16_t masks[9] = {1, 3, 0x3F, 0x3FF, 0x1FFF, 0x3FF, 0x3F, 3, 1};
    return masks[count];
}

static vivace_status hexagonal_letters(const vv_parser *p) {
    return vv_lacking(p, "letters for hexagonal or von Neumann neighbours");
}

static vivace_status read_letters(const vv_parser *p, vv_text *text, int count, unsigned *chosen) {
    const char *letters = letters_of(count);
    for (int letter; (letter = vv_lower(vv_text_first(*text))) > 0; text->at++) {
        const char *own = strchr(letters, letter);
        if (own)
            *chosen |= 1U << (own - letters);
        else if (strchr("omp", letter) && vv_lower(text->end[-1]) == 'h')
            return hexagonal_letters(p);
        else if (strchr(letters_of(4), letter))
            return VV_FAIL(p->context, VIVACE_BAD_INPUT,
                           "bad rule %s: there is no %d%c; %d takes %s%s", vv_quote(p->whole).text,
                           count, letter, count, *letters ? "the letters " : "no letters", letters);
        else
            break;
    }
    return VIVACE_OK;
}

vivace_status vv_counts_read(const vv_parser *p, vv_text *text, vv_counts *counts) {
    *counts = (vv_counts){0};
    while (vv_is_digit(vv_text_first(*text))) {
        int count = *text->at++ - '0';
        if (count > 8)
            return vv_malformed(p, "a cell cannot have 9 neighbours");
        bool minus = vv_text_take(text, "-");
        unsigned chosen = 0;
        VV_TRY(read_letters(p, text, count, &chosen));
        if (minus && !chosen)
            return vv_unexpected(p, (vv_text){text->at - 1, text->end});
        counts->arrangements[count] |=
            minus || !chosen ? every_arrangement(count) ^ chosen : chosen;
    }
    return VIVACE_OK;
}

static bool has_letters(const vv_counts *counts, int count) {
    return counts->arrangements[count] && counts->arrangements[count] != every_arrangement(count);
}

vivace_status vv_counts_check(const vv_parser *p, const vv_counts *counts, unsigned neighbours) {
    int most = __builtin_popcount(neighbours);
    for (int count = 0; count <= 8 && neighbours != VV_MOORE; count++) {
        if (counts->arrangements[count] && count > most)
            return VV_FAIL(p->context, VIVACE_BAD_INPUT,
                           "bad rule %s: a cell cannot have %d of its %d neighbours",
                           vv_quote(p->whole).text, count, most);
        if (has_letters(counts, count))
            return hexagonal_letters(p);
    }
    return VIVACE_OK;
}

char *vv_counts_write(char *to, const vv_counts *counts) {
    for (int count = 0; count <= 8; count++) {
        unsigned chosen = counts->arrangements[count];
        if (chosen)
            *to++ = (char)('0' + count);
        if (!has_letters(counts, count))
            continue;
        unsigned others = every_arrangement(count) ^ chosen;
        if (1 + __builtin_popcount(others) < __builtin_popcount(chosen)) {
            *to++ = '-';
            chosen = others;
        }
        for (; chosen; chosen &= chosen - 1)
            *to++ = letters_of(count)[__builtin_ctz(chosen)];
    }
    *to = '\0';
    return to;
}

/* Sets the four turns of a ring of neighbours, and their mirror images. */
static void add_class(vv_map *map, unsigned centre, unsigned ring) {
    for (unsigned turn = 0; turn < 8; turn += 2) {
        unsigned turned = centre;
        unsigned mirrored = centre;
        for (unsigned rest = ring; rest; rest &= rest - 1) {
            unsigned place = (unsigned)__builtin_ctz(rest);
            turned |= RING[(turn + place) % 8];
            mirrored |= RING[(turn + 8 - place) % 8];
        }
        vv_map_put(map, turned, true);
        vv_map_put(map, mirrored, true);
    }
}

static void add_counts(vv_map *map, unsigned centre, const vv_counts *counts, unsigned neighbours) {
    unsigned whole = 0;
    for (int count = 0; count <= 8; count++) {
        whole |= (unsigned)(counts->arrangements[count] == every_arrangement(count)) << count;
        unsigned chosen = has_letters(counts, count) ? counts->arrangements[count] : 0;
        for (; chosen; chosen &= chosen - 1) {
            unsigned ring = CLASSES[VV_MIN(count, 8 - count)].members[__builtin_ctz(chosen)];
            add_class(map, centre, count > 4 ? ring ^ 0xFF : ring);
        }
    }
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++)
        if ((i & VV_CENTRE) == centre)
            vv_map_put(map, i, whole >> __builtin_popcount(i & neighbours) & 1);
}

vv_map vv_map_of_counts(const vv_counts *birth, const vv_counts *survival, unsigned neighbours) {
    vv_map map = {0};
    add_counts(&map, 0, birth, neighbours);
    add_counts(&map, VV_CENTRE, survival, neighbours);
    return map;
}
