/** The parts of the kind `recordings`. Replaying one is in core/animation/replay. */
#ifndef BL_KINDS_RECORDINGS_RECORDINGS_H
#define BL_KINDS_RECORDINGS_RECORDINGS_H

#include "animation/replay/player.h"

/* kind.c */
extern const bl_shape bl_recorded_graph_shape;

/** NULL unless `document` is a valid recording. */
const bl_recording *bl_document_recording(const bl_document *document);

/** A recording under captures/ is a tester's, which nobody has yet kept. It is no test, and no release takes it. */
bool bl_path_is_capture(const char *path);

/** True for any other recording. */
bool bl_path_is_test(const char *path);

/** Returns NULL, or a sentence when a replay would be over the simulation limit. */
const char *bl_recording_over_limit(const bl_recording *recording, const bl_limits *limits, bl_arena *scratch);

/* recorded_graphs.c */
/** Compiles the graphs that a recording carries, and opens the project's own, while the recording is being read. */
void bl_recording_open_graphs(bl_reader *reader, bl_recording *recording);

/* excerpt.c */
/**
 * Writes a recording of `steps` that expects what the project's graph does in them. It starts from the state that
 * `player`, which is new, has there. Returns false when the recording has none of those steps.
 */
bool bl_recording_write_excerpt(bl_replayer *player, bl_step_range steps, bl_buffer *out);

/* routes.c */
bl_outcome bl_recording_get_frames(bl_call *call);
bl_outcome bl_recording_get_why_not(bl_call *call);
bl_outcome bl_recording_get_what_if(bl_call *call);
bl_outcome bl_recording_get_coverage(bl_call *call);
bl_outcome bl_recording_get_excerpt(bl_call *call);
bl_outcome bl_recording_put_accepted(bl_call *call);

#endif
