/* Identifying, settling and censuses. Results are tuples in the order of _results.py's fields. */
#include "call.h"

static int as_limits(PyObject *object, void *result) {
    vivace_limits *limits = result;
    return PyArg_Parse(object, "(O&O&)", as_uint64, &limits->generations, as_uint64,
                       &limits->population);
}

/* Consumes `item`, and on failure the list. */
static PyObject *append(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) < 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

static PyObject *from_tallies(const vivace_tally *tallies, size_t count) {
    PyObject *list = PyList_New(0);
    for (const vivace_tally *each = tallies; list && count > 0; each++, count--) {
        PyObject *samples = PyList_New(0);
        for (size_t i = 0; samples && i < each->sample_count; i++)
            samples = append(samples, PyLong_FromUnsignedLongLong(each->samples[i]));
        list = append(list, Py_BuildValue("szKN", each->apgcode, each->name, each->count, samples));
    }
    return list;
}

FUNCTION(identify) {
    handle *self = NULL;
    optional_rect selection;
    vivace_limits limits;
    PARSE("O&O&O&", as_handle, &self, as_optional_rect, &selection, as_limits, &limits);
    HOLD(self, NULL);
    vivace_identity it;
    RUN(vivace_identify(self->universe, selection.given, &limits, &it));
    return Py_BuildValue("sKLLzzzKKKKdzzzzz", vivace_kind_name(it.kind), it.period, it.dx, it.dy,
                         it.apgcode, it.name, it.speed, it.onset, it.growth, it.min_population,
                         it.max_population, it.heat, it.min_rule, it.max_rule,
                         it.min_isotropic_rule, it.max_isotropic_rule, it.reason);
}

FUNCTION(settle) {
    handle *self = NULL;
    optional_rect selection;
    vivace_limits limits;
    PARSE("O&O&O&", as_handle, &self, as_optional_rect, &selection, as_limits, &limits);
    HOLD(self, NULL);
    vivace_settlement it;
    RUN(vivace_settle(self->universe, selection.given, &limits, &it));
    return Py_BuildValue("NKKzN", PyBool_FromLong(it.settled), it.lifespan, it.population,
                         it.reason, from_tallies(it.objects, it.object_count));
}

FUNCTION(load_soup) {
    handle *self = NULL;
    const char *name = NULL;
    const char *symmetry = NULL;
    PARSE("O&ss", as_handle, &self, &name, &symmetry);
    HOLD(self, NULL);
    RUN(vivace_load_soup(self->universe, name, symmetry));
    Py_RETURN_NONE;
}

static void destroy_census(vivace_census **census) {
    vivace_census_destroy(*census);
}

FUNCTION(census) {
    handle *self = NULL;
    const char *seed = NULL;
    const char *symmetry = NULL;
    vivace_limits limits;
    uint64_t first = 0;
    uint64_t count = 0;
    PARSE("O&ssO&O&O&", as_handle, &self, &seed, &symmetry, as_limits, &limits, as_uint64, &first,
          as_uint64, &count);
    HOLD(self, NULL);
    __attribute__((cleanup(destroy_census))) vivace_census *search = NULL;
    vivace_census_results it;
    RUN(vivace_census_create(self->universe, seed, symmetry, &limits, &search));
    RUN(vivace_census_run(search, first, count));
    RUN(vivace_census_report(search, &it));
    PyObject *longest = PyList_New(0);
    for (size_t i = 0; longest && i < it.longest_count; i++)
        longest = append(longest, Py_BuildValue("KK", it.longest[i].soup, it.longest[i].lifespan));
    return Py_BuildValue("sssKKNN", it.rule, it.symmetry, it.seed, it.soups, it.unsettled, longest,
                         from_tallies(it.objects, it.object_count));
}

PyMethodDef analysis_functions[] = {
    ENTRY(identify), ENTRY(settle), ENTRY(load_soup), ENTRY(census), {0},
};
