/* Joins a graph to the files that it names: its rig, its clips, and the bones of its masks and chains. */
#include "kinds/graphs/graphs.h"

#include "base/maths.h"
#include "import/bound_clips.h"
#include "import/poses.h"

/** Warns when the rig lacks it. */
static int find_bone(bl_reader *reader, const bl_graph *graph, const bl_json_value *place) {
    const char *name = bl_json_is(place, BL_JSON_STRING) ? place->text : NULL;
    const bl_rig *rig = graph->skeleton->rig;
    int joint = bl_rig_find_joint(rig, name);
    if (name && joint < 0)
        bl_report(reader->json, BL_WARNING, "missing-bone", place, "The rig \"%s\" has no joint called \"%.80s\".%s",
                  rig->path, name, bl_suggest(reader->json, BL_NAMES(rig->joints, rig->joint_count, name), name));
    return joint;
}

static void bind_mask(bl_reader *reader, const bl_graph *graph, bl_bone_list *mask) {
    const bl_skeleton *skeleton = graph->skeleton;
    uint8_t *lanes = bl_reader_take(reader, skeleton->group_count, sizeof *lanes);
    mask->lanes = lanes;
    BL_JSON_EACH (bone, lanes && mask->bones ? bl_json_member(mask->source, "bones") : NULL) {
        int morph = bl_rig_find_morph(skeleton->rig, bone->text);
        int lane = morph >= 0 && bl_rig_find_joint(skeleton->rig, bone->text) < 0
                       ? skeleton->joint_groups * BL_LANES + morph
                       : find_bone(reader, graph, bone);
        if (lanes && lane >= 0)
            lanes[lane / BL_LANES] |= (uint8_t)(1U << lane % BL_LANES);
    }
}

static void list_below(bl_reader *reader, const bl_skeleton *skeleton, bl_chain *chain) {
    bool *is_below = bl_reader_take(reader, skeleton->joint_count, sizeof *is_below);
    int *below = bl_reader_take(reader, skeleton->joint_count, sizeof *below);
    for (int joint = chain->joints[0]; is_below && below && joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        is_below[joint] = joint == chain->joints[0] || (parent >= 0 && is_below[parent]);
        if (is_below[joint])
            below[chain->below_count++] = joint;
    }
    chain->below = below;
}

static void warn_of_break(bl_reader *reader, const bl_rig *rig, const bl_json_value *place, int before, int joint) {
    int parent = rig->joints[joint].parent;
    bl_report(reader->json, BL_WARNING, "broken-chain", place,
              "\"%.80s\" is not a child of \"%.80s\"%s, so this chain does nothing. List its bones from parent to "
              "child, and leave none out.",
              rig->joints[joint].name, rig->joints[before].name,
              parent < 0 ? "" : bl_arena_print(reader->json->arena, " but of \"%.80s\"", rig->joints[parent].name));
}

static void bind_chain(bl_reader *reader, const bl_graph *graph, bl_bone_list *list) {
    int *joints = bl_reader_take(reader, BL_MOST_CHAIN_BONES, sizeof *joints), count = 0;
    bool is_whole = true;
    BL_JSON_EACH (bone, list->bones ? bl_json_member(list->source, "bones") : NULL) {
        if (!joints || count == BL_MOST_CHAIN_BONES)
            return;
        int joint = find_bone(reader, graph, bone), before = count ? joints[count - 1] : -1;
        bool breaks = joint >= 0 && before >= 0 && graph->skeleton->parents[joint] != before;
        if (breaks && is_whole)
            warn_of_break(reader, graph->skeleton->rig, bone, before, joint);
        is_whole &= joint >= 0 && !breaks;
        joints[count++] = joint;
    }
    if (is_whole && count >= 2) {
        list->chain = (bl_chain){joints, count};
        list_below(reader, graph->skeleton, &list->chain);
    }
}

static void warn_of_missing_clip(bl_reader *reader, const bl_json_value *place, const bl_model_file *source,
                                 const char *name) {
    if (source->clip_count == 0 || !name) {
        bl_report(reader->json, BL_WARNING, "missing-clip", place, "\"%s\" has no clips.", source->rig.path);
        return;
    }
    const char *hint = bl_suggest(reader->json, BL_NAMES(source->clips, source->clip_count, name), name);
    bl_report(reader->json, BL_WARNING, "missing-clip", place, "\"%s\" has no clip called \"%.80s\".%s",
              source->rig.path, name,
              *hint
                  ? hint
                  : bl_arena_print(reader->json->arena, " It has %s, starting with \"%.80s\".",
                                   bl_counted(reader->json->arena, source->clip_count, "clip"), source->clips[0].name));
}

/** The part between `from` and `to`, which by default are the clip's first and last keys. */
static bl_clip_recipe recipe_of(bl_reader *reader, const bl_slot_clip *clip, const bl_model_file *source, int index) {
    /* The seconds that users copy from a tool are rounded. */
    static const double SLACK = 0.01;
    const bl_clip_entry *whole = &source->clips[index];
    if (clip->from > whole->length + SLACK)
        bl_report(reader->json, BL_WARNING, "missing-clip", bl_field_place(clip->source, "from"),
                  "The clip ends at %.4g s, so there is nothing to play. \"from\" is in seconds.", whole->length);
    else if (clip->to > whole->length + SLACK)
        bl_report(reader->json, BL_WARNING, "beyond-clip", bl_field_place(clip->source, "to"),
                  "The clip ends at %.4g s, and so does this part. \"to\" is in seconds.", whole->length);
    double to = clip->to < 0 ? whole->length : fmin(clip->to, whole->length);
    double from = fmin(clip->from < 0 ? whole->start : clip->from, to);
    return (bl_clip_recipe){index, from > 0 || to < whole->length, bl_finite_float(from), bl_finite_float(to),
                            clip->mirrors};
}

static const bl_baked_clip *open_clip(bl_reader *reader, const bl_graph *graph, const bl_json_value *place,
                                      const bl_listing *file, bl_clip_recipe recipe, bl_motion_rule rule) {
    const char *variant = bl_baked_clip_variant(reader->json->arena, recipe, graph->skeleton->rig->path, rule);
    return reader->json->arena->failed ? NULL : bl_reader_open(reader, place, file, &bl_baked_clip_format, variant);
}

static void bind_clip(bl_reader *reader, const bl_graph *graph, bl_slot_clip *clip) {
    const bl_json_value *place =
        bl_json_is(clip->source, BL_JSON_STRING) ? clip->source : bl_json_member(clip->source, "clip");
    const char *fragment;
    const bl_listing *file = bl_refer_to_fragment(reader, place, "clip", &fragment);
    const bl_model_file *source = bl_reader_open(reader, place, file, &bl_model_file_format, NULL);
    int index = source ? bl_model_file_find_clip(source, fragment) : -1;
    if (source && index < 0)
        warn_of_missing_clip(reader, place, source, fragment);
    if (index < 0)
        return;
    bl_clip_recipe recipe = recipe_of(reader, clip, source, index);
    if (recipe.to > recipe.from)
        clip->length = recipe.is_cut ? (double)recipe.to - recipe.from : source->clips[index].length;
    if (!graph->skeleton)
        return;
    clip->baked = clip->additive = open_clip(reader, graph, place, file, recipe, graph->root_motion.rule);
    if (!clip->baked)
        return;
    if (bl_check_clip_fits(reader, place, file, index, graph->skeleton->rig) && clip->baked->unbound_count)
        bl_report(reader->json, BL_INFO, "unbound-clip", place,
                  "The rig lacks what this clip moves in %s, such as \"%.80s\".",
                  bl_counted(reader->json->arena, clip->baked->unbound_count, "channel"), clip->baked->first_unbound);
    if (graph->has_additive && clip->baked->motion.count)
        clip->additive = open_clip(reader, graph, place, file, recipe, (bl_motion_rule){-1});
}

void bl_graph_bind(bl_reader *reader, bl_graph *graph) {
    const bl_json_value *rig = bl_json_member(graph->source, "rig");
    graph->skeleton = bl_reader_open(reader, rig, bl_refer_to_path(reader, rig, "rig"), &bl_skeleton_format, NULL);
    graph->root_motion.rule.joint = -1;
    if (graph->skeleton) {
        for (int i = 0; i < graph->mask_count; i++)
            bind_mask(reader, graph, &graph->masks[i]);
        for (int i = 0; i < graph->chain_count && i < BL_MOST_CHAINS; i++)
            bind_chain(reader, graph, &graph->chains[i]);
        graph->root_motion.rule.joint = find_bone(reader, graph, bl_json_member(graph->root_motion.source, "bone"));
    }
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int i = 0; i < set->clip_count; i++)
            bind_clip(reader, graph, &set->clips[i]);
}
