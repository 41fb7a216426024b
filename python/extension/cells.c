/* Reading, editing, rearranging and drawing cells. */
#include "call.h"

FUNCTION(population) {
    handle *self = NULL;
    int live = 0;
    PARSE("O&p", as_handle, &self, &live);
    HOLD(self, NULL);
    vivace_int count;
    RUN((live ? vivace_live_population : vivace_population)(self->universe, &count));
    return from_number(&count);
}

FUNCTION(bounds) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    vivace_box box;
    RUN(vivace_bounds(self->universe, &box));
    if (box.width.size == 0)
        Py_RETURN_NONE;
    return Py_BuildValue("NNNN", from_number(&box.x), from_number(&box.y), from_number(&box.width),
                         from_number(&box.height));
}

FUNCTION(grid) {
    handle *self = NULL;
    PARSE("O&", as_handle, &self);
    HOLD(self, NULL);
    vivace_rect rect;
    if (!vivace_grid(self->universe, &rect))
        Py_RETURN_NONE;
    return Py_BuildValue("LLKK", rect.x, rect.y, rect.width, rect.height);
}

FUNCTION(get_cell) {
    handle *self = NULL;
    long long x = 0;
    long long y = 0;
    PARSE("O&(LL)", as_handle, &self, &x, &y);
    HOLD(self, NULL);
    uint8_t state = 0;
    RUN_BRIEFLY(vivace_get_cell(self->universe, x, y, &state));
    return PyLong_FromLong(state);
}

FUNCTION(set_cell) {
    handle *self = NULL;
    long long x = 0;
    long long y = 0;
    uint8_t state = 0;
    PARSE("O&(LL)b", as_handle, &self, &x, &y, &state);
    HOLD(self, NULL);
    RUN(vivace_set_cell(self->universe, x, y, state)); /* which may have to empty an engine */
    Py_RETURN_NONE;
}

FUNCTION(get_cells) {
    handle *self = NULL;
    vivace_rect rect;
    BUFFER(states);
    PARSE("O&O&w*", as_handle, &self, as_rect, &rect, &states);
    if (!check_size(&states, 1, 1, rect.height, rect.width))
        return NULL;
    HOLD(self, NULL);
    RUN(vivace_get_cells(self->universe, rect, states.buf, rect.width));
    Py_RETURN_NONE;
}

FUNCTION(set_cells) {
    handle *self = NULL;
    vivace_rect rect;
    BUFFER(states);
    PARSE("O&O&y*", as_handle, &self, as_rect, &rect, &states);
    if (!check_size(&states, 1, 1, rect.height, rect.width))
        return NULL;
    HOLD(self, NULL);
    RUN(vivace_set_cells(self->universe, rect, states.buf, rect.width));
    Py_RETURN_NONE;
}

FUNCTION(randomize) {
    handle *self = NULL;
    vivace_rect rect;
    double density = 0;
    uint64_t seed = 0;
    PARSE("O&O&dO&", as_handle, &self, as_rect, &rect, &density, as_uint64, &seed);
    HOLD(self, NULL);
    RUN(vivace_randomize(self->universe, rect, density, seed));
    Py_RETURN_NONE;
}

FUNCTION(clear) {
    handle *self = NULL;
    optional_rect rect;
    PARSE("O&O&", as_handle, &self, as_optional_rect, &rect);
    HOLD(self, NULL);
    RUN(vivace_clear(self->universe, rect.given));
    Py_RETURN_NONE;
}

FUNCTION(copy) {
    handle *self = NULL;
    handle *from = NULL;
    optional_rect within;
    PARSE("O&O&O&", as_handle, &self, as_handle, &from, as_optional_rect, &within);
    HOLD(self, from);
    RUN(vivace_copy(self->universe, from->universe, within.given));
    Py_RETURN_NONE;
}

FUNCTION(equal) {
    handle *self = NULL;
    handle *other = NULL;
    PARSE("O&O&", as_handle, &self, as_handle, &other);
    HOLD(self, other);
    bool same = false;
    RUN(vivace_equal(self->universe, other->universe, &same));
    return PyBool_FromLong(same);
}

FUNCTION(transform) {
    handle *self = NULL;
    vivace_turn turn = VIVACE_NO_TURN;
    long long dx = 0;
    long long dy = 0;
    PARSE("O&iLL", as_handle, &self, &turn, &dx, &dy);
    HOLD(self, NULL);
    RUN(vivace_transform(self->universe, turn, dx, dy));
    Py_RETURN_NONE;
}

FUNCTION(paste) {
    handle *self = NULL;
    handle *from = NULL;
    long long dx = 0;
    long long dy = 0;
    vivace_paste_mode mode = VIVACE_PASTE_OVER;
    PARSE("O&O&LLi", as_handle, &self, as_handle, &from, &dx, &dy, &mode);
    HOLD(self, from);
    RUN(vivace_paste(self->universe, from->universe, dx, dy, mode));
    Py_RETURN_NONE;
}

typedef struct picture_request {
    vivace_picture_options options;
    vivace_box area;
    uint32_t colours[256];
} picture_request;

static int as_area(PyObject *object, void *result) {
    picture_request *request = result;
    vivace_box *box = &request->area;
    request->options.area = object == Py_None ? NULL : box;
    return !request->options.area ||
           PyArg_Parse(object, "(O&O&O&O&);a box is four integers: x, y, width and height",
                       as_number, &box->x, as_number, &box->y, as_number, &box->width, as_number,
                       &box->height);
}

static int as_picture_request(PyObject *object, void *result) {
    picture_request *request = result;
    vivace_picture_options *options = &request->options;
    *options = (vivace_picture_options){.colours = request->colours};
    BUFFER(colours);
    if (!PyArg_ParseTuple(object, "O&O&O&O&iiy*O&O&d", as_area, request, as_unsigned,
                          &options->width, as_unsigned, &options->height, as_unsigned,
                          &options->cell_size, &options->lines, &options->theme, &colours,
                          as_uint64, &options->generations, as_uint64, &options->step,
                          &options->frames_per_second))
        return 0;
    size_t size = Py_MIN((size_t)colours.len, sizeof request->colours);
    memcpy(request->colours, colours.buf, size);
    options->colour_count = size / sizeof *request->colours;
    return 1;
}

FUNCTION(picture) {
    handle *self = NULL;
    const char *format = NULL;
    picture_request request;
    PARSE("O&sO&", as_handle, &self, &format, as_picture_request, &request);
    HOLD(self, NULL);
    char *data = NULL;
    size_t size = 0;
    RUN(vivace_picture(self->universe, format, &request.options, &data, &size));
    return take_bytes(data, size);
}

FUNCTION(save_picture) {
    handle *self = NULL;
    const char *path = NULL;
    picture_request request;
    PARSE("O&yO&", as_handle, &self, &path, as_picture_request, &request);
    HOLD(self, NULL);
    RUN(vivace_save_picture(self->universe, path, &request.options));
    Py_RETURN_NONE;
}

PyMethodDef cell_functions[] = {
    ENTRY(population), ENTRY(bounds),    ENTRY(grid),         ENTRY(get_cell),
    ENTRY(set_cell),   ENTRY(get_cells), ENTRY(set_cells),    ENTRY(randomize),
    ENTRY(clear),      ENTRY(copy),      ENTRY(equal),        ENTRY(transform),
    ENTRY(paste),      ENTRY(picture),   ENTRY(save_picture), {0},
};
