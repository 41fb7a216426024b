#include "analysis/ledger.h"

#include <string.h>

vivace_status vv_ledger_open(vv_ledger *ledger, const char *apgcode, uint32_t *number) {
    return vv_dictionary_add(&ledger->accounts, apgcode, strlen(apgcode), number);
}

void vv_account_add_sample(vv_account *account, uint64_t soup) {
    for (size_t i = 0; i < account->sample_count; i++) {
        uint64_t kept = account->samples[i];
        if (kept == soup)
            return;
        account->samples[i] = VV_MIN(kept, soup);
        soup = VV_MAX(kept, soup);
    }
    if (account->sample_count < VIVACE_SAMPLES)
        account->samples[account->sample_count++] = soup;
}

void vv_ledger_rank(vv_ledger *ledger, vv_long_life life) {
    for (size_t i = 0; i < ledger->long_life_count; i++) {
        vv_long_life kept = ledger->long_lives[i];
        if (life.seen > kept.seen || (life.seen == kept.seen && life.soup < kept.soup)) {
            ledger->long_lives[i] = life;
            life = kept;
        }
    }
    if (ledger->long_life_count < VV_LONG_LIVES)
        ledger->long_lives[ledger->long_life_count++] = life;
}

vivace_status vv_ledger_prepare(vv_ledger *ledger, const vv_ledger *from) {
    uint32_t number = 0;
    for (uint32_t i = 0; i < from->accounts.count; i++)
        VV_TRY(vv_ledger_open(ledger, vv_dictionary_key(&from->accounts, i), &number));
    return VIVACE_OK;
}

void vv_ledger_add(vv_ledger *ledger, const vv_ledger *from) {
    for (uint32_t i = 0; i < from->accounts.count; i++) {
        const char *apgcode = vv_dictionary_key(&from->accounts, i);
        const vv_account *added = vv_dictionary_item(&from->accounts, i);
        vv_account *account = vv_dictionary_item(
            &ledger->accounts, vv_dictionary_find(&ledger->accounts, apgcode, strlen(apgcode)));
        account->count += added->count;
        for (size_t sample = 0; sample < added->sample_count; sample++)
            vv_account_add_sample(account, added->samples[sample]);
    }
    ledger->unsettled += from->unsettled;
    for (size_t i = 0; i < from->long_life_count; i++)
        vv_ledger_rank(ledger, from->long_lives[i]);
}
