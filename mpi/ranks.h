/* Rank 0 is the vivace command: it alone reads the options and the files, hears signals, prints and
 * decides. The other ranks wait to be given one job, do it, and end.
 *
 * No MPI call's result is checked, since MPI's default on any error is to end all ranks. */
#pragma once

#include <mpi.h>

#include "session.h"

typedef enum job_kind { NO_JOB, RUN_JOB, CENSUS_JOB } job_kind;

/* Returns this process's rank. */
int ranks_start(int *argc, char ***argv);

/* On rank 0. Gives every rank the job and the session's options. */
void ranks_assign(session *s, job_kind kind);

/* On the others. Configures the universe, and tells with which options. */
job_kind ranks_await(vivace_universe *universe, vivace_options *options);

/* Every rank calls it once its job is over. Later calls do nothing. */
void ranks_finish(void);

/* For a failure that rank 0 cannot be told of. */
_Noreturn void ranks_abort(const char *reason);

exit_status run_lead(session *s);
void run_serve(vivace_universe *universe);

exit_status census_lead(session *s);
void census_serve(vivace_universe *universe, vivace_options options);
