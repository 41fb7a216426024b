/* The kernel that advances a sheet too small to keep every thread's pipeline full, and any sheet
 * by less than a whole pass.
 *
 * A block of threads takes a panel: a few chunks of one band, with a halo of rows above and below.
 * Each thread holds one pair of rows, and shows it to the others every generation.
 */
#pragma once

#include "engine/cuda/device/rows.h"

/* Every thread's upper and lower row, in halves so that neighbouring threads use different banks.
 */
typedef struct vv_board {
    vv_half half[2][2][VV_PANEL_THREADS];
} vv_board;

typedef struct vv_holder {
    vv_walker walker;
    vv_pair pair;
    uint32_t y;
    bool owned; /* neither in the halo nor past the last chunk */
} vv_holder;

VV_GATE void vv_show(vv_board *board, int side, uint32_t thread, vv_row row) {
    VV_UNROLLED for (int half = 0; half < 2; half++) {
        board->half[side][half][thread] = vv_half_of(row, half, UINT32_MAX);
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

VV_GATE vv_holder vv_hold(const vv_pass_job *job, uint32_t panel, uint32_t thread,
                          vv_circuit circuit, bool walled) {
    uint32_t chunks = job->sheet.chunks;
    uint32_t panels_across = (chunks + job->panel_chunks - 1) / job->panel_chunks;
    uint32_t chunk = panel % panels_across * job->panel_chunks + thread % job->panel_chunks;
    uint32_t row = thread / job->panel_chunks * 2;
    uint32_t y = panel / panels_across * job->band_rows + row;
    vv_holder holder;
    holder.walker =
        vv_walker_at(job, circuit, walled, vv_least(chunk, chunks - 1), y, VV_HALO_CELLS);
    holder.y = y - VV_HALO_CELLS;
    holder.owned = chunk < chunks && row - VV_HALO_CELLS < job->band_rows;
    vv_fetched upper = vv_fetch(&holder.walker);
    vv_fetched lower = vv_fetch(&holder.walker);
    holder.pair.upper = vv_with_halo(&holder.walker, &upper, holder.y);
    holder.pair.lower = vv_with_halo(&holder.walker, &lower, holder.y + 1);
    return holder;
}

VV_GATE void vv_panel(const vv_pass_job *job, uint64_t id, vv_circuit circuit, bool walled) {
    VV_SHARED vv_board boards[2]; /* in turn, so that one barrier a generation is enough */
    VV_PER_THREAD(vv_holder, holders);
    uint32_t across = job->panel_chunks;
    uint32_t size = across * (job->band_rows / 2 + VV_HALO_CELLS);
    if (!VV_RUNS_BLOCK(id, size))
        return;
    VV_EACH_THREAD (thread, size) {
        VV_OWN(holders, thread) = vv_hold(job, VV_BLOCK_OF(id, size), thread, circuit, walled);
    }
    VV_ROLLED for (uint32_t done = 0; done < job->generations; done++) {
        vv_board *board = &boards[done % 2];
        VV_EACH_THREAD (thread, size) {
            vv_show(board, 0, thread, VV_OWN(holders, thread).pair.upper);
            vv_show(board, 1, thread, VV_OWN(holders, thread).pair.lower);
        }
        VV_BARRIER();
        VV_EACH_THREAD (thread, size) { /* the outermost rows may take any neighbour */
            vv_holder *own = &VV_OWN(holders, thread);
            vv_row above = vv_look(board, 1, thread < across ? thread : thread - across);
            vv_row below = vv_look(board, 0, thread + across < size ? thread + across : thread);
            own->pair = vv_next_pair(&own->walker, above, own->pair, below, own->y);
        }
    }
    VV_EACH_THREAD (thread, size) {
        const vv_holder *own = &VV_OWN(holders, thread);
        if (own->owned)
            vv_store(&own->walker, own->pair, own->y);
    }
}
