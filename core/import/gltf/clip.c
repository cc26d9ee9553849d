/** Decodes a clip's keys, binds them to a rig by name, and samples them. */
#include "import/gltf/reading.h"

#include <math.h>
#include <string.h>

size_t bl_gltf_value_count(const bl_gltf_channel *channel) {
    return (size_t)channel->key_count * (channel->interpolation == BL_GLTF_CUBIC ? 3 : 1);
}

static float *read_times(bl_gltf_binding *binding, int accessor) {
    bl_gltf_reading *reading = &binding->reading;
    if (binding->times[accessor])
        return binding->times[accessor];
    float *times = bl_gltf_read_floats(reading, reading->arena, accessor, 1);
    for (int i = 1; times && i < reading->index->accessors[accessor].count; i++) {
        if (times[i] < times[i - 1]) {
            bl_gltf_fail(reading, "It is damaged: the key times in /accessors/%d go backwards. Export it again.",
                         accessor);
            return NULL;
        }
    }
    return binding->times[accessor] = times;
}

bool bl_gltf_decode_track(bl_gltf_binding *binding, bl_arena *arena, const bl_gltf_track *track, bl_gltf_channel *out) {
    static const int widths[] = {3, 4, 3, 1};
    bl_gltf_reading *reading = &binding->reading;
    bool is_weight = track->property == BL_GLTF_WEIGHT, is_cubic = track->interpolation == BL_GLTF_CUBIC;
    *out = (bl_gltf_channel){track->property, -1, track->interpolation,
                             is_weight ? track->morph_count : widths[track->property],
                             reading->index->accessors[track->input].count};
    uint64_t needed = (uint64_t)out->key_count * (is_cubic ? 3 : 1) * (uint64_t)(is_weight ? track->morph_count : 1);
    int given = reading->index->accessors[track->output].count;
    if ((uint64_t)given != needed) {
        bl_gltf_fail(reading,
                     "It is damaged: /accessors/%d has %d values, and its key times need %llu. Export it again.",
                     track->output, given, (unsigned long long)needed);
        return false;
    }
    out->times = read_times(binding, track->input);
    out->values = out->times ? bl_gltf_read_floats(reading, arena, track->output, widths[track->property]) : NULL;
    if (!out->values)
        return false;
    for (size_t key = 0; track->property == BL_GLTF_ROTATION && key < (size_t)out->key_count; key++)
        if (!bl_rotation_normalise(out->values + 4 * (is_cubic ? 3 * key + 1 : key)))
            return bl_gltf_fail(reading, "It is damaged: /accessors/%d has a rotation of length 0. Export it again.",
                                track->output);
    return true;
}

void bl_gltf_add_channel(bl_gltf_binding *binding, const bl_gltf_channel *channel) {
    bl_gltf_clip *clip = binding->clip;
    bool *taken = &binding->taken[channel->property == BL_GLTF_WEIGHT ? 3 * binding->rig->joint_count + channel->target
                                                                      : 3 * channel->target + (int)channel->property];
    if (!*taken)
        clip->channels[clip->channel_count++] = *channel;
    *taken = true;
    clip->length = fmax(clip->length, channel->times[channel->key_count - 1]);
}

void bl_gltf_note_unbound(bl_gltf_binding *binding, const char *name) {
    if (binding->clip->unbound_count++ == 0)
        binding->clip->first_unbound = bl_arena_print(binding->reading.arena, "%s", name);
}

/** The file has all of a mesh's weights in one channel. */
static void bind_weights(bl_gltf_binding *binding, const bl_gltf_track *track) {
    bl_gltf_channel all;
    if (!bl_gltf_decode_track(binding, &binding->reading.scratch, track, &all))
        return;
    size_t count = bl_gltf_value_count(&all);
    for (int i = 0; i < track->morph_count; i++) {
        const char *name = binding->source->morphs[track->first_morph + i].name;
        bl_gltf_channel one = {
            BL_GLTF_WEIGHT, bl_gltf_find_morph(binding->rig, name), all.interpolation, 1, all.key_count, all.times};
        if (one.target < 0) {
            bl_gltf_note_unbound(binding, name);
            continue;
        }
        one.values = bl_arena_take(binding->reading.arena, count, sizeof *one.values);
        if (!one.values)
            return;
        for (size_t k = 0; k < count; k++)
            one.values[k] = all.values[k * (size_t)all.width + (size_t)i];
        bl_gltf_add_channel(binding, &one);
    }
}

static void bind_joint(bl_gltf_binding *binding, const bl_gltf_track *track) {
    const char *name = binding->source->joints[track->joint].name;
    int joint = bl_gltf_find_joint(binding->rig, name);
    bl_gltf_channel channel;
    if (joint < 0) {
        bl_gltf_note_unbound(binding, name);
    } else if (bl_gltf_decode_track(binding, binding->reading.arena, track, &channel)) {
        channel.target = joint;
        bl_gltf_add_channel(binding, &channel);
    }
}

static void bind_tracks(bl_gltf_binding *binding, bl_gltf_tracks tracks) {
    if (binding->source->flavour == BL_GLTF_VRMA && binding->rig->flavour != BL_GLTF_VRMA &&
        binding->rig->humanoid[BL_HUMANOID_HIPS] >= 0) {
        bl_gltf_retarget(binding, tracks);
        return;
    }
    for (int i = 0; i < tracks.count && bl_gltf_is_sound(&binding->reading); i++)
        (tracks.items[i].property == BL_GLTF_WEIGHT ? bind_weights : bind_joint)(binding, &tracks.items[i]);
}

const bl_gltf_clip *bl_gltf_read_clip(bl_opening *opening, bl_arena *arena, const bl_gltf_model *source, int clip,
                                      const bl_gltf_model *rig) {
    if (clip < 0 || clip >= source->clip_count)
        return bl_opening_fail(opening, "It has no such clip.");
    const bl_listing *file = bl_files_at(opening->files, source->path);
    if (!file)
        return bl_opening_fail(opening, "There is no file \"%s\".", source->path);
    bl_gltf_binding binding = {.source = source, .rig = rig};
    bl_gltf_reading *reading = &binding.reading;
    bl_gltf_begin(reading, opening, file, arena);
    reading->index = source->index;
    bl_gltf_tracks tracks = source->index->clips[clip];
    size_t targets = 3 * (size_t)rig->joint_count + (size_t)rig->morph_count;
    binding.times = bl_arena_take(&reading->scratch, (size_t)source->index->accessor_count, sizeof *binding.times);
    binding.taken = bl_arena_take(&reading->scratch, targets, sizeof *binding.taken);
    bl_gltf_channel *found = bl_arena_take(&reading->scratch, targets, sizeof *found);
    bl_gltf_clip *result = binding.clip = bl_arena_take(arena, 1, sizeof *result);
    if (result && found && bl_gltf_is_sound(reading)) {
        *result = (bl_gltf_clip){source->clips[clip].length, found};
        bind_tracks(&binding, tracks);
        result->channels = bl_arena_take(arena, (size_t)result->channel_count, sizeof *found);
        if (result->channels)
            memcpy(result->channels, found, (size_t)result->channel_count * sizeof *found);
    }
    return bl_gltf_end(reading) ? result : NULL;
}

/** The last key at or before `time`, or the first. */
static size_t find_key(const bl_gltf_channel *channel, double time) {
    size_t low = 0, high = (size_t)channel->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void weigh_arc(const float *from, const float *to, double t, double weights[2]) {
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)from[i] * to[i];
    if (fabs(cosine) < 1 - 1e-7) {
        double sine = sqrt((1 - cosine) * (1 + cosine)), angle = bl_atan2(sine, fabs(cosine));
        weights[0] = bl_sin((1 - t) * angle) / sine;
        weights[1] = bl_sin(t * angle) / sine;
    }
    weights[1] = cosine < 0 ? -weights[1] : weights[1];
}

void bl_gltf_sample(const bl_gltf_channel *channel, double time, float *value) {
    bool is_cubic = channel->interpolation == BL_GLTF_CUBIC;
    size_t key = find_key(channel, time), width = (size_t)channel->width;
    const float *from = channel->values + (is_cubic ? 3 * key + 1 : key) * width;
    if (channel->interpolation == BL_GLTF_STEP || key + 1 == (size_t)channel->key_count ||
        !(time > channel->times[key])) {
        memcpy(value, from, width * sizeof *value);
        return;
    }
    const float *to = from + (is_cubic ? 3 : 1) * width;
    double span = (double)channel->times[key + 1] - channel->times[key], t = (time - channel->times[key]) / span;
    double along = is_cubic ? t * t * (3 - 2 * t) : t, weights[2] = {1 - along, along};
    if (!is_cubic && channel->property == BL_GLTF_ROTATION)
        weigh_arc(from, to, t, weights);
    for (size_t i = 0; i < width; i++) {
        double bend = is_cubic ? span * t * (1 - t) * ((1 - t) * from[width + i] - t * from[2 * width + i]) : 0;
        value[i] = bl_finite_float(weights[0] * from[i] + weights[1] * to[i] + bend);
    }
    if (channel->property == BL_GLTF_ROTATION)
        bl_rotation_normalise(value);
}
