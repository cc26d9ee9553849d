/** Finding and reading a project's files on behalf of one document or resource, noting what that depended on. */
#ifndef BL_DATA_FILES_FILES_H
#define BL_DATA_FILES_FILES_H

#include "data/files/source.h"
#include "json/json.h"

/** Start from all zero, with the first three set. All that it returns lasts as long as the arena. */
typedef struct bl_files {
    const bl_source
        *source; /**< NULL for a file that is read alone, and once the reading is over. Nothing is then found. */
    bl_arena *arena;
    bl_limits limits;

    bl_needs needs;
    bool is_incomplete; /**< Some bytes could not be had, so the result is not to be kept. */
    bl_table lookups;
    struct bl_resource **held;
    int held_count;
    int depth;
} bl_files;

typedef struct bl_listings {
    const bl_listing *items; /**< Sorted by path. */
    int count;
} bl_listings;

/** The files whose stem or name is `word`, ignoring case. */
bl_listings bl_files_find(bl_files *files, const char *word);

/** bl_needs_hold(), which asks the source only about keys that `files` does not know. */
bool bl_files_agree(const bl_files *files, bl_needs needs);

/** The file at exactly this path, or NULL. */
const bl_listing *bl_files_at(bl_files *files, const char *path);

/**
 * The file that `written` means inside the document at `from`, or NULL. It is looked for in that document's folder and
 * then in each above. `*is_loose`, if given, says that the match needed `\` turned to `/` or another letter case.
 */
const bl_listing *bl_files_resolve(bl_files *files, const char *from, const char *written, bool *is_loose);

/** The same in the folder of `from` alone, as a URI in a glTF file is. */
const bl_listing *bl_files_beside(bl_files *files, const char *from, const char *written);

/**
 * The file with this stem and one of `extensions`, which end with NULL; or NULL. Of several it is the one in the same
 * letter case, then the nearest to `from`, then the one with the earliest extension. An FBX file comes after
 * all others, since teams keep it beside what they have exported from it.
 */
const bl_listing *bl_files_by_stem(bl_files *files, const char *from, const char *stem, const char *const *extensions);

/** Reads a part that lies within the file. */
bool bl_files_read(bl_files *files, const bl_listing *file, size_t offset, size_t size, void *out);

/** For a stub: says that the file, which may be NULL, will be read later. False when it can't be had just now. */
bool bl_files_keep(bl_files *files, const bl_listing *file);

/** The whole file, with a NUL after it, in `arena`; or NULL. */
const char *bl_files_read_all(bl_files *files, const bl_listing *file, bl_arena *arena);

/** Reads the whole file into `json` and its arena, from any encoding. Returns true when it is JSON. */
bool bl_files_read_json(bl_files *files, const bl_listing *file, bl_json *json);

/** Notes that what `needs` stand for was used too. */
void bl_files_inherit(bl_files *files, bl_needs needs);

#endif
