/** Users' JSON, read into an arena as values that know where in the text they came from. */
#ifndef BL_JSON_JSON_H
#define BL_JSON_JSON_H

#include "base/buffer.h"
#include "base/text.h"
#include "json/syntax.h"

#include <backlot/diagnostic.h>
#include <backlot/json.h>

struct bl_json_value {
    bl_json_value *next;
    bl_json_value *previous; /**< That of a container's first item is its last. */
    bl_json_value *first;    /**< Of a container's items. */
    const char *key;         /**< NULL unless it is an object's member. */
    const char *text;
    double number;
    const bl_json_value *parent;
    const struct bl_table *members; /**< By key, for an object that has many; else NULL. */
    bl_json_type type;
    uint32_t key_start; /**< Where in the text a member's key starts; for other values the same as `start`. */
    uint32_t start;
    uint32_t end;
    unsigned index : 31;   /**< Among its siblings. */
    unsigned repeated : 1; /**< Another member has the same key, and counts instead. */
};

/** What puts a fault right. */
typedef struct bl_mend {
    const bl_json_value *node;
    const char *operations; /**< Of a JSON Patch. */
} bl_mend;

/** One text and what has been found in it. Start from all zero, with `arena` set. */
typedef struct bl_json {
    bl_arena *arena;
    const char *text;
    size_t size;
    /** NULL when nothing could be read. After a syntax error it holds what could, with BL_JSON_INVALID for the rest. */
    const bl_json_value *root;
    bl_diagnostic *diagnostics;
    int diagnostic_count;
    int error_count;
    int omitted[BL_ERROR + 1]; /**< By severity: those left out once there were too many. */
    bool omitted_leaves_out;
    bool complete; /**< The reader got to the end, if need be past faults. */
    size_t diagnostic_bytes;
    size_t names_compared;
    const bl_syntax *syntax; /**< Set before reading. NULL for strict JSON. */
    bool is_relaxed;         /**< The text uses what only that syntax allows. */
    bool has_repeats;
    int mend_count;
    bl_mend *mends; /**< For each diagnostic that `stops_game`, in the order of the reports. */
} bl_json;

/** Reads `text`, which must outlive `json`. Returns true when it is JSON. A nesting of 0 means the default. */
bool bl_json_read(bl_json *json, const char *text, size_t size, size_t nesting);

/** The same for a text that comes from outside, which is also held to `limits->values` unless that is 0. */
bool bl_json_read_within(bl_json *json, const char *text, size_t size, const bl_limits *limits);

/** The length of the byte-order mark that `text` starts with, or 0. */
size_t bl_json_mark_size(const char *text, size_t size);

#define BL_JSON_EACH(item, container)                                                                                  \
    for (const bl_json_value *(item) = bl_json_first(container); (item); (item) = (item)->next)

static inline const bl_json_value *bl_json_first(const bl_json_value *container) {
    return container ? container->first : NULL;
}

/** Also false for NULL. `types` is one or more of BL_JSON_OBJECT, BL_JSON_ARRAY and so on. */
static inline bool bl_json_is(const bl_json_value *node, int types) {
    return node && ((int)node->type & types);
}

/** bl_json_member(), but NULL for a member whose value is null, which counts as left out. */
const bl_json_value *bl_json_given(const bl_json_value *object, const char *key);

/** What the first `depth` of the keys lead to, each a member of the one before; or NULL. */
const bl_json_value *bl_json_follow(const bl_json_value *value, const char *const *keys, int depth);

/** Makes a repeated member the one that counts under its key. Only for whoever is reading the text. */
void bl_json_make_count(const bl_json_value *member);

/** "a string", "an object" and so on. */
const char *bl_json_type_name(const bl_json_value *node);

/** Appends a "/" and `key`, escaped, to a JSON Pointer. */
void bl_pointer_add_key(bl_buffer *pointer, const char *key);

/** The JSON Pointer to `node`; "" for NULL. */
const char *bl_json_pointer(bl_arena *arena, const bl_json_value *node);

/**
 * Makes `root`, the tree of the file at `path`, a part of the document in which the string `host` names that file. What
 * is then reported inside it is reported at `host`, and the paths in it are taken from its own folder. `tag` is for the
 * caller.
 */
void bl_json_graft(const bl_json_value *root, const bl_json_value *host, const char *path, int tag);

/** The root of the innermost graft that holds `value`, or NULL. Its `key` is the path, and its `number` the tag. */
const bl_json_value *bl_json_graft_of(const bl_json_value *value);

/** Writes a value as strict JSON, as the functions of writer.h do. Where the text is that already, it is copied. */
void bl_json_write(bl_buffer *out, const char *key, const bl_json *json, const bl_json_value *value);

/** The same from the tree alone, so on one line and with each number in its usual spelling. */
static inline void bl_json_write_plain(bl_buffer *out, const char *key, const bl_json_value *value) {
    bl_json_write(out, key, NULL, value);
}

/** Where in the text the byte `index` of a string's value is spelled, escapes considered. */
size_t bl_json_offset_in_string(const bl_json *json, const bl_json_value *string, size_t index);

#endif
