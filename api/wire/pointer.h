/**
 * A published folder, for a static web server. Content is named by its SHA-256, and so is a release's manifest. Each
 * channel has a pointer to its manifest, the only file that ever changes. See docs/publishing.md.
 */
#ifndef BL_WIRE_POINTER_H
#define BL_WIRE_POINTER_H

#include "base/buffer.h"
#include "json/json.h"

/* It sorts before the pointers' folder, so a tool that uploads in order of name sends the pointers last. */
#define BL_PUBLISHED_CONTENT "content/"

enum { BL_POINTER_VERSION = 1, BL_LARGEST_POINTER = 64 << 10 };
enum { BL_USUAL_POLL_SECONDS = 60, BL_MOST_POLL_SECONDS = 86400 };

typedef struct bl_pointer {
    const char *project, *release;
    const char *manifest; /**< Its SHA-256. */
    double size;          /**< Of the manifest. */
    double poll_seconds;  /**< From 1 to BL_MOST_POLL_SECONDS. */
    bool is_later;        /**< It could not be read because a later Backlot wrote it. */
} bl_pointer;

/** Appends where a channel's pointer is in the folder. That is the same in any letter case, and is safe in a URL. */
void bl_pointer_write_path(bl_buffer *out, const char *channel);

void bl_pointer_write(bl_buffer *out, const bl_pointer *pointer);

/** Returns false when `text`, which a NUL follows, is no pointer of this version. The strings are in `arena`. */
bool bl_pointer_read(bl_arena *arena, const char *text, size_t size, bl_pointer *pointer);

#endif
