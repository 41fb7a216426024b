/* The cost of moving a square window by one cell, beside that of shifting a plain array with
 * memmove(). Both fill the exposed strip with the same function. Prints a Markdown table. */
#include <string.h>

#include "stopwatch.h"
#include "vivace.h"

static vivace_status fill(const vivace_window_part *part, void *user) {
    (void)user;
    vivace_window_part own = *part; /* or every byte stored might have changed it */
    for (size_t y = 0; y < own.region.height; y++) {
        uint8_t *row = (uint8_t *)own.cells + y * own.row_stride;
        for (size_t x = 0; x < own.region.width; x++)
            row[x] = (uint8_t)((own.region.x + (int64_t)x) ^ (own.region.y + (int64_t)y));
    }
    return VIVACE_OK;
}

/* Seconds a move, over at least one whole turn of the ring. */
static double time_window(size_t side, vivace_point step) {
    vivace_window_options options = {.cell_size = 1, .width = side, .height = side, .fill = fill};
    vivace_window *window = NULL;
    require(vivace_window_create(&options, &window) == VIVACE_OK, "out of memory");
    require(vivace_window_refresh(window, NULL) == VIVACE_OK, "the first fill failed");
    enum { MOVES = 8192 };
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double started = now();
        for (int i = 0; i < MOVES; i++)
            require(vivace_window_move_by(window, step) == VIVACE_OK, "a move failed");
        keep_best(&best, started);
    }
    vivace_window_destroy(window);
    return best / MOVES;
}

/* A move down, the array's best case: one memmove() and one row to fill. */
static double time_memmove(size_t side) {
    uint8_t *cells = malloc(side * side);
    require(cells != NULL, "out of memory");
    fill(&(vivace_window_part){{0, 0, 0, side, side, 1}, cells, 1, side, 0}, NULL);
    size_t moves = ((size_t)1 << 28) / side / side;
    int64_t bottom = (int64_t)side;
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double started = now();
        for (size_t i = 0; i < moves; i++) {
            size_t kept = side * (side - 1);
            memmove(cells, cells + side, kept);
            fill(&(vivace_window_part){{0, bottom++, 0, side, 1, 1}, cells + kept, 1, side, 0},
                 NULL);
        }
        keep_best(&best, started);
    }
    require(cells[0] == (uint8_t)(bottom - (int64_t)side), "the array lost its place");
    free(cells);
    return best / (double)moves;
}

int main(void) {
    printf("Nanoseconds for a move by one cell, with cells of one byte\n\n"
           "| Side | Down | Right | Diagonal | Diagonal / side | memmove, down |\n"
           "|--:|--:|--:|--:|--:|--:|\n");
    for (size_t side = 64; side <= 8192; side *= 2) {
        double down = time_window(side, (vivace_point){0, 1, 0}) * 1e9;
        double right = time_window(side, (vivace_point){1, 0, 0}) * 1e9;
        double diagonal = time_window(side, (vivace_point){1, 1, 0}) * 1e9;
        printf("| %zu | %.0f | %.0f | %.0f | %.1f | %.0f |\n", side, down, right, diagonal,
               diagonal / (double)side, time_memmove(side) * 1e9);
    }
    return 0;
}
