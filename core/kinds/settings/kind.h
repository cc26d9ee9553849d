/** backlot.json, a project's settings. See docs/data.md. */
#ifndef BL_KINDS_SETTINGS_KIND_H
#define BL_KINDS_SETTINGS_KIND_H

#include "data/documents/kind_table.h"
#include "data/documents/references.h"
#include "data/files/patterns.h"

extern const bl_kind bl_settings_kind;

/** An object whose keys are patterns for paths. */
typedef struct bl_path_map {
    const bl_json_value *source;
    bl_patterns patterns;
    const bl_json_value **members; /**< One for each pattern. */
} bl_path_map;

typedef struct bl_settings {
    const bl_json_value *source;
    const char *schema_version;
    bl_path_map kinds, schemas;
    bl_table schema_files; /**< The paths that `schemas` gives as schemas. */
    const char **ship_lines;
    int ship_line_count;
    bl_patterns ship;
} bl_settings;

/** NULL when the project has none, or they have errors. They last as long as what `files` has opened. */
const bl_settings *bl_settings_open(bl_files *files);

/** The member whose pattern is the last to match `path`; NULL when none does, or that one is an exception. */
const bl_json_value *bl_path_map_find(const bl_path_map *map, const char *path);

/** Whether the `ship` patterns let a release hold this path. `settings` may be NULL. */
bool bl_settings_ship(const bl_settings *settings, const char *path);

/** False when a pattern gives the file its kind or its schema, and would not once it has moved. Takes NULL. */
bool bl_settings_follow_move(const bl_settings *settings, const char *from, const char *to);

/** `settings` may be NULL. */
bl_ruling bl_settings_rule(const bl_settings *settings, const char *path);

#endif
