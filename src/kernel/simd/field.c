/* The census kernel. kernel/field.h explains the layout. */
#include "base/bits.h"

#include "kernel/kernels.h"
#include "kernel/simd/stack.h"

enum { CORE_BITS = ((1 << VV_CORE) - 1) << VV_HALO, WAY_WORDS = VV_STRIP_WORDS / VECTORS };

VV_INLINE vv_word32 rows_at(const uint32_t *words) {
    return (vv_word32)vv_load_loose(words);
}

VV_INLINE size_t start_of(uint32_t tile) {
    return (size_t)tile / VV_PLOT_TILES * VV_STRIP_WORDS +
           (size_t)tile % VV_PLOT_TILES * (VV_CORE / VECTORS);
}

VV_INLINE vv_word32 core_rows(int vector) {
    return (vv_word32)(row_numbers(vector) - VV_HALO < VV_CORE);
}

VV_INLINE window gather(const uint32_t *buffer, uint32_t tile) {
    window cells;
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        const uint32_t *own = buffer + start_of(tile) + v * WAY_WORDS;
        cells.rows[v] = rows_at(own) | rows_at(own - VV_STRIP_WORDS) >> VV_CORE |
                        rows_at(own + VV_STRIP_WORDS) << VV_CORE;
    }
    return cells;
}

/* The lanes above and below belong to other tiles. */
VV_INLINE void store_core(uint32_t *to, int vector, vv_word32 rows) {
#if VV_X86_BYTES == 64
    (void)vector;
    _mm512_mask_storeu_epi32(to, 0x3FFC, (__m512i)rows);
#elif VV_X86_BYTES == 32
    (void)vector;
    __m256i packed = _mm256_permutevar8x32_epi32((__m256i)rows, (__m256i)(vv_lane_numbers() + 1));
    _mm_storeu_si128((__m128i *)(to + 1), _mm256_castsi256_si128(packed));
    _mm_storel_epi64((__m128i *)(to + 5), _mm256_extracti128_si256(packed, 1));
#else
    *(vv_loose_word *)to = vv_select((vv_word)core_rows(vector), (vv_word)rows, vv_load_loose(to));
#endif
}

/* Bit 4l + b tells whether byte b of lane l has any bit of the mask. */
VV_INLINE uint64_t test_bytes(vv_word32 word, vv_word32 mask) {
#if VV_X86_BYTES == 64
    return _mm512_test_epi8_mask((__m512i)word, (__m512i)mask);
#elif VV_X86_BYTES == 32
    return ~(uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8((__m256i)(word & mask), _mm256_setzero_si256()));
#else
    const uint64_t low = 0x7F7F7F7F7F7F7F7FU;
    vv_word kept = (vv_word)(word & mask);
    vv_word flags = (((kept & low) + low) | kept) & ~low;
    uint64_t bytes = 0;
    VV_UNROLLED for (int lane = 0; lane < LANES_64; lane++) {
        bytes |= flags[lane] * 0x0002040810204081U >> 56 << 8 * lane;
    }
    return bytes;
#endif
}

/* Writes a tile's core, and tells in which of its bytes it has changed. */
VV_INLINE uint64_t finish(const uint32_t *from, uint32_t *to, uint32_t tile, const window *cells) {
    vv_word32 changes = {0};
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        size_t at = start_of(tile) + (size_t)v * WAY_WORDS;
        vv_word32 rows = cells->rows[v] & CORE_BITS;
        vv_word32 changed = rows ^ rows_at(from + at);
        changes |= changed & core_rows(v);
        store_core(to + at, v, rows);
    }
    return test_bytes(changes, ~(vv_word32){0});
}

/* All ones in the lanes that have any of these bits. */
VV_INLINE vv_word where_any(vv_word word, uint64_t bits) {
    return (vv_word)((word & bits) != 0);
}

/* Wakes the tiles in whose windows something has changed. A core's first and last bytes are what
 * its neighbours see. Done for a vector of tiles at a time, this costs a fraction. */
VV_INLINE void wake(vv_soup_field *field, size_t count) {
    const uint64_t top = (UINT64_C(1) << 8 * VV_HALO / VECTORS) - 1;
    const uint64_t bottom = UINT64_MAX << 4 * VV_CORE / VECTORS;
    const uint64_t seen_by[3] = {0x1111111111111111U, UINT64_MAX, 0x8888888888888888U};
    typedef uint32_t numbers
        __attribute__((vector_size(VV_VECTOR_BYTES / 2), may_alias, aligned(4)));
    for (size_t first = 0; first < count; first += LANES_64) {
        vv_word changes = vv_load(field->changes + first);
        vv_word tiles = __builtin_convertvector(*(const numbers *)(field->tiles + first), vv_word);
        vv_word row = vv_splat(1) << tiles % VV_PLOT_TILES;
        vv_word column = vv_splat(1) << (tiles / VV_PLOT_TILES - 1) % VV_PLOT_TILES;
        vv_word wakes[4] = {0};
        VV_UNROLLED for (int i = 0; i < 3; i++) {
            vv_word any = where_any(changes, seen_by[i]);
            wakes[i] = (any & row) | (where_any(changes, seen_by[i] & top) & row >> 1) |
                       (where_any(changes, seen_by[i] & bottom) & row << 1);
            wakes[3] |= any & column << i;
        }
        const volatile uint64_t *words = (const uint64_t *)wakes; /* loads beat lane moves */
        VV_UNROLLED for (size_t lane = 0; lane < LANES_64; lane++) {
            size_t strip = field->tiles[first + lane] / VV_PLOT_TILES;
            VV_UNROLLED for (size_t i = 0; i < 3; i++) {
                field->awake[strip - 1 + i] |= words[i * LANES_64 + lane];
            }
            field->awake_strips[strip / VV_PLOT_TILES] |= words[3 * LANES_64 + lane];
        }
    }
}

/* As vv_list_bits(), for a word that has only a few. */
VV_INLINE uint32_t *list_few_bits(uint32_t *list, uint32_t first, uint64_t bits) {
    uint32_t *end = list + __builtin_popcountll(bits);
    do {
        VV_UNROLLED for (int i = 0; i < 4; i++) {
            /* Volatile, or the compiler assembles a vector, which takes longer. */
            *(volatile uint32_t *)list++ =
                first + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
            bits &= bits - 1;
        }
    } while (bits);
    return end;
}

/* Lists the tiles that are awake, and puts them to sleep. */
VV_INLINE size_t collect(vv_soup_field *field) {
    uint32_t strips[VV_FIELD_STRIPS + 4];
    uint32_t *strips_end = strips;
    for (uint32_t plot = 0; plot < VV_PLOTS; plot++) {
        strips_end = list_few_bits(strips_end, plot * VV_PLOT_TILES, field->awake_strips[plot]);
        field->used_strips[plot] |= field->awake_strips[plot];
        field->awake_strips[plot] = 0;
    }
    uint32_t *end = field->tiles;
    for (const uint32_t *strip = strips; strip < strips_end; strip++) {
        uint64_t awake = field->awake[*strip];
        field->used[*strip] |= awake;
        field->awake[*strip] = 0;
        end = list_few_bits(end, *strip * VV_PLOT_TILES, awake);
    }
    return (size_t)(end - field->tiles);
}

VV_INLINE void visit_by_circuit(vv_circuit circuit, vv_soup_field *field, size_t count) {
    vv_terms terms = VV_TERMS_OF(field->program.steps[0].logic);
    const uint32_t *from = field->cells;
    uint32_t *to = field->spare;
    for (size_t first = 0; first < count; first += BATCH) {
        uint32_t tiles[BATCH];
        window cells[BATCH];
        VV_UNROLLED for (int i = 0; i < BATCH; i++) {
            tiles[i] = field->tiles[first + i];
            cells[i] = gather(from, tiles[i]);
        }
        VV_UNROLLED for (int generation = 0; generation < VV_HALO; generation++) {
            VV_UNROLLED for (int i = 0; i < BATCH; i++) {
                evolve(circuit, &terms, &cells[i]);
            }
        }
        VV_UNROLLED for (int i = 0; i < BATCH; i++) {
            field->changes[first + i] = finish(from, to, tiles[i], &cells[i]);
        }
    }
}

/* Takes windows from one generation of a round to a later one, under any rule. */
static void step_stacked(const vv_soup_field *field, window cells[LANES_32], int from, int to) {
    vv_stack stack;
    VV_WIDTH(vv_stack_windows)(cells, stack.rows[0]);
    for (int t = from; t < to; t++)
        VV_WIDTH(vv_step_stack)(&field->program, t % 2, &stack, t + 1, VV_WINDOW - 1 - t);
    VV_WIDTH(vv_unstack_windows)(stack.rows[0], cells);
}

static void visit_stacked(vv_soup_field *field, size_t count) {
    for (size_t first = 0; first < count; first += LANES_32) {
        window cells[LANES_32];
        for (size_t i = 0; i < LANES_32; i++)
            cells[i] = gather(field->cells, field->tiles[first + i]);
        step_stacked(field, cells, 0, VV_HALO);
        for (size_t i = 0; i < LANES_32; i++)
            field->changes[first + i] =
                finish(field->cells, field->spare, field->tiles[first + i], &cells[i]);
    }
}

static void run_round(vv_soup_field *field) {
    size_t count = collect(field);
    /* The last batch is filled up with repeats of a tile, which do no harm. */
    for (size_t i = 0; i < 2 * LANES_32 && count > 0; i++)
        field->tiles[count + i] = field->tiles[count - 1];
    count = (count + LANES_64 - 1) / LANES_64 * LANES_64;
    vv_circuit circuit = field->program.steps[0].logic.circuit;
    if (!field->program.life_like)
        visit_stacked(field, count);
    else
        VV_WITH_CIRCUIT(circuit, visit_by_circuit, field, count);
    wake(field, count);
    uint32_t *written = field->spare;
    field->spare = field->cells;
    field->cells = written;
}

static unsigned count_cells(const uint32_t *buffer, uint32_t tile) {
    window cells = gather(buffer, tile);
    vv_word fields = {0};
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        vv_word rows = (vv_word)cells.rows[v];
        VV_COUNT_IN_FIELDS(rows);
        fields += rows;
    }
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES_64; lane++)
        sum += fields[lane];
    return (unsigned)vv_sum_of_fields(sum);
}

static vv_glance glance(const vv_soup_field *field, uint32_t tile) {
    window now = gather(field->cells, tile);
    window before = gather(field->spare, tile);
    vv_glance seen = {0};
    vv_word32 mixed = {0};
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        vv_word32 changed = now.rows[v] ^ before.rows[v];
        mixed += mixed + now.rows[v];
        seen.filled |= vv_test_lanes(now.rows[v], now.rows[v]) << v * LANES_32;
        seen.changed |= vv_test_lanes(changed, changed) << v * LANES_32;
    }
    seen.texture = test_bytes(mixed * 0x9E3779B1U, (vv_word32){0} + 0x80808080U);
    return seen;
}

static bool is_empty(const uint32_t *buffer, uint32_t tile) {
    window cells = gather(buffer, tile);
    vv_word32 any = {0};
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        any |= cells.rows[v];
    }
    return vv_test_lanes(any, any) == 0;
}

static void read_window(const uint32_t *buffer, uint32_t tile, uint32_t rows[VV_WINDOW]) {
    window cells = gather(buffer, tile);
    for (int lane = 0; lane < LANES_32; lane++)
        for (int v = 0; v < VECTORS; v++)
            rows[lane * VECTORS + v] = cells.rows[v][lane];
}

static void clear(uint32_t *buffer, uint32_t tile) {
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        store_core(buffer + start_of(tile) + v * WAY_WORDS, v, (vv_word32){0});
    }
}

static void add_glue(const vv_soup_field *field, window cells[LANES_32], size_t count,
                     window *glue) {
    vv_terms crowding = VV_TERMS_OF(field->crowding);
    vv_terms terms = VV_TERMS_OF(field->program.steps[0].logic);
    for (int t = 0; t < VV_HALO; t++) {
        for (size_t i = 0; i < count; i++) {
            window crowded = cells[i];
            evolve(VV_CIRCUIT_SUM, &crowding, &crowded);
            for (int v = 0; v < VECTORS; v++)
                glue[i].rows[v] |= crowded.rows[v] & core_rows(v) & CORE_BITS;
            if (field->program.life_like && t + 1 < VV_HALO)
                evolve(VV_CIRCUIT_SUM, &terms, &cells[i]);
        }
        if (!field->program.life_like && t + 1 < VV_HALO)
            step_stacked(field, cells, t, t + 1);
    }
}

static size_t outline(const vv_soup_field *field, const uint32_t *tiles, size_t count,
                      vv_glued_row *rows) {
    vv_glued_row *end = rows;
    for (size_t first = 0; first < count; first += LANES_32) {
        size_t size = VV_MIN(LANES_32, count - first);
        window cells[LANES_32];
        window glue[LANES_32];
        for (size_t i = 0; i < LANES_32; i++) {
            cells[i] = i < size ? gather(field->cells, tiles[first + i]) : (window){0};
            glue[i] = (window){0};
        }
        add_glue(field, cells, size, glue);
        for (size_t i = 0; i < size; i++) {
            uint32_t tile = tiles[first + i];
            uint32_t places = 0;
            VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
                places |= vv_test_lanes(glue[i].rows[v], glue[i].rows[v]) << v * LANES_32;
            }
            for (; places; places &= places - 1) {
                unsigned v = (unsigned)__builtin_ctz(places) / LANES_32;
                unsigned lane = (unsigned)__builtin_ctz(places) % LANES_32;
                *end++ = (vv_glued_row){
                    (uint16_t)(tile / VV_PLOT_TILES % VV_PLOT_TILES * VV_CORE + VV_HALO),
                    (uint16_t)(tile % VV_PLOT_TILES * VV_CORE + lane * VECTORS + v),
                    field->cells[start_of(tile) + v * WAY_WORDS + lane] >> VV_HALO,
                    glue[i].rows[v][lane] >> VV_HALO};
            }
        }
    }
    return (size_t)(end - rows);
}

const vv_field_kernels VV_WIDTH(vv_field_kernels) = {.round = run_round,
                                                     .glance = glance,
                                                     .count = count_cells,
                                                     .is_empty = is_empty,
                                                     .read = read_window,
                                                     .clear = clear,
                                                     .outline = outline};
