/** JSON Schema, drafts 7 and 2020-12. A schema is compiled once, and threads may then share it. */
#ifndef BL_SCHEMA_SCHEMA_H
#define BL_SCHEMA_SCHEMA_H

#include "base/table.h"
#include "schema/regex.h"
#include "json/json.h"

/** The one keyword that is Backlot's own. See docs/data.md. */
#define BL_LINK_KEYWORD "x-backlot-ref"

/** A schema that names no draft is read as 2020-12, with what draft 7 spells otherwise. */
typedef enum bl_draft { BL_EITHER_DRAFT, BL_DRAFT_7, BL_DRAFT_2020, BL_UNKNOWN_DRAFT } bl_draft;

/** The draft that a `$schema` names. */
bl_draft bl_draft_named(const char *uri);

typedef struct bl_schema_node bl_schema_node;

typedef struct bl_schema_options {
    const char *path; /**< Of the file, in its project. */
    const bl_json_value *root;
    bl_draft draft;               /**< For a file that names none. */
    const bl_regex_engine *regex; /**< With NULL, a value is never refused on account of a pattern. */
    /** Gives the JSON of another file of the project, which must last as long as the arena; or NULL. May be NULL. */
    const bl_json_value *(*load)(void *context, const char *path);
    void *context;
} bl_schema_options;

/** A value in one of a schema's files. */
typedef struct bl_schema_place {
    const char *path;
    const bl_json_value *value;
} bl_schema_place;

/** A `$ref` that leads to another file. */
typedef struct bl_schema_use {
    bl_schema_place place;
    const char *target;
} bl_schema_use;

typedef struct bl_schema {
    const bl_schema_node *root; /**< NULL after a fault. */
    struct {
        const char *code, *message; /**< The code "missing-file" is for a file that may yet come. */
        bl_schema_place place;
    } fault;
    bl_schema_use *uses;
    int use_count;
    bl_schema_place *links; /**< Each value of BL_LINK_KEYWORD. */
    int link_count;
    const bl_regex_engine *regex;
    void **regexes;
    int regex_count;
} bl_schema;

/** Stops at the first fault. Returns NULL when out of memory. End with bl_schema_release(), and then free the arena. */
bl_schema *bl_schema_compile(bl_arena *arena, const bl_schema_options *options);

void bl_schema_release(const bl_schema *schema);

/** A value that the schema marks with BL_LINK_KEYWORD. */
typedef struct bl_linked_value {
    const bl_json_value *value;
    bool is_key; /**< It is the member's key that is marked, through `propertyNames`. */
    int link;    /**< An index in the schema's `links`. */
} bl_linked_value;

typedef struct bl_validation {
    /** A member of the root that the schema doesn't see unless it names it in `properties`. May be NULL. */
    const bl_json_value *ignored;

    /* Results. */
    bl_linked_value *linked; /**< In the arena of the text. */
    int linked_count;
    bool skipped_patterns;
} bl_validation;

/** Reports an error in `json` for each fault of `value`, and returns true when there is none. */
bool bl_schema_validate(const bl_schema *schema, bl_json *json, const bl_json_value *value, bl_validation *validation);

#endif
