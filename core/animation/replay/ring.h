/**
 * An animator's last seconds, in a fixed block of memory. It is a queue of segments, each a checkpoint and then what
 * changed before each update. New segments push out the oldest.
 */
#ifndef BL_ANIMATION_REPLAY_RING_H
#define BL_ANIMATION_REPLAY_RING_H

#include "animation/animator/animator.h"
#include "animation/replay/session.h"

/** A ring's memory. It suits one graph. */
typedef struct bl_ring_room {
    unsigned char *bytes; /**< First the inputs and IK targets as the last update left them, then the segments. */
    size_t start, size;
} bl_ring_room;

/** Start from all zero, with `history` set. What each update needs comes first, to share cache lines. */
typedef struct bl_ring {
    unsigned char *at;    /**< Where the next step goes. */
    unsigned char *limit; /**< A step that would start here or later may not fit. */
    double seconds_left;  /**< Until the next segment. */
    int64_t next_step;
    size_t staged_size;
    double seconds; /**< The last update's. */
    const bl_set *set;
    const bl_node *forced;
    bl_ring_room room;
    double few_inputs[48]; /**< In place of the room's first part when they fit, which saves a cache miss. */
    /** The last bytes before `at`, until there are enough to be worth touching another page of memory. The rest is 0.
     */
    unsigned char staged[1280];

    double history;
    double held;    /**< The seconds of the segments that have ended. */
    double stagger; /**< From 0 to 1. It keeps a crowd from taking all its checkpoints in one frame. */
    bool is_reloaded;
    struct bl_segment *oldest, *newest;
} bl_ring;

/** Takes room for `animator`, unless the ring's own will do: then its `bytes` are NULL. False when out of memory. */
bool bl_ring_make_room(const bl_ring *ring, const bl_animator *animator, bl_ring_room *room);

/** Goes on with an animator on a new graph, in the room that was made for it. */
void bl_ring_reload(bl_ring *ring, bl_ring_room room, const bl_allocator *allocator);

void bl_ring_free(bl_ring *ring, const bl_allocator *allocator);

/** Updates `animator`, which runs `document`, and notes that. Allocates nothing. */
void bl_ring_update(bl_ring *ring, bl_animator *animator, const bl_document *document, double seconds);

bl_step_range bl_ring_steps(const bl_ring *ring);

/** A replay of a ring, which must not change meanwhile. Start from all zero, with the first three set. */
typedef struct bl_ring_reader {
    const bl_ring *ring;
    bl_step_range steps;
    bl_animator_options options;

    bl_animator *animator;
    const bl_document *document;
    double seconds;
    bool is_reloaded; /**< The animator has been on another graph since the step before. */
    bool failed;      /**< For lack of memory. */
    const struct bl_segment *segment;
    const unsigned char *at;
} bl_ring_reader;

/** Gets the animator ready for the next step, which the caller then takes by `seconds`. False at the end. */
bool bl_ring_read(bl_ring_reader *reader);

void bl_ring_reader_free(bl_ring_reader *reader);

#endif
