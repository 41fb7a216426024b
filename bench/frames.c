/* The time to render a frame of 1920x1080 pixels at every zoom. Takes the path of Golly's
 * metapixel-galaxy, and prints a Markdown table. */
#include "stopwatch.h"
#include "vivace.h"

enum { WIDTH = 1920, HEIGHT = 1080, SIDE = 4096 };

static const unsigned SHRINKS[] = {0, 1, 2, 3, 4, 5, 6, 8, 12, 60};

/* Moves from the start of a stretch to half a frame before its middle. */
static void centre(vivace_int *start, const vivace_int *length, int pixels, unsigned shrink) {
    vivace_int half;
    vivace_int_shift(&half, length, -1);
    vivace_int_add(start, start, &half);
    vivace_int_set(&half, pixels / 2);
    vivace_int_shift(&half, &half, (int)shrink);
    vivace_int_subtract(start, start, &half);
}

/* Each frame follows a generation, as when a pattern plays. */
static void print_row(const char *name, vivace_universe *universe, uint64_t step) {
    static uint8_t pixels[HEIGHT][WIDTH];
    printf("| %s |", name);
    for (size_t i = 0; i < sizeof SHRINKS / sizeof *SHRINKS; i++) {
        vivace_box box;
        require(vivace_bounds(universe, &box) == VIVACE_OK, vivace_message(universe));
        vivace_viewport viewport = {box.x, box.y, SHRINKS[i], WIDTH, HEIGHT};
        centre(&viewport.x, &box.width, WIDTH, SHRINKS[i]);
        centre(&viewport.y, &box.height, HEIGHT, SHRINKS[i]);
        double best = 0;
        for (int run = 0; run < RUNS; run++) {
            require(vivace_advance(universe, step) == VIVACE_OK, vivace_message(universe));
            double started = now();
            require(vivace_render(universe, &viewport, (uint8_t *)pixels, WIDTH) == VIVACE_OK,
                    vivace_message(universe));
            keep_best(&best, started);
        }
        printf(" %.2f |", best * 1e3);
    }
    printf("\n");
    vivace_destroy(universe);
}

static vivace_universe *soup(const char *engine) {
    vivace_universe *universe = vivace_create();
    vivace_options options = {.engine = engine, .threads = 1};
    require(universe && vivace_configure(universe, &options) == VIVACE_OK &&
                vivace_randomize(universe, (vivace_rect){0, 0, SIDE, SIDE}, 0.375, 1) == VIVACE_OK,
            "no soup");
    return universe;
}

int main(int argc, char **argv) {
    require(argc == 2, "give the path of metapixel-galaxy.mc.gz");
    printf("Milliseconds for a frame of 1920x1080, by cells along a pixel's side\n\n"
           "| Pattern | 1 | 2 | 4 | 8 | 16 | 32 | 64 | 2^8 | 2^12 | 2^60 |\n"
           "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    print_row("4096 soup, as loaded", soup("auto"), 0);
    print_row("4096 soup, on dense", soup("dense"), 1);
    print_row("4096 soup, on tiles", soup("tiles"), 1);
    vivace_universe *coloured = soup("dense");
    require(vivace_set_rule(coloured, "345/2/4") == VIVACE_OK, vivace_message(coloured));
    print_row("4096 soup of four states, on dense", coloured, 1);
    vivace_universe *galaxy = vivace_create();
    require(galaxy && vivace_load(galaxy, argv[1], NULL) == VIVACE_OK, "cannot load the galaxy");
    print_row("metapixel-galaxy, on hash", galaxy, 1024);
    return 0;
}
