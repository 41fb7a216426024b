/* What keeps a small file from costing much. docs/limits.md states each of these.
 *
 * Where a limit has a free part, the rest grows with the file as it is stored, so gzip buys no
 * time or memory. */
#pragma once

enum {
    VV_MAX_COMMENTS = 32 << 20,
    VV_MAX_RULE_FILE = 16 << 20,
    VV_MAX_SETTINGS = 100,       /* rules and generations, which can be slow to read */
    VV_MAX_IDLE_TEXT = 64 << 20, /* bytes in a row without a new live cell */
    VV_MAX_IDLE_LINES = 4 << 20,
    VV_FREE_GZIP_TEXT = 64 << 20,
    VV_GZIP_TEXT_PER_BYTE = 256, /* our own gzip files stay below it */
    VV_FREE_PIECES = 1 << 23,    /* lines, and runs that are read one at a time */
    VV_PIECES_PER_BYTE = 32,
    VV_FREE_BLOCKS = 1 << 18, /* shared among the planes */
    VV_BLOCKS_PER_BYTE = 4,   /* or 1 in gzip; the stripes of a spacefiller need that many */
    VV_FREE_NODES = 1 << 22,  /* of a macrocell file, and one more for each byte */
    VV_MAX_UNPACKED_BLOCKS = 1 << 22, /* of a tree that is saved cell by cell */
    VV_MAX_PICTURE_SIDE = 1 << 21,
    VV_FREE_PICTURE_AREA = 1 << 28,
    VV_MAX_PICTURE_AREA_PER_CELL = 256, /* past the free area */
};

#define VV_UNPACK_FIRST "; unpack the file first if you trust it"
