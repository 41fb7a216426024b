/* How a Python thread calls the library.
 *
 * A universe sits in a capsule, behind a handle. A call first holds its handles, so that other
 * threads wait, and keeps them until it has converted what the library lent it. In between, RUN()
 * gives up the GIL and, on the main thread, turns Ctrl-C into vivace_cancel(). */
#pragma once

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000 /* the first with the buffer protocol */
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include "vivace.h"

/* The GIL guards the members. */
typedef struct handle {
    vivace_universe *universe;
    struct call *holder;
    unsigned waiting; /* threads */
} handle;

typedef struct call {
    handle *held[2]; /* the second may be the first again */
    unsigned long thread;
    PyThreadState *state; /* while the GIL is released */
    struct call *outer;   /* one that a signal handler interrupted to make this one */
    bool catches_interrupt;
} call;

/* Functions that return bool or a pointer set an exception when they fail. */
bool calls_init(void);
PyObject *handle_create(void);
bool call_hold(call *self, handle *first, handle *second);
void call_let_go(call *self);
bool call_begin(call *self);
bool call_end(call *self, vivace_status status);
bool call_check(const call *self, vivace_status status);

/* For the options, with the handle as `user`: runs Python's signal handlers. */
bool call_check_signals(const vivace_progress *progress, void *user);

/* Holds handles to the end of the function. */
#define HOLD(first, second)                                                                        \
    __attribute__((cleanup(call_let_go))) call current = {0};                                      \
    if (!call_hold(&current, first, second))                                                       \
    return NULL

/* Returns from the calling function if the library call fails. */
#define RUN(library_call)                                                                          \
    if (!call_begin(&current) || !call_end(&current, library_call))                                \
    return NULL

/* The same for a call that is too short to repay giving up the GIL or watching for Ctrl-C. */
#define RUN_BRIEFLY(library_call)                                                                  \
    if (!call_check(&current, library_call))                                                       \
    return NULL

#define PARSE(...)                                                                                 \
    if (!PyArg_ParseTuple(arguments, __VA_ARGS__))                                                 \
    return NULL

#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define ENTRY(name)                                                                                \
    { #name, name, METH_VARARGS, NULL }

/* ---- convert.c. Each as_ function is a converter for "O&". ---- */

#define BUFFER(name) __attribute__((cleanup(PyBuffer_Release))) Py_buffer name = {0}

typedef struct optional_rect {
    const vivace_rect *given; /* NULL for None */
    vivace_rect rect;
} optional_rect;

int as_handle(PyObject *object, void *result);
int as_number(PyObject *object, void *result); /* vivace_int */
int as_uint64(PyObject *object, void *result);
int as_unsigned(PyObject *object, void *result);
int as_rect(PyObject *object, void *result);
int as_optional_rect(PyObject *object, void *result);

PyObject *from_number(const vivace_int *number);

/* Frees `data`. */
PyObject *take_bytes(char *data, size_t size);

/* A tuple of names, up to the first NULL. */
PyObject *list_names(const char *(*name_at)(size_t index));

/* Whether a buffer is exactly a x b x c x d bytes. */
bool check_size(const Py_buffer *buffer, uint64_t a, uint64_t b, uint64_t c, uint64_t d);

extern PyMethodDef cell_functions[], analysis_functions[];
