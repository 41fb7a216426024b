/* What the readers of a rule's parts share. */
#pragma once

#include <string.h>

#include "base/text.h"

typedef struct vv_parser {
    vv_context *context;
    vv_text whole; /* the rule with its grid, for messages */
} vv_parser;

static inline vivace_status vv_malformed(const vv_parser *p, const char *cause) {
    return VV_FAIL(p->context, VIVACE_BAD_INPUT, "bad rule %s: %s", vv_quote(p->whole).text, cause);
}

static inline vivace_status vv_unexpected(const vv_parser *p, vv_text rest) {
    return VV_FAIL(p->context, VIVACE_BAD_INPUT,
                   "bad rule %s: unexpected %s; a rule looks like B3/S23 or B3/S23:T80,50",
                   vv_quote(p->whole).text, vv_quote(rest).text);
}

static inline vivace_status vv_lacking(const vv_parser *p, const char *feature) {
    return VV_FAIL(p->context, VIVACE_UNSUPPORTED, "rule %s: %s are not supported",
                   vv_quote(p->whole).text, feature);
}

/* Takes one of the marks, with the blanks around it. Returns it in lower case, or 0. */
static inline int vv_take_mark(vv_text *text, const char *marks) {
    vv_text_skip_blanks(text);
    int mark = vv_lower(vv_text_first(*text));
    if (mark <= 0 || !strchr(marks, mark))
        return 0;
    text->at++;
    vv_text_skip_blanks(text);
    return mark;
}
