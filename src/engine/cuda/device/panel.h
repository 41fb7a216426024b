/* The kernel that advances a sheet too small to keep every thread's pipeline full, and any sheet
 * by less than a whole pass.
 *
 * A block of threads takes a panel: a few chunks of one band, with a halo of rows above and below.
 * Each thread holds a few rows, and shows the outer two to the others every generation.
 */
#pragma once

#include "engine/cuda/device/rows.h"

/* Every thread's first and last row, in halves so that neighbouring threads use different banks.
 */
typedef struct vv_board {
    vv_half half[2][2][VV_PANEL_THREADS];
} vv_board;

typedef struct vv_holder {
    vv_walker walker;
    vv_row rows[VV_METHODS - 1];
    uint32_t y, in_band; /* of the first row; above the grid or the band, they wrap round */
    bool past_edge;      /* right of the last chunk */
} vv_holder;

VV_GATE void vv_show(vv_board *board, uint32_t thread, const vv_holder *holder, uint32_t rows) {
    VV_UNROLLED for (int half = 0; half < 2; half++) {
        board->half[0][half][thread] = vv_half_of(holder->rows[0], half, UINT32_MAX);
        if (rows > 1)
            board->half[1][half][thread] = vv_half_of(holder->rows[rows - 1], half, UINT32_MAX);
    }
}

VV_GATE vv_row vv_look(const vv_board *board, int side, uint32_t thread) {
    vv_half halves[2] = {board->half[side][0][thread], board->half[side][1][thread]};
    vv_row row;
    VV_UNROLLED for (int i = 0; i < VV_CHUNK_WORDS; i++) {
        row.word[i] = halves[i / VV_HALF].word[i % VV_HALF];
    }
    return row;
}

VV_GATE void vv_hold(vv_holder *holder, const vv_pass_job *job, uint32_t panel, uint32_t thread,
                     uint32_t rows, vv_circuit circuit, bool walled) {
    uint32_t chunks = job->sheet.chunks;
    uint32_t halo_rows = VV_HALO_CELLS(job->sheet.halo);
    uint32_t panels_across = (chunks + job->panel_chunks - 1) / job->panel_chunks;
    uint32_t chunk = panel % panels_across * job->panel_chunks + thread % job->panel_chunks;
    uint32_t row = thread / job->panel_chunks * rows;
    uint32_t y = panel / panels_across * job->band_rows + row;
    holder->walker = vv_walker_at(job, circuit, walled, job->sheet.halo,
                                  vv_least(chunk, chunks - 1), y, halo_rows);
    holder->y = y - halo_rows;
    holder->in_band = row - halo_rows;
    holder->past_edge = chunk >= chunks;
    VV_UNROLLED for (uint32_t i = 0; i < rows; i++) {
        vv_fetched fetched = vv_fetch(&holder->walker);
        holder->rows[i] = vv_with_halo(&holder->walker, &fetched, holder->y + i);
    }
}

VV_GATE void vv_step_held(vv_holder *holder, uint32_t rows, vv_row above, vv_row below) {
    VV_UNROLLED for (uint32_t i = 0; i < rows; i++) {
        vv_row middle = holder->rows[i];
        holder->rows[i] = vv_next_row(&holder->walker, above, middle,
                                      i + 1 < rows ? holder->rows[i + 1] : below, holder->y + i);
        above = middle;
    }
}

VV_KERNEL void vv_panel(const vv_pass_job *job, uint64_t id, uint32_t rows, vv_circuit circuit,
                        bool walled) {
    VV_SHARED vv_board boards[2]; /* in turn, so that one barrier a generation is enough */
    VV_PER_THREAD(vv_holder, holders);
    uint32_t across = job->panel_chunks;
    uint32_t size = VV_PANEL_SIZE(job->sheet.halo, across, job->band_rows, rows);
    if (!VV_RUNS_BLOCK(id, size))
        return;
    VV_EACH_THREAD (thread, size) {
        vv_holder *own = &VV_OWN(holders, thread);
        vv_hold(own, job, VV_BLOCK_OF(id, size), thread, rows, circuit, walled);
        vv_show(&boards[0], thread, own, rows);
    }
    VV_ROLLED for (uint32_t done = 0; done < job->generations; done++) {
        const vv_board *board = &boards[done % 2];
        VV_BARRIER();
        VV_EACH_THREAD (thread, size) { /* the outermost rows may take any neighbour */
            vv_holder *own = &VV_OWN(holders, thread);
            vv_step_held(own, rows,
                         vv_look(board, rows > 1, thread < across ? thread : thread - across),
                         vv_look(board, 0, thread + across < size ? thread + across : thread));
            vv_show(&boards[1 - done % 2], thread, own, rows);
        }
    }
    VV_EACH_THREAD (thread, size) {
        const vv_holder *own = &VV_OWN(holders, thread);
        VV_UNROLLED for (uint32_t i = 0; i < rows; i++) {
            if (!own->past_edge && own->in_band + i < job->band_rows)
                vv_store(&own->walker, own->rows[i], own->y + i);
        }
    }
}
