#include "heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_START = 112 << 10, /* all that the smallest jobs use */
    USUAL_PAD = 128 << 10,
    HUGE_PAGE = 2 << 20,
    HUGE_PART = 4 * HUGE_PAGE,
};

/* Every step is only advice: if one fails, the heap works as usual. */
void heap_prepare(void) {
#if defined(M_TOP_PAD) && defined(MADV_HUGEPAGE)
    char *start = sbrk(0);
    intptr_t skipped = (intptr_t)(-(uintptr_t)(start + SMALL_START) % HUGE_PAGE);
    (void)sbrk(skipped);
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * HUGE_PART);
    mallopt(M_TOP_PAD, SMALL_START + HUGE_PART);
    void *volatile first = malloc(1); /* which takes the whole pad from the system */
    (void)madvise(start + skipped + SMALL_START, HUGE_PART, MADV_HUGEPAGE);
    mallopt(M_TOP_PAD, USUAL_PAD); /* or every growth would need that much under a limit */
    free(first);
#endif
}
