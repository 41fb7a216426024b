#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/machine.h"

/* An allocation starts with one cache line that holds its whole size. Large ones are mapped:
 * they arrive zeroed, sit on huge pages, grow without a copy and go straight back to the system. */
enum {
    HEADER = 64,
    MAPPED_FROM = 1 << 19,
    HUGE_PAGE = 1 << 21,
    SMALL_JOB = 1 << 24, /* within any default budget, so small jobs never look it up */
};

static const double MEBIBYTE = 1 << 20;

static size_t *header_of(void *memory) {
    return (size_t *)((char *)memory - HEADER);
}

size_t vv_memory_left(vv_context *context) {
    if (context->memory_limit == 0)
        context->memory_limit = vv_available_memory() / 4 * 3;
    return context->memory_limit - VV_MIN(context->memory_used, context->memory_limit);
}

vivace_status vv_afford(vv_context *context, double bytes) {
    double total = (double)context->memory_used + bytes;
    if ((context->memory_limit == 0 && total <= SMALL_JOB) ||
        bytes <= (double)vv_memory_left(context))
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_NO_MEMORY,
                   "out of memory: this needs %.2f MiB and the budget is %.2f MiB",
                   total / MEBIBYTE, (double)context->memory_limit / MEBIBYTE);
}

/* Rounds up to huge pages unless that would take a real share of a budget. */
static size_t whole_size(const vv_context *context, size_t bytes) {
    bool roomy = context->memory_limit == 0 || context->memory_limit / 64 >= HUGE_PAGE;
    size_t unit = bytes + HEADER >= MAPPED_FROM && roomy ? HUGE_PAGE : HEADER;
    return (bytes + HEADER + unit - 1) / unit * unit;
}

static size_t *obtain(size_t whole) {
    if (whole < MAPPED_FROM)
        return aligned_alloc(HEADER, whole);
    void *pages = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    (void)madvise(pages, whole, MADV_HUGEPAGE);
#endif
    return pages;
}

static void give_back(size_t *header) {
    if (*header < MAPPED_FROM)
        free(header);
    else
        (void)munmap(header, *header);
}

static size_t *move(size_t *old, size_t whole) {
#if defined(MREMAP_MAYMOVE) && !defined(__SANITIZE_THREAD__) /* which loses track of remaps */
    if (*old >= MAPPED_FROM) {
        void *pages = mremap(old, *old, whole, MREMAP_MAYMOVE);
        return pages == MAP_FAILED ? NULL : pages;
    }
#endif
    size_t *header = obtain(whole);
    if (header) {
        memcpy(header, old, *old);
        give_back(old);
    }
    return header;
}

static void *resize(vv_context *context, void *memory, size_t count, size_t size, bool zeroed) {
    size_t held = memory ? *header_of(memory) : 0;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) {
        vv_explain(context, "out of memory: this needs more than any machine has");
        return NULL;
    }
    size_t whole = whole_size(context, bytes);
    if (whole <= held)
        return memory;
    if (vv_afford(context, (double)(whole - held)) != VIVACE_OK)
        return NULL;
    size_t *header = memory ? move(header_of(memory), whole) : obtain(whole);
    if (!header) {
        vv_explain(context, "out of memory: the system refused %.2f MiB", (double)whole / MEBIBYTE);
        return NULL;
    }
    if (zeroed && whole < MAPPED_FROM)
        memset((char *)header + held, 0, whole - held);
    *header = whole;
    context->memory_used += whole - held;
    return (char *)header + HEADER;
}

void *vv_enlarge(vv_context *context, void *memory, size_t count, size_t size) {
    return resize(context, memory, count, size, true);
}

void *vv_allocate(vv_context *context, size_t count, size_t size) {
    return resize(context, NULL, count, size, true);
}

void *vv_allocate_unset(vv_context *context, size_t count, size_t size) {
    return resize(context, NULL, count, size, false);
}

void vv_release(vv_context *context, void *memory) {
    if (!memory)
        return;
    context->memory_used -= *header_of(memory);
    give_back(header_of(memory));
}
