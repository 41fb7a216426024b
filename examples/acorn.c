/* Runs the acorn until it has settled, and prints the result as RLE. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <vivace.h>

int main(void) {
    const char *acorn = "bo$3bo$2o2b3o!";
    vivace_universe *universe = vivace_create();
    if (!universe)
        return 1;

    vivace_int population;
    bool failed = vivace_load_memory(universe, acorn, strlen(acorn), NULL) ||
                  vivace_advance(universe, 5206) || vivace_population(universe, &population) ||
                  vivace_save_fd(universe, STDOUT_FILENO, "rle");
    char text[VIVACE_INT_TEXT];
    if (failed)
        (void)fprintf(stderr, "%s\n", vivace_message(universe));
    else
        (void)fprintf(stderr, "%s cells\n", vivace_int_text(&population, text));
    vivace_destroy(universe);
    return failed;
}
