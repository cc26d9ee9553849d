/** Tables that describe JSON objects. Reading, checking, the JSON Schemas and the reference pages all come from them.
 */
#ifndef BL_DATA_DOCUMENTS_FIELDS_H
#define BL_DATA_DOCUMENTS_FIELDS_H

#include "json/diagnostics.h"

/** What a field holds, and what it is read into. */
typedef enum bl_field_type {
    BL_TEXT,    /**< const char * */
    BL_NUMBER,  /**< double */
    BL_INTEGER, /**< int */
    BL_FLAG,    /**< bool */
    BL_SCALAR,  /**< A number, true or false: a double. */
    BL_FORMULA, /**< A number, or text for the caller to compile: const bl_json_value * */
    BL_CHOICE,  /**< One of `choices`: its index, as an int or an enum. */
    BL_VECTOR,  /**< [x, y, z]: double[3] */
    BL_TEXTS,   /**< A list of strings: const char **, and a count. */
    BL_OBJECT,  /**< The struct of `shape`, in place. */
    BL_LIST,    /**< A list of objects: an array of the struct of `shape`, and a count. */
    BL_MAP,     /**< An object of objects, read like a list. Each item's key is its `source->key`. */
    BL_OPEN,    /**< An object with any content: const bl_json_value * */
    BL_ANY      /**< Any value, for the caller to check: const bl_json_value * */
} bl_field_type;

enum {
    BL_REQUIRED = 1 << 0, /**< For text, also not blank. */
    BL_POSITIVE = 1 << 1,
    BL_NOT_NEGATIVE = 1 << 2,
    BL_FRACTION = 1 << 3,   /**< From 0 to 1. */
    BL_NO_DEFAULT = 1 << 4, /**< `fallback` only marks the field as missing, and is not shown to users. */
    BL_BY_POINTER = 1 << 5, /**< A BL_OBJECT is kept as a pointer, so that a shape can hold itself. */

    /* What the program that owns a format does with a value. */
    BL_TRUNCATED = 1 << 6, /**< It drops a number's fraction. */
    BL_TRIMMED = 1 << 7,   /**< It drops the space around a text. */
    BL_LOOSE = 1 << 8,     /**< It takes a choice in any letter case, and the default for one that it doesn't know. */
    BL_IGNORED = 1 << 9,   /**< It never looks at it, so it may have any type. */
    BL_RETIRED = 1 << 10   /**< It once had this field, and now refuses it. Editors don't offer it. */
};

typedef struct bl_field {
    const char *name;
    bl_field_type type;
    size_t offset; /**< 0 for a field that is checked but not kept. */
    size_t count_offset;
    const char *help;
    unsigned rules;
    /** In a tagged shape and the shapes inside it: a bit for each choice of the tag that has this field. 0 for all. */
    unsigned only;
    double fallback;
    const char *fallback_text;
    const char *alias;
    const char *const *choices; /**< Ends with NULL. */
    const struct bl_shape *shape;
    const char *const *usual; /**< For text: values that a sheet may have in any letter case. Ends with NULL. */
} bl_field;

#define BL_AT(type, member) offsetof(type, member), 0
#define BL_LIST_AT(type, items, count) offsetof(type, items), offsetof(type, count)
#define BL_NOT_KEPT 0, 0

/** An object with at most 32 fields. Its struct starts with `const bl_json_value *source`, the value that it was read
 * from. */
typedef struct bl_shape {
    const char *noun;
    size_t size;
    const bl_field *fields;
    int field_count;
    bool tagged;         /**< The first field is a choice that decides which others apply. */
    bool shorthand;      /**< A bare string stands for an object with only the first field. */
    bool open;           /**< Other keys are welcome. */
    size_t given_offset; /**< When not 0: of a uint32_t that gets a bit for each field that was read. */
} bl_shape;

#define BL_FIELDS(type, fields) sizeof(type), fields, BL_COUNT(fields)

/** The state of reading one document. Start from all zero, with `json` and `limits` set. */
typedef struct bl_reader {
    bl_json *json;
    bl_limits limits;
    /** For requests, where an ignored key would be a silent mistake: what is otherwise a warning is an error. */
    bool strict;
    /**
     * When set, what is being read is a part that can be left out, such as "Model 1946". Its faults are then warnings
     * that say so, and nothing is forgiven: not an unknown key, a null or a number in quotes.
     */
    const char *part;
    const char *part_noun;
    int part_faults;
    const bl_field *tag; /**< Of the innermost tagged shape, */
    int choice;          /**< and its value, or -1 when that is not known. */

    /* Set while a document or its side file is read. See references.h. */
    const char *path;
    struct bl_files *files; /**< NULL for a document that is read alone. */
    struct bl_document *document;
} bl_reader;

/** Fills `out` from `node`, with defaults for what is missing or wrong. Returns false when `node` is no object. */
bool bl_read_object(bl_reader *reader, const bl_json_value *node, const bl_shape *shape, void *out);

/** Reads each item of a list or each member of an object into an array. Items that are no objects are left out. */
void *bl_read_items(bl_reader *reader, const bl_json_value *container, const bl_shape *shape, int *count);

/** Copies what a field was read into, from one struct of its shape to another. */
void bl_copy_field(const bl_field *field, void *to, const void *from);

/** Reports an error, or the warning that stands for it while `part` is set. */
void bl_fault(bl_reader *reader, const char *code, const bl_json_value *node, const char *format, ...) BL_PRINTF(4, 5);

/** Zeroed memory that lasts as long as the document, or NULL. */
void *bl_reader_take(bl_reader *reader, int count, size_t size);

/** Checks a `schemaVersion`, which may be NULL. One that is not 1.x gets a diagnostic of `severity`. */
void bl_check_schema_version(bl_reader *reader, const char *version, bl_severity severity);

/** Reports a `schemaVersion` that is not known, and then returns true: what else the file seems to lack would mislead.
 */
bool bl_refuse_newer(bl_reader *reader);

#endif
