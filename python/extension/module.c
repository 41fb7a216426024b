/* vivace._core: one function for each call of the library. _core.pyi has their types.
 * This file has options, files and time. */
#include "call.h"

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return handle_create();
}

FUNCTION(configure) {
    handle *self = NULL;
    vivace_options options = vivace_defaults();
    uint64_t memory = 0;
    Py_ssize_t path_size = 0;
    PARSE("O&sO&O&iz#", as_handle, &self, &options.engine, as_unsigned, &options.threads, as_uint64,
          &memory, &options.simd, &options.rules_dir, &path_size);
    if (options.rules_dir && strlen(options.rules_dir) != (size_t)path_size)
        return PyErr_Format(PyExc_ValueError, "rules_dir has a null byte");
    options.memory = memory;
    options.progress = call_check_signals;
    options.user = self;
    HOLD(self, NULL);
    RUN(vivace_configure(self->universe, &options));
    Py_RETURN_NONE;
}

FUNCTION(engine) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    return PyUnicode_FromString(vivace_engine(self->universe));
}

FUNCTION(memory_used) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    return PyLong_FromSize_t(vivace_memory_used(self->universe));
}

FUNCTION(load) {
    handle *self = NULL;
    const char *path = NULL;
    const char *rule = NULL;
    PARSE("O&yz", as_handle, &self, &path, &rule);
    HOLD(self, NULL);
    RUN(vivace_load(self->universe, path, rule));
    Py_RETURN_NONE;
}

FUNCTION(load_memory) {
    handle *self = NULL;
    BUFFER(data);
    const char *rule = NULL;
    PARSE("O&s*z", as_handle, &self, &data, &rule);
    HOLD(self, NULL);
    RUN(vivace_load_memory(self->universe, data.buf, (size_t)data.len, rule));
    Py_RETURN_NONE;
}

FUNCTION(save) {
    handle *self = NULL;
    const char *path = NULL;
    PARSE("O&y", as_handle, &self, &path);
    HOLD(self, NULL);
    RUN(vivace_save(self->universe, path));
    Py_RETURN_NONE;
}

FUNCTION(save_memory) {
    handle *self = NULL;
    const char *format = NULL;
    PARSE("O&s", as_handle, &self, &format);
    HOLD(self, NULL);
    char *data = NULL;
    size_t size = 0;
    RUN(vivace_save_memory(self->universe, format, &data, &size));
    return take_bytes(data, size);
}

FUNCTION(comments) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    size_t size = 0;
    const char *text = vivace_comments(self->universe, &size);
    return PyBytes_FromStringAndSize(text, (Py_ssize_t)size);
}

FUNCTION(set_comments) {
    handle *self = NULL;
    BUFFER(text);
    PARSE("O&y*", as_handle, &self, &text);
    HOLD(self, NULL);
    RUN(vivace_set_comments(self->universe, text.buf, (size_t)text.len));
    Py_RETURN_NONE;
}

FUNCTION(rule) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    return PyUnicode_FromString(vivace_rule(self->universe));
}

FUNCTION(set_rule) {
    handle *self = NULL;
    const char *text = NULL;
    PARSE("O&s", as_handle, &self, &text);
    HOLD(self, NULL);
    RUN(vivace_set_rule(self->universe, text));
    Py_RETURN_NONE;
}

FUNCTION(states) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    return PyLong_FromUnsignedLong(vivace_states(self->universe));
}

FUNCTION(generation) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    vivace_int number;
    vivace_generation(self->universe, &number);
    return from_number(&number);
}

FUNCTION(advance) {
    handle *self = NULL;
    vivace_int generations;
    PARSE("O&O&", as_handle, &self, as_number, &generations);
    HOLD(self, NULL);
    RUN(vivace_advance_big(self->universe, &generations));
    Py_RETURN_NONE;
}

FUNCTION(expect) {
    handle *self = NULL;
    double generations = 0;
    PARSE("O&d", as_handle, &self, &generations);
    HOLD(self, NULL);
    vivace_expect(self->universe, generations);
    Py_RETURN_NONE;
}

FUNCTION(advance_with_changes) {
    handle *self = NULL;
    uint64_t generations = 0;
    optional_rect within;
    PARSE("O&O&O&", as_handle, &self, as_uint64, &generations, as_optional_rect, &within);
    HOLD(self, NULL);
    const vivace_change *changes = NULL;
    size_t count = 0;
    RUN(vivace_advance_with_changes(self->universe, generations, within.given, &changes, &count));
    return PyByteArray_FromStringAndSize((const char *)changes,
                                         (Py_ssize_t)(count * sizeof *changes));
}

FUNCTION(cancel) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    if (self->holder)
        vivace_cancel(self->universe);
    Py_RETURN_NONE;
}

FUNCTION(evolve) {
    handle *self = NULL;
    BUFFER(grids);
    BUFFER(results);
    uint64_t count = 0;
    uint64_t generations = 0;
    int every = 0;
    PARSE("O&y*O&O&pw*", as_handle, &self, &grids, as_uint64, &count, as_uint64, &generations,
          &every, &results);
    HOLD(self, NULL);
    vivace_rect grid = {0};
    vivace_grid(self->universe, &grid);
    if (!check_size(&grids, count, 1, grid.height, grid.width) ||
        !check_size(&results, count, every ? generations + 1 : 1, grid.height, grid.width))
        return NULL;
    RUN(vivace_evolve(self->universe, grids.buf, count, generations, every, results.buf));
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    ENTRY(create),
    ENTRY(configure),
    ENTRY(engine),
    ENTRY(memory_used),
    ENTRY(load),
    ENTRY(load_memory),
    ENTRY(save),
    ENTRY(save_memory),
    ENTRY(comments),
    ENTRY(set_comments),
    ENTRY(rule),
    ENTRY(set_rule),
    ENTRY(states),
    ENTRY(generation),
    ENTRY(advance),
    ENTRY(expect),
    ENTRY(advance_with_changes),
    ENTRY(cancel),
    ENTRY(evolve),
    {0},
};

static bool add_names(PyObject *module, const char *name, const char *(*name_at)(size_t index)) {
    PyObject *names = list_names(name_at);
    int failed = PyModule_AddObjectRef(module, name, names);
    Py_XDECREF(names);
    return !failed;
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "vivace._core", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = calls_init() ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddFunctions(module, cell_functions) < 0 ||
                   PyModule_AddFunctions(module, analysis_functions) < 0 ||
                   PyModule_AddStringConstant(module, "VERSION", VIVACE_VERSION) < 0 ||
                   !add_names(module, "ENGINES", vivace_engine_name) ||
                   !add_names(module, "SYMMETRIES", vivace_symmetry_name)))
        Py_CLEAR(module);
    return module;
}
