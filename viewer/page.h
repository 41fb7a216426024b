/* The files of page/, which are built into the program. */
#pragma once

#include <stddef.h>

typedef struct page_file {
    const char *name;
    const char *start, *end;
} page_file;

/* NULL if there is none of that name. */
const page_file *page_find(const char *name);

const char *page_media_type(const page_file *file);
