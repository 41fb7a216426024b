#include "ranks.h"

#include <sched.h>
#include <stdlib.h>

typedef struct assignment {
    job_kind kind;
    vivace_simd simd;
    unsigned threads;
    size_t memory;
} assignment;

static int own_rank;
static bool assigned;

/* Ranks on one machine share its memory, and whichever cores they are not bound to. */
static int machine_ranks = 1;
static unsigned own_cores = 1;

static void survey_machine(void) {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &machine_ranks);
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    (void)sched_getaffinity(0, sizeof allowed, &allowed);
    int users[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        users[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    MPI_Comm_free(&machine);
    double share = 1e-6; /* so that thirds add up */
    for (int core = 0; core < CPU_SETSIZE; core++)
        share += CPU_ISSET(core, &allowed) ? 1.0 / users[core] : 0;
    own_cores = share < 1 ? 1 : (unsigned)share;
}

int ranks_start(int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    survey_machine();
    return own_rank;
}

static void broadcast(assignment *job) {
    MPI_Bcast(job, sizeof *job, MPI_BYTE, 0, MPI_COMM_WORLD);
    assigned = true;
}

static void configure_share(vivace_universe *universe, vivace_options *options) {
    if (options->threads == 0)
        options->threads = own_cores;
    if (options->memory == 0)
        options->memory = vivace_memory_left(universe) / (size_t)machine_ranks;
    if (vivace_configure(universe, options) != VIVACE_OK)
        ranks_abort(vivace_message(universe));
}

void ranks_assign(session *s, job_kind kind) {
    broadcast(&(assignment){kind, s->options.simd, s->options.threads, s->options.memory});
    configure_share(s->universe, &s->options);
}

job_kind ranks_await(vivace_universe *universe, vivace_options *options) {
    assignment job = {.kind = NO_JOB};
    broadcast(&job);
    *options = vivace_defaults();
    options->simd = job.simd;
    options->threads = job.threads;
    options->memory = job.memory;
    configure_share(universe, options);
    return job.kind;
}

void ranks_finish(void) {
    int finished = 0;
    MPI_Finalized(&finished);
    if (finished)
        return;
    if (!assigned)
        broadcast(&(assignment){.kind = NO_JOB});
    (void)fflush(NULL);
    MPI_Finalize();
}

void ranks_abort(const char *reason) {
    complain(FAILED, "rank %d: %s", own_rank, reason);
    MPI_Abort(MPI_COMM_WORLD, FAILED);
    abort();
}
