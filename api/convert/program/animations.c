/* Clips: the keys of nodes and of morph targets. */
#include "convert/program/program.h"

#include <string.h>

typedef struct clip {
    bl_glb *glb;
    double ticks; /**< In a second. */
    double start; /**< The first key's time, in ticks. */
    bl_glb_list channels, samplers;
    /* Most tracks have the times of the one before. */
    const float *last_times;
    size_t last_count;
    int last_input;
} clip;

/** The keys of one property of one node. */
typedef struct track {
    int node;
    const char *path;
    bl_glb_type type;
    size_t width, count;
    float *times, *values;
    double last_ticks;
} track;

static track start_track(const clip *c, int node, const char *path, bl_glb_type type, size_t width, size_t most) {
    return (track){node,
                   path,
                   type,
                   width,
                   0,
                   bl_glb_take(c->glb, most, sizeof(float)),
                   bl_glb_take(c->glb, most, width * sizeof(float))};
}

/**
 * Returns room for its values. glTF's times must rise, so a key that is no later than the last replaces that one. Late
 * in a long clip, a float can't tell the two keys of a step apart, so the second gets the next float.
 */
static float *add_key(const clip *c, track *t, double ticks) {
    float time = (float)((ticks - c->start) / c->ticks);
    if (t->count == 0 || !(ticks <= t->last_ticks)) {
        float earliest = t->count ? nextafterf(t->times[t->count - 1], INFINITY) : time;
        t->times[t->count++] = time < earliest ? earliest : time;
        t->last_ticks = ticks;
    }
    return t->values + (t->count - 1) * t->width;
}

static void finish_track(clip *c, track *t) {
    if (t->count == 0)
        return;
    if (t->count != c->last_count || memcmp(t->times, c->last_times, t->count * sizeof(float)) != 0)
        c->last_input = bl_glb_add_accessor(c->glb, BL_GLB_TIMES, t->times, t->count);
    c->last_times = t->times;
    c->last_count = t->count;
    bl_buffer *out = &c->channels.json;
    bl_glb_open(&c->channels);
    bl_write_integer(out, "sampler", bl_glb_open(&c->samplers));
    bl_write_object(out, "target");
    bl_write_integer(out, "node", t->node);
    bl_write_text(out, "path", t->path);
    bl_write_object_end(out);
    bl_write_object_end(out);
    size_t count = t->type == BL_GLB_SCALARS ? t->count * t->width : t->count;
    bl_write_integer(&c->samplers.json, "input", c->last_input);
    bl_write_integer(&c->samplers.json, "output", bl_glb_add_accessor(c->glb, t->type, t->values, count));
    bl_write_object_end(&c->samplers.json);
}

static void add_vectors(clip *c, int node, const char *path, const struct aiVectorKey *keys, unsigned count, float by) {
    track t = start_track(c, node, path, BL_GLB_VEC3, 3, count);
    for (const struct aiVectorKey *key = keys; key < keys + count; key++)
        bl_vector_put(add_key(c, &t, key->mTime),
                      bl_times((bl_vector){key->mValue.x, key->mValue.y, key->mValue.z}, by));
    finish_track(c, &t);
}

static void add_rotations(clip *c, int node, const struct aiQuatKey *keys, unsigned count) {
    track t = start_track(c, node, "rotation", BL_GLB_VEC4, 4, count);
    for (const struct aiQuatKey *key = keys; key < keys + count; key++)
        bl_rotation_put(add_key(c, &t, key->mTime),
                        (bl_rotation){{key->mValue.x, key->mValue.y, key->mValue.z}, key->mValue.w});
    finish_track(c, &t);
}

static void add_node_keys(clip *c, const struct aiNodeAnim *keys) {
    int node = bl_glb_find_node(c->glb, keys->mNodeName.data);
    if (node < 0)
        return;
    add_vectors(c, node, "translation", keys->mPositionKeys, keys->mNumPositionKeys, c->glb->metres);
    add_rotations(c, node, keys->mRotationKeys, keys->mNumRotationKeys);
    add_vectors(c, node, "scale", keys->mScalingKeys, keys->mNumScalingKeys, 1);
}

/** Assimp lists at each time only the targets that have a key there. glTF has every weight at every time. */
static void fill_weights(track *t, size_t target) {
    float *values = t->values + target;
    size_t known = SIZE_MAX;
    for (size_t next = 0; next <= t->count; next++) {
        if (next < t->count && isnan(values[next * t->width]))
            continue;
        bool has_before = known != SIZE_MAX, has_after = next < t->count;
        float before = has_before ? values[known * t->width] : has_after ? values[next * t->width] : 0;
        float after = has_after ? values[next * t->width] : before;
        for (size_t i = known + 1; i < next; i++) {
            float part =
                has_before && has_after ? (t->times[i] - t->times[known]) / (t->times[next] - t->times[known]) : 0;
            values[i * t->width] = before + (after - before) * part;
        }
        known = next;
    }
}

static void add_weights(clip *c, const struct aiMeshMorphAnim *keys) {
    /* It is called "NODE*0". */
    struct aiString name = keys->mName;
    char *star = strrchr(name.data, '*');
    if (star)
        *star = '\0';
    int node = bl_glb_find_node(c->glb, name.data);
    if (node >= 0 && c->glb->nodes[node].source->mNumMeshes == 0)
        node = bl_glb_find_node(c->glb, bl_arena_print(&c->glb->arena, "%s" BL_MESH_NODE_ENDING, name.data));
    size_t width = node < 0 ? 0 : bl_glb_count_targets(c->glb, c->glb->nodes[node].source);
    if (width == 0)
        return;
    track t = start_track(c, node, "weights", BL_GLB_SCALARS, width, keys->mNumKeys);
    for (size_t i = 0; i < width * keys->mNumKeys; i++)
        t.values[i] = NAN;
    for (const struct aiMeshMorphKey *key = keys->mKeys; key < keys->mKeys + keys->mNumKeys; key++) {
        float *weights = add_key(c, &t, key->mTime);
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++)
            if (key->mValues[i] < width)
                weights[key->mValues[i]] = (float)key->mWeights[i];
    }
    for (size_t target = 0; target < width; target++)
        fill_weights(&t, target);
    finish_track(c, &t);
}

/** A take may start anywhere on the scene's timeline, also before 0, where glTF has no time. */
static double first_time(const bl_glb *glb, const struct aiAnimation *animation) {
    double first = INFINITY;
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *keys = animation->mChannels[i];
        if (bl_glb_find_node(glb, keys->mNodeName.data) < 0)
            continue;
        first = fmin(first, keys->mNumPositionKeys ? keys->mPositionKeys->mTime : first);
        first = fmin(first, keys->mNumRotationKeys ? keys->mRotationKeys->mTime : first);
        first = fmin(first, keys->mNumScalingKeys ? keys->mScalingKeys->mTime : first);
    }
    for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++)
        if (animation->mMorphMeshChannels[i]->mNumKeys)
            first = fmin(first, animation->mMorphMeshChannels[i]->mKeys->mTime);
    return first;
}

static void write_items(bl_glb *glb, const char *key, bl_glb_list *list) {
    const char *items = bl_buffer_keep(&list->json, &glb->arena);
    bl_write_array(&glb->animations.json, key);
    bl_write_raw(&glb->animations.json, NULL, items, strlen(items));
    bl_write_array_end(&glb->animations.json);
}

void bl_glb_add_animations(bl_glb *glb) {
    for (unsigned number = 0; number < glb->scene->mNumAnimations; number++) {
        const struct aiAnimation *animation = glb->scene->mAnimations[number];
        clip c = {glb, animation->mTicksPerSecond, first_time(glb, animation)};
        if (!(c.ticks > 0 && isfinite(c.ticks)))
            bl_refuse("It is damaged: its frames have no length. Export it again.");
        for (unsigned i = 0; i < animation->mNumChannels; i++)
            add_node_keys(&c, animation->mChannels[i]);
        for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++)
            add_weights(&c, animation->mMorphMeshChannels[i]);
        if (c.channels.count == 0)
            continue;
        bl_glb_open(&glb->animations);
        bl_write_text(&glb->animations.json, "name", animation->mName.data);
        bl_glb_write_fault(glb, &glb->animations.json, glb->clip_faults[number]);
        write_items(glb, "channels", &c.channels);
        write_items(glb, "samplers", &c.samplers);
        bl_write_object_end(&glb->animations.json);
    }
}
