/**
 * Which files the project has at a commit, and which of them the game still lacks. It takes every document, and any
 * other file only once a document has tried to read it, or the game has asked for it.
 *
 * A game's token reads only the newest files, so a download may bring a later version than the one that was wanted.
 * That file is then "ahead": the commit that made it is on its way, and commits are folded in until all agree.
 */
#ifndef BL_LINK_NETWORK_MIRROR_H
#define BL_LINK_NETWORK_MIRROR_H

#include "base/table.h"
#include "data/library/library.h"
#include "wire/digest.h"
#include "wire/message.h"

/** The moment of a file whose new path is known. No other file has it. */
#define BL_MOVED_AWAY INT64_MAX

/** A digest is "" for a file that is not there. */
typedef struct bl_mirrored {
    const bl_kind *kind;
    const bl_kind *held_kind; /**< In the last library. A change of the settings gives the same bytes another. */
    size_t size;
    bool is_needed;   /**< It is no document, and one has read it. Each new version is then downloaded. */
    bool is_shed;     /**< Its bytes were dropped to save memory. A build that reads it has them downloaded again. */
    bool is_reread;   /**< That has happened, so they now stay. */
    bool is_for_game; /**< It is no document, and the game has asked for it. Libraries then hold a copy. */
    bool is_put_off;  /**< The game must do without that copy until the server is reached. */
    bool is_copied;   /**< The last library that was built holds its bytes. */
    bl_digest wanted; /**< At the mirror's commit. */
    bl_digest held;   /**< In the last library that was built. */
    bl_digest got;    /**< Of `bytes`, from the last download. */
    bl_buffer bytes;
    bl_shared_bytes *shared; /**< Owns `bytes`, once a library has kept them. */
    bool is_ahead;
    /* Since the last library was built; see moves.h. */
    struct bl_mirrored *origin; /**< The file of that library which this one was renamed from, or NULL. */
    int64_t moment;             /**< The update in which it came or went. Negative for one from a manifest. */
    char path[];
} bl_mirrored;

/** Start from all zero, with the table's allocator set. */
typedef struct bl_mirror {
    bl_table files;
    int64_t seq;
    int64_t update_count;
    bool needs_more;       /**< The last build stopped at files that are not yet downloaded. */
    bl_mirrored **changed; /**< The files that the build under way takes. */
    size_t changed_count;
} bl_mirror;

/** Moves to the commit `seq`. `is_whole` says that the files which are not listed are gone. False when out of memory.
 */
bool bl_mirror_update(bl_mirror *mirror, int64_t seq, const bl_listed_file *files, int count, bool is_whole);

bool bl_mirrored_is_ready(const bl_mirrored *file);
bool bl_mirror_is_ready(const bl_mirror *mirror);

/** From the next build on, libraries hold the file's bytes. Returns false when that was so, or it has no such file. */
bool bl_mirror_keep_for_game(bl_mirror *mirror, const char *path);

/** True when the game has asked for a file of the last library, and has not got it. */
bool bl_mirror_owes_game(const bl_mirror *mirror);

/** For a file that can't be had just now. Returns false when no library can be built without it. */
bool bl_mirrored_do_without(bl_mirrored *file);

/** Takes over the bytes of a download. `digest` is theirs, or "" when the server no longer has the file. */
void bl_mirrored_receive(bl_mirrored *file, bl_buffer *bytes, bl_digest digest);

/** Once ready: starts the library that the last one built, `base`, becomes. Returns NULL when out of memory. */
bl_library_build *bl_mirror_start_build(bl_mirror *mirror, const bl_library *base);

/** Ends that build, or one on top of its library. Returns NULL when it needs more files, or memory. */
bl_library *bl_mirror_end_build(bl_mirror *mirror, bl_library_build *build);

void bl_mirror_free(bl_mirror *mirror);

#endif
