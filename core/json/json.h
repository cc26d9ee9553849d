/** Users' JSON, read strictly into an arena as cJSON nodes that know where in the text they came from. */
#ifndef BL_JSON_JSON_H
#define BL_JSON_JSON_H

#include "base/buffer.h"
#include "base/text.h"

#include <backlot/diagnostic.h>

#include <cjson/cJSON.h>

/** Every cJSON that bl_json_read() makes is the start of one of these. */
typedef struct bl_json_place {
    cJSON node;
    const cJSON *parent;
    const struct bl_table *members; /**< By key, for an object that has many; else NULL. */
    uint32_t key_start;             /**< Of a member's key; for other values the same as `start`. */
    uint32_t start;
    uint32_t end;
    unsigned index : 31;   /**< Among its siblings. */
    unsigned repeated : 1; /**< An earlier member has the same key, and counts instead. */
} bl_json_place;

/** One text and what has been found in it. Start from all zero, with `arena` set. */
typedef struct bl_json {
    bl_arena *arena;
    const char *text;
    size_t size;
    /** NULL when nothing could be read. After a syntax error it holds what could, with cJSON_Invalid for the rest. */
    const cJSON *root;
    bool complete; /**< The reader got to the end, if need be past faults. */
    bl_diagnostic *diagnostics;
    int diagnostic_count;
    int error_count;
    int omitted[BL_ERROR + 1]; /**< By severity: those left out once there were too many. */
    bool omitted_leaves_out;
    size_t diagnostic_bytes;
    size_t names_compared;
} bl_json;

/** Reads `text`, which must outlive `json`. Returns true when it is JSON. A nesting of 0 means the default. */
bool bl_json_read(bl_json *json, const char *text, size_t size, size_t nesting);

/** The same for a text that comes from outside, which is also held to `limits->values` unless that is 0. */
bool bl_json_read_within(bl_json *json, const char *text, size_t size, const bl_limits *limits);

/** The length of the byte-order mark that `text` starts with, or 0. */
size_t bl_json_mark_size(const char *text, size_t size);

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is being declared
#define BL_JSON_EACH(item, container) for (const cJSON *item = bl_json_first(container); (item); (item) = (item)->next)

static inline const cJSON *bl_json_first(const cJSON *container) {
    return container ? container->child : NULL;
}

static inline const bl_json_place *bl_json_place_of(const cJSON *node) {
    return (const bl_json_place *)node;
}

/** Also false for NULL. `types` is one or more of cJSON_Object, cJSON_Array and so on. */
static inline bool bl_json_is(const cJSON *node, int types) {
    return node && (node->type & types);
}

int bl_json_count(const cJSON *container);

/** The first member with exactly this key, or NULL, also when `object` is NULL or no object. */
const cJSON *bl_json_member(const cJSON *object, const char *key);

/** The same, but NULL for a member whose value is null, which counts as left out. */
const cJSON *bl_json_given(const cJSON *object, const char *key);

/** A member's value, or NULL or `fallback` when it is missing or of another type. */
const char *bl_json_text(const cJSON *object, const char *key);
double bl_json_number(const cJSON *object, const char *key, double fallback);

/** "a string", "an object" and so on. */
const char *bl_json_type_name(const cJSON *node);

/** Appends a "/" and `key`, escaped, to a JSON Pointer. */
void bl_pointer_add_key(bl_buffer *pointer, const char *key);

/** The JSON Pointer to `node`; "" for NULL. */
const char *bl_json_pointer(bl_arena *arena, const cJSON *node);

/** Where in the text the byte `index` of a string's value is spelled, escapes considered. */
size_t bl_json_offset_in_string(const bl_json *json, const cJSON *string, size_t index);

#endif
