/** A project's documents as a game holds them: one consistent set, found by name. */
#ifndef BACKLOT_LIBRARY_H
#define BACKLOT_LIBRARY_H

#include <backlot/arsenal.h>
#include <backlot/data.h>
#include <backlot/error.h>
#include <backlot/graph.h>
#include <backlot/model_settings.h>
#include <backlot/play.h>
#include <backlot/weapon.h>

BL_BEGIN_API

/**
 * A library never changes: an edit makes a new one, which shares the unchanged documents with the old. Any thread may
 * read one, but libraries that come from each other are made and destroyed by one thread at a time.
 *
 * In a library from a server or a bundle, a graph's clips are baked by the first look-up that gives that graph, on its
 * thread. That look-up gives NULL when it is out of memory, or the bundle's file is gone.
 */
typedef struct bl_library bl_library;

/** A document, or any file that documents refer to: a model, a clip, a side file. */
typedef struct bl_file {
    const char *path;
    const void *bytes; /**< NULL to remove the file. */
    size_t size;
    const bl_kind *kind; /**< NULL to judge by the path and the content. */
} bl_file;

/** Options for bl_library_create(). Zero means the default. */
typedef struct bl_library_options {
    bl_limits limits;
    bl_allocator allocator;
    /** For the masses of models: bl_hull_volume, which needs qhull. With NULL, their bounds are weighed. */
    bl_hull_measure hull_volume;
    bl_error *error; /**< Gets the cause when a library can't be made from a folder or a bundle. */
    BL_RESERVED(8);
} bl_library_options;

/** An empty library, or NULL when out of memory. */
BL_API bl_library *bl_library_create(const bl_library_options *options);

/** A new library with copies of `files` added, replaced or removed. Returns NULL when out of memory. */
BL_API bl_library *bl_library_change(const bl_library *old, const bl_file *files, int count);

BL_API void bl_library_destroy(bl_library *library);

/** The first error in any document, as "path:line:column: message", or NULL. Look-ups by name skip such documents. */
BL_API const char *bl_library_error(const bl_library *library);

/**
 * Walks, from 0, the files that the library does without, each as "path:line:column: message": side files with errors,
 * and documents of a server or a bundle that can't be read here. Returns NULL past the last.
 */
BL_API const char *bl_library_warning(const bl_library *library, int index);

/** Walks the documents by path, from 0, and so bakes every graph. Returns NULL past the last. */
BL_API const bl_document *bl_library_at(const bl_library *library, int index);

/** Walks the paths of all its files in order, from 0. Returns NULL past the last. */
BL_API const char *bl_library_path_at(const bl_library *library, int index);

/**
 * A number that differs when a file's content does, between the libraries of one link or those made from each other.
 * Compare it after an edit to know whether to load a model again. 0 when there is no such file.
 */
BL_API uint64_t bl_library_file_version(const bl_library *library, const char *path);

/**
 * Appends the bytes of any file, such as a model or a sound, to `out`. A folder's or a bundle's file is read now. One
 * that a link has not downloaded gives BL_STATUS_PENDING: ask for it with bl_link_read_file(). `error` may be NULL.
 */
BL_API bl_status bl_library_read_file(const bl_library *library, const char *path, bl_buffer *out, bl_error *error);

/** The document at exactly this path, or NULL. It is the same pointer in two libraries when neither it nor a file that
 * it refers to changed. */
BL_API const bl_document *bl_library_document(const bl_library *library, const char *path);

/** The document of `kind` with this path, else this id, else this stem; the first by path when several have it. */
BL_API const bl_document *bl_library_find(const bl_library *library, const bl_kind *kind, const char *name);

/** The same for each kind. The results last as long as the library. */
BL_API const bl_weapon *bl_library_weapon(const bl_library *library, const char *name);
BL_API const bl_graph *bl_library_graph(const bl_library *library, const char *name);
BL_API const bl_play *bl_library_play(const bl_library *library, const char *name);
BL_API const bl_model_settings *bl_library_model_settings(const bl_library *library, const char *name);
BL_API const bl_arsenal *bl_library_arsenal(const bl_library *library, const char *name);
BL_API const bl_json_value *bl_library_data(const bl_library *library, const char *name);

BL_END_API

#endif
