/* A guide remembers the clusters that a census has met, so that each is analysed once. */
#pragma once

#include "analysis/ledger.h"
#include "analysis/object.h"

enum { VV_ENTRY_PARTS = 12, VV_BOARD_SLOTS = 4096 };

typedef struct vv_entry {
    uint32_t period; /* 0 if it does not recur */
    int32_t dx, dy;
    vv_course course; /* with the cluster's first cell at (0, 0) */
    uint32_t part_count;
    uint32_t parts[VV_ENTRY_PARTS]; /* accounts in the ledger; unused if there are more */
} vv_entry;

typedef struct vv_guide {
    vv_lab *lab;
    vv_ledger ledger;
    vv_dictionary entries; /* by cells; emptied when it is full, so that memory stays flat */
    struct vv_board_slot {
        uint64_t board;
        uint32_t entry;
    } boards[VV_BOARD_SLOTS]; /* a short cut for small clusters */
} vv_guide;

/* For a zeroed guide. */
void vv_guide_init(vv_guide *guide, vv_lab *lab);
void vv_guide_release(vv_guide *guide);

/* The entry of a cluster that is not empty, valid until the next call. Its period is 0 unless
 * it recurs within `longest_period`, whatever earlier calls have found. */
const vv_entry *vv_guide_look_up(vv_guide *guide, vv_shape cluster, uint32_t longest_period);

/* Enters the parts of a cluster in the ledger, if it recurs. */
void vv_guide_count(vv_guide *guide, vv_shape cluster, uint32_t longest_period, uint64_t soup);

/* The same for 8x8 cells, with (x, y) in bit 8y + x, at an even generation. */
void vv_guide_count_board(vv_guide *guide, uint64_t board, uint32_t longest_period, uint64_t soup);

void vv_guide_count_code(vv_guide *guide, const char *apgcode, uint64_t soup);
