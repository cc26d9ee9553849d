/**
 * Which files the project has at a commit, and which of them the game still lacks. It takes every document, and any
 * other file only once a document has tried to read it.
 *
 * A game's token reads only the newest files, so a download may bring a later version than the one that was wanted.
 * That file is then "ahead": the commit that made it is on its way, and commits are folded in until all agree.
 */
#ifndef BL_LINK_NETWORK_MIRROR_H
#define BL_LINK_NETWORK_MIRROR_H

#include "base/table.h"
#include "hosts/hasher.h"
#include "wire/message.h"

#include <backlot/library.h>

/** A digest is "" for a file that is not there. */
typedef struct bl_mirrored {
    const bl_kind *kind;
    size_t size;
    bool is_needed;   /**< It is no document, and one has read it. Its bytes are then kept. */
    bl_digest wanted; /**< At the mirror's commit. */
    bl_digest held;   /**< In the last library that was built. */
    bl_digest got;    /**< Of `bytes`, from the last download. */
    bl_buffer bytes;
    bool is_ahead;
    char path[];
} bl_mirrored;

/** Start from all zero, with the table's allocator set. */
typedef struct bl_mirror {
    bl_table files;
    int64_t seq;
    bool needs_more; /**< The last build stopped at files that are not yet downloaded. */
} bl_mirror;

/** Moves to the commit `seq`. `is_whole` says that the files which are not listed are gone. False when out of memory.
 */
bool bl_mirror_update(bl_mirror *mirror, int64_t seq, const bl_listed_file *files, int count, bool is_whole);

bool bl_mirrored_is_ready(const bl_mirrored *file);
bool bl_mirror_is_ready(const bl_mirror *mirror);

/** Takes over the bytes of a download. `is_there` is false when the server no longer has the file. */
void bl_mirrored_receive(bl_mirrored *file, bl_buffer *bytes, bool is_there);

/** Once ready: the library that the last one built, `base`, becomes. Returns NULL when it needs more, or memory. */
bl_library *bl_mirror_build(bl_mirror *mirror, const bl_library *base);

void bl_mirror_free(bl_mirror *mirror);

#endif
