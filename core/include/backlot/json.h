/** Looking inside a document's JSON: the `source` of what was read, or a controller's `parameters`. */
#ifndef BACKLOT_JSON_H
#define BACKLOT_JSON_H

#include <backlot/base.h>

BL_BEGIN_API

/** A value in a parsed document. It lasts as long as that document. Every function here takes NULL for one. */
typedef struct bl_json_value bl_json_value;

/** Each is a bit, so that several can be tested at once. */
typedef enum bl_json_type {
    BL_JSON_INVALID = 0,
    BL_JSON_FALSE = 1,
    BL_JSON_TRUE = 2,
    BL_JSON_NULL = 4,
    BL_JSON_NUMBER = 8,
    BL_JSON_STRING = 16,
    BL_JSON_ARRAY = 32,
    BL_JSON_OBJECT = 64
} bl_json_type;

/** BL_JSON_INVALID for NULL. */
BL_API bl_json_type bl_json_type_of(const bl_json_value *value);

/** A string's text in UTF-8, or NULL for any other value. */
BL_API const char *bl_json_as_text(const bl_json_value *value);

/** A number's value, or `fallback` for any other value. */
BL_API double bl_json_as_number(const bl_json_value *value, double fallback);

/** The first member with exactly this key, or NULL, also when `object` is no object. */
BL_API const bl_json_value *bl_json_member(const bl_json_value *object, const char *key);

/** A member's value, or NULL or `fallback` when it is missing or of another type. */
BL_API const char *bl_json_text(const bl_json_value *object, const char *key);
BL_API double bl_json_number(const bl_json_value *object, const char *key, double fallback);

/** The number of an array's items or an object's members; 0 for any other value. */
BL_API int bl_json_count(const bl_json_value *container);

/** Walk an array's items or an object's members in the order of the text. They return NULL past the last. */
BL_API const bl_json_value *bl_json_first_item(const bl_json_value *container);
BL_API const bl_json_value *bl_json_next_item(const bl_json_value *item);

/** The key of an object's member, or NULL for any other value. */
BL_API const char *bl_json_key(const bl_json_value *member);

BL_END_API

#endif
