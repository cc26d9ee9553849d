#include "kinds/settings/kind.h"

#include "base/path.h"
#include "data/documents/document.h"

#include <string.h>

/* Each .json file is tried against every pattern. */
enum { MOST_PATTERNS = 1000 };

static const bl_field settings_fields[] = {
    {"schemaVersion", BL_TEXT, BL_AT(bl_settings, schema_version), "The version of this format.",
     .fallback_text = "1.0"},
    {"kinds", BL_OPEN, BL_AT(bl_settings, kinds.source),
     .help = "From patterns, as in `.gitignore`, to the kind of the `.json` files that match, or `none`. The last "
             "match counts."},
    {"schemas", BL_OPEN, BL_AT(bl_settings, schemas.source),
     .help = "From such patterns to the path of the JSON Schema for the files that match, which are then `data`."},
    {"ship", BL_TEXTS, BL_LIST_AT(bl_settings, ship_lines, ship_line_count),
     .help = "Such patterns for the files that a release holds. By default, or if the first starts with `!`, that is "
             "all but those that they take out."},
    {"$schema", BL_TEXT, BL_NOT_KEPT, .help = "For text editors."},
};
static const bl_shape settings_shape = {"settings file", BL_FIELDS(bl_settings, settings_fields)};

static void read_map(bl_reader *reader, bl_path_map *map) {
    int count = bl_json_count(map->source);
    if (count > MOST_PATTERNS) {
        bl_fault(reader, "limit", map->source, "This has more than %d patterns. Cover several files with one.",
                 MOST_PATTERNS);
        return;
    }
    map->members = bl_reader_take(reader, count, sizeof(bl_json_value *));
    BL_JSON_EACH (member, map->members ? map->source : NULL) {
        if (!bl_json_is(member, BL_JSON_STRING))
            bl_fault(reader, "wrong-type", member, "\"%.80s\" must be text, not %s.", member->key,
                     bl_json_type_name(member));
        else if (strchr(member->key, '\n') || !bl_patterns_add_line(reader->json->arena, &map->patterns, member->key))
            bl_fault(reader, "bad-pattern", member, "\"%.80s\" is no pattern. Write one such as \"data/*.json\".",
                     member->key);
        else
            map->members[map->patterns.count - 1] = member;
    }
}

static void read_ship(bl_reader *reader, bl_settings *settings) {
    const bl_json_value *list = bl_json_member(settings->source, "ship");
    if (!bl_json_is(list, BL_JSON_ARRAY))
        return;
    if (bl_json_count(list) < 1 || bl_json_count(list) > MOST_PATTERNS) {
        bl_fault(reader, "limit", list, "\"ship\" has from 1 to %d patterns. Leave it out to ship every file.",
                 MOST_PATTERNS);
        return;
    }
    BL_JSON_EACH (line, list)
        if (bl_json_is(line, BL_JSON_STRING) &&
            (strchr(line->text, '\n') || !bl_patterns_add_line(reader->json->arena, &settings->ship, line->text)))
            bl_fault(reader, "bad-pattern", line, "\"%.80s\" is no pattern. Write one such as \"models/\".",
                     line->text);
}

/** The file whose whole path a pattern is, or NULL. */
static const char *plain_path(const char *pattern) {
    return strpbrk(pattern, "*?[!\\") ? NULL : pattern + (*pattern == '/');
}

/** A pattern that is one file's path follows that file through a rename. */
static void refer_by_keys(bl_reader *reader, const bl_path_map *map) {
    for (int i = 0; i < map->patterns.count; i++) {
        const char *path = plain_path(map->members[i]->key);
        const bl_listing *file = path ? bl_files_at(reader->files, path) : NULL;
        if (file)
            bl_refer_as(reader, (bl_reference){reader->json, map->members[i], "", file->path, BL_BY_PATH,
                                               .is_key = true, .is_weak = true});
    }
}

static void check_kind(bl_reader *reader, const bl_json_value *member) {
    const bl_kind *kind = bl_kind_named(member->text);
    if (kind ? kind->recognises != NULL : strcmp(member->text, "none") == 0)
        return;
    const char *choices = "";
    for (int i = 0; (kind = bl_kind_at(i)) != NULL; i++)
        if (kind->recognises)
            choices = bl_arena_print(reader->json->arena, "%s\"%s\", ", choices, kind->name);
    bl_fault(reader, "unknown-value", member, "A .json file's kind is %sor \"none\", not \"%.80s\".", choices,
             member->text);
}

static void read_schema_path(bl_reader *reader, bl_settings *settings, const bl_json_value *member) {
    const char *path = member->text + (bl_text_starts_with(member->text, "./") ? 2 : 0), *fault = bl_path_fault(path);
    if (fault) {
        bl_fault(reader, "bad-path", member, "A schema is a file in the project, and the path \"%.200s\" %s.",
                 member->text, fault);
        return;
    }
    bl_table_put(&settings->schema_files, path, path);
    bl_refer_to_path(reader, member, "schema");
}

static bl_reading read_settings(bl_reader *reader) {
    bl_arena *arena = reader->json->arena;
    bl_settings *settings = bl_reader_take(reader, 1, sizeof *settings);
    if (!settings || bl_refuse_newer(reader) || !bl_read_object(reader, reader->json->root, &settings_shape, settings))
        return (bl_reading){0};
    read_map(reader, &settings->kinds);
    read_map(reader, &settings->schemas);
    read_ship(reader, settings);

    refer_by_keys(reader, &settings->kinds);
    refer_by_keys(reader, &settings->schemas);
    settings->schema_files.arena = arena;
    for (int i = 0; i < settings->kinds.patterns.count; i++)
        check_kind(reader, settings->kinds.members[i]);
    for (int i = 0; i < settings->schemas.patterns.count; i++)
        read_schema_path(reader, settings, settings->schemas.members[i]);
    return (bl_reading){
        settings, NULL,
        bl_counted(arena, settings->kinds.patterns.count + settings->schemas.patterns.count + settings->ship.count,
                   "pattern")};
}

const bl_kind bl_settings_kind = {
    .name = "settings",
    .noun = "settings file",
    .extension = ".json",
    .folder = "",
    .only_path = BL_SETTINGS_PATH,
    .shape = &settings_shape,
    .read = read_settings,
    .is_for_tools = true,
};

const bl_settings *bl_settings_open(bl_files *files) {
    const bl_listing *file = bl_files_at(files, BL_SETTINGS_PATH);
    const char *fault;
    return file ? bl_document_content(bl_files_open_document(files, file, &bl_settings_kind, &fault), &bl_settings_kind)
                : NULL;
}

const bl_json_value *bl_path_map_find(const bl_path_map *map, const char *path) {
    const bl_pattern *pattern = bl_patterns_last(&map->patterns, path);
    return pattern && !pattern->is_exception ? map->members[pattern - map->patterns.items] : NULL;
}

bool bl_settings_ship(const bl_settings *settings, const char *path) {
    if (!settings || settings->ship.count == 0)
        return true;
    const bl_pattern *pattern = bl_patterns_last(&settings->ship, path);
    return pattern ? !pattern->is_exception : settings->ship.items[0].is_exception;
}

static bool is_open_to_ruling(const char *path) {
    return bl_path_may_be_document(path) && !bl_kind_of_path(path) && !bl_path_is_side_file(path);
}

static bool follows_move(const bl_path_map *map, const char *from, const char *to) {
    const bl_json_value *before = bl_path_map_find(map, from), *after = bl_path_map_find(map, to);
    return !before || bl_text_equal(plain_path(before->key), from) ||
           (after && strcmp(before->text, after->text) == 0) || strcmp(before->text, "none") == 0;
}

bool bl_settings_follow_move(const bl_settings *settings, const char *from, const char *to) {
    return !settings || !is_open_to_ruling(from) ||
           (follows_move(&settings->kinds, from, to) && follows_move(&settings->schemas, from, to));
}

/* A kind that is named comes first, then a schema, and then "none". */
bl_ruling bl_settings_rule(const bl_settings *settings, const char *path) {
    if (!settings || !is_open_to_ruling(path))
        return (bl_ruling){0};
    const bl_json_value *named = bl_path_map_find(&settings->kinds, path);
    const bl_kind *kind = named ? bl_kind_named(named->text) : NULL;
    if (!kind && bl_table_get(&settings->schema_files, path))
        kind = bl_kind_named("schemas");
    else if (!kind && bl_path_map_find(&settings->schemas, path) &&
             !bl_text_ends_with_ignoring_case(path, BL_SCHEMA_ENDING))
        kind = bl_kind_named("data");
    return (bl_ruling){named || kind, kind};
}

bl_ruling bl_kind_ruling(bl_files *files, const char *path) {
    if (!is_open_to_ruling(path) || !bl_files_at(files, BL_SETTINGS_PATH))
        return (bl_ruling){0};
    const bl_settings *settings = bl_settings_open(files);
    return settings ? bl_settings_rule(settings, path) : (bl_ruling){.is_unknown = true};
}
