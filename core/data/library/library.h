/** The inside of a library, for those who fill one from a folder or from the network. */
#ifndef BL_DATA_LIBRARY_LIBRARY_H
#define BL_DATA_LIBRARY_LIBRARY_H

#include "base/shared_bytes.h"
#include "data/files/source.h"

#include <backlot/library.h>

/** A file that is read only if a document or the game needs it. */
typedef struct bl_outside_file {
    const char *path;
    size_t size;
    const char *location; /**< Is copied, and given to `fetch`. */
    bool (*fetch)(void *context, const char *location, size_t offset, size_t size, void *out);
    void *context;     /**< Must last for as long as libraries with this file are used. */
    size_t offset;     /**< Where the file starts at its location. */
    const void *bytes; /**< When set, the library keeps a copy and fetches nothing. */
    bool is_remote;    /**< `fetch` may be called only while a library is built, so the game can't read the file. */
    bool is_lasting;   /**< Its bytes stay as they are, so a stub needs no copy of them. */
    uint64_t version;  /**< Made from the content; or 0, and it gets a new one. */
    /** For a remote file of an accepted build, after a `fetch`: adds a holder to its bytes. NULL when out of memory. */
    bl_shared_bytes *(*share)(void *context, const char *location);
} bl_outside_file;

static inline bool bl_outside_file_read(const bl_outside_file *file, size_t offset, size_t size, void *out) {
    return file->fetch(file->context, file->location, file->offset + offset, size, out);
}

/** bl_library_change(), with such files added or replaced too. They are never taken for documents. */
bl_library *bl_library_change_outside(const bl_library *old, const bl_file *files, int count,
                                      const bl_outside_file *outside, int outside_count);

/** The same change a document at a time, for a caller that can't be held up for long. */
typedef struct bl_library_build bl_library_build;

/** Copies what it needs of the files. `old` must outlive the build. Returns NULL when out of memory. */
bl_library_build *bl_library_build_start(const bl_library *old, const bl_file *files, int count,
                                         const bl_outside_file *outside, int outside_count);

/**
 * Says, before the first step, that a server has accepted the build's files. An error in one, as from a lower limit
 * here, is then a warning and no error of the library, which keeps the version that it had. Graphs that the old
 * library has not been asked for are left as stubs.
 */
void bl_library_build_accept(bl_library_build *build);

/** What is known of a file that the build adds or removes, when several commits lie between the two libraries. */
typedef struct bl_library_move {
    const char *origin; /**< The file's path in the old library, if it was renamed for certain. */
    int64_t moment;     /**< A removed file and an added one can be a rename only if this is equal. */
    bool spans_commits; /**< That moment is no single commit, so only equal content makes a rename. */
} bl_library_move;

/** Call it before the first step. It copies what it needs. */
void bl_library_build_note_move(bl_library_build *build, const char *path, bl_library_move move);

/** Reads one document, with the files that it needs. Returns false once there is no more to do. */
bool bl_library_build_step(bl_library_build *build);

/** Frees `build`, which may be NULL. Returns its library; or NULL when it ran out of memory or has steps left. */
bl_library *bl_library_build_end(bl_library_build *build);

/** Takes all the steps that are left, and ends it. */
bl_library *bl_library_build_finish(bl_library_build *build);

/** True when the file at `path` is a valid document of `kind`. It bakes nothing. */
bool bl_library_has(const bl_library *library, const bl_kind *kind, const char *path);

/** bl_library_find(), which bakes nothing, and so may give a stub. */
const bl_document *bl_library_peek(const bl_library *library, const bl_kind *kind, const char *name);

/** Bakes a stub of the library, if nobody has, and gives the whole. Any other document, or NULL, is given back. */
const bl_document *bl_library_bake(const bl_library *library, const bl_document *document, bl_error *error);

/** The same with no baking: NULL for a stub that is still to be baked. */
const bl_document *bl_stub_whole(const bl_document *document);

/** Marks a stub for bl_library_bake_wanted(), and for the libraries that come from its own. */
void bl_stub_want(const bl_document *stub);

/** Marks each stub whose path has a graph in use in `other`. Returns true when there was one. */
bool bl_library_want_as(const bl_library *library, const bl_library *other);

/**
 * Bakes a few more clips of a stub that is wanted into `cache`, or with the last its whole. Returns false when none is
 * left. `error` starts from all zero, and after a failure that stub is no longer wanted.
 */
bool bl_library_bake_wanted(const bl_library *library, struct bl_cache *cache, bl_error *error);

/**
 * The valid document or stub that the one at `path` in `old` has become in `library`, which comes from `old`; or
 * NULL.
 */
const bl_document *bl_library_follow(const bl_library *old, const char *path, const bl_library *library);

/** Walks, from `*cursor` = 0, the paths that `library` has added or changed, and then those that it lacks. NULL ends
 * it. */
const char *bl_library_next_change(const bl_library *library, const bl_library *old, int *cursor);

/** A file that the library does without. */
typedef struct bl_library_omission {
    const char *message;
    bool is_side_file;
} bl_library_omission;

/** Walks, from `*cursor` = 0, those that `old` does not have. `old` may be NULL. Returns NULL at the end. */
const bl_library_omission *bl_library_next_omission(const bl_library *library, const bl_library *old, int *cursor);

/** Its files, for reading among them a document that it leaves unread. It has no cache. */
bl_source bl_library_source(const bl_library *library);

#endif
