#include "rule/names.h"

static const struct {
    const char *name, *notation;
} NAMES[] = {
    {"2x2", "B36/S125"},
    {"34life", "B34/S34"},
    {"amoeba", "B357/S1358"},
    {"anneal", "B4678/S35678"},
    {"assimilation", "B345/S4567"},
    {"bacteria", "B34/S456"},
    {"briansbrain", "/2/3"},
    {"coagulations", "B378/S235678"},
    {"conway", "B3/S23"},
    {"conwaylife", "B3/S23"},
    {"conwaysgameoflife", "B3/S23"},
    {"conwayslife", "B3/S23"},
    {"coral", "B3/S45678"},
    {"dayandnight", "B3678/S34678"},
    {"daynight", "B3678/S34678"},
    {"diamoeba", "B35678/S5678"},
    {"dotlife", "B3/S023"},
    {"drylife", "B37/S23"},
    {"eightlife", "B3/S238"},
    {"flock", "B3/S12"},
    {"fredkin", "B1357/S02468"},
    {"gameoflife", "B3/S23"},
    {"gnarl", "B1/S1"},
    {"highlife", "B36/S23"},
    {"honeylife", "B38/S238"},
    {"justfriends", "B2-a/S12"},
    {"life", "B3/S23"},
    {"lifewithoutdeath", "B3/S012345678"},
    {"livefreeordie", "B2/S0"},
    {"longlife", "B345/S5"},
    {"lowdeath", "B368/S238"},
    {"lowlife", "B3/S13"},
    {"maze", "B3/S12345"},
    {"mazectric", "B3/S1234"},
    {"morley", "B368/S245"},
    {"move", "B368/S245"},
    {"pedestrianlife", "B38/S23"},
    {"persianrug", "B234/S"},
    {"pseudolife", "B357/S238"},
    {"replicator", "B1357/S1357"},
    {"seeds", "B2/S"},
    {"serviettes", "B234/S"},
    {"stains", "B3678/S235678"},
    {"starwars", "345/2/4"},
    {"tlife", "B3/S2-i34q"},
    {"vote", "B5678/S45678"},
    {"walledcities", "B45678/S2345"},
};

static bool matches(vv_text text, const char *name) {
    for (;; name++, text.at++) {
        vv_text_take_any(&text, " \t-_&'\xE2\x80\x99"); /* with the bytes of a curly apostrophe */
        if (!*name || vv_lower(vv_text_first(text)) != *name)
            return !*name && vv_text_is_empty(text);
    }
}

const char *vv_rule_named(vv_text name) {
    for (size_t i = 0; i < VV_COUNT(NAMES); i++)
        if (matches(name, NAMES[i].name))
            return NAMES[i].notation;
    return NULL;
}
