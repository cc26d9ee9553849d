/**
 * A document being changed. Values are opened only where a change reaches them, and printing copies the user's own
 * text for all the rest, so key order, indentation, line ends and number spelling survive.
 */
#ifndef BL_JSON_EDIT_H
#define BL_JSON_EDIT_H

#include "json/json.h"

typedef struct bl_edit {
    const bl_json_value *value;
    const bl_json *origin; /**< The text that `value` is in. */
    bool in_place;         /**< `value` is where the document has it, so its layout can be copied. */
    const bl_json_value
        *original;   /**< The item of the document whose key and spacing this one has; NULL for a new one. */
    const char *key; /**< NULL in an array. */
    bool is_open;    /**< Its items are the list below, no longer those of `value`. */
    int count;
    struct bl_edit *first, *last, *next, *previous;
} bl_edit;

typedef struct bl_editor {
    bl_arena *arena;
    const bl_json *document;
    bl_edit *root;
    size_t nesting;
    int64_t work_left; /**< Bounds the time and memory that a hostile patch can take. */
} bl_editor;

/** Returns false when out of memory. */
bool bl_editor_start(bl_editor *editor, bl_arena *arena, const bl_json *document, size_t nesting);

/** False once memory or the allowance of work has run out. The result must then be dropped. */
bool bl_editor_is_ok(const bl_editor *editor);

/** A value of any text, not yet placed. These return NULL once the editor has failed. */
bl_edit *bl_edit_create(bl_editor *editor, const bl_json *origin, const bl_json_value *value);
bl_edit *bl_edit_copy(bl_editor *editor, const bl_edit *original);

/** An item of an object or an array, or NULL. */
bl_edit *bl_edit_member(bl_editor *editor, bl_edit *object, const char *key);
bl_edit *bl_edit_item(bl_editor *editor, bl_edit *array, int index);

/** Lists a container's items in `first` and `count`. */
void bl_edit_open(bl_editor *editor, bl_edit *container);

/** Adds `item` before `before`, or at the end for NULL. */
void bl_edit_insert(bl_editor *editor, bl_edit *container, bl_edit *item, const char *key, bl_edit *before);

/** Takes out the members that have the key of `member` and don't count. */
void bl_edit_drop_repeats(bl_editor *editor, bl_edit *object, const bl_edit *member);

/** Takes an item out. */
void bl_edit_remove(bl_editor *editor, bl_edit *container, bl_edit *item);

/** These two change the order of an open container's items: take all out, then put each back at the end, as it was. */
void bl_edit_clear(bl_edit *container);
void bl_edit_put_back(bl_edit *container, bl_edit *item);

/** Makes `target` equal to `value`, rewriting only the parts that differ. `value` is used up. */
void bl_edit_assign(bl_editor *editor, bl_edit *target, bl_edit *value);

/** Equality as JSON Patch defines it: key order and number spelling don't count. */
bool bl_edit_equal(bl_editor *editor, bl_edit *a, bl_edit *b);

/** Appends the whole text. Returns false when it is nested beyond the limit. */
bool bl_editor_print(const bl_editor *editor, bl_buffer *out);

/** Appends a text laid out afresh, with two spaces a level. For Backlot's own output, never for a user's document. */
void bl_json_print_indented(const bl_json *json, bl_buffer *out);

#endif
