#include "analysis/harvest.h"

#include <string.h>

/* A board is 8x8 cells, with (x, y) in bit 8y + x. */
static const uint64_t LEFT = 0x0101010101010101U, RIGHT = 0x8080808080808080U;
static const uint64_t TOP = 0xFF, BOTTOM = 0xFF00000000000000U;

enum { BOARD_TRIES = 3 };

typedef uint8_t bitmap[VV_PLOT_SIDE][VV_HARVEST_PITCH];

/* At least 25 cells from (x, y) on. */
static inline uint32_t cells_at(bitmap map, int x, int y) {
    uint32_t bits = 0;
    memcpy(&bits, &map[y][x >> 3], sizeof bits);
    return bits >> (x & 7);
}

static inline void flip_cells(bitmap map, int x, int y, uint32_t cells) {
    uint32_t bits = 0;
    memcpy(&bits, &map[y][x >> 3], sizeof bits);
    bits ^= cells << (x & 7);
    memcpy(&map[y][x >> 3], &bits, sizeof bits);
}

static inline uint64_t board_at(bitmap map, int x, int y) {
    uint64_t board = 0;
    for (int row = 0; row < 8; row++)
        board |= (uint64_t)(cells_at(map, x, y + row) & 0xFF) << 8 * row;
    return board;
}

static inline uint64_t spread(uint64_t piece, uint64_t within) {
    piece |= (piece << 1 & ~LEFT) | (piece >> 1 & ~RIGHT);
    return (piece | piece << 8 | piece >> 8) & within;
}

static inline uint64_t flood(uint64_t seed, uint64_t within) {
    uint64_t piece = spread(spread(spread(seed, within), within), within);
    for (uint64_t larger; (larger = spread(piece, within)) != piece;)
        piece = larger;
    return piece;
}

static inline unsigned columns_of(uint64_t board) {
    board |= board >> 32;
    board |= board >> 16;
    return (board | board >> 8) & 0xFF;
}

/* Takes the piece with glue at (x, y), if it fits inside a board. A piece that touches one edge
 * gets another try on a board that is moved that way. */
static bool take_small(vv_harvest *harvest, int x, int y, vv_guide *guide, uint64_t soup) {
    int left = x - 3;
    int top = y - 2;
    for (int tries = 0; tries < BOARD_TRIES; tries++) {
        uint64_t piece =
            flood(UINT64_C(1) << (8 * (y - top) + x - left), board_at(harvest->glue, left, top));
        unsigned columns = columns_of(piece);
        if (!(piece & (LEFT | RIGHT | TOP | BOTTOM))) {
            uint64_t board = board_at(harvest->cells, left, top) & piece;
            for (int row = 1; row < 7; row++)
                flip_cells(harvest->glue, left, top + row, piece >> 8 * row & 0xFF);
            board >>= __builtin_ctzll(piece) / 8 * 8 + __builtin_ctz(columns);
            vv_guide_count_board(guide, board, VV_HALO, soup);
            return true;
        }
        left += piece & LEFT ? 25 - __builtin_clz(columns) : __builtin_ctz(columns) - 1;
        top += piece & TOP ? 1 - __builtin_clzll(piece) / 8 : __builtin_ctzll(piece) / 8 - 1;
    }
    return false;
}

static void take_large(vv_harvest *harvest, int x, int y, vv_guide *guide, uint64_t soup) {
    vv_lab *lab = guide->lab;
    vv_level level = lab->top;
    vv_shape piece = vv_shape_with_room(lab, 1, false);
    piece.cells[piece.count++] = vv_cell_at(x, y, 1);
    flip_cells(harvest->glue, x, y, 1);
    for (size_t i = 0; i < piece.count; i++) {
        int left = vv_cell_x(piece.cells[i]) - 1;
        for (int row = vv_cell_y(piece.cells[i]) - 1, end = row + 3; row < end; row++) {
            uint32_t near = cells_at(harvest->glue, left, row) & 7;
            flip_cells(harvest->glue, left, row, near);
            for (; near; near &= near - 1) {
                piece.cells = vv_lab_extend(lab, piece.cells, piece.count, sizeof *piece.cells);
                piece.cells[piece.count++] = vv_cell_at(left + __builtin_ctz(near), row, 1);
            }
        }
    }
    vv_shape cluster = {piece.cells, 0, false};
    for (size_t i = 0; i < piece.count; i++) {
        vv_cell cell = cluster.cells[cluster.count] = piece.cells[i];
        cluster.count += cells_at(harvest->cells, vv_cell_x(cell), vv_cell_y(cell)) & 1;
    }
    vv_sort_words(lab, cluster.cells, cluster.count);
    vv_guide_count(guide, cluster, VV_HALO, soup);
    lab->top = level;
}

void vv_harvest_rows(vv_harvest *harvest, const vv_glued_row *rows, size_t count, vv_guide *guide,
                     uint64_t soup) {
    for (const vv_glued_row *row = rows; row < rows + count; row++) {
        flip_cells(harvest->cells, row->x, row->y, row->cells);
        flip_cells(harvest->glue, row->x, row->y, row->glue);
    }
    for (const vv_glued_row *row = rows; row < rows + count; row++)
        for (uint32_t left; (left = cells_at(harvest->glue, row->x, row->y) & row->glue);) {
            int x = row->x + __builtin_ctz(left);
            if (!take_small(harvest, x, row->y, guide, soup))
                take_large(harvest, x, row->y, guide, soup);
        }
    for (const vv_glued_row *row = rows; row < rows + count; row++)
        flip_cells(harvest->cells, row->x, row->y, row->cells);
}
