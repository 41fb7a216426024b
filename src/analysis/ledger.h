/* A ledger is what some soups have yielded. Its contents do not depend on their order. */
#pragma once

#include "analysis/dictionary.h"

enum { VV_LONG_LIVES = 3 };

typedef struct vv_account {
    uint64_t count;
    size_t sample_count;
    uint64_t samples[VIVACE_SAMPLES]; /* the lowest soups, ascending */
} vv_account;

/* Soups are ranked by when they were seen to have settled, which is a little after they did. */
typedef struct vv_long_life {
    uint64_t soup, seen;
} vv_long_life;

typedef struct vv_ledger {
    vv_dictionary accounts; /* by apgcode */
    uint64_t unsettled;
    size_t long_life_count;
    vv_long_life long_lives[VV_LONG_LIVES];
} vv_ledger;

static inline vv_ledger vv_ledger_empty(vv_context *context) {
    return (vv_ledger){.accounts = {.context = context, .item_size = sizeof(vv_account)}};
}

/* The number of an apgcode's account, which is opened if need be. */
vivace_status vv_ledger_open(vv_ledger *ledger, const char *apgcode, uint32_t *number);

void vv_account_add_sample(vv_account *account, uint64_t soup);

static inline void vv_ledger_count(vv_ledger *ledger, uint32_t number, uint64_t soup) {
    vv_account *account = vv_dictionary_item(&ledger->accounts, number);
    account->count++;
    if (account->sample_count < VIVACE_SAMPLES || soup < account->samples[VIVACE_SAMPLES - 1])
        vv_account_add_sample(account, soup);
}

void vv_ledger_rank(vv_ledger *ledger, vv_long_life life);

/* Opens every account that `from` has, so that adding it cannot fail. */
vivace_status vv_ledger_prepare(vv_ledger *ledger, const vv_ledger *from);
void vv_ledger_add(vv_ledger *ledger, const vv_ledger *from);
