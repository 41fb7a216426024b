/* apgcodes: the code that an object is given names an object with that same code. */
#include <string.h>

#include "checks.h"

static const char *code_of(vivace_universe *universe) {
    vivace_identity identity;
    vivace_limits limits = {.generations = 16, .population = 500};
    if (!accepted(universe, vivace_identify(universe, NULL, &limits, &identity)))
        return NULL;
    return identity.apgcode && identity.apgcode[0] == 'x' ? identity.apgcode : NULL;
}

static void check_code(vivace_universe *universe, const char *rule) {
    const char *code = code_of(universe);
    if (!code)
        return;
    vivace_universe *twin = small_universe("auto");
    if (afforded(twin, vivace_load_memory(twin, code, strlen(code), rule))) {
        const char *again = code_of(twin);
        REQUIRE(!again || strcmp(code, again) == 0, code);
    }
    vivace_destroy(twin);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const RULES[] = {"B3/S23", "B/S012345678", "/2/3", "LifeHistory"};
    if (!mentions(data, size, "_"))
        return 0;
    uint32_t lot = lot_of(data, size);
    const char *rule = RULES[lot >> 30];
    vivace_universe *universe = small_universe("auto");
    if (accepted(universe, vivace_load_memory(universe, data, size, rule))) {
        if (lot >> 29 & 1)
            check_code(universe, rule);
        else
            check_pattern(universe, lot);
    }
    vivace_destroy(universe);
    return 0;
}
