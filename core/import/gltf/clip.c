/** Decodes a clip's keys. */
#include "import/gltf/reading.h"

typedef struct decoding {
    bl_gltf_reading reading;
    const bl_binding *binding;
    bl_clip_builder out;
    float **times; /**< By accessor, once read. */
} decoding;

static float *read_times(decoding *job, int accessor) {
    bl_gltf_reading *reading = &job->reading;
    if (job->times[accessor])
        return job->times[accessor];
    float *times = bl_gltf_read_floats(reading, reading->arena, accessor, 1);
    for (int i = 1; times && i < reading->index->accessors[accessor].count; i++) {
        if (times[i] < times[i - 1]) {
            bl_gltf_fail(reading, "It is damaged: the key times in /accessors/%d go backwards. Export it again.",
                         accessor);
            return NULL;
        }
    }
    return job->times[accessor] = times;
}

/** For weights, `width` is then the number of morphs. */
static bool decode_track(decoding *job, bl_arena *arena, const bl_gltf_track *track, bl_clip_channel *out) {
    static const int widths[] = {3, 4, 3, 1};
    bl_gltf_reading *reading = &job->reading;
    bool is_weight = track->property == BL_PROPERTY_WEIGHT, is_cubic = track->interpolation == BL_KEYS_CUBIC;
    *out = (bl_clip_channel){track->property, track->joint, track->interpolation,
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
    out->times = read_times(job, track->input);
    out->values = out->times ? bl_gltf_read_floats(reading, arena, track->output, widths[track->property]) : NULL;
    if (!out->values)
        return false;
    for (size_t key = 0; track->property == BL_PROPERTY_ROTATION && key < (size_t)out->key_count; key++)
        if (!bl_rotation_normalise(out->values + 4 * (is_cubic ? 3 * key + 1 : key)))
            return bl_gltf_fail(reading, "It is damaged: /accessors/%d has a rotation of length 0. Export it again.",
                                track->output);
    return true;
}

/** The file has all of a mesh's weights in one channel. */
static void add_weights(decoding *job, const bl_gltf_track *track) {
    bl_clip_channel all;
    if (!decode_track(job, &job->reading.scratch, track, &all))
        return;
    size_t count = bl_clip_channel_value_count(&all);
    for (int i = 0; i < track->morph_count; i++) {
        bl_clip_channel one = {BL_PROPERTY_WEIGHT, track->first_morph + i, all.interpolation, 1, .times = all.times};
        if (bl_binding_needs(job->binding, one.property, one.target)) {
            one.key_count = all.key_count;
            one.values = bl_arena_take(job->reading.arena, count, sizeof *one.values);
        }
        for (size_t k = 0; one.values && k < count; k++)
            one.values[k] = all.values[k * (size_t)all.width + (size_t)i];
        bl_clip_add(&job->out, &one);
    }
}

static void add_track(decoding *job, const bl_gltf_track *track) {
    bl_clip_channel channel = {track->property, track->joint};
    if (track->property == BL_PROPERTY_WEIGHT)
        add_weights(job, track);
    else if (!bl_binding_needs(job->binding, track->property, track->joint) ||
             decode_track(job, job->reading.arena, track, &channel))
        bl_clip_add(&job->out, &channel);
}

const bl_clip *bl_gltf_read_clip(bl_opening *opening, bl_arena *arena, const bl_listing *file,
                                 const bl_model_file *model, int clip, bl_binding *binding) {
    decoding job = {.binding = binding};
    bl_gltf_reading *reading = &job.reading;
    bl_gltf_begin(reading, opening, file, arena);
    reading->index = model->index;
    reading->budget = binding->budget;
    bl_gltf_tracks tracks = reading->index->clips[clip];
    job.times = bl_arena_take(&reading->scratch, (size_t)reading->index->accessor_count, sizeof *job.times);
    bool is_started = bl_clip_start(&job.out, &model->rig, model->clips[clip].length, arena, &reading->scratch);
    for (int i = 0; is_started && job.times && i < tracks.count && bl_gltf_is_ok(reading); i++)
        add_track(&job, &tracks.items[i]);
    const bl_clip *result = is_started ? bl_clip_finish(&job.out) : NULL;
    binding->budget = reading->budget;
    return bl_gltf_end(reading) ? result : NULL;
}

typedef struct keeping {
    bl_files *files;
    const bl_listing *file;
    const bl_gltf_buffer *last; /**< Most clips have all their keys in one. */
} keeping;

static void keep_span(keeping *job, const bl_gltf_span *span) {
    const bl_gltf_buffer *buffer = span->buffer && span->buffer->packing ? span->buffer->packing->buffer : span->buffer;
    if (!buffer || buffer == job->last)
        return;
    job->last = buffer;
    bl_files_keep(job->files, buffer->path ? bl_files_beside(job->files, job->file->path, buffer->path) : job->file);
}

void bl_gltf_keep_clip(bl_files *files, const bl_listing *file, const bl_model_file *model, int clip) {
    const bl_gltf_index *index = model->index;
    bl_gltf_tracks tracks = index->clips[clip];
    keeping job = {files, file};
    for (int i = 0; i < tracks.count * 2; i++) {
        const bl_gltf_track *track = &tracks.items[i / 2];
        const bl_gltf_accessor *accessor = &index->accessors[i % 2 ? track->output : track->input];
        keep_span(&job, &accessor->span);
        if (accessor->sparse) {
            keep_span(&job, &accessor->sparse->indices);
            keep_span(&job, &accessor->sparse->values);
        }
    }
}
