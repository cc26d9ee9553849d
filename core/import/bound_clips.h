/** One file's clip on another's rig, as resources and as a check. */
#ifndef BL_IMPORT_BOUND_CLIPS_H
#define BL_IMPORT_BOUND_CLIPS_H

#include "data/documents/references.h"
#include "import/import.h"

/** Gives a bl_clip, with the keys at the file's own times. */
extern const bl_format bl_bound_clip_format;

/** Its variant: clip number `clip`, for `rig`. */
const char *bl_bound_clip_variant(bl_arena *arena, int clip, const bl_rig *rig);

/** For a resource with such a variant: reads the clip into `arena`, and gives the rig. NULL with the fault set. */
const bl_clip *bl_bound_clip_read(bl_opening *opening, bl_arena *arena, const bl_rig **rig);

/** Warns at `place` when converting `model`, which may be NULL, changed clip number `clip`, or with -1 its rest pose.
 */
void bl_check_conversion(bl_reader *reader, const bl_json_value *place, const bl_model_file *model, int clip);

/** Warns at `place`, and returns false, when clip number `clip` of `file` would not play right on `rig`. */
bool bl_check_clip_fits(bl_reader *reader, const bl_json_value *place, const bl_listing *file, int clip,
                        const bl_rig *rig);

#endif
