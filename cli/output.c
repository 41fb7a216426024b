#include "output.h"

#include <stdlib.h>
#include <string.h>

static vivace_int *set_count(vivace_int *number, uint64_t count) {
    number->size = count != 0;
    number->limbs[0] = count;
    return number;
}

static char *write_grouped(char *text, const vivace_int *number) {
    char plain[VIVACE_INT_TEXT];
    size_t length = strlen(vivace_int_text(number, plain));
    char *end = text;
    for (size_t i = 0; i < length; i++) {
        if (i > (number->size < 0) && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = plain[i];
    }
    *end = '\0';
    return text;
}

grouped group_digits(uint64_t number) {
    grouped result;
    vivace_int wide;
    write_grouped(result.text, set_count(&wide, number));
    return result;
}

void print_grouped(FILE *to, const char *before, const vivace_int *number) {
    char text[VIVACE_INT_TEXT / 3 * 4];
    (void)fprintf(to, "%s%s", before, write_grouped(text, number));
}

json_t *json_of_int(const vivace_int *number) {
    const int64_t exact = INT64_C(1) << 53;
    int64_t value = 0;
    char text[VIVACE_INT_TEXT];
    if (vivace_int_get(number, &value) && value >= -exact && value <= exact)
        return json_integer(value);
    return json_string(vivace_int_text(number, text));
}

json_t *json_of_count(uint64_t number) {
    vivace_int wide;
    return json_of_int(set_count(&wide, number));
}

exit_status print_json_line(session *s, json_t *object) {
    char *text = json_dumps(object, JSON_REAL_PRECISION(6));
    json_decref(object);
    if (!text)
        return complain(FAILED, "out of memory");
    (void)fprintf(s->results, "%s\n", text);
    free(text);
    return session_check_results(s);
}
