#include <string.h>

#include "support.h"

static void assert_text(const vivace_int *number, const char *expected) {
    char text[VIVACE_INT_TEXT];
    assert_string_equal(vivace_int_text(number, text), expected);
}

static void numbers_are_read_as_people_write_them(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"0", "0"},
        {"-0", "0"},
        {"+7", "7"},
        {"007", "7"},
        {"1,000,000", "1000000"},
        {"12_345", "12345"},
        {"1e6", "1000000"},
        {"2.5E+3", "2500"},
        {"0e99999999999999999999", "0"},
        {"2^0", "1"},
        {"-2^70", "-1180591620717411303424"},
        {"10^21", "1000000000000000000000"},
        {"18446744073709551616", "18446744073709551616"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        vivace_int number;
        assert_int_equal(vivace_int_parse(&number, cases[i][0]), VIVACE_OK);
        assert_text(&number, cases[i][1]);
    }
}

static void doubtful_numbers_are_refused(void **state) {
    (void)state;
    static const char *const doubtful[] = {"",      "-",      "1,5",  "1.000", "1,0000",
                                           "0,100", "1.25e1", "1e-3", "2^",    "2^-1",
                                           "1 000", "ten",    "0x10", "1e"};
    static const char *const too_large[] = {"2^16000", "1e4817", "3^99999999999999999999999"};
    vivace_int number;
    vivace_int_set(&number, 5);
    for (size_t i = 0; i < COUNT(doubtful); i++)
        assert_int_equal(vivace_int_parse(&number, doubtful[i]), VIVACE_BAD_INPUT);
    for (size_t i = 0; i < COUNT(too_large); i++)
        assert_int_equal(vivace_int_parse(&number, too_large[i]), VIVACE_TOO_LARGE);
    assert_text(&number, "5");
    char text[VIVACE_INT_TEXT];
    assert_int_equal(vivace_int_parse(&number, "2^15999"), VIVACE_OK);
    assert_int_equal(strlen(vivace_int_text(&number, text)), 4817);
}

static void arithmetic_agrees_with_the_machine(void **state) {
    (void)state;
    uint64_t seed = 1;
    vivace_int huge;
    assert_int_equal(vivace_int_parse(&huge, "2^128"), VIVACE_OK);
    for (int i = 0; i < 1000; i++) {
        int64_t x = random_between(&seed, -3, 3) * random_between(&seed, 0, INT64_C(1) << 40);
        int64_t y = random_between(&seed, -3, 3) * random_between(&seed, 0, INT64_C(1) << 40);
        vivace_int a;
        vivace_int b;
        vivace_int_set(&a, x);
        vivace_int_set(&b, y);
        assert_int_equal(vivace_int_compare(&a, &b) < 0, x < y);
        /* By way of a number with three limbs, so that carries cross them. */
        int64_t result = 0;
        assert_true(vivace_int_add(&a, &a, &huge) && !vivace_int_get(&a, &result));
        assert_true(vivace_int_subtract(&a, &a, &b) && vivace_int_subtract(&a, &a, &huge));
        assert_true(vivace_int_get(&a, &result));
        assert_int_equal(result, x - y);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(arithmetic_agrees_with_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
