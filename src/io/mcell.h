/* The files of Mirek Wojtowicz's MCell, placed as Golly places them. */
#pragma once

#include "io/reader.h"

bool vv_is_mcell_header(vv_text line);

/* Starts at the header. */
vivace_status vv_read_mcell(vv_reader *reader);
