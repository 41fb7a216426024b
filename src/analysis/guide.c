#include "analysis/guide.h"

#include <string.h>

#include "analysis/split.h"

enum { MAX_KEY_BYTES = 1 << 20 };

void vv_guide_init(vv_guide *guide, vv_lab *lab) {
    guide->lab = lab;
    guide->ledger = vv_ledger_empty(lab->context);
    guide->entries = (vv_dictionary){.context = lab->context, .item_size = sizeof(vv_entry)};
}

void vv_guide_release(vv_guide *guide) {
    vv_dictionary_release(&guide->ledger.accounts);
    vv_dictionary_release(&guide->entries);
}

static uint32_t account_of(vv_guide *guide, const char *apgcode) {
    uint32_t number = 0;
    vv_lab_check(guide->lab, vv_ledger_open(&guide->ledger, apgcode, &number));
    return number;
}

static uint32_t learn(vv_guide *guide, vv_shape cluster, size_t key_size, uint32_t longest_period) {
    vv_object object = vv_object_of(guide->lab, cluster, longest_period);
    if (!object.period)
        return VV_NO_ENTRY;
    vv_codes parts = {0};
    vv_name_parts(guide->lab, &object, &parts);
    vv_entry entry = {object.period, object.dx, object.dy, vv_course_of(&object),
                      .part_count = (uint32_t)parts.count};
    for (size_t i = 0; i < VV_MIN(parts.count, VV_ENTRY_PARTS); i++)
        entry.parts[i] = account_of(guide, parts.codes[i]);
    if (guide->entries.keys_size > MAX_KEY_BYTES) {
        vv_dictionary_release(&guide->entries);
        memset(guide->boards, 0, sizeof guide->boards);
    }
    uint32_t number = 0;
    vv_lab_check(guide->lab, vv_dictionary_add(&guide->entries, cluster.cells, key_size, &number));
    *(vv_entry *)vv_dictionary_item(&guide->entries, number) = entry;
    return number;
}

/* The key is the cells as seen from the first, and one more byte at an odd generation. */
static uint32_t number_of(vv_guide *guide, vv_shape cluster, uint32_t longest_period) {
    vv_level level = guide->lab->top;
    vv_shape key = vv_shape_with_room(guide->lab, cluster.count + 1, cluster.odd);
    // NOLINTNEXTLINE(*CallAndMessage): a cluster has a cell
    vv_cell offset = vv_cell_at(0, 0, 0) - vv_cell_place(cluster.cells[0]);
    for (; key.count < cluster.count; key.count++)
        key.cells[key.count] = cluster.cells[key.count] + offset;
    key.cells[key.count] = 0;
    size_t size = key.count * sizeof *key.cells + key.odd;
    uint32_t number = vv_dictionary_find(&guide->entries, key.cells, size);
    if (number == VV_NO_ENTRY)
        number = learn(guide, key, size, longest_period);
    guide->lab->top = level;
    return number;
}

const vv_entry *vv_guide_look_up(vv_guide *guide, vv_shape cluster, uint32_t longest_period) {
    static const vv_entry APERIODIC = {0};
    uint32_t number = number_of(guide, cluster, longest_period);
    const vv_entry *entry =
        number == VV_NO_ENTRY ? &APERIODIC : vv_dictionary_item(&guide->entries, number);
    return entry->period <= longest_period ? entry : &APERIODIC;
}

void vv_guide_count_code(vv_guide *guide, const char *apgcode, uint64_t soup) {
    vv_ledger_count(&guide->ledger, account_of(guide, apgcode), soup);
}

static void count_entry(vv_guide *guide, const vv_entry *entry, uint64_t soup) {
    for (uint32_t i = 0; i < entry->part_count; i++)
        vv_ledger_count(&guide->ledger, entry->parts[i], soup);
}

void vv_guide_count(vv_guide *guide, vv_shape cluster, uint32_t longest_period, uint64_t soup) {
    const vv_entry *entry = vv_guide_look_up(guide, cluster, longest_period);
    if (entry->part_count <= VV_ENTRY_PARTS) {
        count_entry(guide, entry, soup);
        return;
    }
    vv_level level = guide->lab->top;
    vv_object object = vv_object_of(guide->lab, cluster, longest_period);
    vv_codes parts = {0};
    vv_name_parts(guide->lab, &object, &parts);
    for (size_t i = 0; i < parts.count; i++)
        vv_guide_count_code(guide, parts.codes[i], soup);
    guide->lab->top = level;
}

void vv_guide_count_board(vv_guide *guide, uint64_t board, uint32_t longest_period, uint64_t soup) {
    struct vv_board_slot *slot =
        &guide->boards[(board * 0x9E3779B97F4A7C15U >> 52) % VV_BOARD_SLOTS];
    if (slot->board == board) {
        count_entry(guide, vv_dictionary_item(&guide->entries, slot->entry), soup);
        return;
    }
    vv_cell cells[64];
    vv_shape cluster = {cells, 0, false};
    for (uint64_t rest = board; rest; rest &= rest - 1)
        cells[cluster.count++] =
            vv_cell_at(__builtin_ctzll(rest) % 8, __builtin_ctzll(rest) / 8, 1);
    vv_guide_count(guide, cluster, longest_period, soup);
    uint32_t number = number_of(guide, cluster, longest_period);
    const vv_entry *entry = vv_dictionary_item(&guide->entries, number);
    if (entry->part_count <= VV_ENTRY_PARTS)
        *slot = (struct vv_board_slot){board, number};
}
