/* Macrocell files. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (mentions(data, size, "[M2]"))
        check_file(data, size);
    return 0;
}
