/* Saved censuses. The input is given its right checksum, or nothing would get past that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "checks.h"

static void check_saving(vivace_universe *universe, const vivace_census *census) {
    char *saved[2] = {NULL, NULL};
    size_t sizes[2];
    vivace_census *twin = NULL;
    if (afforded(universe, vivace_census_save(census, &saved[0], &sizes[0])) &&
        afforded(universe, vivace_census_restore(universe, saved[0], sizes[0], &twin)) &&
        afforded(universe, vivace_census_save(twin, &saved[1], &sizes[1]))) {
        REQUIRE(sizes[0] == sizes[1] && memcmp(saved[0], saved[1], sizes[0]) == 0, saved[0]);
        bool merged = accepted(universe, vivace_census_merge(twin, census));
        REQUIRE(!merged || vivace_census_soups(census) == 0, saved[0]);
    }
    vivace_census_destroy(twin);
    free(saved[0]);
    free(saved[1]);
}

static void check_results(vivace_universe *universe, vivace_census *census, uint32_t lot) {
    vivace_census_results results;
    if (!afforded(universe, vivace_census_report(census, &results)))
        return;
    REQUIRE(results.soups == vivace_census_soups(census), results.seed);
    for (size_t i = 1; i < results.object_count; i++)
        REQUIRE(results.objects[i - 1].count >= results.objects[i].count, results.seed);
    if (lot % 64 == 0 && accepted(universe, vivace_census_run(census, lot / 64 % 16, 1)))
        check_saving(universe, census);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { LAST_LINE = sizeof "\ncheck 4294967295\n" };
    char *file = malloc(size + LAST_LINE);
    REQUIRE(file, "out of memory");
    memcpy(file, data, size);
    file[size++] = '\n';
    uint32_t sum = (uint32_t)crc32_z(0, (const Bytef *)file, size);
    size += (size_t)snprintf(file + size, LAST_LINE - 1, "check %u\n", sum);
    vivace_universe *universe = small_universe("auto");
    vivace_census *census = NULL;
    if (accepted(universe, vivace_census_restore(universe, file, size, &census))) {
        check_saving(universe, census);
        /* A report runs soups again, for as long as the census's limits allow. */
        if (sum % 8 == 0 && mentions((const uint8_t *)file, size, "\nlimits 200 "))
            check_results(universe, census, sum);
    }
    vivace_census_destroy(census);
    vivace_destroy(universe);
    free(file);
    return 0;
}
