#include "typos.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_EDITS = 2 };

/* Whether this many letters added, dropped, changed or swapped make the word the name. */
static bool is_within(const char *word, const char *name, size_t edits) {
    while (*name && tolower((unsigned char)*word) == *name)
        word++, name++;
    bool ended = *word == '\0' || *word == '=';
    if (edits == 0 || (ended && !*name))
        return ended && !*name;
    edits--;
    if (ended || !*name)
        return is_within(word + !ended, name + ended, edits);
    bool swapped = word[0] == name[1] && word[1] == name[0];
    return is_within(word + 1, name, edits) || is_within(word, name + 1, edits) ||
           is_within(word + 1 + swapped, name + 1 + swapped, edits);
}

void typo_offer(typo *t, const char *name) {
    size_t most = strlen(name) > 4 ? MOST_EDITS : 1;
    for (size_t edits = 0; edits <= most && (!t->meant || edits < t->distance); edits++)
        if (is_within(t->word, name, edits)) {
            t->meant = name;
            t->distance = edits;
        }
}
