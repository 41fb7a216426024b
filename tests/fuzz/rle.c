/* RLE, and with it gzip, UTF-16 and telling the formats apart. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!mentions(data, size, "[M2]") && !mentions(data, size, "#MCell"))
        check_file(data, size);
    return 0;
}
