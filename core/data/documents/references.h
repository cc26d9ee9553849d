/**
 * What a kind calls, while it reads, for each value that names another file. Each call warns when that file is missing,
 * and records the reference, from which "used by" and renaming come. For a document that is read alone, or a value that
 * is no text or is blank, they return NULL and say nothing.
 */
#ifndef BL_DATA_DOCUMENTS_REFERENCES_H
#define BL_DATA_DOCUMENTS_REFERENCES_H

#include "data/documents/kind.h"
#include "data/files/resource.h"

typedef enum bl_reference_form {
    BL_BY_PATH,
    BL_BY_STEM,
    BL_BY_NAME, /**< The name that a document gives itself. */
    BL_BY_URI,
    BL_BY_PART,     /**< A name inside the target, such as a posture's id. */
    BL_BY_SETTINGS, /**< The project's settings name the target, and are rewritten in this file's place. */
    BL_IMPLIED      /**< It follows from a rule, and there is no text to rewrite. */
} bl_reference_form;

typedef struct bl_reference {
    const bl_json *json; /**< The document's, or its side file's. */
    const bl_json_value *value;
    const char *suffix; /**< What follows the file in the value, such as "#Idle", or "". */
    const char *target;
    bl_reference_form form;
    const char *const *extensions; /**< Among which a stem was looked for. */
    const char *part;              /**< For BL_BY_PART: the JSON Pointer to that name, when it is known. */
    /** For BL_IMPLIED, when a file that is never rewritten names the target: its path, and the path that it has. */
    const char *through, *written;
    bool is_key;  /**< It is the key of `value` that names the target. */
    bool is_weak; /**< A rename rewrites it, but it is no use of the target, which may be deleted. */
} bl_reference;

/** A path. `noun` says what it should be, such as "clip". */
const bl_listing *bl_refer_to_path(bl_reader *reader, const bl_json_value *value, const char *noun);

/** A path that "#" and more may follow. `*fragment` gets what follows the "#", or NULL. */
const bl_listing *bl_refer_to_fragment(bl_reader *reader, const bl_json_value *value, const char *noun,
                                       const char **fragment);

/** The stem of a file with one of `extensions`, or a path. */
const bl_listing *bl_refer_to_stem(bl_reader *reader, const bl_json_value *value, const char *noun,
                                   const char *const *extensions);

/** A valid document of `kind`, by its name or its stem. It is read alone, so documents may refer to each other. */
const bl_document *bl_refer_to_document(bl_reader *reader, const bl_json_value *value, const bl_kind *kind);

/** The file as a valid document of `kind`, read alone; or NULL, with the reason in `*fault`. */
const bl_document *bl_files_open_document(bl_files *files, const bl_listing *file, const bl_kind *kind,
                                          const char **fault);

/** A URI in a glTF file. One with a scheme, such as `data:`, names no file. */
const bl_listing *bl_refer_to_uri(bl_reader *reader, const bl_json_value *value);

/** Records a reference that the kind has resolved itself. */
void bl_refer(bl_reader *reader, const bl_json_value *value, const char *target, bl_reference_form form);

/** The same, given whole. What it points to must last as long as the document. */
void bl_refer_as(bl_reader *reader, bl_reference reference);

/** Records that `value` leads to the file at `through`, in which `written` means `target`. The three must last. */
void bl_refer_through(bl_reader *reader, const bl_json_value *value, const char *through, const char *written,
                      const char *target);

/** Records that `value` means `name`, a text inside the document at `target`. */
void bl_refer_to_part(bl_reader *reader, const bl_json_value *value, const char *target, const bl_json_value *name);

/** bl_files_open(), with a warning at `value` when it fails. Takes NULL for `file`. */
const void *bl_reader_open(bl_reader *reader, const bl_json_value *value, const bl_listing *file,
                           const bl_format *format, const char *variant);

/**
 * Reads STEM.backlot.json, which lies beside the document, into `out` by the kind's `side_shape`. Returns the reader
 * with which to go on checking it; or NULL, with `out` left alone, when there is none or it is not a JSON object.
 * Use none of it if that reader has an error in the end.
 */
bl_reader *bl_read_side_file(bl_reader *reader, void *out);

/** The path of the side file of the document at `path`. */
const char *bl_side_path(bl_arena *arena, const char *path);

/** False where the extension rules it out, so that hero.graph leaves hero.backlot.json to hero.smweapon. */
bool bl_path_may_have_side_file(const char *path);

/** The document that the side file at `path` would belong to, or NULL. */
const bl_listing *bl_files_owner(bl_files *files, const char *path);

#endif
