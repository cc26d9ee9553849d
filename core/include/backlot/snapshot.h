/** Saving an animator's state, for a saved game or a rollback. */
#ifndef BACKLOT_SNAPSHOT_H
#define BACKLOT_SNAPSHOT_H

#include <backlot/animator.h>
#include <backlot/error.h>

BL_BEGIN_API

/**
 * Appends the animator's state as one JSON object, which every later Backlot reads. It names nodes, inputs and sets,
 * so it outlasts edits to the graph. A lack of memory shows in `out->failed`.
 */
BL_API void bl_animator_save(const bl_animator *animator, bl_buffer *out);

/** What each status means for a restore. */
#define BL_RESTORED BL_STATUS_OK
#define BL_RESTORE_DAMAGED BL_STATUS_DAMAGED /**< The text is no snapshot. */
#define BL_RESTORE_TOO_NEW BL_STATUS_TOO_NEW /**< A later Backlot wrote it, in a form that this one doesn't know. */
#define BL_RESTORE_NO_MEMORY BL_STATUS_NO_MEMORY
typedef bl_status bl_restore_result;

/**
 * Puts the animator in the state that was saved. On the same graph, the updates that follow give the same bits as they
 * did. On an edited one, each node whose id or name is still there keeps its state, and the next update enters the
 * rest. The events of the update before the save are not fired again. On a failure nothing changes.
 */
BL_API bl_restore_result bl_animator_restore(bl_animator *animator, const char *text, size_t size);

BL_END_API

#endif
