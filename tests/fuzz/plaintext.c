/* Plaintext, dblife and bare pictures, which have one reader. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!mentions(data, size, "$") && !mentions(data, size, "[M2]") && !mentions(data, size, "#L"))
        check_file(data, size);
    return 0;
}
