/**
 * What a game embeds to take edits while it runs and to be debugged. Everything here is called from one thread of
 * the game's, unless it says otherwise. The network and the loading are the host's: see host.h.
 */
#ifndef BACKLOT_LINK_H
#define BACKLOT_LINK_H

#include <backlot/animator.h>
#include <backlot/equipment.h>

BL_BEGIN_API

typedef struct bl_link bl_link;

/** Options for bl_link_create(). Zero means the default. The strings are copied. */
typedef struct bl_link_options {
    const char *project; /**< NULL for no server. A build with BACKLOT_NO_LINK ignores it. */
    const char *url;     /**< Default: $BACKLOT_URL, else http://127.0.0.1:7480. */
    const char *token;   /**< Default: $BACKLOT_TOKEN. */
    const char *name;    /**< What editors call this game. */
    const char *channel; /**< Default: "head". A game's token has its own, whatever this says. */
    const char *folder;  /**< Files to run on until the server's arrive, or for good without one. */

    /** Sees each revision before it is applied. Returns NULL to take it, or the reason to refuse it. May be NULL. */
    const char *(*check_edit)(void *context, const bl_library *library);
    /** The game now runs `library`. What came from the one before lasts until this returns. May be NULL. */
    void (*on_edit)(void *context, const bl_library *library);
    /** Hears, in words for people, what goes wrong and when the server is reached. May be NULL. */
    void (*on_log)(void *context, const char *message);
    void *context;

    bl_limits limits;
    bl_allocator allocator;      /**< Called from the host's threads too. */
    const char *bundle;          /**< In place of `folder`: a release that `backlot bundle` wrote. */
    bl_hull_measure hull_volume; /**< As in bl_library_options. */

    /** A folder for the files that the game last ran, to start on while the server is away, and for its captures. */
    const char *cache;
    const char *ca_file; /**< Trusted in place of the system's, except on Windows. Default: $BACKLOT_CA_FILE. */
    double history;      /**< Seconds that each character keeps for a debugger: 10. Negative for none. */
    bool
        refuses_control; /**< Editors may watch, but not pause, override, run statements, or try an edit or a branch. */
    /** In place of `folder`: a library of your own making, which the link takes over, also when it fails. */
    bl_library *library;
    bl_error *error;    /**< Gets the cause when the link can't be made. It is not kept. */
    const char *branch; /**< Default: "main", or the one that a game's token has. Not together with a channel. */
    /**
     * In place of a server: the address of a folder that `backlot publish` wrote. The link follows `channel` there, by
     * default "live", and needs `project` too. It sends no token, and is never connected, so no editor sees it.
     */
    const char *published;
    BL_RESERVED(14);
} bl_link_options;

/**
 * Starts a link on the platform's own host, and returns at once. NULL, after a call to `on_log`, for a bad option, a
 * folder with errors or a lack of memory. libbacklot-runtime lacks this function, and has bl_link_create_with_host().
 */
BL_API bl_link *bl_link_create(const bl_link_options *options);

/** Also destroys the characters that are left. */
BL_API void bl_link_destroy(bl_link *link);

/** Why the last call that failed on this link, or on making one of its characters, did so. Never NULL. */
BL_API const bl_error *bl_link_error(const bl_link *link);

/**
 * Call it once a frame. It is the only place where edits are applied and news of the network is heard, and it never
 * blocks. A commit is applied whole or refused whole. A callback must not poll or destroy the link.
 */
BL_API void bl_link_poll(bl_link *link);

/**
 * For a loading screen: polls until the server's files are in, and returns true. Returns false after `seconds`, or
 * sooner when the server turns the game away. With no server it returns true at once, and while the server is away it
 * returns true once the cache's files are in. After false, the link's error is BL_STATUS_REFUSED or BL_STATUS_PENDING.
 * On a host that can't wait, it polls once.
 */
BL_API bool bl_link_wait(bl_link *link, double seconds);

/**
 * What the game runs now. Never NULL. It and all that comes from it last until a poll applies an edit. Don't give it,
 * or a callback's library, to bl_library_change(): the link's loader makes the next one from it.
 */
BL_API const bl_library *bl_link_library(const bl_link *link);

/**
 * Inside `on_edit`: walks, from `*cursor` = 0, the paths of the files that the edit added, changed or removed. Returns
 * NULL at the end, and at any other time. A path lasts until `on_edit` returns.
 */
BL_API const char *bl_link_next_change(const bl_link *link, int *cursor);

/**
 * Appends the bytes of any file in bl_link_library(), such as a model to draw, to `out`. One that is still on the
 * server gives BL_STATUS_PENDING and is downloaded; `on_edit` is called once it is in. From then on it comes with each
 * commit that changes it, so it can be read inside `on_edit`.
 */
BL_API bl_status bl_link_read_file(bl_link *link, const char *path, bl_buffer *out);

/**
 * A graph's clips are baked when it is first used, which may take longer than a frame. This has that done ahead of
 * time. For a server's files it gives BL_STATUS_PENDING while the link's loader bakes, so ask again after a poll; for
 * others it bakes before it returns. After BL_STATUS_OK the graph stays ready, also through edits.
 */
BL_API bl_status bl_link_prepare_graph(bl_link *link, const char *graph);

/**
 * Moves the game to a library that you have built, whole or not at all, as a poll does with an edit. It is for a link
 * that gets no files from a server: one with no `project`, or on a host with no requests. Editors are told `revision`.
 * The link takes over `library` either way.
 */
BL_API bl_status bl_link_use_library(bl_link *link, bl_library *library, int64_t revision);

/** The commit that the game runs, or -1 before the first. */
BL_API int64_t bl_link_revision(const bl_link *link);

/** As of the last poll. */
BL_API bool bl_link_is_connected(const bl_link *link);

/**
 * A tester's "report a bug" key: writes each character's history to the cache folder before it returns. The link
 * uploads that when it can, in this run or a later one. `note` may be NULL. False, after a call to `on_log`, on
 * failure.
 */
BL_API bool bl_link_capture(bl_link *link, const char *note);

/** An animator and its weapons, which follow edits and which a debugger can attach to. */
typedef struct bl_character bl_character;

/** Options for bl_character_create(). Zero means the default. The strings are copied. */
typedef struct bl_character_options {
    const char *id;    /**< Required, and unique in this link: the `instance` of the live protocol. */
    const char *graph; /**< Required: a graph's stem or path. */
    const char *label;
    const char *model;
    const char *const *tags;
    int tag_count;
    const char *set; /**< The animation set to start with. */
    uint64_t seed;
    /**
     * Runs inside the call that changed the character's equipment, on that call's thread: the poll for an edit, and the
     * update for a posture that an event switches. May be NULL.
     */
    void (*on_weapon)(void *context, const bl_weapon_event *event);
    void *context;
    bool logic_only; /**< It has no pose, and needs no memory for one. */
    BL_RESERVED(8);
} bl_character_options;

/** NULL, after a call to `on_log`, for an unknown graph or set, an id in use or a lack of memory. */
BL_API bl_character *bl_character_create(bl_link *link, const bl_character_options *options);

/** Not from inside its link's `on_weapon` callbacks. */
BL_API void bl_character_destroy(bl_character *character);

/** Both last as long as the character, through every edit. Leave the equipment's own fields alone. */
BL_API bl_animator *bl_character_animator(bl_character *character);
BL_API bl_equipment *bl_character_equipment(bl_character *character);

/**
 * Use it in place of bl_animator_update(), so that a debugger sees the step, and can pause it. Between polls, different
 * characters may be updated on different threads; meanwhile, don't poll, capture, or create or destroy one.
 */
BL_API void bl_character_update(bl_character *character, double seconds);

BL_END_API

#endif
