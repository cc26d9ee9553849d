/* A library's documents as the structs of their kinds. */
#include "kinds/kinds.h"

#include <backlot/library.h>

const bl_weapon *bl_library_weapon(const bl_library *library, const char *name) {
    return bl_document_weapon(bl_library_find(library, &bl_weapons_kind, name));
}

const bl_graph *bl_library_graph(const bl_library *library, const char *name) {
    return bl_document_graph(bl_library_find(library, &bl_graphs_kind, name));
}

const bl_play *bl_library_play(const bl_library *library, const char *name) {
    return bl_document_play(bl_library_find(library, &bl_plays_kind, name));
}

const bl_model_settings *bl_library_model_settings(const bl_library *library, const char *name) {
    return bl_document_model_settings(bl_library_find(library, &bl_model_settings_kind, name));
}

const bl_arsenal *bl_library_arsenal(const bl_library *library, const char *name) {
    return bl_document_arsenal(bl_library_find(library, &bl_arsenals_kind, name));
}

const bl_json_value *bl_library_data(const bl_library *library, const char *name) {
    return bl_document_data(bl_library_find(library, &bl_data_kind, name));
}
