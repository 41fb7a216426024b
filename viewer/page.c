#include "page.h"

#include <string.h>

#define PAGE_FILE(symbol, name, path)                                                              \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n" #symbol                    \
            "_end:\n.popsection");                                                                 \
    extern __attribute__((visibility("hidden"))) const char(symbol)[], symbol##_end[];
#include "page_files.inc"
#undef PAGE_FILE

#define PAGE_FILE(symbol, name, path) {name, symbol, symbol##_end},
static const page_file FILES[] = {
#include "page_files.inc"
};

const page_file *page_find(const char *name) {
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
        if (strcmp(FILES[i].name, name) == 0)
            return &FILES[i];
    return NULL;
}

const char *page_media_type(const page_file *file) {
    const char *extension = strrchr(file->name, '.');
    return strcmp(extension, ".js") == 0    ? "text/javascript"
           : strcmp(extension, ".css") == 0 ? "text/css"
           : strcmp(extension, ".svg") == 0 ? "image/svg+xml"
                                            : "text/html; charset=utf-8";
}
