#include "call.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

static const char CAPSULE[] = "vivace.universe";

static void destroy_handle(PyObject *capsule) {
    handle *self = PyCapsule_GetPointer(capsule, CAPSULE);
    vivace_destroy(self->universe);
    free(self);
}

PyObject *handle_create(void) {
    handle *self = calloc(1, sizeof *self);
    vivace_universe *universe = vivace_create();
    PyObject *capsule =
        self && universe ? PyCapsule_New(self, CAPSULE, destroy_handle) : PyErr_NoMemory();
    if (capsule && self) {
        self->universe = universe;
        return capsule; /* NOLINT(clang-analyzer-unix.Malloc): it owns the handle */
    }
    vivace_destroy(universe);
    free(self);
    return NULL;
}

int as_handle(PyObject *object, void *result) {
    return (*(handle **)result = PyCapsule_GetPointer(object, CAPSULE)) != NULL;
}

/* ---- One thread at a time ---- */

static bool is_held_by(const handle *self, unsigned long thread) {
    return self->holder && self->holder->thread == thread;
}

/* Polling takes both handles at once, so it cannot deadlock, and it answers Ctrl-C. */
static bool wait_for(handle *first, handle *second) {
    first->waiting++;
    second->waiting++;
    bool interrupted = false;
    do {
        PyThreadState *state = PyEval_SaveThread();
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        PyEval_RestoreThread(state);
        interrupted = PyErr_CheckSignals() < 0;
    } while (!interrupted && (first->holder || second->holder));
    first->waiting--;
    second->waiting--;
    return !interrupted;
}

bool call_hold(call *self, handle *first, handle *second) {
    second = second ? second : first;
    self->thread = PyThread_get_thread_ident();
    if (is_held_by(first, self->thread) || is_held_by(second, self->thread)) {
        PyErr_SetString(PyExc_RuntimeError, "the universe is in the middle of another call");
        return false;
    }
    /* A newcomer lets those who wait go first, or a loop of calls would shut them out. */
    if ((first->holder || second->holder || first->waiting || second->waiting) &&
        !wait_for(first, second))
        return false;
    self->held[0] = first;
    self->held[1] = second;
    first->holder = second->holder = self;
    return true;
}

void call_let_go(call *self) {
    for (int i = 0; i < 2 && self->held[i]; i++) {
        vivace_uncancel(self->held[i]->universe); /* a request that came too late */
        self->held[i]->holder = NULL;
    }
}

/* ---- Ctrl-C ----
 *
 * Python's handler only notes a signal, for the main thread to act on when it is back. So while
 * that thread is in the library, ours stands in front of Python's. It may run on any thread. */

static unsigned long main_thread;
static struct sigaction python_action;
static _Atomic(call *) interruptible;
static atomic_int handlers_running;

static void interrupt(int number) {
    python_action.sa_handler(number);
    handlers_running++;
    for (const call *each = interruptible; each; each = each->outer)
        for (int i = 0; i < 2; i++)
            vivace_cancel(each->held[i]->universe);
    handlers_running--;
}

static void catch_interrupt(call *self) {
    self->outer = interruptible;
    interruptible = self;
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    self->catches_interrupt = !(action.sa_flags & SA_SIGINFO) && action.sa_handler != SIG_IGN &&
                              action.sa_handler != SIG_DFL && action.sa_handler != interrupt;
    if (!self->catches_interrupt)
        return;
    python_action = action;
    action.sa_handler = interrupt;
    sigaction(SIGINT, &action, NULL);
}

static void release_interrupt(call *self) {
    if (self->catches_interrupt) {
        struct sigaction found;
        sigaction(SIGINT, &python_action, &found);
        if (found.sa_handler != interrupt) /* a Python handler has set another */
            sigaction(SIGINT, &found, NULL);
    }
    interruptible = self->outer;
    while (handlers_running)
        sched_yield();
}

static void after_fork(void) {
    if (main_thread != PyThread_get_thread_ident())
        interruptible = NULL;
    main_thread = PyThread_get_thread_ident();
    handlers_running = 0;
}

bool calls_init(void) {
    PyObject *threading = PyImport_ImportModule("threading");
    PyObject *thread = threading ? PyObject_CallMethod(threading, "main_thread", NULL) : NULL;
    PyObject *ident = thread ? PyObject_GetAttrString(thread, "ident") : NULL;
    main_thread = ident ? PyLong_AsUnsignedLong(ident) : 0;
    Py_XDECREF(ident);
    Py_XDECREF(thread);
    Py_XDECREF(threading);
    pthread_atfork(NULL, NULL, after_fork);
    return !PyErr_Occurred();
}

bool call_check_signals(const vivace_progress *progress, void *user) {
    (void)progress;
    call *self = ((handle *)user)->holder;
    if (self->thread != main_thread || PyThread_get_thread_ident() != main_thread)
        return true;
    PyEval_RestoreThread(self->state);
    bool go_on = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    self->state = PyEval_SaveThread();
    return go_on;
}

/* ---- Leaving Python and coming back ---- */

bool call_begin(call *self) {
    if (self->thread == main_thread) {
        catch_interrupt(self);
        if (PyErr_CheckSignals() < 0) { /* it came just before */
            release_interrupt(self);
            return false;
        }
    }
    self->state = PyEval_SaveThread();
    return true;
}

static void raise_failure(vivace_status status, const char *message) {
    PyObject *errors = PyImport_ImportModule("vivace._errors");
    PyObject *error = errors ? PyObject_CallMethod(errors, "failure", "iy", status, message) : NULL;
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
}

bool call_end(call *self, vivace_status status) {
    PyEval_RestoreThread(self->state);
    if (self->thread == main_thread)
        release_interrupt(self);
    return call_check(self, status);
}

bool call_check(const call *self, vivace_status status) {
    if (status != VIVACE_OK && !PyErr_Occurred() && PyErr_CheckSignals() == 0)
        raise_failure(status, vivace_message(self->held[0]->universe));
    return !PyErr_Occurred();
}
