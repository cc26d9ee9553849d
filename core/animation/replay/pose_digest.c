#include "animation/replay/pose_digest.h"

#include "base/maths.h"
#include "json/writer.h"

#include <limits.h>

enum {
    LEAST_SPAN = 30,
    MOST_SPANS = 64,
    TERMS = 16,    /**< Of a joint: its translation, its scale, and the products of its rotation's parts. */
    SCALE = 10000, /**< Digests are written as whole numbers. */
    TOLERANCE = 20 /**< About a third of a degree, held through a span. */
};

static const bl_field fields[] = {
    {"span", BL_INTEGER, BL_AT(bl_recorded_poses, span), "The steps that each row covers.", BL_REQUIRED | BL_POSITIVE},
    {"names", BL_TEXTS, BL_LIST_AT(bl_recorded_poses, names, name_count), "The joints, and then the morph targets.",
     BL_REQUIRED},
    {"joints", BL_INTEGER, BL_AT(bl_recorded_poses, joint_count), "How many of those are joints.", BL_NOT_NEGATIVE},
    {"digests", BL_ANY, BL_AT(bl_recorded_poses, digests), "A row for each span, with a number for each name.",
     BL_REQUIRED},
};
const bl_shape bl_recorded_poses_shape = {"record of poses", BL_FIELDS(bl_recorded_poses, fields)};

void bl_recorded_poses_check(bl_reader *reader, const bl_recorded_poses *poses) {
    bool fits = bl_json_is(poses->digests, BL_JSON_ARRAY);
    BL_JSON_EACH (row, poses->digests) {
        int count = 0;
        BL_JSON_EACH (number, row) {
            fits &= bl_json_is(number, BL_JSON_NUMBER);
            count++;
        }
        fits &= count == poses->name_count;
    }
    if (poses->digests && !fits)
        bl_fault(reader, "wrong-type", poses->digests,
                 "Each row of \"digests\" must have a number for each of \"names\". Remove \"poses\", and accept the "
                 "recording again.");
}

int bl_pose_span_for(int64_t steps) {
    return (int)bl_clamp(ceil((double)steps / MOST_SPANS), LEAST_SPAN, INT_MAX);
}

static double longest_bone(const bl_skeleton *skeleton) {
    double longest = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        for (int axis = 0; axis < 3; axis++)
            longest = fmax(longest, fabsf(skeleton->rest[joint / BL_LANES].translation[axis].lane[joint % BL_LANES]));
    return longest > 0 ? longest : 1;
}

static double weigh(const bl_local_transform *local, const double *weights, double unit) {
    double sum = 0;
    for (int i = 0; i < 3; i++, weights += 2)
        sum += weights[0] * local->translation[i] / unit + weights[1] * local->scale[i];
    /* Products are the same for both signs of a quaternion. */
    for (int i = 0; i < 4; i++)
        for (int k = i; k < 4; k++)
            sum += *weights++ * local->rotation[i] * local->rotation[k] * 2;
    return sum;
}

void bl_pose_digest_add(bl_pose_digest *digest, bl_animator *animator) {
    const bl_local_transform *locals = bl_animator_local_pose(animator);
    const bl_skeleton *skeleton = animator->graph->skeleton;
    if (!locals || digest->arena->failed)
        return;
    if (digest->steps % digest->span == 0) {
        digest->width = skeleton->joint_count + skeleton->morph_count;
        digest->unit = longest_bone(skeleton);
        size_t size = (size_t)digest->width * sizeof(double);
        digest->sums = bl_arena_grow(digest->arena, digest->sums, digest->span_count, size);
        if (!digest->sums)
            return;
        memset(digest->sums + (ptrdiff_t)digest->span_count++ * digest->width, 0, size);
    }
    double weights[TERMS], *sums = digest->sums + (ptrdiff_t)(digest->span_count - 1) * digest->width;
    uint64_t random = (uint64_t)digest->steps++;
    for (int i = 0; i < TERMS; i++)
        weights[i] = (bl_random(&random) * 2 - 1) * SCALE / sqrt(digest->span);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        sums[joint] += weigh(&locals[joint], weights, digest->unit);
    const float *morphs = bl_animator_morph_weights(animator);
    for (int morph = 0; morph < skeleton->morph_count; morph++)
        sums[skeleton->joint_count + morph] += weights[0] * morphs[morph];
}

static const char *name_at(const bl_graph *graph, int index) {
    int joints = bl_graph_joint_count(graph);
    return index < joints ? bl_graph_joint_name(graph, index) : bl_graph_morph_name(graph, index - joints);
}

static double number_at(const bl_pose_digest *digest, int span, int index) {
    return round(bl_finite(digest->sums[(ptrdiff_t)span * digest->width + index]));
}

void bl_pose_digest_write(bl_buffer *out, const char *key, const bl_pose_digest *digest, const bl_graph *graph) {
    bl_write_object(out, key);
    bl_write_integer(out, "span", digest->span);
    bl_write_integer(out, "joints", bl_graph_joint_count(graph));
    bl_write_array(out, "names");
    for (int i = 0; i < digest->width; i++)
        bl_write_text(out, NULL, name_at(graph, i));
    bl_write_array_end(out);
    bl_write_array(out, "digests");
    for (int span = 0; span < digest->span_count && !digest->arena->failed; span++) {
        bl_write_array(out, NULL);
        for (int i = 0; i < digest->width; i++)
            bl_write_number(out, NULL, number_at(digest, span, i));
        bl_write_array_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
    out->failed |= digest->arena->failed;
}

/** Where the name at `index` is in the graph's rig, or -1. Names may repeat, so its own place comes first. */
static int place_of(const bl_graph *graph, const bl_recorded_poses *poses, int index) {
    const char *name = poses->names[index];
    int joints = bl_graph_joint_count(graph), morph = index - poses->joint_count;
    if (morph < 0)
        return bl_text_equal(bl_graph_joint_name(graph, index), name) ? index : bl_graph_find_joint(graph, name);
    morph = bl_text_equal(bl_graph_morph_name(graph, morph), name) ? morph : bl_graph_find_morph(graph, name);
    return morph < 0 ? -1 : joints + morph;
}

const char *bl_pose_digest_compare(const bl_pose_digest *digest, const bl_graph *graph, const bl_recorded_poses *poses,
                                   const bl_json_value *row) {
    int index = 0;
    BL_JSON_EACH (number, digest->arena->failed ? NULL : row) {
        int place = digest->steps ? place_of(graph, poses, index) : -1;
        if (place < 0 || fabs(number_at(digest, digest->span_count - 1, place) - number->number) > TOLERANCE)
            return poses->names[index];
        index++;
    }
    return NULL;
}
