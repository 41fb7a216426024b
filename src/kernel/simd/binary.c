/* The two-state step of a line: by circuit where the rule counts, or nearly, and else by table. */
#include "kernel/simd/bytes.h"
#include "kernel/simd/lines.h"
#include "kernel/simd/rows.h"

VV_INLINE void step_by_circuit(vv_circuit circuit, vv_logic logic, vv_lines lines) {
    vv_terms terms = VV_TERMS_OF(logic);
    row_set rows = {1, {lines.before, lines.own, lines.after}, {lines.next}};
    step_row_set(circuit, &terms, rows, lines.length);
}

/* Flips the cells whose neighbourhood is an exception. */
static void mend(const vv_binary_step *step, vv_lines lines) {
    enum { RUN = 4 };
    /* For each place from -1 on, and each value of a crossing, the bits that have it. */
    vv_word where[VV_MAX_LINE + 2][8];
    for (ptrdiff_t x = -1; x <= (lines.length + RUN - 1) / RUN * RUN; x++) {
        ptrdiff_t at = VV_MIN(x, lines.length);
        const vv_word cells[3] = {lines.before[at], lines.own[at], lines.after[at]};
        VV_UNROLLED for (int value = 0; value < 8; value++) {
            where[x + 1][value] = (value & 1 ? cells[0] : ~cells[0]) &
                                  (value & 2 ? cells[1] : ~cells[1]) &
                                  (value & 4 ? cells[2] : ~cells[2]);
        }
    }
    for (ptrdiff_t x = 0; x < lines.length; x += RUN) {
        vv_word flips[RUN] = {0};
        for (unsigned i = 0; i < step->exception_count; i++) {
            const uint8_t *value = step->exceptions[i];
            VV_UNROLLED for (int k = 0; k < RUN; k++) {
                flips[k] |= where[x + k][value[0]] & where[x + k + 1][value[1]] &
                            where[x + k + 2][value[2]];
            }
        }
        VV_UNROLLED for (int k = 0; k < RUN; k++) {
            if (x + k < lines.length)
                lines.next[x + k] ^= flips[k];
        }
    }
}

/* Two crossings side by side, as a byte for each bit of the vectors: byte n of `of_bit[j]` has the
 * six cells of bit 8n + j, the first crossing lowest. */
typedef struct couple {
    vv_word of_bit[8];
} couple;

VV_INLINE void pack(const vv_lines *lines, ptrdiff_t first, ptrdiff_t second, couple *packed) {
    vv_word words[8] = {lines->before[first],  lines->own[first],  lines->after[first],
                        lines->before[second], lines->own[second], lines->after[second]};
    vv_transpose_bits(words, 8);
    VV_UNROLLED for (int bit = 0; bit < 8; bit++) {
        packed->of_bit[bit] = words[bit];
    }
}

/* A couple picks a byte from each of two tables, for its two cells, and the crossings on either
 * side pick a bit of those. So every rule costs the same. */
VV_INLINE void step_by_table(bool wide_shuffles, const vv_binary_step *step, vv_lines lines) {
    vv_table64 for_first = vv_table64_of(step->tables[0]);
    vv_table64 for_second = vv_table64_of(step->tables[1]);
    couple ring[4];
    pack(&lines, -1, -1, &ring[3]);
    pack(&lines, 0, 1, &ring[0]);
    for (ptrdiff_t x = 0; x < lines.length; x += 2) {
        size_t at = (size_t)x / 2;
        const couple *previous = &ring[(at + 3) % 4];
        const couple *here = &ring[at % 4];
        couple *next = &ring[(at + 1) % 4];
        pack(&lines, VV_MIN(x + 2, lines.length), VV_MIN(x + 3, lines.length), next);
        vv_word first = {0};
        vv_word second = {0};
        VV_UNROLLED for (int bit = 0; bit < 8; bit++) {
            vv_word index = here->of_bit[bit];
            first = vv_append_common(first, bit, vv_look_up(wide_shuffles, &for_first, index),
                                     vv_bit_numbered_high(wide_shuffles, previous->of_bit[bit]));
            second = vv_append_common(second, bit, vv_look_up(wide_shuffles, &for_second, index),
                                      vv_bit_numbered(next->of_bit[bit]));
        }
        lines.next[VV_MIN(x + 1, lines.length - 1)] = second; /* lost if the length is odd */
        lines.next[x] = first;
    }
}

void VV_WIDTH(vv_step_binary)(const vv_program *program, bool odd, const vv_lines *lines) {
    const vv_binary_step *step = &program->steps[odd];
    if (step->exception_count <= VV_MOST_EXCEPTIONS) {
        VV_WITH_CIRCUIT(step->logic.circuit, step_by_circuit, step->logic, *lines);
        if (step->exception_count > 0)
            mend(step, *lines);
    } else if (VV_X86_BYTES == 64 && program->wide_shuffles) {
        step_by_table(true, step, *lines);
    } else {
        step_by_table(false, step, *lines);
    }
}
