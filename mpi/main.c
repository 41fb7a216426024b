/* The vivace-mpi program. */
#include <signal.h>

#include "dispatch.h"
#include "ranks.h"

/* A launcher kills soon after it passes on a Ctrl-C, but passes on SIGUSR1 and waits. */
static void on_stop_request(int number) {
    (void)number;
    (void)raise(SIGINT);
}

static exit_status lead(int count, const char **words) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_stop_request}, NULL);
    command run = RUN_COMMAND;
    run.example = "mpirun vivace-mpi run 65536x65536 -r B3/S23:T65536,65536 -n 1000";
    run.perform = run_lead;
    command census = CENSUS_COMMAND;
    census.example = "mpirun vivace-mpi census --soups 1e9 --seed k_mine --checkpoint counts";
    census.perform = census_lead;
    const command *const commands[] = {&run, &census, NULL};
    program self = {"vivace-mpi", "shares a bounded grid or a census among MPI's ranks", commands};
    return dispatch(&self, count, words);
}

/* Rank 0 needs the others to save what a signal interrupts. */
static exit_status serve(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++)
        (void)signal(SIGNALS[i], SIG_IGN);
    vivace_universe *universe = vivace_create();
    if (!universe)
        ranks_abort("out of memory");
    vivace_options options;
    job_kind kind = ranks_await(universe, &options);
    if (kind == RUN_JOB)
        run_serve(universe);
    if (kind == CENSUS_JOB)
        census_serve(universe, options);
    vivace_destroy(universe);
    return DONE;
}

int main(int argc, char **argv) {
    int rank = ranks_start(&argc, &argv);
    exit_status status = rank == 0 ? lead(argc - 1, (const char **)argv + 1) : serve();
    ranks_finish();
    return (int)status;
}
