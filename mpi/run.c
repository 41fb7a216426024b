/* vivace-mpi run: the ordinary command, in a universe that is linked to the other ranks. */
#include <limits.h>
#include <string.h>

#include "ranks.h"

typedef struct transfers {
    MPI_Request requests[4];
    int count;
} transfers;

/* The analyser cannot follow a request from one function to another.
 * NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static int count_of(size_t size) {
    if (size > INT_MAX)
        ranks_abort("the grid is too wide: a halo is past MPI's limit of 2 GiB");
    return (int)size;
}

static void start_sending(void *user, unsigned to, const void *data, size_t size) {
    transfers *t = user;
    MPI_Isend(data, count_of(size), MPI_BYTE, (int)to, 0, MPI_COMM_WORLD, &t->requests[t->count++]);
}

static void start_receiving(void *user, unsigned from, void *data, size_t size) {
    transfers *t = user;
    MPI_Irecv(data, count_of(size), MPI_BYTE, (int)from, 0, MPI_COMM_WORLD,
              &t->requests[t->count++]);
}

static void poll_transfers(void *user) {
    transfers *t = user;
    int done = 0;
    MPI_Testall(t->count, t->requests, &done, MPI_STATUSES_IGNORE);
}

static void await_transfers(void *user) {
    transfers *t = user;
    MPI_Waitall(t->count, t->requests, MPI_STATUSES_IGNORE);
    t->count = 0;
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static vivace_link link_over(transfers *t) {
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return (vivace_link){.rank = (unsigned)rank,
                         .ranks = (unsigned)ranks,
                         .send = start_sending,
                         .receive = start_receiving,
                         .poll = poll_transfers,
                         .wait = await_transfers,
                         .user = t};
}

exit_status run_lead(session *s) {
    const char *engine = s->options.engine;
    if (strcmp(engine, "auto") != 0 && strcmp(engine, "dense") != 0)
        return complain(WRONG_USAGE, "a cluster runs the dense engine, not %s", engine);
    ranks_assign(s, RUN_JOB);
    transfers under_way = {0};
    vivace_link link = link_over(&under_way);
    if (vivace_lead(s->universe, &link) != VIVACE_OK)
        ranks_abort(vivace_message(s->universe));
    exit_status status = RUN_COMMAND.perform(s);
    vivace_dismiss(s->universe);
    ranks_finish(); /* now, as a session that got a signal ends by it */
    return status;
}

void run_serve(vivace_universe *universe) {
    transfers under_way = {0};
    vivace_link link = link_over(&under_way);
    if (vivace_serve(universe, &link) != VIVACE_OK)
        ranks_abort(vivace_message(universe));
}
