#include "import/poses.h"

#include "animation/nodes/sync.h"

#include <stdlib.h>
#include <string.h>

static const void *read_skeleton(bl_opening *opening) {
    const bl_model_file *model = bl_model_file_open(opening, opening->file->path);
    if (model && model->rig.joint_count == 0)
        return bl_opening_fail(opening, "It has no joints.");
    return model ? bl_skeleton_create(opening->arena, &model->rig) : NULL;
}

const bl_format bl_skeleton_format = {"skeleton", read_skeleton};

const char *bl_baked_clip_variant(bl_arena *arena, bl_clip_recipe recipe, const char *rig_path, bl_motion_rule rule) {
    /* The times go as their bits, which are exact in any locale. */
    int32_t ends[2];
    memcpy(ends, (float[]){recipe.from, recipe.to}, sizeof ends);
    return bl_arena_print(arena, "%d %d %d %d %d %d %d %d %s", recipe.clip, recipe.is_cut, (int)ends[0], (int)ends[1],
                          recipe.mirrors, rule.joint, rule.turns, rule.climbs, rig_path);
}

static int take_number(const char **text) {
    char *end;
    int number = (int)strtol(*text, &end, 10);
    *text = end + 1;
    return number;
}

static float take_time(const char **text) {
    int32_t bits = take_number(text);
    float time;
    memcpy(&time, &bits, sizeof time);
    return time;
}

static const bl_baked_clip *bake(bl_opening *opening, bl_arena *scratch) {
    const char *variant = opening->variant, *fault = NULL;
    bl_clip_recipe recipe = {take_number(&variant)};
    recipe.is_cut = take_number(&variant);
    recipe.from = take_time(&variant);
    recipe.to = take_time(&variant);
    recipe.mirrors = take_number(&variant);
    bl_motion_rule rule = {take_number(&variant)};
    rule.turns = take_number(&variant);
    rule.climbs = take_number(&variant);
    const bl_listing *rig = bl_files_at(opening->files, variant);
    const bl_skeleton *skeleton = rig ? bl_files_open(opening->files, rig, &bl_skeleton_format, NULL, &fault) : NULL;
    const bl_model_file *source = skeleton ? bl_model_file_open(opening, opening->file->path) : NULL;
    if (!source || recipe.clip >= source->clip_count || rule.joint >= skeleton->joint_count)
        return NULL;
    const bl_clip *read = bl_model_file_make_clip(opening, scratch, source, recipe, skeleton->rig, rule.joint);
    if (!read)
        return NULL;
    bl_clip clip = *read;
    bl_motion_path motion = {0};
    if (rule.joint >= 0)
        motion = bl_motion_extract(opening->arena, scratch, &clip, skeleton->rig, rule);
    bl_baked_clip *baked = bl_clip_bake(opening->arena, &clip, skeleton);
    if (!baked)
        return NULL;
    baked->motion = motion;
    baked->size += (size_t)motion.count * sizeof *motion.keys;
    baked->unbound_count = clip.unbound_count;
    baked->first_unbound = bl_arena_print(opening->arena, "%s", clip.first_unbound ? clip.first_unbound : "");
    return baked;
}

static const void *read_clip(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    const bl_baked_clip *clip = bake(opening, &scratch);
    opening->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    bl_files_let_go(opening->files);
    return clip;
}

const bl_format bl_baked_clip_format = {"baked clip", read_clip};

static const void *summarise_clip(bl_opening *opening) {
    const bl_baked_clip *clip = read_clip(opening);
    if (!clip)
        return NULL;
    return bl_arena_print(opening->arena, "%d %d %d %s", clip->is_still, bl_clip_travels(clip, clip->length),
                          clip->unbound_count, clip->first_unbound);
}

const bl_format bl_clip_summary_format = {"clip's summary", summarise_clip, .is_text = true};

bl_clip_summary bl_clip_summary_read(const char *text) {
    bl_clip_summary summary = {take_number(&text)};
    summary.travels = take_number(&text);
    summary.unbound_count = take_number(&text);
    summary.first_unbound = text;
    return summary;
}
