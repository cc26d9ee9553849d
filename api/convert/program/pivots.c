/*
 * An FBX object's transform has up to 17 parts: pivots, offsets, and rotations before and after its own. Assimp's way
 * of joining them loses the clips of an object with a pivot, turns by the post-rotation where FBX turns by its inverse,
 * and passes a mesh's own offset on to the children. So it is asked for a node for each part, and they are joined here.
 */
#include "base/text.h"
#include "convert/program/program.h"

#include <assimp/version.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS = 20, SAMPLES_A_SECOND = 120 };

typedef struct folding {
    bl_glb *glb;
    bl_table *channels; /**< For each clip, by node. */
} folding;

/** The nodes that stand for one object, outermost first. */
typedef struct chain {
    const struct aiNode *parts[MOST_PARTS];
    int count;
    bl_affine geometry; /**< Places the object's mesh, and not its children. */
    bool has_geometry;
    struct aiNode *object;
} chain;

/** Such as "PreRotation"; NULL for an object. */
static const char *part_name(const struct aiNode *node) {
    static const char MARK[] = "_$AssimpFbx$_";
    const char *mark = strstr(node->mName.data, MARK);
    return mark && !node->mNumMeshes ? mark + strlen(MARK) : NULL;
}

static bool is_post_rotation(const struct aiNode *node) {
    return bl_text_equal(part_name(node), "PostRotation");
}

static bl_affine affine_of(const struct aiMatrix4x4 *m) {
    return bl_glb_affine(&(bl_glb){.metres = 1}, m);
}

struct aiMatrix4x4 bl_assimp_matrix(const bl_affine *affine) {
    bl_matrix columns = bl_matrix_of(affine);
    const float *m = columns.m;
    return (struct aiMatrix4x4){m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14], 0, 0, 0, 1};
}

static bl_affine times(bl_affine outer, bl_affine inner) {
    return bl_affine_product(&outer, &inner);
}

static bl_rotation rotation_of(struct aiQuaternion q) {
    return (bl_rotation){{q.x, q.y, q.z}, q.w};
}

static bl_vector vector_of(struct aiVector3D v) {
    return (bl_vector){v.x, v.y, v.z};
}

/** A place between two keys. */
typedef struct moment {
    unsigned before, after;
    double part;
} moment;

/** Every sort of key starts with its time. */
static double time_of(const void *keys, size_t size, unsigned index) {
    return *(const double *)((const char *)keys + index * size);
}

static moment find_moment(const void *keys, size_t size, unsigned count, double time) {
    moment at = {0, count - 1};
    while (at.after - at.before > 1) {
        unsigned middle = (at.before + at.after) / 2;
        *(time_of(keys, size, middle) <= time ? &at.before : &at.after) = middle;
    }
    double start = time_of(keys, size, at.before), length = time_of(keys, size, at.after) - start;
    at.part = length > 0 ? fmin(fmax((time - start) / length, 0), 1) : 0;
    return at;
}

void bl_sample_vector(const struct aiVectorKey *keys, unsigned count, double time, float *out) {
    if (count == 0)
        return;
    moment at = find_moment(keys, sizeof *keys, count, time);
    bl_vector_put_finite(out, bl_plus(bl_times(vector_of(keys[at.before].mValue), 1 - at.part),
                                      bl_times(vector_of(keys[at.after].mValue), at.part)));
}

void bl_sample_rotation(const struct aiQuatKey *keys, unsigned count, double time, float *out) {
    if (count == 0)
        return;
    moment at = find_moment(keys, sizeof *keys, count, time);
    bl_rotation a = rotation_of(keys[at.before].mValue), b = rotation_of(keys[at.after].mValue);
    double cosine = bl_dot(a.v, b.v) + a.w * b.w, angle = fmax(acos(fmin(fabs(cosine), 1)), 1e-6);
    double of_a = sin((1 - at.part) * angle), of_b = copysign(sin(at.part * angle), cosine);
    bl_rotation_put(out, (bl_rotation){bl_plus(bl_times(a.v, of_a), bl_times(b.v, of_b)), a.w * of_a + b.w * of_b});
}

/** With NULL for `channels`, at rest. Given `scale`, it multiplies that by the keyed scale, which it then leaves out.
 */
static bl_affine chain_at(const chain *c, struct aiNodeAnim *const *channels, double time, float *scale) {
    bl_affine whole = BL_AFFINE_IDENTITY;
    for (int i = 0; i < c->count; i++) {
        bl_affine part = affine_of(&c->parts[i]->mTransformation);
        const struct aiNodeAnim *keys = channels ? channels[i] : NULL;
        if (keys) {
            bl_local_transform local = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
            bl_sample_vector(keys->mPositionKeys, keys->mNumPositionKeys, time, local.translation);
            bl_sample_rotation(keys->mRotationKeys, keys->mNumRotationKeys, time, local.rotation);
            bl_sample_vector(keys->mScalingKeys, keys->mNumScalingKeys, time, local.scale);
            for (int axis = 0; scale && axis < 3; axis++) {
                scale[axis] *= local.scale[axis];
                local.scale[axis] = 1;
            }
            part = bl_affine_compose(&local);
            part = is_post_rotation(c->parts[i]) ? bl_affine_inverse(&part) : part;
        }
        whole = times(whole, part);
    }
    return times(whole, affine_of(&c->object->mTransformation));
}

/** A matrix doesn't tell a mirror from a half turn, so a scale that passes through 0 is kept apart from the turn. */
static bl_local_transform transform_at(const chain *c, struct aiNodeAnim *const *channels, double time) {
    float scale[3] = {1, 1, 1};
    bl_affine unscaled = chain_at(c, channels, time, scale);
    unscaled.column[3] = chain_at(c, channels, time, NULL).column[3];
    bl_local_transform local = bl_affine_decompose(&unscaled);
    for (int axis = 0; axis < 3; axis++)
        local.scale[axis] *= scale[axis];
    return local;
}

/** The times of the keys of all of a chain's parts. */
typedef struct timeline {
    bl_glb *glb;
    double *items;
    int count;
} timeline;

static void add_time(timeline *line, double time) {
    line->items = bl_arena_grow(&line->glb->arena, line->items, line->count, sizeof *line->items);
    if (!line->items)
        bl_refuse_for_memory(line->glb->caps);
    line->items[line->count++] = time;
}

/** A lone key is a constant, which Assimp puts at time 0. */
static void add_times(timeline *line, const void *keys, size_t size, unsigned count) {
    for (unsigned i = 0; count > 1 && i < count; i++)
        add_time(line, time_of(keys, size, i));
}

static int by_time(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

/** About a pivot an object moves in an arc, so gaps between keys are filled, unless they are a frame at 24 Hz or less.
 */
static timeline list_times(bl_glb *glb, const chain *c, struct aiNodeAnim *const *channels, double ticks) {
    timeline keys = {glb}, filled = {glb};
    for (int i = 0; i < c->count; i++) {
        if (!channels[i])
            continue;
        add_times(&keys, channels[i]->mPositionKeys, sizeof(struct aiVectorKey), channels[i]->mNumPositionKeys);
        add_times(&keys, channels[i]->mRotationKeys, sizeof(struct aiQuatKey), channels[i]->mNumRotationKeys);
        add_times(&keys, channels[i]->mScalingKeys, sizeof(struct aiVectorKey), channels[i]->mNumScalingKeys);
    }
    if (keys.count == 0)
        add_time(&keys, 0);
    qsort(keys.items, (size_t)keys.count, sizeof *keys.items, by_time);
    add_time(&filled, keys.items[0]);
    for (int i = 1; i < keys.count; i++) {
        double gap = keys.items[i] - keys.items[i - 1], seconds = gap / ticks;
        int steps = seconds > 0.05 ? (int)ceil(fmin(seconds, 600) * SAMPLES_A_SECOND) : gap > 0;
        for (int step = 1; step <= steps; step++)
            add_time(&filled, keys.items[i - 1] + gap * step / steps);
    }
    return filled;
}

/** Replaces `out`, which is the channel of one of the parts. Those of the others then name no node. */
static void join_channels(bl_glb *glb, const chain *c, struct aiNodeAnim *const *channels, double ticks,
                          struct aiNodeAnim *out) {
    timeline line = list_times(glb, c, channels, ticks);
    unsigned count = (unsigned)line.count;
    struct aiNodeAnim joined = {c->object->mName,
                                count,
                                bl_glb_take(glb, count, sizeof(struct aiVectorKey)),
                                count,
                                bl_glb_take(glb, count, sizeof(struct aiQuatKey)),
                                count,
                                bl_glb_take(glb, count, sizeof(struct aiVectorKey))};
    for (unsigned i = 0; i < count; i++) {
        double time = line.items[i];
        bl_local_transform local = transform_at(c, channels, time);
        const float *t = local.translation, *r = local.rotation, *s = local.scale;
        joined.mPositionKeys[i] = (struct aiVectorKey){time, {t[0], t[1], t[2]}};
        joined.mRotationKeys[i] = (struct aiQuatKey){time, {r[3], r[0], r[1], r[2]}};
        joined.mScalingKeys[i] = (struct aiVectorKey){time, {s[0], s[1], s[2]}};
    }
    *out = joined;
}

/** For a channel that has the whole transform already, but with the post-rotation the wrong way round. The
 * node of that part has it the right way. */
static void mend_channel(const chain *c, struct aiNodeAnim *keys) {
    for (int i = 0; i < c->count; i++) {
        if (!is_post_rotation(c->parts[i]))
            continue;
        bl_affine post = affine_of(&c->parts[i]->mTransformation);
        bl_rotation back = bl_affine_rotation(&post), twice = bl_rotation_product(back, back);
        for (struct aiQuatKey *key = keys->mRotationKeys; key < keys->mRotationKeys + keys->mNumRotationKeys; key++) {
            float q[4];
            bl_rotation_put(q, bl_rotation_product(rotation_of(key->mValue), twice));
            key->mValue = (struct aiQuaternion){q[3], q[0], q[1], q[2]};
        }
    }
}

static void fold_clips(const folding *f, const chain *c) {
    for (unsigned clip = 0; c->count && clip < f->glb->scene->mNumAnimations; clip++) {
        struct aiNodeAnim *channels[MOST_PARTS], *any = NULL;
        for (int i = 0; i < c->count; i++) {
            channels[i] = bl_table_get(&f->channels[clip], c->parts[i]->mName.data);
            any = any ? any : channels[i];
        }
        struct aiNodeAnim *whole = bl_table_get(&f->channels[clip], c->object->mName.data);
        if (whole)
            mend_channel(c, whole);
        else if (any)
            join_channels(f->glb, c, channels, f->glb->scene->mAnimations[clip]->mTicksPerSecond, any);
    }
}

static chain read_chain(struct aiNode *node) {
    chain c = {.geometry = BL_AFFINE_IDENTITY};
    for (; part_name(node) && node->mNumChildren == 1 && c.count < MOST_PARTS; node = node->mChildren[0]) {
        bool is_geometric = bl_text_starts_with(part_name(node), "Geometric");
        c.has_geometry |= is_geometric;
        if (is_geometric)
            c.geometry = times(c.geometry, affine_of(&node->mTransformation));
        else
            c.parts[c.count++] = node;
    }
    c.object = node;
    return c;
}

/** Before 5.3, Assimp's inverse bind matrices leave out the mesh's offset from its object. */
static void mend_inverse_binds(const bl_glb *glb, const struct aiNode *object, bl_affine change) {
    if (aiGetVersionMajor() > 5 || aiGetVersionMinor() >= 3)
        return;
    for (unsigned i = 0; i < object->mNumMeshes; i++) {
        const struct aiMesh *mesh = glb->scene->mMeshes[object->mMeshes[i]];
        for (unsigned k = 0; k < mesh->mNumBones; k++) {
            bl_affine mended = times(affine_of(&mesh->mBones[k]->mOffsetMatrix), change);
            mesh->mBones[k]->mOffsetMatrix = bl_assimp_matrix(&mended);
        }
    }
}

/** Gives the object's mesh a node of its own. */
static void set_mesh_apart(const folding *f, const chain *c, struct aiNode *object) {
    struct aiNode *holder = bl_glb_take(f->glb, 1, sizeof *holder);
    *holder = (struct aiNode){.mTransformation = bl_assimp_matrix(&c->geometry),
                              .mParent = object,
                              .mNumMeshes = object->mNumMeshes,
                              .mMeshes = object->mMeshes};
    const char *name = bl_arena_print(&f->glb->arena, "%.900s" BL_MESH_NODE_ENDING, object->mName.data);
    memcpy(holder->mName.data, name, strlen(name) + 1);
    object->mNumMeshes = 0;
    object->mChildren[object->mNumChildren++] = holder;
}

/** Returns a new node for the object whose chain starts at `first`. The old tree stays as it is. */
static struct aiNode *fold(const folding *f, struct aiNode *first) {
    chain c = read_chain(first);
    fold_clips(f, &c);
    bl_affine local = chain_at(&c, NULL, 0, NULL);
    mend_inverse_binds(f->glb, c.object, c.geometry);
    /* The parts that undo the mesh's offset come between an object and its children. */
    const struct aiNode *last = c.object;
    while (last->mNumChildren == 1 && part_name(last->mChildren[0]) &&
           bl_text_starts_with(part_name(last->mChildren[0]), "Geometric") &&
           strstr(part_name(last->mChildren[0]), "Inverse"))
        last = last->mChildren[0];
    struct aiNode *node = bl_glb_take(f->glb, 1, sizeof *node);
    *node = *c.object;
    node->mTransformation = bl_assimp_matrix(&local);
    node->mNumChildren = last->mNumChildren;
    node->mChildren = bl_glb_take(f->glb, last->mNumChildren + 1, sizeof(struct aiNode *));
    for (unsigned i = 0; i < last->mNumChildren; i++) {
        node->mChildren[i] = fold(f, last->mChildren[i]);
        node->mChildren[i]->mParent = node;
    }
    if (c.has_geometry && node->mNumMeshes)
        set_mesh_apart(f, &c, node);
    return node;
}

void bl_fold_pivots(bl_glb *glb) {
    struct aiScene *scene = (struct aiScene *)glb->scene;
    folding f = {glb, bl_glb_take(glb, scene->mNumAnimations, sizeof(bl_table))};
    for (unsigned clip = 0; clip < scene->mNumAnimations; clip++) {
        const struct aiAnimation *animation = scene->mAnimations[clip];
        f.channels[clip].arena = &glb->arena;
        for (unsigned i = 0; i < animation->mNumChannels; i++)
            bl_table_claim(&f.channels[clip],
                           bl_arena_print(&glb->arena, "%s", animation->mChannels[i]->mNodeName.data),
                           animation->mChannels[i]);
    }
    scene->mRootNode = fold(&f, scene->mRootNode);
}
