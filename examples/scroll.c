/* Scrolls over an endless generated map in the terminal, through a sliding window.
 *
 * The arrow keys move, and q quits. The status line counts the cells generated: a key costs one
 * strip, and the margin is loaded in small portions while no key is waiting. */
#include <curses.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "vivace.h"

enum { MARGIN = 8, PORTION = 256 };

/* From low ground to high. A cell holds an index into this. */
static const struct {
    char symbol;
    short colour;
} TERRAIN[] = {{'~', COLOR_BLUE},  {'~', COLOR_BLUE},  {'-', COLOR_CYAN},  {'.', COLOR_YELLOW},
               {'"', COLOR_GREEN}, {'&', COLOR_GREEN}, {'^', COLOR_WHITE}, {'A', COLOR_WHITE}};
enum { TERRAINS = sizeof TERRAIN / sizeof *TERRAIN };

/* From 0 to 255, and always the same for a point. */
static int random_height(int64_t x, int64_t y) {
    uint64_t mixed = (uint64_t)x * 0x9E3779B97F4A7C15U + (uint64_t)y * 0xC2B2AE3D27D4EB4FU;
    return (int)((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U >> 56);
}

/* Blends the random heights at the corners of a square whose side is 2^scale. */
static int smooth_height(int64_t x, int64_t y, int scale) {
    int side = 1 << scale;
    int sum = 0;
    for (int down = 0; down < 2; down++)
        for (int right = 0; right < 2; right++)
            sum += random_height((x >> scale) + right, (y >> scale) + down) *
                   (int)(right ? x & (side - 1) : side - (x & (side - 1))) *
                   (int)(down ? y & (side - 1) : side - (y & (side - 1)));
    return sum / side / side;
}

static vivace_status generate(const vivace_window_part *part, void *generated) {
    for (size_t row = 0; row < part->region.height; row++) {
        uint8_t *cells = (uint8_t *)part->cells + row * part->row_stride;
        for (size_t column = 0; column < part->region.width; column++) {
            int64_t x = part->region.x + (int64_t)column;
            int64_t y = (part->region.y + (int64_t)row) * 2; /* characters are tall */
            int height = (3 * smooth_height(x, y, 5) + smooth_height(x, y, 3)) / 4;
            cells[column] = (uint8_t)(height * TERRAINS / 256);
        }
    }
    *(size_t *)generated += part->region.width * part->region.height;
    return VIVACE_OK;
}

/* Draws straight from the ring. */
static void draw(vivace_window *window, size_t generated) {
    vivace_region view = vivace_window_view(window);
    vivace_window_part parts[VIVACE_WINDOW_PARTS];
    size_t count = vivace_window_parts(window, parts);
    for (const vivace_window_part *part = parts; part < parts + count; part++)
        for (size_t row = 0; row < part->region.height; row++) {
            const uint8_t *cells = (const uint8_t *)part->cells + row * part->row_stride;
            move((int)(part->region.y - view.y) + (int)row, (int)(part->region.x - view.x));
            for (size_t column = 0; column < part->region.width; column++)
                addch((chtype)TERRAIN[cells[column]].symbol | COLOR_PAIR(cells[column] + 1));
        }
    vivace_point zone = vivace_window_zone(window, (vivace_point){view.x, view.y, 0}, NULL);
    mvprintw(LINES - 1, 0,
             "arrows move, q quits | at %" PRId64 ",%" PRId64 " | zone %" PRId64 ",%" PRId64
             " | %zu cells generated",
             view.x, view.y, zone.x, zone.y, generated);
    clrtoeol();
}

/* Runs until the key is q or the terminal is resized. */
static vivace_status explore(vivace_point *corner, size_t *generated, int *key) {
    vivace_window_options options = {.cell_size = 1,
                                     .width = (size_t)COLS,
                                     .height = (size_t)(LINES > 1 ? LINES - 1 : 1),
                                     .margin = MARGIN,
                                     .fill = generate,
                                     .user = generated};
    vivace_window *window = NULL;
    vivace_status status = vivace_window_create(&options, &window);
    for (*key = 0; status == VIVACE_OK && *key != 'q' && *key != KEY_RESIZE;) {
        corner->x += (*key == KEY_RIGHT) - (*key == KEY_LEFT);
        corner->y += (*key == KEY_DOWN) - (*key == KEY_UP);
        status = *key == ERR ? vivace_window_preload(window, PORTION)
                             : vivace_window_move_to(window, *corner);
        draw(window, *generated);
        bool idle = vivace_window_missing(window, NULL) == 0;
        nodelay(stdscr, !idle);
        *key = getch();
        if (*key == ERR && idle) /* the terminal is gone */
            *key = 'q';
    }
    vivace_window_destroy(window);
    return status;
}

int main(void) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        (void)fputs("scroll: this needs a terminal\n", stderr);
        return 1;
    }
    initscr();
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    start_color();
    for (int i = 0; i < TERRAINS; i++)
        init_pair((short)(i + 1), TERRAIN[i].colour, COLOR_BLACK);

    vivace_point corner = {0, 0, 0};
    size_t generated = 0;
    vivace_status status = VIVACE_OK;
    for (int key = 0; status == VIVACE_OK && key != 'q';)
        status = explore(&corner, &generated, &key);
    endwin();
    if (status != VIVACE_OK)
        (void)fputs("scroll: out of memory\n", stderr);
    return status != VIVACE_OK;
}
