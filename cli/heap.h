#pragma once

/* Puts all but the start of the heap on huge pages. A fresh process pays for each page that it
 * touches, and a huge one costs as much as fifty of its 512 parts. Call before any allocation. */
void heap_prepare(void);
