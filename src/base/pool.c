/* A loop is open while `epoch` is odd. A helper enters by raising `inside` and then checking that
 * the same loop is still open; the caller closes the loop and then waits for `inside` to be 0.
 * One of the two always sees the other, so no helper touches a loop that has ended.
 *
 * Loops follow each other within microseconds, so helpers spin for a while before they sleep. */
#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/machine.h"

enum { SPINS_BEFORE_YIELD = 1 << 10, SPINS_BEFORE_SLEEP = 1 << 11, STACK_SIZE = 1 << 20 };
enum { SAFE_DEPTH = 256, FRAME_SIZE = 2048 /* even with sanitizers */ };

typedef struct worker {
    alignas(64) atomic_size_t next;
    size_t end;
    pthread_t thread;
    struct vv_pool *pool;
} worker;

typedef struct vv_pool {
    alignas(64) atomic_uint epoch;
    atomic_bool stopping;
    unsigned active; /* workers in the current loop */
    vv_task_fn *task;
    void *job;
    alignas(64) atomic_uint inside;
    alignas(64) atomic_uint sleepers;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pid_t process;    /* threads do not survive a fork */
    unsigned started; /* workers, counting the caller as the first */
    unsigned cores;
    size_t quota;
    worker workers[VV_MAX_THREADS];
} vv_pool;

void vv_relax(unsigned spins) {
    if (spins >= SPINS_BEFORE_YIELD) {
        sched_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void work(vv_pool *pool, unsigned self) {
    for (unsigned i = 0; i < pool->active; i++) {
        worker *owner = &pool->workers[(self + i) % pool->active];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            size_t task = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
            if (task < owner->end)
                pool->task(pool->job, task, self);
        }
    }
}

static unsigned await_change(vv_pool *pool, unsigned seen) {
    unsigned epoch = seen;
    for (unsigned spins = 0; spins < SPINS_BEFORE_SLEEP; spins++) {
        epoch = atomic_load(&pool->epoch);
        if (epoch != seen)
            return epoch;
        vv_relax(spins);
    }
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while ((epoch = atomic_load(&pool->epoch)) == seen)
        pthread_cond_wait(&pool->wake, &pool->lock);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
    return epoch;
}

static void *help(void *argument) {
    worker *self = argument;
    vv_pool *pool = self->pool;
    unsigned index = (unsigned)(self - pool->workers);
    for (unsigned epoch = 0; !atomic_load(&pool->stopping);) {
        epoch = await_change(pool, epoch);
        if (epoch % 2 == 0)
            continue;
        atomic_fetch_add(&pool->inside, 1);
        if (atomic_load(&pool->epoch) == epoch && index < pool->active)
            work(pool, index);
        atomic_fetch_sub(&pool->inside, 1);
    }
    return NULL;
}

static void announce(vv_pool *pool, unsigned steps) {
    atomic_fetch_add(&pool->epoch, steps);
    if (atomic_load(&pool->sleepers) == 0 || pool->process != getpid())
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}

static vv_pool *create_pool(void) {
    vv_pool *pool = aligned_alloc(alignof(vv_pool), sizeof *pool);
    if (!pool)
        return NULL;
    memset(pool, 0, offsetof(vv_pool, workers));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pool->process = getpid();
    pool->started = 1;
    pool->cores = vv_available_cores();
    pool->quota = vv_core_quota();
    return pool;
}

/* Our threads block all signals, which stay with the host program's own. */
static bool start_thread(pthread_t *thread, size_t stack, void *(*work_fn)(void *),
                         void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack);
    bool started = pthread_create(thread, &attributes, work_fn, argument) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void start_helpers(vv_pool *pool, unsigned workers) {
    for (; pool->started < workers && pool->process == getpid(); pool->started++) {
        worker *helper = &pool->workers[pool->started];
        helper->pool = pool;
        if (!start_thread(&helper->thread, STACK_SIZE, help, helper))
            break;
    }
}

void vv_parallel(vv_context *context, unsigned workers, size_t count, vv_task_fn *task, void *job) {
    workers = (unsigned)VV_MIN(VV_MIN(workers, context->threads), count);
    if (workers > 1 && !context->pool)
        context->pool = create_pool();
    vv_pool *pool = context->pool;
    /* Threads that spin would use up a container's quota. Another count was asked for on purpose.
     */
    if (pool && context->threads == pool->cores)
        workers = (unsigned)VV_MIN(workers, pool->quota);
    if (workers <= 1 || !pool) {
        for (size_t i = 0; i < count; i++)
            task(job, i, 0);
        return;
    }
    if (pool->started < workers)
        start_helpers(pool, workers);
    pool->active = VV_MIN(workers, pool->started);
    pool->task = task;
    pool->job = job;
    for (unsigned i = 0; i < pool->active; i++) {
        atomic_store_explicit(&pool->workers[i].next, count * i / pool->active,
                              memory_order_relaxed);
        pool->workers[i].end = count * (i + 1) / pool->active;
    }
    announce(pool, 1);
    work(pool, 0);
    atomic_fetch_add(&pool->epoch, 1);
    for (unsigned spins = 0; atomic_load(&pool->inside) > 0; spins++) {
        if (spins == SPINS_BEFORE_YIELD && pool->process != getpid())
            atomic_store(&pool->inside, 0); /* a late helper was looking in during the fork */
        vv_relax(spins);
    }
}

void vv_pool_stop(vv_context *context) {
    vv_pool *pool = context->pool;
    if (pool && pool->process == getpid()) {
        atomic_store(&pool->stopping, true);
        announce(pool, 2);
        for (unsigned i = 1; i < pool->started; i++)
            pthread_join(pool->workers[i].thread, NULL);
        pthread_cond_destroy(&pool->wake);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
    context->pool = NULL;
}

typedef struct deep_call {
    vivace_status (*call)(void *);
    void *argument;
    vivace_status status;
} deep_call;

static void *make_call(void *argument) {
    deep_call *deep = argument;
    deep->status = deep->call(deep->argument);
    return NULL;
}

vivace_status vv_call_deep(vv_context *context, size_t depth, vivace_status (*call)(void *),
                           void *argument) {
    if (depth <= SAFE_DEPTH)
        return call(argument);
    deep_call deep = {call, argument, VIVACE_OK};
    pthread_t thread;
    if (!start_thread(&thread, STACK_SIZE + depth * FRAME_SIZE, make_call, &deep))
        return VV_FAIL(context, VIVACE_NO_MEMORY, "out of memory: cannot start a thread");
    pthread_join(thread, NULL);
    return deep.status;
}
