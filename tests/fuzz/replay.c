/* Stands in for libFuzzer's main(): runs each file that is named, after printing its name. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "checks.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        (void)fprintf(stderr, "Running: %s\n", argv[i]);
        struct stat about;
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file && fstat(fileno(file), &about) == 0, argv[i]);
        size_t size = (size_t)about.st_size;
        uint8_t *data = malloc(size);
        REQUIRE(data && fread(data, 1, size, file) == size, argv[i]);
        (void)fclose(file);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
