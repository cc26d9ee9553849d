#include "animation/replay/ring.h"

#include "animation/replay/checkpoint.h"
#include "animation/replay/saved_pose.h"
#include "base/maths.h"
#include "base/prefetch.h"
#include "data/documents/document.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    SEGMENTS = 8,            /**< In the history, which the ring overshoots by at most one. */
    STEPS_A_SECOND = 120,    /**< The update rate that the ring is sized for, if every float input changes each time. */
    INDEX_BYTES = 5,         /**< The most that a change's first number takes. */
    MOST_STEP_ROOM = 1 << 26 /**< Caps what a long history or very many inputs can ask for. */
};

/** A chain's target, pole and rotation are noted apart, since most games move only the first. */
enum { REACH_PARTS = 3, REACH_PART_SIZE = sizeof(bl_reach) / REACH_PARTS };

/** A change is the number `index * 8 + kind`, seven bits to a byte, and then its value. */
typedef enum change_kind {
    UPDATE, /**< It is 0, so a staged step with no change writes nothing. */
    TO_ZERO,
    TO_ONE,
    TO_FLOAT,
    TO_DOUBLE, /**< For these four the index is an input's plus 1, or 0 for the step's seconds. */
    USE_SET,
    FORCE,
    REACH
} change_kind;

typedef struct bl_segment {
    struct bl_segment *next;
    bl_document *document;
    int64_t first_step;
    size_t checkpoint_size;
    size_t size;    /**< With this head. Set when the next one starts, */
    double seconds; /**< as is this. Until then it is what the segment is meant to last. */
    bool is_reloaded;
} bl_segment;

static size_t aligned(size_t size) {
    return (size + 7) / 8 * 8;
}

static size_t inputs_size_of(const bl_graph *graph) {
    return (size_t)graph->input_count * sizeof(double) + (size_t)graph->chain_count * sizeof(bl_reach);
}

static double *last_inputs(bl_ring *ring, const bl_graph *graph) {
    return inputs_size_of(graph) <= sizeof ring->few_inputs ? ring->few_inputs : (double *)ring->room.bytes;
}

static size_t most_step_size(const bl_graph *graph) {
    return (size_t)(graph->input_count + 4) * (INDEX_BYTES + sizeof(double)) +
           (size_t)graph->chain_count * REACH_PARTS * (2 + REACH_PART_SIZE);
}

static size_t usual_step_size(const bl_graph *graph) {
    size_t size =
        2 + sizeof(float) + (size_t)((graph->chain_count > 0) + graph->feet.leg_count) * (1 + REACH_PART_SIZE);
    for (int i = 0; i < graph->input_count; i++)
        size += (graph->inputs[i].type == BL_INPUT_FLOAT ? 1 + sizeof(float) : 0) + (i > 14);
    return size + (size_t)graph->input_count / 4;
}

static size_t least_segment_size(const bl_animator *animator, size_t checkpoint_size) {
    return aligned(sizeof(bl_segment) + checkpoint_size + most_step_size(animator->graph) + 1);
}

bool bl_ring_make_room(const bl_ring *ring, const bl_animator *animator, bl_ring_room *room) {
    const bl_graph *graph = animator->graph;
    size_t start = aligned(inputs_size_of(graph));
    double steps = fmax(ring->history, 0) * (SEGMENTS + 2) / SEGMENTS * STEPS_A_SECOND;
    size_t usual = (size_t)fmin(steps * (double)usual_step_size(graph), MOST_STEP_ROOM) +
                   (SEGMENTS + 2) * least_segment_size(animator, bl_checkpoint_usual_size(animator));
    size_t least =
        2 * least_segment_size(animator, bl_checkpoint_most_size(animator)) + bl_pose_bytes_most_size(animator);
    size_t size = aligned(usual > least ? usual : least), old_size = ring->room.size - ring->room.start;
    *room = (bl_ring_room){0};
    if (ring->history < 0 || (start <= ring->room.start && size <= old_size))
        return true;
    *room = (bl_ring_room){NULL, start, start + (size > old_size ? size : old_size)};
    room->bytes = bl_reallocate(&animator->arena.allocator, NULL, room->size);
    return room->bytes != NULL;
}

static void drop_oldest(bl_ring *ring) {
    bl_document_destroy(ring->oldest->document);
    ring->held = ring->oldest->next ? ring->held - ring->oldest->seconds : 0;
    ring->oldest = ring->oldest->next;
    ring->newest = ring->oldest ? ring->newest : NULL;
}

static void drop_all(bl_ring *ring) {
    while (ring->oldest)
        drop_oldest(ring);
}

void bl_ring_free(bl_ring *ring, const bl_allocator *allocator) {
    drop_all(ring);
    bl_free(allocator, ring->room.bytes);
}

static size_t size_of(const bl_ring *ring, const bl_segment *segment) {
    return segment->next ? segment->size : (size_t)(ring->at - (const unsigned char *)segment);
}

static void copy_staged(const bl_ring *ring) {
    if (ring->staged_size)
        memcpy(ring->at - ring->staged_size, ring->staged, ring->staged_size);
}

static void flush(bl_ring *ring) {
    copy_staged(ring);
    memset(ring->staged, UPDATE, ring->staged_size);
    ring->staged_size = 0;
}

void bl_ring_reload(bl_ring *ring, bl_ring_room room, const bl_allocator *allocator) {
    flush(ring);
    ring->is_reloaded = true;
    if (!room.bytes)
        return;
    unsigned char *to = room.bytes + room.start, *end = to;
    bl_segment **link = &ring->oldest;
    for (const bl_segment *segment = ring->oldest; segment; segment = segment->next) {
        size_t size = size_of(ring, segment);
        ring->newest = *link = memcpy(to, segment, size);
        link = &ring->newest->next;
        end = to + size;
        to += aligned(size);
    }
    bl_free(allocator, ring->room.bytes);
    ring->room = room;
    ring->at = ring->limit = end;
}

/** Ends the newest segment, and drops those that the history no longer reaches. */
static void close_segment(bl_ring *ring) {
    ring->newest->size = size_of(ring, ring->newest);
    ring->held += ring->newest->seconds = fmin(ring->newest->seconds - ring->seconds_left, ring->history);
    while (ring->oldest->next && ring->held - ring->oldest->seconds >= ring->history)
        drop_oldest(ring);
}

/** Drops what is in the way of `size` bytes after the newest segment, or else at the start, and returns their place. */
static unsigned char *clear_space(bl_ring *ring, size_t size) {
    unsigned char *bytes = ring->room.bytes;
    size_t offset = ring->newest ? aligned((size_t)(ring->at - bytes)) : ring->room.start;
    if (offset + size > ring->room.size) {
        while (ring->oldest && (unsigned char *)ring->oldest >= bytes + offset)
            drop_oldest(ring);
        offset = ring->room.start;
    }
    while (ring->oldest && (unsigned char *)ring->oldest >= bytes + offset &&
           (unsigned char *)ring->oldest < bytes + offset + size)
        drop_oldest(ring);
    return bytes + offset;
}

/** Returns false, with the ring empty, for a state that it has no room for. */
static bool start_segment(bl_ring *ring, const bl_animator *animator, const bl_document *document) {
    const bl_graph *graph = animator->graph;
    flush(ring);
    /* The game has restored a snapshot or updated the animator directly, so the history doesn't lead to this state. */
    if (animator->updates != ring->next_step || (!animator->is_whole && !ring->is_reloaded))
        drop_all(ring);
    double seconds = ring->history / SEGMENTS * (ring->newest ? 1 : 1 - ring->stagger);
    if (ring->oldest && ring->newest)
        close_segment(ring);
    size_t checkpoint_size = bl_checkpoint_size(animator), size = least_segment_size(animator, checkpoint_size);
    /* The room suits any state of the graph, but a snapshot may bring any number of events that are owed. */
    if (size > ring->room.size - ring->room.start) {
        drop_all(ring);
        ring->limit = ring->at;
        return false;
    }
    bl_segment *segment = (bl_segment *)clear_space(ring, size);
    *segment = (bl_segment){NULL,    bl_document_hold(document), animator->updates, checkpoint_size, 0,
                            seconds, ring->is_reloaded};
    *(ring->newest ? &ring->newest->next : &ring->oldest) = segment;
    ring->newest = segment;
    ring->at = bl_checkpoint_write(animator, (unsigned char *)(segment + 1));

    /* A segment is kept to a part of the ring, so that dropping one never loses much. */
    size_t free_size =
        (size_t)((ring->oldest > segment ? (unsigned char *)ring->oldest : ring->room.bytes + ring->room.size) -
                 (unsigned char *)segment);
    size_t most = size + (ring->room.size - ring->room.start) / SEGMENTS;
    ring->limit = (unsigned char *)segment + (free_size < most ? free_size : most) - most_step_size(graph);
    ring->seconds_left = seconds;
    ring->seconds = 0;
    ring->set = animator->set;
    ring->forced = animator->forced;
    ring->is_reloaded = false;
    double *last = last_inputs(ring, graph);
    memcpy(last, animator->wanted, (size_t)graph->input_count * sizeof *last);
    memcpy(last + graph->input_count, animator->reaches, (size_t)graph->chain_count * sizeof(bl_reach));
    return true;
}

static inline unsigned char *put_change(unsigned char *at, change_kind kind, size_t index) {
    size_t number = index * 8 + kind;
    for (; number > 127; number >>= 7)
        *at++ = (unsigned char)(number | 128);
    *at++ = (unsigned char)number;
    return at;
}

static unsigned char *put_bytes(unsigned char *at, const void *bytes, size_t size) {
    memcpy(at, bytes, size);
    return at + size;
}

static inline unsigned char *put_number(unsigned char *at, size_t index, double value) {
    if (value == 1 || bl_same_bits(value, 0))
        return put_change(at, value == 1 ? TO_ONE : TO_ZERO, index);
    float narrow = fabs(value) <= FLT_MAX ? (float)value : 0;
    return narrow == value ? put_bytes(put_change(at, TO_FLOAT, index), &narrow, sizeof narrow)
                           : put_bytes(put_change(at, TO_DOUBLE, index), &value, sizeof value);
}

static unsigned char *put_inputs(bl_ring *ring, const bl_animator *animator, unsigned char *at) {
    const bl_graph *graph = animator->graph;
    const double *wanted = animator->wanted;
    double *last = last_inputs(ring, graph);
    uint64_t left = animator->changes & ~((uint64_t)1 << BL_REACHES_BIT);
    for (int i = 0; left && i < graph->input_count; left >>= i++ < BL_LAST_INPUT_BIT) {
        if (!(left & 1))
            continue;
        /* The update has cleared each trigger, so one that fired is noted each time. */
        if (graph->inputs[i].type == BL_INPUT_TRIGGER && animator->presses[i].is_new)
            at = put_change(at, TO_ONE, (size_t)i + 1);
        else if (!bl_same_bits(wanted[i], last[i]))
            at = put_number(at, (size_t)i + 1, last[i] = wanted[i]);
    }
    size_t parts = animator->changes >> BL_REACHES_BIT ? (size_t)graph->chain_count * REACH_PARTS : 0;
    for (size_t i = 0; i < parts; i++) {
        char *was = (char *)(last + graph->input_count) + i * REACH_PART_SIZE;
        const char *now = (const char *)animator->reaches + i * REACH_PART_SIZE;
        if (memcmp(was, now, REACH_PART_SIZE) != 0)
            at = put_bytes(put_change(at, REACH, i), memcpy(was, now, REACH_PART_SIZE), REACH_PART_SIZE);
    }
    return at;
}

static void record(bl_ring *ring, bl_animator *animator, double seconds) {
    const bl_graph *graph = animator->graph;
    size_t most = most_step_size(graph);
    bool is_staged = most <= sizeof ring->staged / 2;
    unsigned char *start = is_staged ? ring->staged + ring->staged_size : ring->at, *at = start;
    if (!bl_same_bits(seconds, ring->seconds))
        at = put_number(at, 0, ring->seconds = seconds);
    if (animator->changes)
        at = put_inputs(ring, animator, at);
    animator->changes = 0;
    if (animator->set != ring->set)
        at = put_change(at, USE_SET, (size_t)((ring->set = animator->set) - graph->sets));
    if (animator->forced != ring->forced) {
        ring->forced = animator->forced;
        at = put_bytes(put_change(at, FORCE, 0), (const void *)&ring->forced, sizeof(const bl_node *));
    }
    if (!is_staged)
        *at = UPDATE;
    at++;
    ring->at += at - start;
    ring->staged_size += is_staged ? (size_t)(at - start) : 0;
    if (is_staged && ring->staged_size + most > sizeof ring->staged)
        flush(ring);
    ring->seconds_left -= fabs(seconds);
    ring->next_step = animator->updates;
}

/** In a crowd, none of a ring is in the cache. It is fetched while the animator works, and written afterwards. */
void bl_ring_update(bl_ring *ring, bl_animator *animator, const bl_document *document, double seconds) {
    bool needs_segment = !animator->is_whole || ring->at >= ring->limit || ring->seconds_left <= 0 ||
                         animator->updates != ring->next_step;
    if (needs_segment && !start_segment(ring, animator, document)) {
        bl_animator_update(animator, seconds);
        return;
    }
    bl_fetch_early(&ring->forced, 1);
    if (animator->changes) {
        bl_fetch_early(ring->staged + ring->staged_size, 1);
        bl_fetch_early(ring->staged + ring->staged_size + 32, 1);
        bl_fetch_early(ring->few_inputs, (size_t)2 * BL_CACHE_LINE);
    }
    bl_animator_update(animator, seconds);
    record(ring, animator, seconds);
}

bl_step_range bl_ring_steps(const bl_ring *ring) {
    return ring->oldest ? (bl_step_range){ring->oldest->first_step, ring->next_step - 1} : (bl_step_range){0, -1};
}

static void get_bytes(bl_ring_reader *reader, void *bytes, size_t size) {
    memcpy(bytes, reader->at, size);
    reader->at += size;
}

static double get_number(bl_ring_reader *reader, change_kind kind) {
    float narrow = kind == TO_ONE;
    double wide;
    if (kind == TO_FLOAT)
        get_bytes(reader, &narrow, sizeof narrow);
    if (kind != TO_DOUBLE)
        return narrow;
    get_bytes(reader, &wide, sizeof wide);
    return wide;
}

static void apply_changes(bl_ring_reader *reader) {
    bl_animator *animator = reader->animator;
    for (;;) {
        size_t number = 0;
        for (int shift = 0; shift == 0 || reader->at[-1] > 127; shift += 7)
            number |= (size_t)(*reader->at++ & 127) << shift;
        size_t index = number / 8;
        change_kind kind = (change_kind)(number % 8);
        if (kind == UPDATE)
            return;
        if (kind == USE_SET)
            bl_animator_use_set(animator, (int)index);
        else if (kind == FORCE)
            get_bytes(reader, (void *)&animator->forced, sizeof(const bl_node *));
        else if (kind == REACH)
            get_bytes(reader, (char *)animator->reaches + index * REACH_PART_SIZE, REACH_PART_SIZE);
        else
            *(index ? &animator->wanted[index - 1] : &reader->seconds) = get_number(reader, kind);
    }
}

/** Keeps the same animator from segment to segment until a reload, which saves making one. */
static bool open_segment(bl_ring_reader *reader, const bl_segment *segment) {
    const unsigned char *checkpoint = (const unsigned char *)(segment + 1);
    if (reader->animator && !segment->is_reloaded) {
        bl_checkpoint_read_inputs(reader->animator, checkpoint);
    } else {
        bl_animator_destroy(reader->animator);
        reader->animator = bl_animator_create(bl_graph_in(segment->document), &reader->options);
        reader->failed = !reader->animator || !bl_checkpoint_read(reader->animator, checkpoint);
    }
    reader->segment = segment;
    reader->document = segment->document;
    reader->seconds = 0;
    reader->at = checkpoint + segment->checkpoint_size;
    return !reader->failed;
}

bool bl_ring_read(bl_ring_reader *reader) {
    bl_step_range held = bl_ring_steps(reader->ring);
    int64_t step = reader->animator ? reader->animator->updates : reader->steps.first;
    step = step > held.first ? step : held.first;
    if (reader->failed || step > held.last || step > reader->steps.last)
        return false;
    if (!reader->segment)
        copy_staged(reader->ring);
    const bl_segment *segment = reader->segment ? reader->segment : reader->ring->oldest;
    while (segment->next && segment->next->first_step <= step)
        segment = segment->next;
    reader->is_reloaded = reader->segment && segment != reader->segment && segment->is_reloaded;
    if (segment != reader->segment && !open_segment(reader, segment))
        return false;
    for (apply_changes(reader); reader->animator->updates < step; apply_changes(reader))
        bl_animator_update(reader->animator, reader->seconds);
    return true;
}

void bl_ring_reader_free(bl_ring_reader *reader) {
    bl_animator_destroy(reader->animator);
    reader->animator = NULL;
}
