/**
 * The runtime for other languages: functions of numbers, texts and handles, with no struct to copy and no callback.
 *
 * Each exported function takes the bl_flat first. It returns 0 or more when it succeeds, and a bl_status negated when
 * it fails. What doesn't fit in that number is in the reply: JSON or bytes, or after a failure the message. The reply
 * lasts until the next call that has one. A handle that was released is refused, and is never taken for another object.
 */
#ifndef BL_ENGINES_WEB_FLAT_FLAT_H
#define BL_ENGINES_WEB_FLAT_FLAT_H

#include "base/buffer.h"
#include "base/error.h"

#include <backlot/library.h>

/** Marks an exported function. Only a binding calls it, so it needs no declaration in a header. */
#if defined(_WIN32)
#define BL_FLAT __declspec(dllexport)
#else
#define BL_FLAT __attribute__((visibility("default")))
#endif

/** The objects of one binding. One thread at a time may use it. */
typedef struct bl_flat bl_flat;

/** Above 0. */
typedef int32_t bl_handle;

/** A sort of object that handles stand for. Each is a constant. */
typedef struct bl_flat_type {
    const char *noun;
    void (*destroy)(void *object);
    /** For an object that has a project's files. May be NULL. */
    const bl_library *(*library)(const void *object);
    /** For an object that can be drawn: appends the floats of one part of its pose. See poses.h. May be NULL. */
    void (*write_pose)(void *object, int part, float scale, bl_buffer *out);
} bl_flat_type;

/** Returns NULL when out of memory. */
BL_FLAT bl_flat *bl_flat_create(void);

/** Takes over `object`, also when it fails. NULL for `object` counts as a lack of memory. */
bl_handle bl_flat_add(bl_flat *flat, const bl_flat_type *type, void *object);

/** NULL, with the failure set, for a handle that was released or is of another type. */
void *bl_flat_get(bl_flat *flat, const bl_flat_type *type, bl_handle handle);

/** NULL, with no failure set, for a handle that was released. */
const bl_flat_type *bl_flat_type_of(const bl_flat *flat, bl_handle handle);

/** bl_flat_get() for the library of any object that has one. Don't keep it past the call. */
const bl_library *bl_flat_library(bl_flat *flat, bl_handle handle);

/** Destroys the object. Does nothing for a handle that was released already. */
BL_FLAT void bl_flat_release(bl_flat *flat, bl_handle handle);

/** Puts a message in the reply. Returns `status`, negated. */
int bl_flat_fail(bl_flat *flat, bl_status status, const char *format, ...) BL_PRINTF(3, 4);
int bl_flat_fail_with(bl_flat *flat, const bl_error *error);
int bl_flat_lack_memory(bl_flat *flat);

/** What the last failure returned. */
int bl_flat_failure(const bl_flat *flat);

/** Empties the reply, and gives it to be written. */
bl_buffer *bl_flat_start_reply(bl_flat *flat);

/** 0, or a failure when some of the reply was lost. */
int bl_flat_end_reply(bl_flat *flat);

/** The valid document of the kind called `kind` with this path, id or stem; or NULL, with the failure set. */
const bl_document *bl_flat_find(bl_flat *flat, const bl_library *library, const char *kind, const char *name);

#endif
