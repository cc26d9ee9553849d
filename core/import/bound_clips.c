#include "import/bound_clips.h"

#include <stdlib.h>

const char *bl_bound_clip_variant(bl_arena *arena, int clip, const bl_rig *rig) {
    return bl_arena_print(arena, "%d %s", clip, rig->path);
}

typedef struct request {
    int clip;
    const bl_model_file *source, *model; /**< `model` is NULL when either can't be opened. */
} request;

static request open_variant(bl_opening *opening) {
    char *rest;
    request asked = {(int)strtol(opening->variant, &rest, 10), bl_model_file_open(opening, opening->file->path)};
    asked.model = asked.source ? bl_model_file_open(opening, rest + 1) : NULL;
    return asked;
}

const bl_clip *bl_bound_clip_read(bl_opening *opening, bl_arena *arena, const bl_rig **rig) {
    request asked = open_variant(opening);
    *rig = asked.model ? &asked.model->rig : NULL;
    return *rig ? bl_model_file_read_clip(opening, arena, asked.source, asked.clip, *rig) : NULL;
}

static const void *read_bound_clip(bl_opening *opening) {
    const bl_rig *rig;
    return bl_bound_clip_read(opening, opening->arena, &rig);
}

const bl_format bl_bound_clip_format = {"bound clip", read_bound_clip};

/** Gives the text of the warning, or "". A clip that can't be read is reported by whatever plays it. */
static const void *read_verdict(bl_opening *opening) {
    request asked = open_variant(opening);
    const char *misfit =
        asked.model ? bl_model_file_judge_clip(opening, asked.source, asked.clip, &asked.model->rig) : NULL;
    return misfit ? misfit : "";
}

static const bl_format verdict_format = {"clip's fit", read_verdict, .is_text = true};

void bl_check_conversion(bl_reader *reader, const bl_json_value *place, const bl_model_file *model, int clip) {
    const char *fault = !model ? NULL : clip < 0 ? model->rest_fault : model->clips[clip].fault;
    if (fault)
        bl_report(reader->json, BL_WARNING, "lossy-conversion", place, "%s \"%s\" won't look as it was made. %s",
                  clip < 0 ? "The rest pose of" : "This clip of", model->rig.path, fault);
}

bool bl_check_clip_fits(bl_reader *reader, const bl_json_value *place, const bl_listing *file, int clip,
                        const bl_rig *rig) {
    if (!file || bl_text_equal(file->path, rig->path))
        return true;
    const char *misfit =
        bl_reader_open(reader, place, file, &verdict_format, bl_bound_clip_variant(reader->json->arena, clip, rig));
    if (misfit && *misfit)
        bl_report(reader->json, BL_WARNING, "unbound-clip", place, "%s", misfit);
    return !misfit || !*misfit;
}
