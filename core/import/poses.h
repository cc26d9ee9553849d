/** Skeletons and baked clips as resources, which all the graphs that use them share. */
#ifndef BL_IMPORT_POSES_H
#define BL_IMPORT_POSES_H

#include "animation/pose/baked_clip.h"
#include "import/import.h"

/** Gives a bl_skeleton. It takes no variant. */
extern const bl_format bl_skeleton_format;

/** Gives a bl_baked_clip. */
extern const bl_format bl_baked_clip_format;

/** What the checks of a graph ask of a baked clip. */
typedef struct bl_clip_summary {
    bool is_still, travels;
    int unbound_count;
    const char *first_unbound;
} bl_clip_summary;

/** Bakes the clip too, but keeps only a text for bl_clip_summary_read(). */
extern const bl_format bl_clip_summary_format;
bl_clip_summary bl_clip_summary_read(const char *text);

/** The variant of both: a clip for the rig at `rig_path`, with the motion that `rule` names taken out. */
const char *bl_baked_clip_variant(bl_arena *arena, bl_clip_recipe recipe, const char *rig_path, bl_motion_rule rule);

#endif
