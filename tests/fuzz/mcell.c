/* MCell files. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (mentions(data, size, "#MCell"))
        check_file(data, size);
    return 0;
}
