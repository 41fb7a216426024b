/* vivace-mpi census: the ordinary command, whose soups the ranks count in ranges.
 *
 * Rank 0's main thread gives a range to whoever has none, and merges the census that comes back.
 * So its census, which knows the soups that it has, is always fit to be a checkpoint, and a range
 * that was out when the job died is simply missing. A second thread of rank 0 takes ranges as any
 * other rank does, so that a slow soup there keeps nobody waiting. */
#include "census.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ranks.h"

enum { RANGE_TAG, CENSUS_TAG, FAILURE_TAG };
enum { FIRST_SOUPS = 256, MOST_GROWTH = 16 };

/* Long ranges repay the tables that each starts by filling. Short ones end the job evenly. */
static const double LONGEST_RANGE = 4;
static const double SHORTEST_RANGE = 0.05;

static const struct timespec NAP = {.tv_nsec = 2000000};

/* One of no soups ends a rank's work, even in the middle of another range. */
typedef struct range {
    uint64_t first, count;
} range;

typedef struct bytes {
    char *data;
    size_t size;
} bytes;

/* All that a rank needs to know. */
typedef struct terms {
    bytes rule, rules_dir; /* strings, of which the second may be empty */
    bytes blank;           /* a census of no soups */
} terms;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        ranks_abort("out of memory");
    return memory;
}

static void broadcast(bytes *b) {
    MPI_Bcast(&b->size, sizeof b->size, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (!b->data)
        b->data = allocate(b->size, 1);
    MPI_Bcast(b->data, (int)b->size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static bytes copy_of(const char *string) {
    size_t size = strlen(string) + 1;
    return (bytes){memcpy(allocate(size, 1), string, size), size};
}

static void share_terms(terms *t) {
    broadcast(&t->rule);
    broadcast(&t->rules_dir);
    broadcast(&t->blank);
}

static void release_terms(terms *t) {
    free(t->rule.data);
    free(t->rules_dir.data);
    free(t->blank.data);
}

/* ---- Counting ---- */

static bool is_not_recalled(const vivace_progress *progress, void *user) {
    (void)progress;
    (void)user;
    int recalled = 0;
    MPI_Iprobe(0, RANGE_TAG, MPI_COMM_WORLD, &recalled, MPI_STATUS_IGNORE);
    return !recalled;
}

static vivace_status count_range(vivace_universe *universe, bytes blank, range r, bytes *result) {
    vivace_census *census = NULL;
    vivace_status status = vivace_census_restore(universe, blank.data, blank.size, &census);
    if (status == VIVACE_OK)
        status = vivace_census_run(census, r.first, r.count);
    if (status == VIVACE_OK || status == VIVACE_CANCELLED)
        status = vivace_census_save(census, &result->data, &result->size);
    vivace_census_destroy(census);
    return status;
}

static void take_ranges(vivace_universe *universe, vivace_options options, const terms *given) {
    options.progress = is_not_recalled;
    options.rules_dir = *given->rules_dir.data ? given->rules_dir.data : NULL;
    vivace_status status = vivace_configure(universe, &options);
    if (status == VIVACE_OK)
        status = vivace_set_rule(universe, given->rule.data);
    for (range r;;) {
        MPI_Recv(&r, sizeof r, MPI_BYTE, 0, RANGE_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (r.count == 0)
            return;
        bytes result = {0};
        if (status == VIVACE_OK)
            status = count_range(universe, given->blank, r, &result);
        const char *reason = vivace_message(universe);
        if (status == VIVACE_OK)
            MPI_Send(result.data, (int)result.size, MPI_BYTE, 0, CENSUS_TAG, MPI_COMM_WORLD);
        else
            MPI_Send(reason, (int)strlen(reason), MPI_BYTE, 0, FAILURE_TAG, MPI_COMM_WORLD);
        free(result.data);
    }
}

void census_serve(vivace_universe *universe, vivace_options options) {
    terms given = {0};
    share_terms(&given);
    take_ranges(universe, options, &given);
    release_terms(&given);
}

/* ---- Giving out ---- */

typedef struct worker {
    range out;
    double since;
    double rate, most; /* soups a second in its last range, and the most for its next */
} worker;

typedef struct dealer {
    session *s;
    vivace_census *census;
    terms terms;
    pthread_t own_worker;
    range left;           /* not yet given out, though the census may have some from a checkpoint */
    worker *workers;      /* by rank; NULL until they have started */
    MPI_Request *recalls; /* NULL until they have been sent */
    int ranks, busy;
    exit_status status; /* only the first failure is told */
} dealer;

static void *work_beside(void *user) {
    const dealer *d = user;
    vivace_universe *universe = vivace_create();
    if (!universe)
        ranks_abort("out of memory");
    take_ranges(universe, d->s->options, &d->terms);
    vivace_destroy(universe);
    return NULL;
}

static void give_range(dealer *d, int rank) {
    worker *w = &d->workers[rank];
    range r = d->left;
    (void)vivace_census_missing(d->census, &r.first, &r.count);
    double fair = fmax((double)d->left.count / (2.0 * d->ranks), w->rate * SHORTEST_RANGE);
    double wanted = ceil(fmin(fair, w->most));
    if (wanted < (double)r.count)
        r.count = (uint64_t)wanted;
    d->left.count -= r.first + r.count - d->left.first;
    d->left.first = r.first + r.count;
    if (r.count == 0)
        return;
    w->out = r;
    w->since = seconds_now();
    d->busy++;
    MPI_Send(&r, sizeof r, MPI_BYTE, rank, RANGE_TAG, MPI_COMM_WORLD);
}

static exit_status start_workers(dealer *d) {
    session *s = d->s;
    terms *t = &d->terms;
    vivace_census *blank = NULL;
    range checked = d->left;
    TRY(session_check(s, vivace_census_missing(d->census, &checked.first, &checked.count)));
    TRY(census_create(s, &blank));
    vivace_status status = vivace_census_save(blank, &t->blank.data, &t->blank.size);
    vivace_census_destroy(blank);
    TRY(session_check(s, status));
    t->rule = copy_of(vivace_rule(s->universe));
    t->rules_dir = copy_of(s->options.rules_dir ? s->options.rules_dir : "");
    ranks_assign(s, CENSUS_JOB);
    share_terms(t);
    if (pthread_create(&d->own_worker, NULL, work_beside, d) != 0)
        ranks_abort("cannot start a thread");
    MPI_Comm_size(MPI_COMM_WORLD, &d->ranks);
    d->workers = allocate((size_t)d->ranks, sizeof *d->workers);
    for (int rank = 0; rank < d->ranks; rank++) {
        d->workers[rank].most = (double)FIRST_SOUPS * s->options.threads;
        give_range(d, rank);
    }
    return DONE;
}

static exit_status merge(dealer *d, bytes result) {
    vivace_census *part = NULL;
    vivace_status status = vivace_census_restore(d->s->universe, result.data, result.size, &part);
    if (status == VIVACE_OK)
        status = vivace_census_merge(d->census, part);
    vivace_census_destroy(part);
    return session_check(d->s, status);
}

static bool has_mail(MPI_Status *mail) {
    int found = 0;
    for (int tag = CENSUS_TAG; tag <= FAILURE_TAG && !found; tag++)
        MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, mail);
    return found;
}

/* Takes one result, or naps: MPI's own waiting would spin on the core that counts soups. */
static void collect(dealer *d) {
    MPI_Status mail;
    if (!has_mail(&mail)) {
        nanosleep(&NAP, NULL);
        return;
    }
    int rank = mail.MPI_SOURCE;
    int size = 0;
    MPI_Get_count(&mail, MPI_BYTE, &size);
    bytes result = {allocate((size_t)size + 1, 1), (size_t)size};
    MPI_Recv(result.data, size, MPI_BYTE, rank, mail.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (d->status == DONE)
        d->status = mail.MPI_TAG == CENSUS_TAG ? merge(d, result)
                                               : complain(FAILED, "rank %d: %s", rank, result.data);
    free(result.data);
    worker *w = &d->workers[rank];
    w->rate = (double)w->out.count / (seconds_now() - w->since);
    w->most = fmin(w->rate * LONGEST_RANGE, (double)w->out.count * MOST_GROWTH);
    d->busy--;
    if (d->status == DONE && !d->recalls)
        give_range(d, rank);
}

/* Ends every rank's work, and takes the soups that it has finished. */
static void recall_workers(dealer *d) {
    static const range NOTHING = {0};
    if (!d->workers || d->recalls)
        return;
    d->recalls = allocate((size_t)d->ranks, sizeof(MPI_Request));
    for (int rank = 0; rank < d->ranks; rank++)
        MPI_Isend(&NOTHING, sizeof NOTHING, MPI_BYTE, rank, RANGE_TAG, MPI_COMM_WORLD,
                  &d->recalls[rank]);
    while (d->busy > 0)
        collect(d);
    MPI_Waitall(d->ranks, d->recalls, MPI_STATUSES_IGNORE);
    pthread_join(d->own_worker, NULL);
}

static bool wants_pause(const dealer *d) {
    vivace_int soups;
    vivace_int_set(&soups, (int64_t)vivace_census_soups(d->census));
    vivace_progress progress = {.generation = &soups, .engine = "census"};
    return !d->s->options.progress(&progress, d->s->options.user);
}

/* The ranks count on through a pause. */
static exit_status deal(void *user, vivace_census *census, uint64_t first, uint64_t count) {
    dealer *d = user;
    if (!d->workers) {
        int level = 0;
        MPI_Query_thread(&level);
        if (level < MPI_THREAD_MULTIPLE)
            return complain(FAILED, "a census needs an MPI that supports MPI_THREAD_MULTIPLE");
        d->census = census;
        d->left = (range){first, count};
        TRY(start_workers(d));
    }
    while (d->busy > 0 && d->status == DONE && session_interruptions() == 0) {
        collect(d);
        if (d->status == DONE && wants_pause(d) && session_interruptions() == 0)
            return INTERRUPTED;
    }
    recall_workers(d);
    TRY(d->status);
    /* This finds nothing left to do, or else the signal that is waiting to cancel it. */
    return census_count_here(d->s, census, first, count);
}

exit_status census_lead(session *s) {
    dealer d = {.s = s};
    exit_status status = census_perform(s, deal, &d);
    d.status = FAILED; /* the census is gone, so ranges that are still out must not be merged */
    recall_workers(&d);
    free(d.recalls);
    free(d.workers);
    release_terms(&d.terms);
    ranks_finish();
    return status;
}
