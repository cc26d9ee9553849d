/** What a kind provides. A kind is one folder, which defines one of these, and one row in the table of kinds. */
#ifndef BL_DATA_DOCUMENTS_KIND_H
#define BL_DATA_DOCUMENTS_KIND_H

#include "data/documents/fields.h"
#include "data/documents/merge_rules.h"

#include <backlot/document.h>

/** What reading a document gives, beside its diagnostics. */
typedef struct bl_reading {
    const void *content; /**< The kind's own struct. */
    const char *name;    /**< When the document names itself. */
    const char *summary;
} bl_reading;

typedef enum bl_outcome { BL_DONE, BL_REFUSED, BL_NOT_FOUND, BL_OVER_LIMIT, BL_CANCELLED } bl_outcome;

/** A question put to one valid document. It knows nothing of HTTP, so the command line and tests can ask it too. */
typedef struct bl_call {
    const bl_document *document;
    /** Reads the request, whose root is NULL when there is none. Its arena is the call's scratch space. */
    bl_reader *request;
    /** A named parameter, or NULL. */
    const char *(*parameter)(void *context, const char *name);
    /** Long work asks this now and then. May be NULL. */
    bool (*is_cancelled)(void *context);
    void *context;
    bl_buffer *reply;
    const char *failure; /**< Says why it is not done. BL_REFUSED may leave diagnostics in the request instead. */
    const char *part;    /**< What the route's `*` stands for. */
    const struct bl_source *source; /**< The project's files, for an operation that `reads_files`. May be NULL. */
} bl_call;

/** Reads a parameter into `value`, if it is given. Returns false, with the failure set, when it is no such number. */
bool bl_call_number(bl_call *call, const char *name, double least, double most, double *value);

/** Gives BL_OVER_LIMIT, with the failure set. `advice` is a sentence that says what to do. */
bl_outcome bl_call_over_reply_limit(bl_call *call, const char *advice);

/** BL_DONE, or the above when the reply has met its limit. */
bl_outcome bl_call_end(bl_call *call, const char *advice);

typedef struct bl_operation {
    const char *method;
    const char *route; /**< What follows the document's name. A `*` stands for one part. */
    bl_outcome (*run)(bl_call *call);
    /** When set, an operation's reply is a text of this type. An edit's request is, and comes as its JSON's `text`. */
    const char *media_type;
    bool reads_files;   /**< Its request names files. It must be quick, as the store is held open for it. */
    bool takes_invalid; /**< It also answers for a document that is JSON and has errors. */
} bl_operation;

/** NULL when `rest` is not the operation's route; else what its `*` stands for, or "". */
const char *bl_operation_match(bl_arena *arena, const bl_operation *operation, const char *rest);

/* What only a server or the command line calls is NULL in a runtime that must be small, so that its code is left out.
 */
#ifdef BACKLOT_NO_TOOLS
#define BL_HAS_TOOLS false
#else
#define BL_HAS_TOOLS true
#endif
#define BL_FOR_TOOLS(pointer) (BL_HAS_TOOLS ? (pointer) : NULL)

/** The `size` bytes at `start` in the text `value` mean `name`, which is a text in the file at `path`. */
typedef struct bl_name_use {
    const bl_json_value *value;
    size_t start, size;
    const char *path;
    const bl_json_value *name;
} bl_name_use;

struct bl_kind {
    const char *name;
    const char *noun;
    const char *extension;
    const char *folder;      /**< Where a new one goes. */
    const bl_shape *shape;   /**< NULL when its fields are the user's own. */
    const bl_syntax *syntax; /**< That of the program that owns the format. NULL for one of Backlot's own. */
    const bl_merge_rule *merge_rules;
    const char *key_pattern; /**< When set, a document is an object of such shapes, whose keys match this. */
    const char *sheet_key;   /**< When set, it goes to and from CSV, with the keys in a column of this name. */
    /**
     * For kinds that share an extension: true only on evidence that leaves no doubt. `root` is an object, and may hold
     * only what could be read before a syntax error.
     */
    bool (*recognises)(const char *path, const bl_json_value *root);
    /** Reports each fault. The content is used only when none is an error and no allocation failed. */
    bl_reading (*read)(bl_reader *reader);
    /** Writes the merge patch that turns a valid document in a legacy form into today's, or nothing. May be NULL. */
    void (*upgrade)(const bl_json *json, const void *content, bl_buffer *patch);
    /**
     * Visits a valid document's uses of names, in itself or in other files, that reading it does not record as
     * references. Only a renaming asks. `path` is the document's. May be NULL.
     */
    void (*list_name_uses)(const void *content, const char *path, void (*visit)(void *context, const bl_name_use *use),
                           void *context);
    const bl_operation *operations;
    int operation_count;
    /** Operations by PUT, PATCH or DELETE. Each replies with a JSON Patch for the document in today's form. */
    const bl_operation *edits;
    int edit_count;
    const bl_shape *side_shape; /**< Of STEM.backlot.json, with `schemaVersion` among its fields. NULL for none. */
    /** Writes each template as an item: `{id, description, document}`. `name` and `model` may be NULL. May be NULL. */
    void (*write_templates)(bl_buffer *out, const char *name, const char *model);
    /** When set, keys are whole numbers and are compared as such. It is the diagnostic code for any other key. */
    const char *numeric_key_code;
    bool names_itself;     /**< Its reading has a name. */
    bool goes_by_any_case; /**< Its name and its stem find it in any letter case, and with space around them. */
    bool is_followed;      /**< A library knows one again after a rename, for what is running on it. */
    bool is_for_tools;     /**< No game reads it: a library leaves it unread, and the link doesn't fetch it. */
    bool is_declared;      /**< A file says that it is one, so it stops being one when it stops saying so. */
    bool governs_others;   /**< Other files are checked against it, so a change to one says what it breaks. */
    const char *only_path; /**< When set, the file at this path is of this kind, and no other is. */
};

/** The kind that a file's path alone gives it, or NULL. */
const bl_kind *bl_kind_of_path(const char *path);

/** Also for NULL, which is a file of no kind. */
const bl_syntax *bl_kind_syntax(const bl_kind *kind);

/** True when a library reads the file at `path` as soon as it has it. */
bool bl_path_is_for_games(const char *path);

/** The kind that a .json file's content gives it, or NULL. */
const bl_kind *bl_kind_of_content(const char *path, const bl_json_value *root);

/** True for an object each of whose keys is a field of `shape`, or a slip of the pen away from one. */
bool bl_has_only_fields(const bl_json_value *object, const bl_shape *shape);

/** How many of `keys`, which end with NULL, an object has. */
int bl_count_keys(const bl_json_value *object, const char *const *keys);

/** True when `test` holds for more than half of an object's members or a list's items. */
bool bl_most_members(const bl_json_value *object, bool (*test)(const bl_json_value *member));

/** "1 model" or "203 models". */
const char *bl_counted(bl_arena *arena, int count, const char *noun);

#endif
