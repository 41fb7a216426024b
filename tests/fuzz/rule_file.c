/* Rule files, as a pattern embeds them. One that compiles goes along with every saved file. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char PATTERN[] = "x = 0, y = 0, rule = Fuzz\n!\n@RULE Fuzz\n";
    char *file = malloc(sizeof PATTERN + size);
    REQUIRE(file, "out of memory");
    char *end = mempcpy(stpcpy(file, PATTERN), data, size);
    uint32_t lot = lot_of(data, size);
    vivace_universe *universe = small_universe(lot >> 31 ? "hash" : "tiles");
    size_t used = vivace_memory_used(universe);
    if (accepted(universe, vivace_load_memory(universe, file, (size_t)(end - file), NULL))) {
        sprinkle(universe, lot);
        check_pattern(universe, lot);
    } else {
        REQUIRE(vivace_memory_used(universe) == used, vivace_message(universe));
    }
    vivace_destroy(universe);
    free(file);
    return 0;
}
