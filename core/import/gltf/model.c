/** Puts a model together, with the list of its clips. */
#include "base/path.h"
#include "data/files/conversions.h"
#include "import/gltf/reading.h"

#include <math.h>
#include <string.h>

static int find_word(const char *const *words, const char *word) {
    return word ? bl_names_find(bl_names_of(words), word) : -1;
}

/** Returns false for a channel that moves no node, such as an extension's, and with a fault. */
static bool read_track(bl_gltf_reading *reading, const bl_json_value *channel, bl_gltf_list samplers,
                       bl_gltf_track *track) {
    static const char *const properties[] = {"translation", "rotation", "scale", "weights", NULL};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    const bl_json_value *target = bl_json_member(channel, "target");
    int property = find_word(properties, bl_json_text(target, "path"));
    int number = bl_gltf_pick(reading, bl_json_given(target, "node"), reading->nodes.count);
    int sampler = bl_gltf_require(reading, channel, "sampler", samplers.count);
    if (property < 0 || number < 0 || sampler < 0)
        return false;
    const bl_json_value *json = samplers.items[sampler];
    const bl_json_value *named = bl_gltf_member(reading, json, "interpolation", BL_JSON_STRING);
    int interpolation = named ? find_word(interpolations, named->text) : BL_KEYS_LINEAR;
    if (interpolation < 0)
        return bl_gltf_damaged(reading, named, "must be LINEAR, STEP or CUBICSPLINE");
    const bl_gltf_node *node = &reading->tree[number];
    *track = (bl_gltf_track){.joint = node->joint,
                             .first_morph = node->first_morph,
                             .morph_count = node->morph_count,
                             .property = (bl_property)property,
                             .interpolation = (bl_interpolation)interpolation};
    track->input = bl_gltf_require(reading, json, "input", reading->accessors.count);
    track->output = bl_gltf_require(reading, json, "output", reading->accessors.count);
    return bl_gltf_is_ok(reading) && (property != BL_PROPERTY_WEIGHT || node->morph_count);
}

/** The first or the last. glTF demands a `min` and a `max` of key times, which spares reading them. */
static double end_time(bl_gltf_reading *reading, int accessor, bool is_last) {
    const bl_json_value *end =
        bl_json_first(bl_json_member(reading->accessors.items[accessor], is_last ? "max" : "min"));
    if (bl_json_is(end, BL_JSON_NUMBER))
        return bl_gltf_dequantise(&reading->index->accessors[accessor], end->number);
    const float *times = bl_gltf_read_floats(reading, &reading->scratch, accessor, 1);
    return times ? times[is_last ? reading->index->accessors[accessor].count - 1 : 0] : 0;
}

static const char *read_fault(bl_gltf_reading *reading, const bl_json_value *json) {
    const char *fault = bl_json_text(bl_json_member(json, "extras"), BL_CONVERSION_FAULT);
    return fault ? bl_arena_copy_text(reading->arena, fault) : NULL;
}

static void list_tracks(bl_gltf_reading *reading, const bl_json_value *json, bl_clip_entry *clip,
                        bl_gltf_tracks *tracks) {
    bl_gltf_list channels = bl_gltf_list_of(reading, json, "channels");
    bl_gltf_list samplers = bl_gltf_list_of(reading, json, "samplers");
    clip->name = bl_gltf_name(reading->arena, bl_json_text(json, "name"));
    clip->fault = read_fault(reading, json);
    tracks->items = bl_arena_take(reading->arena, (size_t)channels.count, sizeof *tracks->items);
    for (int i = 0; i < channels.count && bl_gltf_is_ok(reading); i++) {
        if (!read_track(reading, channels.items[i], samplers, &tracks->items[tracks->count]))
            continue;
        int times = tracks->items[tracks->count++].input;
        clip->length = fmax(clip->length, end_time(reading, times, true));
        if (tracks->count == 1 || clip->start > 0)
            clip->start = fmin(tracks->count == 1 ? clip->length : clip->start, end_time(reading, times, false));
    }
    clip->start = fmax(clip->start, 0);
}

/** Mixamo calls every clip "mixamo.com", and BVH has no names. */
static void name_after_file(bl_gltf_reading *reading, bl_model_file *model) {
    const char *path = model->rig.path;
    for (int i = 0; i < model->clip_count && bl_path_is_converted(path); i++) {
        const char *name = model->clips[i].name;
        if (bl_text_ends_with_ignoring_case(path, ".bvh") || (name && strstr(name, "mixamo.com"))) {
            model->clips[i].name = bl_gltf_name(reading->arena, bl_path_stem(&reading->scratch, path));
            model->is_clip_unnamed = model->clip_count == 1;
        }
    }
}

static bool list_clips(bl_gltf_reading *reading, bl_model_file *model, bl_gltf_index *index) {
    size_t count = (size_t)reading->animations.count;
    const char **fallbacks = bl_arena_take(&reading->scratch, count, sizeof *fallbacks);
    model->clips = bl_arena_take(reading->arena, count, sizeof *model->clips);
    index->clips = bl_arena_take(reading->arena, count, sizeof *index->clips);
    for (int i = 0; i < reading->animations.count && bl_gltf_is_ok(reading); i++, model->clip_count++) {
        fallbacks[i] = bl_arena_print(&reading->scratch, "animation_%d", i);
        list_tracks(reading, reading->animations.items[i], &model->clips[i], &index->clips[i]);
    }
    name_after_file(reading, model);
    bl_table names = {0};
    bl_gltf_name_apart(reading, &names, model->clips, model->clip_count, sizeof *model->clips, fallbacks);
    return bl_gltf_is_ok(reading);
}

bl_model_file *bl_gltf_read_model(bl_opening *opening) {
    static const char *const formats[] = {"gltf", "vrm0", "vrm1", "vrma"};
    bl_model_file *model = bl_arena_take(opening->arena, 1, sizeof *model);
    bl_gltf_index *index = bl_arena_take(opening->arena, 1, sizeof *index);
    if (!model || !index)
        return NULL;
    *model = (bl_model_file){.rig.path = opening->file->path, .index = index};
    bl_rig *rig = &model->rig;
    bl_gltf_reading reading;
    bl_gltf_begin(&reading, opening, opening->file, opening->arena);
    bool is_read = bl_gltf_read_container(&reading) && bl_gltf_index_accessors(&reading, index) &&
                   bl_gltf_read_nodes(&reading) && bl_gltf_find_humanoid(&reading, rig) &&
                   bl_gltf_choose_joints(&reading, rig) && bl_gltf_list_morphs(&reading, rig) &&
                   bl_gltf_map_humanoid(&reading, rig) && list_clips(&reading, model, index) &&
                   bl_gltf_list_skins(&reading, rig) && bl_gltf_measure(&reading, model);
    model->rest_fault = is_read ? read_fault(&reading, reading.root) : NULL;
    model->format = formats[reading.flavour];
    return bl_gltf_end(&reading) && is_read ? model : NULL;
}
