/* What keeps a small file from costing much. docs/formats.md states each of these. */
#pragma once

enum {
    VV_MAX_COMMENTS = 32 << 20,
    VV_MAX_RULE_FILE = 16 << 20,
    VV_MAX_IDLE_TEXT = 128 << 20, /* bytes in a row without a live cell */
    VV_MAX_IDLE_LINES = 4 << 20,
    VV_FREE_GZIP_TEXT = 64 << 20,
    VV_MAX_GZIP_RATIO = 256,          /* past the free text; our own gzip files stay below it */
    VV_FREE_BLOCKS = 1 << 20,         /* and one more for each byte of the file as it is stored */
    VV_FREE_NODES = 1 << 22,          /* of a macrocell file, and likewise one more for each byte */
    VV_MAX_UNPACKED_BLOCKS = 1 << 22, /* of a tree that is saved cell by cell */
    VV_MAX_PICTURE_SIDE = 1 << 21,
    VV_FREE_PICTURE_AREA = 1 << 28,
    VV_MAX_PICTURE_AREA_PER_CELL = 256, /* past the free area */
};
