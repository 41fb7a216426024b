#include "reference.h"

#include <stdio.h>
#include <stdlib.h>

reference reference_create(unsigned birth, unsigned survival, char topology, int width,
                           int height) {
    vivace_rect area = {-(width / 2), -(height / 2), (uint64_t)width, (uint64_t)height};
    return (reference){birth, survival, topology, area, calloc(area.width, area.height)};
}

uint8_t *reference_cell(const reference *world, int64_t x, int64_t y) {
    return &world->cells[(y - world->area.y) * (int64_t)world->area.width + (x - world->area.x)];
}

/* The cell at a column and row that may be one step outside the array. */
static uint8_t neighbour(const reference *world, int64_t column, int64_t row) {
    int64_t width = (int64_t)world->area.width;
    int64_t height = (int64_t)world->area.height;
    if (column >= 0 && column < width && row >= 0 && row < height)
        return world->cells[row * width + column];
    if (world->topology != 'T')
        return 0;
    return world->cells[(row + height) % height * width + (column + width) % width];
}

void reference_advance(reference *world, uint64_t generations) {
    int64_t width = (int64_t)world->area.width;
    int64_t height = (int64_t)world->area.height;
    for (; generations > 0; generations--) {
        uint8_t *next = malloc((size_t)(width * height));
        for (int64_t y = 0; y < height; y++)
            for (int64_t x = 0; x < width; x++) {
                unsigned count = neighbour(world, x - 1, y - 1) + neighbour(world, x, y - 1) +
                                 neighbour(world, x + 1, y - 1) + neighbour(world, x - 1, y) +
                                 neighbour(world, x + 1, y) + neighbour(world, x - 1, y + 1) +
                                 neighbour(world, x, y + 1) + neighbour(world, x + 1, y + 1);
                unsigned counts = world->cells[y * width + x] ? world->survival : world->birth;
                next[y * width + x] = counts >> count & 1;
            }
        free(world->cells);
        world->cells = next;
    }
}

static char *append_counts(char *text, unsigned counts) {
    for (int count = 0; count <= 8; count++)
        if (counts >> count & 1)
            *text++ = (char)('0' + count);
    return text;
}

void reference_rule_text(const reference *world, char text[64]) {
    *text++ = 'B';
    text = append_counts(text, world->birth);
    *text++ = '/';
    *text++ = 'S';
    text = append_counts(text, world->survival);
    *text = '\0';
    if (world->topology)
        (void)snprintf(text, 32, ":%c%d,%d", world->topology, (int)world->area.width,
                       (int)world->area.height);
}
