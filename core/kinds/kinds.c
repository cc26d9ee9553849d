#include "kinds/kinds.h"

/* A .json file gets the first kind that recognises it. */
static const bl_kind *const kinds[] = {
    &bl_weapons_kind,    &bl_graphs_kind,   &bl_plays_kind,   &bl_model_settings_kind, &bl_arsenals_kind,
    &bl_recordings_kind, &bl_settings_kind, &bl_schemas_kind, &bl_data_kind,
};

const bl_kind *bl_kind_at(int index) {
    return index >= 0 && index < BL_COUNT(kinds) ? kinds[index] : NULL;
}

bool bl_diagnostic_breaks_reference(const bl_diagnostic *diagnostic) {
    static const char *const codes[] = {
        "missing-file",       "unusable-file", "missing-clip",     "unknown-clip",    "missing-bone",
        "unknown-joint",      "broken-chain",  "unknown-weapon",   "unknown-posture", "unknown-region",
        "unknown-expression", "unbound-clip",  "lossy-conversion", "unknown-row",     NULL};
    return diagnostic->severity == BL_WARNING && bl_names_find(bl_names_of(codes), diagnostic->code) >= 0;
}
