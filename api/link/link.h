/** The game's side of the link. Nothing here is touched by another thread. */
#ifndef BL_LINK_LINK_H
#define BL_LINK_LINK_H

#include "base/table.h"
#include "link/network.h"
#include "wire/message.h"

struct bl_character {
    bl_link *link;
    bl_arena arena; /**< Holds this struct and its strings. */
    bl_character_options options;
    const bl_document *document; /**< Its graph's. */
    bl_animator *animator;
    bl_equipment equipment;
    struct bl_character *next, *previous;

    /** While an edit is being applied: what it will run, when that differs. */
    const bl_document *next_document;
    bl_animator *next_animator;

    bool is_watched;
    struct bl_character *next_watched;
    bl_buffer frames; /**< Its own, so that updates on different threads share nothing. */
};

struct bl_link {
    bl_link_options options; /**< Without its strings. */
    bl_network *network;
    bl_news news;
    uint64_t connection; /**< The one that `outbox` is written for. */
    bl_buffer outbox;

    const bl_library *library;
    bl_library *first_library; /**< The folder's, until a revision replaces it. */
    bl_revision *revision;
    int64_t rejected_seq; /**< -1 unless the newest revision was refused. */
    bl_note rejection;

    bl_table characters;
    bl_character *first, *last, *first_watched;
};

void bl_link_log(const bl_link_options *options, const char *format, ...) BL_PRINTF(2, 3);

/** Opens a message in `out`, after those that are there. */
void bl_link_start_message(bl_buffer *out, bl_message_type type);
void bl_link_end_message(bl_buffer *out);

/** Applies the revision to every character, or to none, and tells the editors which. */
void bl_link_take_revision(bl_link *link, bl_revision *revision);

/** Tells a new connection what the game runs and what it refused. */
void bl_link_report_revision(bl_link *link);

/** Tells a new connection of the character and its weapons. */
void bl_character_introduce(bl_character *character);

void bl_character_set_watched(bl_character *character, bool is_watched);

#endif
