/* Life 1.05, Life 1.06 and Xlife, which have one reader. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (mentions(data, size, "#Life") || mentions(data, size, "#P"))
        check_file(data, size);
    return 0;
}
