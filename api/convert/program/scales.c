/*
 * In glTF, and in Assimp, a node is scaled with its parent. An FBX object may instead ignore its parent's scale, which
 * is Maya's segment scale compensation, or apply it along its own axes. Here its own scale is changed to make up for
 * that. Where it would take a shear, which glTF lacks, the clip gets a fault.
 */
#include "convert/program/program.h"

#include <stdlib.h>

/* The values of InheritType. */
enum { ALONG_OWN_AXES, WITH_PARENT, IGNORES_PARENT };

/* Shares of a length. Exporters write scales such as 1.00001, and a shear of a millimetre in a metre can't be seen. */
static const double NOISE = 1e-4, MOST_SHEAR = 1e-3;

typedef struct scale_track {
    struct aiVectorKey *keys;
    unsigned count; /**< 0 for a scale of 1. */
} scale_track;

/** The scale that a node has along its own axes, and the part of that which it got from above. */
typedef struct scales {
    scale_track whole, inherited;
} scales;

/** One clip, or with no `clip` the rest pose. */
typedef struct walk {
    bl_glb *glb;
    struct aiAnimation *clip;
    bl_table channels;  /**< By node. */
    double any_time;    /**< Of some key, so that a lone key there doesn't make the clip longer. */
    bl_table *new_rest; /**< The scale of each node whose scale at rest changes. */
    const char **fault;
} walk;

static bool is_near(const float *a, const float *b) {
    for (int axis = 0; axis < 3; axis++)
        if (!(fabsf(a[axis] - b[axis]) <= NOISE * fabsf(b[axis])))
            return false;
    return true;
}

static struct aiVectorKey key_of(double time, const float *scale) {
    return (struct aiVectorKey){time, {scale[0], scale[1], scale[2]}};
}

static scale_track unless_one(scale_track track) {
    for (const struct aiVectorKey *key = track.keys; key < track.keys + track.count; key++)
        if (!is_near((float[]){key->mValue.x, key->mValue.y, key->mValue.z}, (float[]){1, 1, 1}))
            return track;
    return (scale_track){0};
}

static int by_time(const void *left, const void *right) {
    double a = ((const struct aiVectorKey *)left)->mTime, b = ((const struct aiVectorKey *)right)->mTime;
    return (a > b) - (a < b);
}

/** A track with a key wherever one of these has one. */
static scale_track merge_times(const walk *w, const scale_track tracks[3], const struct aiNodeAnim *turns) {
    size_t count = 0;
    struct aiVectorKey *keys = bl_glb_take(
        w->glb, (size_t)tracks[0].count + tracks[1].count + tracks[2].count + turns->mNumRotationKeys, sizeof *keys);
    for (int i = 0; i < 3; i++)
        for (unsigned k = 0; k < tracks[i].count; k++)
            keys[count++].mTime = tracks[i].keys[k].mTime;
    for (unsigned k = 0; k < turns->mNumRotationKeys; k++)
        keys[count++].mTime = turns->mRotationKeys[k].mTime;
    qsort(keys, count, sizeof *keys, by_time);
    scale_track merged = {keys};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || keys[i].mTime > keys[merged.count - 1].mTime)
            keys[merged.count++] = keys[i];
    return merged;
}

/**
 * Sets `own` to the scale that, below a parent scaled by `above` and after `rotation`, gives `whole`. Returns false
 * when there is none.
 */
static bool undo_parent(const float *above, const float *rotation, const float *whole, float *own) {
    bl_local_transform turn = {.scale = {1, 1, 1}};
    bl_rotation_put(turn.rotation, bl_rotation_at(rotation));
    bl_affine turned = bl_affine_compose(&turn);
    bl_matrix axes = bl_matrix_of(&turned);
    for (int axis = 0; axis < 3; axis++) {
        bl_vector along = bl_vector_at(axes.m + 4 * (size_t)axis);
        bl_vector scaled = {along.x * above[0], along.y * above[1], along.z * above[2]};
        double by = bl_dot(along, scaled);
        if (bl_length(bl_minus(scaled, bl_times(along, by))) > MOST_SHEAR * fabs(by))
            return false;
        if (fabs(by) > 1e-9)
            own[axis] = (float)(whole[axis] / by);
        else if (fabsf(whole[axis]) > 1e-6)
            return false;
    }
    return true;
}

static void set_scale(walk *w, const struct aiNode *node, struct aiNodeAnim *channel, scale_track track) {
    if (!w->clip) {
        bl_table_claim(w->new_rest, node->mName.data, &track.keys->mValue);
        return;
    }
    if (!channel) {
        channel = bl_glb_take(w->glb, 1, sizeof *channel);
        channel->mNodeName = node->mName;
        w->clip->mChannels[w->clip->mNumChannels++] = channel;
    }
    channel->mScalingKeys = track.keys;
    channel->mNumScalingKeys = track.count;
}

static bl_local_transform rest_of(const struct aiNode *node) {
    bl_affine rest = bl_glb_affine(&(bl_glb){.metres = 1}, &node->mTransformation);
    return bl_affine_decompose(&rest);
}

static scales mend_node(walk *w, const struct aiNode *node, scales parent) {
    struct aiNodeAnim *channel = bl_table_get(&w->channels, node->mName.data);
    const struct aiNodeAnim *keys = channel ? channel : &(struct aiNodeAnim){0};
    bl_local_transform rest = rest_of(node);
    scale_track own = {keys->mScalingKeys, keys->mNumScalingKeys};
    if (own.count == 0) {
        own = (scale_track){bl_glb_take(w->glb, 1, sizeof *own.keys), 1};
        *own.keys = key_of(w->any_time, rest.scale);
    }
    /* A node with no metadata is no object of the file, but holds a mesh's offset. */
    double mode = node->mMetaData ? bl_metadata_number(node->mMetaData, "InheritType", ALONG_OWN_AXES) : WITH_PARENT;
    bool changes = w->clip && !keys->mNumScalingKeys && bl_table_get(w->new_rest, node->mName.data);
    if (mode == WITH_PARENT || (!parent.whole.count && !parent.inherited.count && !changes))
        return (scales){unless_one(own)};

    scale_track inherited = mode == IGNORES_PARENT ? parent.inherited : parent.whole;
    scale_track whole = merge_times(w, (scale_track[]){own, parent.whole, inherited}, keys);
    scale_track mended = {bl_glb_take(w->glb, whole.count, sizeof *mended.keys), whole.count};
    for (unsigned i = 0; i < whole.count; i++) {
        double time = whole.keys[i].mTime;
        float above[3] = {1, 1, 1}, wanted[3] = {1, 1, 1};
        bl_local_transform old = rest;
        bl_sample_vector(own.keys, own.count, time, old.scale);
        bl_sample_rotation(keys->mRotationKeys, keys->mNumRotationKeys, time, old.rotation);
        bl_sample_vector(parent.whole.keys, parent.whole.count, time, above);
        bl_sample_vector(inherited.keys, inherited.count, time, wanted);
        for (int axis = 0; axis < 3; axis++)
            wanted[axis] *= old.scale[axis];
        bl_local_transform now = old;
        if (!undo_parent(above, old.rotation, wanted, now.scale) && !*w->fault)
            *w->fault = bl_arena_print(
                &w->glb->arena,
                "\"%.80s\" is scaled unevenly or to 0, and glTF can't keep that from distorting its child \"%.80s\", "
                "as "
                "segment scale compensation (InheritType) does. Give it one scale on all axes, or scale a joint that "
                "has no children, and export it again.",
                node->mParent->mName.data, node->mName.data);
        changes |= !is_near(now.scale, old.scale);
        whole.keys[i] = key_of(time, wanted);
        mended.keys[i] = key_of(time, now.scale);
    }
    if (changes)
        set_scale(w, node, channel, mended);
    return (scales){unless_one(whole), inherited};
}

static void mend_children(walk *w, const struct aiNode *node, scales own) {
    for (unsigned i = 0; i < node->mNumChildren; i++)
        mend_children(w, node->mChildren[i], mend_node(w, node->mChildren[i], own));
}

static size_t count_nodes(const struct aiNode *node) {
    size_t count = 1;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_nodes(node->mChildren[i]);
    return count;
}

static void mend_clip(bl_glb *glb, unsigned number, bl_table *new_rest, size_t node_count) {
    struct aiAnimation *clip = glb->scene->mAnimations[number];
    walk w = {glb, clip, {.arena = &glb->arena}, .new_rest = new_rest, .fault = &glb->clip_faults[number]};
    struct aiNodeAnim **roomy = bl_glb_take(glb, clip->mNumChannels + node_count, sizeof(struct aiNodeAnim *));
    for (unsigned i = 0; i < clip->mNumChannels; i++) {
        roomy[i] = clip->mChannels[i];
        bl_table_claim(&w.channels, roomy[i]->mNodeName.data, roomy[i]);
        if (roomy[i]->mNumRotationKeys)
            w.any_time = fmax(w.any_time, roomy[i]->mRotationKeys->mTime);
    }
    clip->mChannels = roomy;
    mend_children(&w, glb->scene->mRootNode, (scales){0});
}

static void rescale_rest(struct aiNode *node, const bl_table *new_rest) {
    const struct aiVector3D *scale = bl_table_get(new_rest, node->mName.data);
    if (scale) {
        bl_local_transform rest = rest_of(node);
        bl_vector_put(rest.scale, (bl_vector){scale->x, scale->y, scale->z});
        bl_affine mended = bl_affine_compose(&rest);
        node->mTransformation = bl_assimp_matrix(&mended);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        rescale_rest(node->mChildren[i], new_rest);
}

void bl_mend_scales(bl_glb *glb) {
    bl_table new_rest = {.arena = &glb->arena};
    mend_children(&(walk){glb, .new_rest = &new_rest, .fault = &glb->rest_fault}, glb->scene->mRootNode, (scales){0});
    size_t node_count = count_nodes(glb->scene->mRootNode);
    for (unsigned number = 0; number < glb->scene->mNumAnimations; number++)
        mend_clip(glb, number, &new_rest, node_count);
    rescale_rest(glb->scene->mRootNode, &new_rest);
}
