/* Rule strings: the canonical form parses to itself, and runs as the text that it came from. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    vivace_universe *universe = small_universe("auto");
    if (accepted(universe, vivace_set_rule(universe, text))) {
        vivace_universe *twin = small_universe("auto");
        if (afforded(twin, vivace_set_rule(twin, vivace_rule(universe))))
            check_same(universe, twin);
        vivace_destroy(twin);
        uint32_t lot = lot_of(data, size);
        sprinkle(universe, lot);
        check_pattern(universe, lot);
    }
    vivace_destroy(universe);
    free(text);
    return 0;
}
