/* The two-state step of a line: by circuit where the rule only counts, and otherwise by table. */
#include "kernel/simd/bytes.h"
#include "kernel/simd/lines.h"

VV_INLINE vv_line crossing_at(const vv_lines *lines, ptrdiff_t x) {
    return vv_line_of(lines->before[x], lines->own[x], lines->after[x]);
}

VV_INLINE void step_by_circuit(vv_circuit circuit, vv_logic logic, vv_lines lines) {
    vv_terms terms = vv_terms_of(logic);
    vv_sum previous = crossing_at(&lines, -1).sum;
    vv_line here = crossing_at(&lines, 0);
    for (ptrdiff_t x = 0; x < lines.length; x++) {
        vv_line next = crossing_at(&lines, x + 1);
        lines.next[x] = vv_next(circuit, &terms, previous, here, next.sum);
        previous = here.sum;
        here = next;
    }
}

/* The three cells at one place of the lines, packed into the low bits of a nibble. Nibble n of
 * word j has those of bit 4n + j; its top bit means nothing. */
typedef struct crossing {
    vv_word nibbles[4];
} crossing;

VV_INLINE vv_word shifted(vv_word word, int left) {
    return left >= 0 ? word << left : word >> -left;
}

VV_INLINE crossing pack(const vv_lines *lines, ptrdiff_t x) {
    const uint64_t low_bits = 0x1111111111111111U;
    crossing packed;
    VV_UNROLLED for (int j = 0; j < 4; j++) {
        vv_word upper = vv_select(vv_splat(2 * low_bits), shifted(lines->own[x], 1 - j),
                                  shifted(lines->after[x], 2 - j));
        packed.nibbles[j] = vv_select(vv_splat(low_bits), lines->before[x] >> j, upper);
    }
    return packed;
}

/* Each bit of a byte in turn has its cell looked up: two crossings pick a byte of the table, and
 * the third a bit of that. So every rule costs the same. */
VV_INLINE void step_by_table(bool wide_shuffles, const uint8_t *entries, vv_lines lines) {
    vv_table64 table = vv_table64_of(entries);
    crossing previous = pack(&lines, -1);
    crossing here = pack(&lines, 0);
    for (ptrdiff_t x = 0; x < lines.length; x++) {
        crossing next = pack(&lines, x + 1);
        vv_word cells = {0};
        VV_UNROLLED for (int bit = 0; bit < 8; bit++) {
            int j = bit % 4;
            int down = bit / 4 * 4;
            vv_word index = vv_select(vv_splat(7 * VV_LOW_BITS), previous.nibbles[j] >> down,
                                      shifted(here.nibbles[j], 3 - down));
            cells = vv_set_where_common(cells, bit, vv_look_up(wide_shuffles, &table, index),
                                        vv_bit_numbered(wide_shuffles, next.nibbles[j] >> down));
        }
        lines.next[x] = cells;
        previous = here;
        here = next;
    }
}

void VV_WIDTH(vv_step_binary)(const vv_program *program, bool odd, const vv_lines *lines) {
    const vv_binary_step *step = &program->steps[odd];
    if (!step->counts && VV_X86_BYTES == 64 && program->wide_shuffles)
        step_by_table(true, step->table, *lines);
    else if (!step->counts)
        step_by_table(false, step->table, *lines);
    else if (step->logic.circuit == VV_CIRCUIT_LIFE)
        step_by_circuit(VV_CIRCUIT_LIFE, step->logic, *lines);
    else if (step->logic.circuit == VV_CIRCUIT_SUM_MOD_8)
        step_by_circuit(VV_CIRCUIT_SUM_MOD_8, step->logic, *lines);
    else
        step_by_circuit(VV_CIRCUIT_SUM, step->logic, *lines);
}
