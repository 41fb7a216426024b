/* Between Python's values and the library's. */
#include "call.h"

static int read_limbs(PyObject *whole, bool negative, vivace_int *number) {
    PyObject *magnitude = PyNumber_Absolute(whole);
    PyObject *bytes = magnitude ? PyObject_CallMethod(magnitude, "to_bytes", "ns",
                                                      (Py_ssize_t)sizeof number->limbs, "little")
                                : NULL;
    Py_XDECREF(magnitude);
    if (!bytes)
        return 0;
    memcpy(number->limbs, PyBytes_AsString(bytes), sizeof number->limbs);
    Py_DECREF(bytes);
    int32_t size = sizeof number->limbs / sizeof *number->limbs;
    while (number->limbs[size - 1] == 0)
        size--;
    number->size = negative ? -size : size;
    return 1;
}

int as_number(PyObject *object, void *result) {
    PyObject *whole = PyNumber_Index(object);
    if (!whole)
        return 0;
    int overflow = 0;
    vivace_int_set(result, PyLong_AsLongLongAndOverflow(whole, &overflow));
    int done = !overflow || read_limbs(whole, overflow < 0, result);
    Py_DECREF(whole);
    return done;
}

PyObject *from_number(const vivace_int *number) {
    int64_t small = 0;
    if (vivace_int_get(number, &small))
        return PyLong_FromLongLong(small);
    Py_ssize_t size = abs(number->size) * (Py_ssize_t)sizeof *number->limbs;
    PyObject *magnitude = PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "y#s",
                                              number->limbs, size, "little");
    if (!magnitude || number->size > 0)
        return magnitude;
    PyObject *negated = PyNumber_Negative(magnitude);
    Py_DECREF(magnitude);
    return negated;
}

/* Python's own formats for unsigned numbers wrap around in silence. */
static int read_up_to(PyObject *object, uint64_t most, uint64_t *value) {
    vivace_int number;
    if (!as_number(object, &number))
        return 0;
    *value = number.size ? number.limbs[0] : 0;
    if (number.size >= 0 && number.size <= 1 && *value <= most)
        return 1;
    PyErr_Format(PyExc_ValueError, "expected a number from 0 to %llu, not %R",
                 (unsigned long long)most, object);
    return 0;
}

int as_uint64(PyObject *object, void *result) {
    return read_up_to(object, UINT64_MAX, result);
}

int as_unsigned(PyObject *object, void *result) {
    uint64_t value = 0;
    int done = read_up_to(object, UINT_MAX, &value);
    *(unsigned *)result = (unsigned)value;
    return done;
}

int as_rect(PyObject *object, void *result) {
    vivace_rect *rect = result;
    return PyArg_Parse(object, "(LLO&O&);a box is four integers: x, y, width and height", &rect->x,
                       &rect->y, as_uint64, &rect->width, as_uint64, &rect->height);
}

int as_optional_rect(PyObject *object, void *result) {
    optional_rect *optional = result;
    optional->given = object == Py_None ? NULL : &optional->rect;
    return !optional->given || as_rect(object, &optional->rect);
}

PyObject *take_bytes(char *data, size_t size) {
    PyObject *bytes = PyBytes_FromStringAndSize(data, (Py_ssize_t)size);
    free(data);
    return bytes;
}

PyObject *list_names(const char *(*name_at)(size_t index)) {
    size_t count = 0;
    while (name_at(count))
        count++;
    PyObject *names = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(name_at(i));
        if (!name || PyTuple_SetItem(names, (Py_ssize_t)i, name) < 0)
            Py_CLEAR(names);
    }
    return names;
}

bool check_size(const Py_buffer *buffer, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    if (!__builtin_mul_overflow(a, b, &a) && !__builtin_mul_overflow(a, c, &a) &&
        !__builtin_mul_overflow(a, d, &a) && a == (uint64_t)buffer->len)
        return true;
    PyErr_SetString(PyExc_ValueError, "the array has the wrong size");
    return false;
}
