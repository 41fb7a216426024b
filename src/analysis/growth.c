#include "analysis/growth.h"

#include <inttypes.h>
#include <math.h>
#include <nettle/base16.h>
#include <nettle/md5.h>
#include <string.h>

static int64_t gain(const uint64_t *at, size_t lag) {
    return (int64_t)(at[lag] - at[0]);
}

/* The first time from which the gain over `lag` repeats with this period. */
static size_t repeats_from(vv_series series, size_t lag, size_t period) {
    size_t t = series.count - lag - period;
    while (t > 0 && gain(series.values + t - 1, lag) == gain(series.values + t - 1 + period, lag))
        t--;
    return t;
}

static const char *digest_of(vv_lab *lab, vv_wide squares, vv_wide cubes) {
    vivace_int number;
    char digits[2][VIVACE_INT_TEXT];
    vv_int_set_wide(&number, squares);
    vivace_int_text(&number, digits[0]);
    vv_int_set_wide(&number, cubes);
    const char *text = vv_lab_print(lab, "%s#%s", digits[0], vivace_int_text(&number, digits[1]));
    struct md5_ctx md5;
    uint8_t digest[MD5_DIGEST_SIZE];
    char hex[2 * MD5_DIGEST_SIZE + 1] = "";
    md5_init(&md5);
    md5_update(&md5, strlen(text), (const uint8_t *)text);
    md5_digest(&md5, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    return vv_lab_print(lab, "%s", hex);
}

bool vv_grows_linearly(vv_lab *lab, vv_series populations, vv_growth *growth) {
    size_t half = populations.count / 2;
    size_t period = 1;
    while (4 * period <= half && repeats_from(populations, period, period) > half)
        period++;
    if (4 * period > half)
        return false;
    size_t least = 1;
    while (period % least != 0 || repeats_from(populations, period, least) > half)
        least++;
    vv_wide moments[3] = {0};
    for (size_t t = half; t < half + period; t++) {
        vv_wide step = gain(populations.values + t, least);
        moments[0] += step;
        moments[1] += step * step;
        moments[2] += step * step * step;
    }
    if (moments[0] <= 0)
        return false;
    *growth =
        (vv_growth){period, (uint64_t)moments[0] / least, repeats_from(populations, period, period),
                    vv_lab_print(lab, "yl%zu_%zu_%" PRIu64 "_%s", period, least,
                                 (uint64_t)moments[0], digest_of(lab, moments[1], moments[2]))};
    return true;
}

const char *vv_growth_class(vv_series populations) {
    double sums[2] = {1, 0};
    for (size_t t = 0; t < populations.count / 2 * 2; t++)
        sums[t >= populations.count / 2] += (double)populations.values[t];
    double factor = 1 + sums[1] / sums[0];
    return factor < exp2(1.15)   ? "PATHOLOGICAL"
           : factor < exp2(1.65) ? "zz_REPLICATOR"
           : factor < exp2(2.1)  ? "zz_LINEAR"
           : factor < exp2(2.9)  ? "zz_EXPLOSIVE"
                                 : "zz_QUADRATIC";
}
