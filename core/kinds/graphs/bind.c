/* Joins a graph to the files that it names: its rig and its clips. */
#include "kinds/graphs/graphs.h"

#include "base/maths.h"
#include "data/documents/document.h"
#include "import/bound_clips.h"
#include "import/poses.h"
#include "kinds/graphs/kind.h"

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

static const void *open_as(const bl_format *format, bl_reader *reader, const bl_graph *graph,
                           const bl_json_value *place, const bl_listing *file, bl_clip_recipe recipe,
                           bl_motion_rule rule) {
    const char *variant = bl_baked_clip_variant(reader->json->arena, recipe, graph->skeleton->rig->path, rule);
    return reader->json->arena->failed ? NULL : bl_reader_open(reader, place, file, format, variant);
}

static const bl_baked_clip *open_clip(bl_reader *reader, const bl_graph *graph, const bl_json_value *place,
                                      const bl_listing *file, bl_clip_recipe recipe, bl_motion_rule rule) {
    return open_as(&bl_baked_clip_format, reader, graph, place, file, recipe, rule);
}

static bool is_only_checked(const bl_reader *reader) {
    const bl_document *document = reader->document;
    return BL_HAS_TOOLS && document && document->kind == &bl_graphs_kind &&
           bl_text_equal(reader->files->source->only_checked, document->path);
}

/** True when clips are left unbaked. The graph has a rig. */
static bool is_stub(const bl_reader *reader) {
    const bl_source *source = reader->files->source;
    if (source->most_misses && atomic_load(&source->cache->misses) >= source->most_misses)
        reader->document->is_stub = true;
    return reader->document && reader->document->is_stub;
}

static void check_fit(bl_reader *reader, const bl_graph *graph, const bl_json_value *place, const bl_listing *file,
                      int index, int unbound_count, const char *first_unbound) {
    if (bl_check_clip_fits(reader, place, file, index, graph->skeleton->rig) && unbound_count)
        bl_report(reader->json, BL_INFO, "unbound-clip", place,
                  "The rig lacks what this clip moves in %s, such as \"%.80s\".",
                  bl_counted(reader->json->arena, unbound_count, "channel"), first_unbound);
}

/** Checks a clip without holding its keys. Returns false for one pose that may be additive, whose check needs them. */
static bool check_by_summary(bl_reader *reader, const bl_graph *graph, const bl_json_value *place,
                             const bl_listing *file, bl_clip_recipe recipe, bl_slot_clip *clip) {
    const char *text = open_as(&bl_clip_summary_format, reader, graph, place, file, recipe, graph->root_motion.rule);
    if (!text)
        return true;
    bl_clip_summary summary = bl_clip_summary_read(text);
    if (summary.is_still && graph->has_additive)
        return false;
    clip->travels = summary.travels;
    check_fit(reader, graph, place, file, recipe.clip, summary.unbound_count, summary.first_unbound);
    return true;
}

typedef struct found_clip {
    const bl_listing *file;
    const bl_model_file *source;
    int index; /**< -1 when there is none. */
} found_clip;

static found_clip find_clip(bl_reader *reader, const bl_json_value *place) {
    const char *fragment;
    const bl_listing *file = bl_refer_to_fragment(reader, place, "clip", &fragment);
    bool keeps = file && reader->files->source->keep && reader->document->is_stub;
    /* A failed opening is not cached, so each graph would pay for one while the file is on its way. */
    if (keeps && !bl_files_keep(reader->files, file))
        return (found_clip){.index = -1};
    const bl_model_file *source = bl_reader_open(reader, place, file, &bl_model_file_format, NULL);
    int index = source ? bl_model_file_find_clip(source, fragment) : -1;
    if (source && index < 0)
        warn_of_missing_clip(reader, place, source, fragment);
    if (index >= 0)
        bl_check_conversion(reader, place, source, index);
    if (index >= 0 && keeps)
        bl_model_file_keep_clip(reader->files, file, source, index);
    return (found_clip){file, source, index};
}

static void bind_reference(bl_reader *reader, const bl_graph *graph, bl_slot_clip *clip) {
    const bl_json_value *place = bl_json_member(clip->source, "reference");
    found_clip found = find_clip(reader, place);
    if (found.index < 0 || !graph->skeleton || is_stub(reader))
        return;
    /* The zero of a mirrored clip is mirrored too, or the difference would hold the change of sides. */
    bl_slot_clip whole = {.from = -1, .to = -1, .mirrors = clip->mirrors};
    bl_clip_recipe recipe = recipe_of(reader, &whole, found.source, found.index);
    clip->zero_clip = open_clip(reader, graph, place, found.file, recipe, (bl_motion_rule){-1});
}

static void bind_clip(bl_reader *reader, const bl_graph *graph, bl_slot_clip *clip) {
    const bl_json_value *place =
        bl_json_is(clip->source, BL_JSON_STRING) ? clip->source : bl_json_member(clip->source, "clip");
    if (clip->zero_name && !bl_text_equal(clip->zero_name, "rest"))
        bind_reference(reader, graph, clip);
    found_clip found = find_clip(reader, place);
    const bl_listing *file = found.file;
    const bl_model_file *source = found.source;
    int index = found.index;
    if (index < 0)
        return;
    bl_clip_recipe recipe = recipe_of(reader, clip, source, index);
    if (recipe.to > recipe.from)
        clip->length = recipe.is_cut ? (double)recipe.to - recipe.from : source->clips[index].length;
    if (!graph->skeleton || is_stub(reader) ||
        (is_only_checked(reader) && check_by_summary(reader, graph, place, file, recipe, clip)))
        return;
    clip->baked = clip->additive = open_clip(reader, graph, place, file, recipe, graph->root_motion.rule);
    if (!clip->baked)
        return;
    check_fit(reader, graph, place, file, index, clip->baked->unbound_count, clip->baked->first_unbound);
    if (graph->has_additive && clip->baked->motion.count)
        clip->additive = open_clip(reader, graph, place, file, recipe, (bl_motion_rule){-1});
}

void bl_graph_bind(bl_reader *reader, bl_graph *graph) {
    const bl_json_value *rig = bl_json_member(graph->source, "rig");
    const bl_listing *rig_file = bl_refer_to_path(reader, rig, "rig");
    if (rig_file && reader->files->source->keep)
        reader->document->is_stub = true;
    graph->skeleton = bl_reader_open(reader, rig, rig_file, &bl_skeleton_format, NULL);
    graph->root_motion.rule.joint = -1;
    if (graph->skeleton) {
        bl_check_conversion(reader, rig, bl_reader_open(reader, rig, rig_file, &bl_model_file_format, NULL), -1);
        bl_graph_bind_bones(reader, graph);
        graph->root_motion.rule.joint =
            bl_graph_find_bone(reader, graph, bl_json_member(graph->root_motion.source, "bone"));
    }
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int i = 0; i < set->clip_count; i++)
            bind_clip(reader, graph, &set->clips[i]);
}
