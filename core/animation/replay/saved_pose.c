#include "animation/replay/saved_pose.h"

#include "animation/animator/pose.h"
#include "animation/replay/snapshot.h"
#include "base/hash.h"
#include "base/maths.h"
#include "json/writer.h"

#include <stdio.h>

#define AT(member) BL_AT(bl_saved_pose, member)

static const bl_field pose_fields[] = {
    {"rig", BL_TEXT, AT(rig), .help = "A hash of the skeleton. On another, the floats below are left out."},
    {"set", BL_ANY, AT(set), .help = "The set that still shows, when the next update is to fade from it."},
    {"frozen", BL_OPEN, AT(frozen), .help = "Floats for each frozen pose, by its machine's path."},
    {"elapsed", BL_NUMBER, AT(elapsed), "Seconds into an inertial fade.", BL_NOT_NEGATIVE},
    {"length", BL_NUMBER, AT(length), "The seconds of that fade.", BL_NOT_NEGATIVE},
    {"differences", BL_TEXT, AT(differences),
     .help = "Floats: what dies away in it. Each is 8 hexadecimal digits, or `.` for 0."},
    {"velocities", BL_TEXT, AT(velocities), .help = "Floats: how fast that changed at its start."},
    {"dt", BL_NUMBER, AT(seconds), .help = "The last step, by which feet catch up with their ground."},
    {"footings", BL_TEXT, AT(footings), .help = "Floats: the ground that the feet have reached."},
};
const bl_shape bl_saved_pose_shape = {"saved pose", BL_FIELDS(bl_saved_pose, pose_fields)};

enum { DIGITS = 8, MOST_FROZEN_BYTES_KEPT = 4 };

static const char HEXADECIMAL[] = "0123456789abcdef";

/** No pose has larger numbers, and products of these stay finite. */
static const float LARGEST = 1e17F;

static size_t changes_size(const bl_graph *graph) {
    return (size_t)graph->skeleton->group_count * sizeof(bl_pose_change);
}

static size_t frozen_size(const bl_graph *graph) {
    return (size_t)graph->skeleton->group_count * sizeof(bl_sum);
}

static size_t footings_size(const bl_graph *graph) {
    return (size_t)graph->feet.leg_count * sizeof(bl_footing);
}

static bool has_frozen(const bl_animator *animator, int pose) {
    return animator->frozen_is_held[pose] && animator->pose->frozen_is_known[pose];
}

static int count_frozen(const bl_animator *animator) {
    int count = 0;
    for (int i = 0; i < animator->graph->frozen_pose_count; i++)
        count += has_frozen(animator, i);
    return count;
}

/* Snapshots */

typedef struct rig_hash {
    char text[17];
} rig_hash;

static rig_hash hash_of(const bl_skeleton *skeleton) {
    uint64_t number = bl_hash_bytes(0, skeleton->parents, (size_t)skeleton->joint_count * sizeof(int));
    number = bl_hash_bytes(number, skeleton->rest, (size_t)skeleton->group_count * sizeof(bl_group));
    rig_hash hash;
    snprintf(hash.text, sizeof hash.text, "%llx", (unsigned long long)number);
    return hash;
}

static void write_floats(bl_buffer *out, const char *key, const void *floats, size_t size) {
    bl_write_raw(out, key, "\"", 1);
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        char digits[DIGITS];
        for (int i = 0; i < DIGITS; i++)
            digits[i] = HEXADECIMAL[bits >> 4 * (DIGITS - 1 - i) & 15];
        bl_buffer_append(out, bits ? digits : ".", bits ? DIGITS : 1);
    }
    bl_buffer_add(out, "\"");
}

/** False, with `floats` in any state, unless the text has just that many, and none is too large. */
static bool read_floats(const char *text, void *floats, size_t size) {
    for (size_t at = 0; text && at < size; at += sizeof(float)) {
        uint32_t bits = 0;
        bool is_zero = *text == '.';
        for (int i = 0; i < DIGITS && !is_zero; i++) {
            const char *digit = text[i] ? strchr(HEXADECIMAL, text[i]) : NULL;
            if (!digit)
                return false;
            bits = bits << 4 | (uint32_t)(digit - HEXADECIMAL);
        }
        float value;
        memcpy(&value, &bits, sizeof value);
        if (!(fabsf(value) <= LARGEST))
            return false;
        memcpy((char *)floats + at, &value, sizeof value);
        text += is_zero ? 1 : DIGITS;
    }
    return text && !*text;
}

static void write_frozen(bl_buffer *out, const bl_animator *animator, const bl_playing *playing) {
    for (; playing; playing = playing->next) {
        const bl_node *node = playing->node;
        if (playing->holds_frozen && has_frozen(animator, node->frozen_pose))
            write_floats(out, node->path, bl_frozen_pose(animator, node), frozen_size(animator->graph));
        write_frozen(out, animator, playing->first);
    }
}

void bl_saved_pose_write(bl_buffer *out, const bl_animator *animator) {
    const bl_pose_space *space = animator->pose;
    const bl_graph *graph = animator->graph;
    const bl_inertia *inertia = &animator->inertia;
    bool is_changing_set = animator->root && inertia->set != animator->own_set && animator->set == animator->own_set;
    if (!space || !(is_changing_set || inertia->length > 0 || space->has_footings || count_frozen(animator)))
        return;
    bl_write_object(out, "pose");
    bl_write_text(out, "rig", hash_of(graph->skeleton).text);
    if (is_changing_set)
        bl_write_set_as(out, graph, inertia->set);
    bl_write_object(out, "frozen");
    write_frozen(out, animator, animator->root);
    bl_write_object_end(out);
    if (inertia->length > 0) {
        bl_write_exact(out, "elapsed", inertia->elapsed);
        bl_write_exact(out, "length", inertia->length);
        write_floats(out, "differences", space->differences, changes_size(graph));
        write_floats(out, "velocities", space->velocities, changes_size(graph));
    }
    if (space->has_footings) {
        bl_write_exact(out, "dt", animator->seconds);
        write_floats(out, "footings", space->footings, footings_size(graph));
    }
    bl_write_object_end(out);
}

static void use_frozen(bl_animator *animator, const bl_json_value *frozen, const bl_playing *playing) {
    for (; playing; playing = playing->next) {
        const bl_node *node = playing->node;
        if (playing->holds_frozen)
            animator->pose->frozen_is_known[node->frozen_pose] = read_floats(
                bl_json_text(frozen, node->path), bl_frozen_pose(animator, node), frozen_size(animator->graph));
        use_frozen(animator, frozen, playing->first);
    }
}

void bl_saved_pose_use(bl_animator *animator, const bl_saved_pose *saved) {
    bl_pose_space *space = animator->pose;
    const bl_graph *graph = animator->graph;
    animator->inertia.set = saved->set ? bl_find_saved_set(graph, saved->set) : animator->set;
    if (!space || !saved->rig || strcmp(saved->rig, hash_of(graph->skeleton).text) != 0)
        return;
    use_frozen(animator, saved->frozen, animator->root);
    if (saved->elapsed < saved->length && saved->length <= BL_LONGEST_INERTIA &&
        read_floats(saved->differences, space->differences, changes_size(graph)) &&
        read_floats(saved->velocities, space->velocities, changes_size(graph))) {
        animator->inertia.elapsed = saved->elapsed;
        animator->inertia.length = saved->length;
    }
    animator->seconds = bl_clamp(saved->seconds, -1e12, 1e12);
    space->has_footings = graph->feet.leg_count && read_floats(saved->footings, space->footings, footings_size(graph));
}

/* Checkpoints */

typedef struct head {
    size_t size; /**< Of all the bytes. */
    bl_inertia inertia;
    double seconds;
    bool has_footings;
    int frozen_count;
    int frozen[MOST_FROZEN_BYTES_KEPT];
} head;

static size_t size_of(const bl_graph *graph, const head *h) {
    return sizeof *h + (h->inertia.length > 0 ? 2 * changes_size(graph) : 0) +
           (h->has_footings ? footings_size(graph) : 0) + (size_t)h->frozen_count * frozen_size(graph);
}

static head head_of(const bl_animator *animator) {
    head h = {0, animator->inertia, animator->seconds, animator->pose->has_footings};
    for (int i = 0; i < animator->graph->frozen_pose_count && h.frozen_count < MOST_FROZEN_BYTES_KEPT; i++)
        if (has_frozen(animator, i))
            h.frozen[h.frozen_count++] = i;
    h.size = size_of(animator->graph, &h);
    return h;
}

size_t bl_pose_bytes_size(const bl_animator *animator) {
    return animator->pose ? head_of(animator).size : sizeof(size_t);
}

size_t bl_pose_bytes_most_size(const bl_animator *animator) {
    int poses = animator->graph->frozen_pose_count;
    head most = {.inertia.length = 1, .has_footings = true};
    most.frozen_count = poses < MOST_FROZEN_BYTES_KEPT ? poses : MOST_FROZEN_BYTES_KEPT;
    return animator->pose ? size_of(animator->graph, &most) : sizeof(size_t);
}

typedef struct piece {
    void *bytes;
    size_t size;
} piece;

enum { MOST_PIECES = 3 + MOST_FROZEN_BYTES_KEPT };

/** Where in an animator the bytes after the head belong. Returns the number of pieces. */
static int list_pieces(const bl_animator *animator, const head *h, piece *pieces) {
    const bl_graph *graph = animator->graph;
    const bl_pose_space *space = animator->pose;
    int count = 0;
    pieces[count++] = (piece){space->differences, h->inertia.length > 0 ? changes_size(graph) : 0};
    pieces[count++] = (piece){space->velocities, pieces[0].size};
    pieces[count++] = (piece){space->footings, h->has_footings ? footings_size(graph) : 0};
    for (int i = 0; i < h->frozen_count; i++)
        pieces[count++] =
            (piece){(char *)space->frozen + (size_t)h->frozen[i] * frozen_size(graph), frozen_size(graph)};
    return count;
}

unsigned char *bl_pose_bytes_write(const bl_animator *animator, unsigned char *at) {
    head h = animator->pose ? head_of(animator) : (head){sizeof(size_t)};
    size_t head_size = animator->pose ? sizeof h : h.size;
    piece pieces[MOST_PIECES];
    memcpy(at, &h, head_size);
    at += head_size;
    for (int i = 0, count = animator->pose ? list_pieces(animator, &h, pieces) : 0; i < count; at += pieces[i++].size)
        memcpy(at, pieces[i].bytes, pieces[i].size);
    return at;
}

const unsigned char *bl_pose_bytes_read(bl_animator *animator, const unsigned char *at) {
    head h;
    memcpy(&h.size, at, sizeof h.size);
    animator->inertia.set = animator->set;
    if (!animator->pose || h.size < sizeof h)
        return at + h.size;
    memcpy(&h, at, sizeof h);
    at += sizeof h;
    piece pieces[MOST_PIECES];
    for (int i = 0, count = list_pieces(animator, &h, pieces); i < count; at += pieces[i++].size)
        memcpy(pieces[i].bytes, at, pieces[i].size);
    for (int i = 0; i < h.frozen_count; i++)
        animator->pose->frozen_is_known[h.frozen[i]] = true;
    animator->inertia = h.inertia;
    animator->seconds = h.seconds;
    animator->pose->has_footings = h.has_footings;
    return at;
}
